"""The key to a picture's marks, in rows that wrap."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmdesk.drawing.figure import Figure, class_looks
from svmdesk.drawing.ghost import pin_on_show
from svmdesk.drawing.looks import CIRCLE
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import MOST_ERROR_MARKS, MOST_MARKS
from svmdesk.drawing.shapes import Box, Marks, Pen, Shape, Symbol, Text, path
from svmdesk.drawing.style import Layer, Style
from svmdesk.model.learning.machine import State

_STATE_TITLES = ("fine", "in the margin", "on the boundary", "misclassified")  # to fit one row
_MANY_CLASSES = 8
_NAME_WIDTH = 110  # pixels, with many classes


class Entry(NamedTuple):
    sample: Symbol | Pen
    text: str
    class_name: str | None = None  # set where a click on it can choose a pair


class Legend(NamedTuple):
    shapes: list[Shape]
    height: float
    areas: dict[str, Box]  # of the entries that have a class name


def legend_entries(figure: Figure, style: Style) -> list[list[Entry]]:
    """Groups of entries; a group starts a new row unless all of it fits the current one."""
    analysis, machine, style = figure.analysis, figure.analysis.machine, figure.styled(style)
    entries = _classes(figure, style)
    if analysis.overlap is not None:
        entries.append(Entry(style.witness(15), "proves the overlap"))
    if pin_on_show(figure, style) is not None:
        entries.append(Entry(style.ghost_pen(0), "pinned"))
    if analysis.rule is None:
        return [entries, *_other_classes(figure, style)]
    has_boundary = machine is not None and machine.has_boundary
    is_graph = figure.plane.kind is Kind.GRAPH
    has_borders = machine is None and figure.plane.shows_features
    has_threshold = has_boundary and figure.threshold != 0
    has_plain_rings = has_boundary and not style.shows(Layer.ALPHA_RINGS)
    optional = [
        (
            has_boundary,
            Layer.BOUNDARY,
            Entry(style.boundary_pen, "f(x)" if is_graph else "boundary"),
        ),
        (has_borders, Layer.BOUNDARY, Entry(style.border_pen, "border of the vote")),
        (has_threshold, Layer.BOUNDARY, Entry(style.threshold_pen, "threshold")),
        (has_boundary, Layer.MARGIN_LINES, Entry(style.margin_pen, "margin")),
        (has_plain_rings, Layer.SUPPORT, Entry(style.ring(8.5), "support vector")),
        (has_boundary, Layer.ALPHA_RINGS, Entry(style.ring(8.5), "ring size: α")),
        (figure.predicted is not None, Layer.PREDICTED, Entry(style.predicted(1, 11), "predicted")),
    ]
    marks = [entry for present, layer, entry in optional if present and style.shows(layer)]

    states = _states(style)
    if machine is None:
        is_sampled = len(figure.cloud.places) > MOST_MARKS
        is_sampled &= analysis.rule.confusion.errors >= MOST_ERROR_MARKS
        text = "misclassified (a sample, until you zoom in)" if is_sampled else "misclassified"
        return [entries, [Entry(states[State.MISCLASSIFIED].sample, text), *marks]]
    groups = [entries + marks] if machine.settings.hard else [entries + marks, states]
    return groups + _other_classes(figure, style)


@lru_cache(maxsize=4)
def _states(style: Style) -> list[Entry]:
    return [
        Entry(style.mark(CIRCLE, state, 11, style.palette.faint), f"{state.condition} {title}")
        for state, title in zip(State, _STATE_TITLES, strict=True)
    ]


def _classes(figure: Figure, style: Style) -> list[Entry]:
    """In the order of the keys 1 to 9."""
    analysis, names, looks = figure.analysis, figure.class_names, class_looks(figure.analysis)
    entries = []
    for name, look in looks.items():
        mark, brief = style.mark(look, State.FINE, 11), _brief(name, len(looks), style)
        if name not in analysis.everyone.classes:
            entries.append(Entry(mark, f"{brief} (no points)"))
        elif analysis.pair is None:
            entries.append(Entry(mark, brief, name))
        elif name in names:
            sign = "+1" if name == names[1] else "−1"
            text = f"y = {sign}" if analysis.points.is_named_by_sign else f"{name} ({sign})"
            entries.append(Entry(mark, text, name if figure.others else None))
    return entries


def _other_classes(figure: Figure, style: Style) -> list[list[Entry]]:
    if figure.others is None or not style.shows(Layer.OTHER_CLASSES):
        return []
    looks, classes = class_looks(figure.analysis), figure.analysis.everyone.classes
    names = [name for name in looks if name in classes and name not in figure.class_names]
    return [
        [
            Entry(style.faint_mark(looks[name], 10), _brief(name, len(classes), style), name)
            for name in names
        ]
    ]


def _brief(name: str, class_count: int, style: Style) -> str:
    return name if class_count <= _MANY_CLASSES else shortened(name, _NAME_WIDTH, style)


def legend(groups: list[list[Entry]], box: Box, style: Style) -> Legend:
    """Laid out from the box's top left, and within its width."""
    key, gap, row = 23 * style.zoom, 11 * style.zoom, 21 * style.zoom
    shapes: list[Shape] = []
    areas: dict[str, Box] = {}
    x, y = box.left, box.top + row / 2
    for group in groups:
        texts = [shortened(entry.text, box.width - key, style) for entry in group]
        widths = [style.measure(text, style.font) for text in texts]
        needs = [sum(widths) + len(group) * (key + gap) - gap] + [key + w for w in widths[1:]]
        for entry, text, width, need in zip(group, texts, widths, needs, strict=True):
            if x > box.left and x + need > box.right:
                x, y = box.left, y + row
            if isinstance(entry.sample, Pen):
                shapes.append(path(np.array([[x, y], [x + key * 0.78, y]]), entry.sample))
            else:
                shapes.append(Marks(np.array([[x + key * 0.45, y]]), entry.sample))
            shapes.append(Text(x + key + width / 2, y, text, style.palette.ink, style.font))
            if entry.class_name is not None:
                areas[entry.class_name] = Box(x, y - row / 2, key + width + gap / 2, row)
            x += key + width + gap
    return Legend(shapes, y + row / 2 - box.top, areas)


def shortened(text: str, width: float, style: Style) -> str:
    """The text on one line, with its middle cut out if it is wider than this."""
    whole = text = " ".join(text.split())
    kept = min(len(whole) // 2, 150)
    while kept > 1 and style.measure(text, style.font) > width:
        kept -= 1
        text = f"{whole[:kept]}…{whole[-kept:]}"
    return text
