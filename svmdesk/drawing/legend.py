"""The key to a picture's marks, in rows that wrap."""

import numpy as np

from svmdesk.drawing.figure import Figure
from svmdesk.drawing.shapes import Box, Marks, Pen, Shape, Symbol, Text, path
from svmdesk.drawing.style import Layer, Style
from svmdesk.model.learning.machine import State

Entry = tuple[Symbol | Pen, str]


def legend_entries(figure: Figure, style: Style) -> list[list[Entry]]:
    """Groups of entries; a group starts a new row unless all of it fits the current one."""
    data, machine = figure.analysis.points, figure.analysis.machine
    plain = data.is_named_by_sign
    classes: list[Entry] = [
        (style.point(1, State.FINE, 11), "y = +1" if plain else f"{data.positive} (+1)"),
        (style.point(-1, State.FINE, 11), "y = −1" if plain else f"{data.negative} (−1)"),
    ]
    if figure.analysis.overlap is not None:
        classes.append((style.witness(15), "proves the overlap"))
    if machine is None:
        return [classes]
    optional: list[tuple[bool, Layer, Entry]] = [
        (machine.has_line, Layer.BOUNDARY, (style.boundary_pen, "boundary")),
        (machine.has_line, Layer.MARGIN_LINES, (style.margin_pen, "margin")),
        (machine.has_line, Layer.SUPPORT, (style.ring(8.5), "support vector")),
        (figure.predicted is not None, Layer.PREDICTED, (style.predicted(1, 11), "predicted")),
    ]
    classes += [entry for present, layer, entry in optional if present and style.shows(layer)]
    states: list[Entry] = [
        (style.point(1, state, 11, style.palette.faint), f"{state.condition} {state.title}")
        for state in State
    ]
    return [classes] if machine.settings.hard else [classes, states]


def legend(groups: list[list[Entry]], box: Box, style: Style) -> tuple[list[Shape], float]:
    """The shapes, from the box's top left and within its width, and the height that they take."""
    key, gap, row = 24 * style.zoom, 14 * style.zoom, 21 * style.zoom
    shapes: list[Shape] = []
    x, y = box.left, box.top + row / 2
    for group in groups:
        texts = [shortened(text, box.width - key, style) for _, text in group]
        widths = [style.measure(text, style.font) for text in texts]
        needs = [sum(widths) + len(group) * (key + gap) - gap] + [key + w for w in widths[1:]]
        for (sample, _), text, width, need in zip(group, texts, widths, needs, strict=True):
            if x > box.left and x + need > box.right:
                x, y = box.left, y + row
            if isinstance(sample, Pen):
                shapes.append(path(np.array([[x, y], [x + key * 0.78, y]]), sample))
            else:
                shapes.append(Marks(np.array([[x + key * 0.45, y]]), sample))
            shapes.append(Text(x + key + width / 2, y, text, style.palette.ink, style.font))
            x += key + width + gap
    return shapes, y + row / 2 - box.top


def shortened(text: str, width: float, style: Style) -> str:
    """The text on one line, with its middle cut out if it is wider than this."""
    whole = text = " ".join(text.split())
    kept = min(len(whole) // 2, 150)
    while kept > 1 and style.measure(text, style.font) > width:
        kept -= 1
        text = f"{whole[:kept]}…{whole[-kept:]}"
    return text
