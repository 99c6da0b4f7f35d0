"""Chooses what the picture's legend explains."""

from functools import lru_cache

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.pinned import visible_pin
from svmdesk.drawing.picture.layers.points import predicted_symbol
from svmdesk.drawing.picture.layers.tube import epsilon_of, least_squares
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.drawing.picture.scene import MAX_ERROR_MARKERS, MAX_MARKERS
from svmdesk.drawing.shapes.legend import ColourBar, LegendEntry, shortened
from svmdesk.drawing.shapes.looks import CIRCLE
from svmdesk.drawing.shapes.style import ABOVE_TUBE, BELOW_TUBE, Layer, Style
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import number

# Short, so that all four fit in one row.
_STATE_TITLES = ("fine", "in the margin", "on the boundary", "misclassified")
_MANY_CLASSES = 8  # with more classes, their names are shortened
_NAME_WIDTH = 110  # pixels for a shortened name


def legend_entries(figure: Figure, style: Style) -> list[list[LegendEntry]]:
    """The legend's entries, in groups. A group that does not fit its row starts a new one."""
    analysis, machine, style = figure.analysis, figure.analysis.machine, figure.styled(style)
    if figure.predicts_numbers:
        return _regression_entries(figure, style)
    entries = (_class_entries if analysis.has_classes else _verdict_entries)(figure, style)
    if analysis.overlap is not None:
        entries.append(LegendEntry(style.witness(15), "proves the overlap"))
    if visible_pin(figure, style) is not None:
        entries.append(LegendEntry(style.pinned_pen(0), "pinned"))
    if figure.model is None:
        return [entries, *_other_class_entries(figure, style)]
    has_boundary = machine is not None and machine.has_boundary
    is_graph = figure.plane.kind is PlaneKind.GRAPH
    has_borders = machine is None and figure.plane.shows_features
    has_threshold = has_boundary and figure.threshold != 0
    optional = [
        (
            has_boundary,
            Layer.BOUNDARY,
            LegendEntry(style.boundary_pen, "f(x)" if is_graph else "boundary"),
        ),
        (has_borders, Layer.BOUNDARY, LegendEntry(style.border_pen, "border of the vote")),
        (has_threshold, Layer.BOUNDARY, LegendEntry(style.threshold_pen, "threshold")),
        (has_boundary, Layer.MARGIN_LINES, LegendEntry(style.margin_pen, "margin")),
    ]
    extras = (
        _shown(optional, style) + _ring_entries(figure, style) + _new_row_entries(figure, style)
    )
    if analysis.rule is None:
        return [entries, extras]
    states = _state_entries(style)
    if machine is None:
        is_sampled = len(figure.cloud.coordinates) > MAX_MARKERS
        is_sampled &= analysis.rule.confusion.errors >= MAX_ERROR_MARKERS
        text = "misclassified (a sample, until you zoom in)" if is_sampled else "misclassified"
        return [entries, [LegendEntry(states[SlackState.MISCLASSIFIED].sample, text), *extras]]
    groups = [entries + extras] if machine.settings.hard else [entries + extras, states]
    return groups + _other_class_entries(figure, style)


def _shown(optional: list[tuple[bool, Layer, LegendEntry]], style: Style) -> list[LegendEntry]:
    """Of (is present, layer, entry), the entries that are present and whose layer is on."""
    return [entry for is_present, layer, entry in optional if is_present and style.shows(layer)]


def _ring_entries(figure: Figure, style: Style) -> list[LegendEntry]:
    machine = figure.analysis.machine
    if machine is None or not machine.has_boundary:
        return []
    if style.shows(Layer.ALPHA_RINGS):
        return [
            LegendEntry(style.ring(8.5), f"ring size: {'|β|' if figure.predicts_numbers else 'α'}")
        ]
    return [LegendEntry(style.ring(8.5), "support vector")] if style.shows(Layer.SUPPORT) else []


def _new_row_entries(figure: Figure, style: Style) -> list[LegendEntry]:
    if figure.prediction is None or not style.shows(Layer.PREDICTED):
        return []
    texts = {len(figure.looks) // 2 if figure.predicts_numbers else 1: "predicted"}
    if figure.finds_outliers:
        texts = {1: "new, usual", 0: "new, unusual"}
    elif figure.plane.shows_label and figure.prediction.is_labelled.any():
        is_known = figure.prediction.is_labelled.all()
        texts = {0: "new row, at its actual value" + ("" if is_known else " if known")}
    return [
        LegendEntry(predicted_symbol(figure, style, index, 11), text)
        for index, text in texts.items()
    ]


def _verdict_entries(figure: Figure, style: Style) -> list[LegendEntry]:
    texts = {1: "usual", 0: "unusual"} if figure.model else {1: "point"}
    return [
        LegendEntry(style.point_marker(index, SlackState.FINE, 11), text)
        for index, text in texts.items()
    ]


def _regression_entries(figure: Figure, style: Style) -> list[list[LegendEntry]]:
    machine, scale, palette = figure.analysis.machine, figure.scale, style.palette
    groups, outside = [], {int(SlackState.INSIDE): "outside it"}
    if scale is not None:
        label = shortened(figure.analysis.points.task.label, _NAME_WIDTH, style)
        low, high = number(scale.edges[0], 14), number(scale.edges[-1], 14)
        colours = tuple(map(style.class_colour, range(len(scale.looks))))
        groups.append([LegendEntry(ColourBar(f"{label}:  {low}", colours), high)])
        outside = {ABOVE_TUBE: "above it", BELOW_TUBE: "below it"}
    if machine is None:
        return groups or [[LegendEntry(style.point_marker(0, SlackState.FINE, 11), "point")]]
    states = [
        LegendEntry(style.marker(CIRCLE, state, 11, palette.faint if scale else None), text)
        for state, text in {SlackState.FINE: "in the tube", **outside}.items()
    ]
    is_fit, has_contours = figure.plane.kind is PlaneKind.FIT, scale and machine.has_boundary
    curve = LegendEntry(style.boundary_pen, "prediction" if is_fit else "actual = predicted")
    optional = [
        (scale is None, Layer.BOUNDARY, curve),
        (bool(has_contours), Layer.BOUNDARY, LegendEntry(style.contour_pen, "equal prediction")),
        (epsilon_of(machine) > 0, Layer.MARGIN_LINES, LegendEntry(style.margin_pen, "tube")),
        (machine.total_slack > 0, Layer.SLACKS, LegendEntry(style.pen(palette.faint), "slack ξ")),
        (
            least_squares(figure) is not None,
            Layer.LEAST_SQUARES,
            LegendEntry(style.least_squares_pen, "least squares"),
        ),
    ]
    if len(figure.cloud.coordinates) > MAX_MARKERS:  # a density image does not show the states
        states[0] = states[0]._replace(text=f"zoomed in: {states[0].text}")
    lines = _shown(optional, style) + _new_row_entries(figure, style)
    return [*groups, states + _ring_entries(figure, style), lines]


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
