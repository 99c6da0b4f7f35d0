"""Chooses what the picture's legend explains."""

from functools import lru_cache

from svmdesk.drawing.picture.figure import Figure, class_looks
from svmdesk.drawing.picture.layers.pinned import visible_pin
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import MAX_ERROR_MARKERS, MAX_MARKERS
from svmdesk.drawing.shapes.legend import LegendEntry, shortened
from svmdesk.drawing.shapes.looks import CIRCLE
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.model.learning.sides import SlackState

# Short, so that all four fit in one row.
_STATE_TITLES = ("fine", "in the margin", "on the boundary", "misclassified")
_MANY_CLASSES = 8  # with more classes, their names are shortened
_NAME_WIDTH = 110  # pixels for a shortened name


def legend_entries(figure: Figure, style: Style) -> list[list[LegendEntry]]:
    """The legend's entries, in groups. A group that does not fit its row starts a new one."""
    analysis, machine, style = figure.analysis, figure.analysis.machine, figure.styled(style)
    entries = _class_entries(figure, style)
    if analysis.overlap is not None:
        entries.append(LegendEntry(style.witness(15), "proves the overlap"))
    if visible_pin(figure, style) is not None:
        entries.append(LegendEntry(style.pinned_pen(0), "pinned"))
    if analysis.rule is None:
        return [entries, *_other_class_entries(figure, style)]
    has_boundary = machine is not None and machine.has_boundary
    is_graph = figure.plane.kind is PlaneKind.GRAPH
    has_borders = machine is None and figure.plane.shows_features
    has_threshold = has_boundary and figure.threshold != 0
    has_plain_rings = has_boundary and not style.shows(Layer.ALPHA_RINGS)
    optional = [
        (
            has_boundary,
            Layer.BOUNDARY,
            LegendEntry(style.boundary_pen, "f(x)" if is_graph else "boundary"),
        ),
        (has_borders, Layer.BOUNDARY, LegendEntry(style.border_pen, "border of the vote")),
        (has_threshold, Layer.BOUNDARY, LegendEntry(style.threshold_pen, "threshold")),
        (has_boundary, Layer.MARGIN_LINES, LegendEntry(style.margin_pen, "margin")),
        (has_plain_rings, Layer.SUPPORT, LegendEntry(style.ring(8.5), "support vector")),
        (has_boundary, Layer.ALPHA_RINGS, LegendEntry(style.ring(8.5), "ring size: α")),
        (
            figure.predicted is not None,
            Layer.PREDICTED,
            LegendEntry(style.predicted(1, 11), "predicted"),
        ),
    ]
    extras = [entry for present, layer, entry in optional if present and style.shows(layer)]

    states = _state_entries(style)
    if machine is None:
        is_sampled = len(figure.cloud.coordinates) > MAX_MARKERS
        is_sampled &= analysis.rule.confusion.errors >= MAX_ERROR_MARKERS
        text = "misclassified (a sample, until you zoom in)" if is_sampled else "misclassified"
        return [entries, [LegendEntry(states[SlackState.MISCLASSIFIED].sample, text), *extras]]
    groups = [entries + extras] if machine.settings.hard else [entries + extras, states]
    return groups + _other_class_entries(figure, style)


@lru_cache(maxsize=4)
def _state_entries(style: Style) -> list[LegendEntry]:
    return [
        LegendEntry(
            style.marker(CIRCLE, state, 11, style.palette.faint), f"{state.condition} {title}"
        )
        for state, title in zip(SlackState, _STATE_TITLES, strict=True)
    ]


def _class_entries(figure: Figure, style: Style) -> list[LegendEntry]:
    """One entry per class, in the order of the number keys that select the classes."""
    analysis, names, looks = figure.analysis, figure.class_names, class_looks(figure.analysis)
    entries = []
    for name, look in looks.items():
        marker, short_name = (
            style.marker(look, SlackState.FINE, 11),
            _short_name(name, len(looks), style),
        )
        if name not in analysis.all_points.classification.classes:
            entries.append(LegendEntry(marker, f"{short_name} (no points)"))
        elif analysis.pair is None:
            entries.append(LegendEntry(marker, short_name, name))
        elif name in names:
            sign = "+1" if name == names[1] else "−1"
            text = (
                f"y = {sign}"
                if analysis.points.classification.is_named_by_sign
                else f"{name} ({sign})"
            )
            entries.append(LegendEntry(marker, text, name if figure.others else None))
    return entries


def _other_class_entries(figure: Figure, style: Style) -> list[list[LegendEntry]]:
    if figure.others is None or not style.shows(Layer.OTHER_CLASSES):
        return []
    looks, classes = class_looks(figure.analysis), figure.analysis.all_points.classification.classes
    names = [name for name in looks if name in classes and name not in figure.class_names]
    return [
        [
            LegendEntry(
                style.faint_marker(looks[name], 10), _short_name(name, len(classes), style), name
            )
            for name in names
        ]
    ]


def _short_name(name: str, class_count: int, style: Style) -> str:
    return name if class_count <= _MANY_CLASSES else shortened(name, _NAME_WIDTH, style)
