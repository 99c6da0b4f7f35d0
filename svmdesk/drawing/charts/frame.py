"""What every chart has: a title, a legend, two axes and their grid."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from svmdesk.drawing.charts.date_ticks import date_ticks
from svmdesk.drawing.shapes.legend import LegendEntry, legend, shortened
from svmdesk.drawing.shapes.primitives import (
    Box,
    Clipped,
    Markers,
    Segments,
    Shape,
    Symbol,
    Text,
    outline,
)
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport, ticks
from svmdesk.phrasing.notation import number

Tick = tuple[float, str]
Scale = Literal["plain", "percent", "powers", "dates"]  # powers are exponents, and dates are days

DASHES = (), (4, 2), (1, 2), (6, 2, 1, 2)  # so that curves differ without colour too

_LEAST_SIDE = 10  # pixels


class Drawn(NamedTuple):
    shapes: list[Shape]
    viewport: Viewport  # from the chart's values to pixels, and back

    def holding(self, shapes: list[Shape], above: Sequence[Shape] = ()) -> "Drawn":
        """A copy with `shapes` added and clipped to the axes, and `above` added unclipped."""
        return Drawn([*self.shapes, Clipped(self.viewport.box, shapes), *above], self.viewport)


Chart = Callable[[Box, Style], Drawn]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float  # with names it may be less than `low`, so that they run downward
    scale: Scale = "plain"
    names: Sequence[Tick] | None = None  # category ticks, instead of numbers and grid lines
    lowest_tick: float = -math.inf
    least_step: float = 0.0  # between ticks
    name_share: float = 0.4  # the most of the width that the names of a vertical axis may take

    def ticks(self, length: float, spacing: float) -> list[Tick]:
        """Ticks that are at least `spacing` pixels apart."""
        least = spacing * abs(self.high - self.low) / length
        if self.names is not None:
            return list(self.names[:: max(1, math.ceil(least))])
        least = max(least, self.least_step)
        if self.scale == "dates":
            return date_ticks(self.low, self.high, least)
        power = math.floor(math.log10(least))
        step = next(s for digit in (1, 2, 5, 10) if (s := float(f"{digit}e{power}")) >= least)
        if self.scale == "powers":
            exponents = ticks(self.low, self.high, math.ceil(least))
            return [(exponent, power_of_ten(exponent)) for exponent, _ in exponents]
        found = ticks(max(self.low, self.lowest_tick), self.high, step)
        if self.scale == "percent":
            return [(share, f"{number(100 * share)}%") for share, _ in found]
        return found


def power_of_ten(exponent: float) -> str:
    return number(10.0**exponent) if abs(exponent) < 4 else f"1e{number(exponent)}"


def frame(
    box: Box, style: Style, title: str, across: Axis, up: Axis, key: Sequence[LegendEntry] = ()
) -> Drawn:
    """Draw the title, legend and axes. The plot area is what their text leaves of `box`."""
    font, ink, faint = style.font, style.palette.ink, style.palette.faint
    line, gap = 1.5 * font, 0.5 * font
    title = shortened(title, box.width - 2 * gap, style)
    shapes: list[Shape] = [text_from(box.left + gap, box.top + line * 0.7, title, ink, style)]
    top = box.top + 1.4 * line
    if key:
        entries = legend([list(key)], Box(box.left + gap, top - gap / 2, box.width - gap, 0), style)
        shapes += entries.shapes
        top += entries.height
    height = max(_LEAST_SIDE, box.bottom - top - line * (2.3 if across.title else 1.3))
    upward = [
        (value, shortened(text, up.name_share * box.width, style))
        for value, text in up.ticks(height, 2.2 * font if up.names is None else 0.95 * font)
    ]
    widest = max((style.measure(text, font) for _, text in upward), default=0)
    left = box.left + (line if up.title else 0) + widest + 2 * gap
    inner = Box(left, top, max(_LEAST_SIDE, box.right - left - 3.2 * gap), height)
    view = Viewport((across.low, across.high, up.low, up.high), inner)
    grid = []
    for value, text in _ticks_across(across, inner.width, style):
        x = float(view.pixels(np.array([value, 0]))[0])
        shapes.append(Text(x, inner.bottom + line * 0.6, text, faint, font))
        if across.names is None:
            grid.append((x, inner.top, x, inner.bottom))
    for value, text in upward:
        y = float(view.pixels(np.array([0, value]))[1])
        colour = faint if up.names is None else ink
        shapes.append(Text(left - gap - style.measure(text, font) / 2, y, text, colour, font))
        if up.names is None:
            grid.append((inner.left, y, inner.right, y))
    x_title = shortened(across.title, box.width - 2 * gap, style)
    x_title_at = min(left + inner.width / 2, box.right - gap - style.measure(x_title, font) / 2)
    y_title = shortened(up.title, inner.height + 2 * line, style)
    # A long one reaches further down than up, where the chart's title stands.
    y_title_at = top + max(height, style.measure(y_title, font) - gap) / 2
    shapes += [
        Text(x_title_at, inner.bottom + line * 1.6, x_title, ink, font),
        Text(box.left + line * 0.65, y_title_at, y_title, ink, font, -90),
        Segments(np.reshape(grid, (-1, 4)), style.pen(style.palette.grid)),
        outline(inner.corners, style.pen(faint, 0.8, opacity=0.6)),
    ]
    return Drawn(shapes, view)


def text_from(x: float, y: float, text: str, colour: str, style: Style) -> Text:
    """Text that starts at x, instead of being centred on it."""
    return Text(x + style.measure(text, style.font) / 2, y, text, colour, style.font)


def vertical_marker(value: float, view: Viewport, style: Style) -> list[Shape]:
    """A vertical line with a handle, which marks a value that the user can drag."""
    if not view.ranges[0] <= value <= view.ranges[1]:
        return []
    x, ink = float(view.pixels(np.array([value, 0]))[0]), style.palette.ink
    handle = Symbol("wedge", 9 * style.zoom, ink, style.pen(ink))
    return [
        Segments(np.array([[x, view.box.top, x, view.box.bottom]]), style.pen(ink, 1.6)),
        Markers(np.array([[x, view.box.top + 2 * style.zoom]]), handle),
    ]


def _ticks_across(axis: Axis, length: float, style: Style) -> list[Tick]:
    """Category names are shortened to fit, and numbers get the width that they need."""
    font = style.font
    if axis.names is not None:
        names = axis.ticks(length, font)
        room = length / max(1, len(names)) - 2
        return [(value, shortened(text, room, style)) for value, text in names]
    trial = axis.ticks(length, 3 * font)
    widest = max((style.measure(text, font) for _, text in trial), default=0)
    return axis.ticks(length, max(3 * font, widest + font))
