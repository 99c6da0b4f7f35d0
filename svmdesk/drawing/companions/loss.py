"""The loss view: each point on the hinge loss at its y·f(x), with the 0/1 and logistic losses."""

import math

import numpy as np

from svmdesk.analysis.duality import duality_of
from svmdesk.drawing.charts.frame import Axis, frame
from svmdesk.drawing.companions.sketch import (
    Sketch,
    footnotes,
    halos,
    marker_size,
    point_markers,
    points_to_draw,
    sampled,
    split_text_and_chart,
)
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.primitives import Box, Curve, Polygon, Segments, Shape
from svmdesk.drawing.shapes.style import TINT, Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing import companions as words

_MAX_MARGIN = 4  # points with a larger y·f(x) are drawn here, as their loss is 0 anyway
_STEPS = 120  # samples of the logistic curve


def loss_sketch(figure: Figure, selected: Indices, box: Box, style: Style) -> Sketch:
    """Draw the loss curves and the points, with the objective's terms as footnotes."""
    duality, palette = duality_of(figure.analysis), style.palette
    margins = duality.machine.sides.margins
    # Round the range to whole numbers, so that the axes seldom move while C changes.
    low = min(-1, math.floor(margins.min() * 1.05)) - 0.2
    last = float(np.clip(math.ceil(margins.max()), 2, _MAX_MARGIN))
    high, top = last + 0.05 * (last - low), 1.04 * (1 - low)
    notes = [(text, palette.ink) for text in words.loss_lines(duality)]
    notes.append((words.selected_loss(duality, selected), palette.accent))
    below, box = split_text_and_chart(box, style, lambda rest: footnotes(notes, rest, style))
    curves = _curves(low, high, style)
    beyond = f", drawn at {_MAX_MARGIN} if beyond" if margins.max() > _MAX_MARGIN else ""
    chart = frame(
        box,
        style,
        "Loss: what each point costs",
        Axis(f"y·f(x){beyond}", low, high),
        Axis("loss", -0.06 * top, top),
        [LegendEntry(curve.pen, name) for name, curve in curves.items()],
    )
    view = chart.viewport

    def pixels(points: Indices | slice) -> Floats:
        values = margins[points]
        return view.pixels(np.column_stack([values.clip(max=last), (1 - values).clip(min=0)]))

    shapes: list[Shape] = [Polygon(view.band(np.array([1.0, 0]), 0, -1, 1), palette.ink, TINT)]
    shapes += [Curve(view.pixels(curve.pixels), curve.pen) for curve in reversed(curves.values())]
    points, selected_pixels = points_to_draw(figure), pixels(sampled(selected))
    if len(selected_pixels) == 1:
        (x, y), baseline = selected_pixels[0], view.pixels(np.zeros(2))[1]
        ends = np.array([[x, y, x, baseline], [x, y, view.box.left, y]])
        shapes.append(Segments(ends, style.pen(palette.accent, 1.3, 2, 2)))
    markers = point_markers(figure, points, pixels(points), style, marker_size(len(points)))
    whole = chart.holding(shapes, [*markers, halos(selected_pixels, style), *below])
    return Sketch(whole.shapes, lambda: np.tile(pixels(slice(None)), 2))


def _curves(low: float, high: float, style: Style) -> dict[str, Curve]:
    """The three losses by name, in chart coordinates rather than pixels.

    The logistic loss is in bits, so that all three pass through (0, 1).
    """
    palette, margins = style.palette, np.linspace(low, high, _STEPS)
    logistic = np.column_stack([margins, np.logaddexp(0, -margins) / math.log(2)])
    return {
        "hinge": Curve(np.array([[low, 1 - low], [1, 0], [high, 0]]), style.pen(palette.ink, 2)),
        "0/1": Curve(
            np.array([[low, 1], [0, 1], [0, 0], [high, 0]]), style.pen(palette.alarm, 1.6, 4, 2.5)
        ),
        "logistic": Curve(logistic, style.pen(palette.lines[0], 1.6, 1.2, 1.6)),
    }
