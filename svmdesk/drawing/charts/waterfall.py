"""A waterfall: bars that lead from the typical prediction to one row's."""

import numpy as np

from svmdesk.drawing.charts.frame import Chart, Drawn, text_from
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.primitives import Box, Markers, Polygon, Segments, Shape, Symbol, Text
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.waterfall import Waterfall

_LOWEST_ROW, _TALLEST_ROW = 1.6, 2.6  # in font sizes
_FOOT = 1.9  # the height of the line that names the two directions, in font sizes
_FEWEST_PARTS, _MOST_PARTS = 2, 12
_NAME_SHARE = 0.42  # the most of the width that the names may take
_HALF_BAR = 0.33  # of a row's height


def waterfall_chart(waterfall: Waterfall) -> Chart:
    """Names on the left, bars in the middle, and on the right numbers that add up."""

    def draw(box: Box, style: Style) -> Drawn:
        font, palette = style.font, style.palette
        room = int((box.height / font - _FOOT) / _LOWEST_ROW) - 2
        steps = waterfall.steps(min(max(room, _FEWEST_PARTS), _MOST_PARTS))
        pitch = min(_TALLEST_ROW * font, (box.height - _FOOT * font) / len(steps))
        names = [shortened(step.name, _NAME_SHARE * box.width, style) for step in steps]
        left = box.left + max(style.measure(name, font) for name in names) + 1.5 * font
        right = box.right - max(style.measure(step.text, font) for step in steps) - 1.5 * font
        inner = Box(left, box.top, max(font, right - left), pitch * len(steps))
        threshold = waterfall.threshold
        levels = [step.end for step in steps] + ([] if threshold is None else [threshold])
        low, high = min(levels), max(levels)
        margin = 0.02 * (high - low) if high - low > 1e-12 * abs(low) else abs(low) or 1.0
        view = Viewport((low - margin, high + margin, len(steps) - 0.5, -0.5), inner)

        def across(level: float) -> float:
            return float(view.pixels(np.array([level, 0]))[0])

        shapes, half = list[Shape](), _HALF_BAR * pitch
        dot = Symbol("circle", 0.8 * font, palette.ink, style.pen(palette.ink))
        for index, (step, name) in enumerate(zip(steps, names, strict=True)):
            y, start, end = box.top + (index + 0.5) * pitch, across(step.start), across(step.end)
            shapes.append(text_from(box.left + 2, y, name, palette.ink, style))
            at = box.right - 2 - style.measure(step.text, font)
            shapes.append(text_from(at, y, step.text, palette.ink, style))
            if index < len(steps) - 1:
                link = np.array([[end, y, end, y + pitch]])
                shapes.append(Segments(link, style.pen(palette.faint, 0.8)))
            if index in (0, len(steps) - 1):
                shapes.append(Markers(np.array([[end, y]]), dot))
            else:
                colour = palette.positive if step.end > step.start else palette.negative
                shapes.append(Polygon(_arrow_bar(start, end, y, half), colour))
        rules = [[box.left, y, box.right, y] for y in (inner.top + pitch, inner.bottom - pitch)]
        shapes.insert(0, Segments(np.array(rules), style.pen(palette.grid)))
        middle = inner.left + inner.width / 2 if threshold is None else across(threshold)
        if threshold is not None:
            line = np.array([[middle, inner.top, middle, inner.bottom + 1.5 * font]])
            shapes.insert(1, Segments(line, style.pen(palette.faint, 1, 4, 3)))
        y = inner.bottom + font
        return Drawn(shapes + _directions(waterfall, middle, y, box, style), view)

    return draw


def _arrow_bar(start: float, end: float, y: float, half: float) -> Floats:
    """A bar with a tip, so that its direction does not rest on its colour."""
    sign = 1 if end >= start else -1
    end = start + sign * max(abs(end - start), 1.5)
    neck = end - sign * min(abs(end - start), 0.7 * half)
    top, bottom = y - half, y + half
    return np.array([[start, top], [neck, top], [end, y], [neck, bottom], [start, bottom]])


def _directions(waterfall: Waterfall, x: float, y: float, box: Box, style: Style) -> list[Shape]:
    """The meaning of each side, in its bars' colour, to the left and the right of x."""
    font, gap, (low, high) = style.font, 0.6 * style.font, waterfall.directions
    low = "← " + shortened(low, x - box.left - 3 * font, style)
    high = shortened(high, max(box.right - x - 2 * font, 5 * font), style) + " →"
    widths = style.measure(low, font), style.measure(high, font)
    x = min(x, box.right - gap - widths[1])
    return [
        Text(x - gap - widths[0] / 2, y, low, style.palette.negative, font),
        Text(x + gap + widths[1] / 2, y, high, style.palette.positive, font),
    ]
