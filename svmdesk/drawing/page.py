"""A figure for paper: the plot with its own axes, titles and legend, on white."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.document import ViewState
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.legend import legend, legend_entries, shortened
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.plot import axis_ticks, plot
from svmdesk.drawing.scene import MOST_MARKS, Scene
from svmdesk.drawing.shapes import Box, Clipped, Measure, Segments, Shape, Text, outline
from svmdesk.drawing.style import LIGHT, Style
from svmdesk.drawing.viewport import Viewport, equalised

_WIDTH = 640.0


@dataclass(frozen=True, eq=False)
class Page:
    width: float
    height: float
    shapes: list[Shape]


def page_of(
    figure: Figure,
    view: ViewState,
    measure: Measure,
    plot_height: float = 420,
    most_marks: int = MOST_MARKS,
) -> Page:
    """In the view's ranges if it has any, else fitted to the points."""
    style, ink = Style(LIGHT, measure, hidden=view.hidden_layers), LIGHT.ink
    is_strip = figure.plane.kind is Kind.STRIP
    equal = view.equal_axes if view.ranges else figure.suits_equal_axes
    ranges = view.ranges or figure.ranges

    def viewport_with(gutter: float) -> Viewport:
        box = Box(gutter, 10, _WIDTH - gutter - 22, 260 if is_strip else plot_height)
        return Viewport(equalised(ranges, box) if equal else ranges, box)

    upward = axis_ticks(figure, viewport_with(60), style)[1]
    viewport = viewport_with(38 + max((measure(text, style.font) for _, text in upward), default=0))
    box, frame = viewport.box, style.pen(LIGHT.faint, 0.8)
    shapes: list[Shape] = [Clipped(box, plot(Scene(figure, viewport, style, most_marks)))]
    strokes = []
    across, upward = axis_ticks(figure, viewport, style)
    for value, text in across:
        x = viewport.pixels(np.array([value, 0]))[0]
        strokes.append((x, box.bottom, x, box.bottom + 4))
        if x + measure(text, style.font) / 2 < _WIDTH:
            shapes.append(Text(x, box.bottom + 14, text, ink, style.font))
    for value, text in upward:
        y = viewport.pixels(np.array([0, value]))[1]
        strokes.append((box.left - 4, y, box.left, y))
        shapes.append(Text(box.left - 8 - measure(text, style.font) / 2, y, text, ink, style.font))
    x_title = shortened(figure.plane.titles[0], box.width * 0.9, style)
    y_title = shortened(figure.plane.titles[1], box.height * 0.9, style)
    key, height, _ = legend(
        legend_entries(figure, style), Box(12, box.bottom + 48, _WIDTH - 14, 0), style
    )
    shapes += [
        outline(box.corners, frame),
        Segments(np.reshape(strokes, (-1, 4)), frame),
        Text(box.left + box.width / 2, box.bottom + 33, x_title, ink, style.font + 1),
        Text(13, box.top + box.height / 2, y_title, ink, style.font + 1, -90),
        *key,
    ]
    return Page(_WIDTH, box.bottom + 54 + height, shapes)
