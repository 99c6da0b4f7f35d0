"""Each point on the hinge curve at its y·f(x), beside the 0/1 and logistic losses."""

import math

import numpy as np

from svmdesk.analysis.duality import duality_of
from svmdesk.drawing.charts.frame import Axis, frame
from svmdesk.drawing.companions.sketch import (
    Sketch,
    footnotes,
    halos,
    mark_size,
    point_marks,
    points_to_draw,
    sampled,
    with_words,
)
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.legend import Entry
from svmdesk.drawing.shapes import Box, Curve, Polygon, Segments, Shape
from svmdesk.drawing.style import TINT, Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing import companions as words

_FARTHEST = 4  # beyond this y·f(x), nothing new happens
_STEPS = 120


def loss_sketch(figure: Figure, selected: Indices, box: Box, style: Style) -> Sketch:
    duality, palette = duality_of(figure.analysis), style.palette
    margins = duality.machine.margins
    # Whole numbers, so that the axes seldom move while C does.
    low = min(-1, math.floor(margins.min() * 1.05)) - 0.2
    last = float(np.clip(math.ceil(margins.max()), 2, _FARTHEST))
    high, top = last + 0.05 * (last - low), 1.04 * (1 - low)
    notes = [(text, palette.ink) for text in words.loss_lines(duality)]
    notes.append((words.selected_loss(duality, selected), palette.accent))
    below, box = with_words(box, style, lambda room: footnotes(notes, room, style))
    curves = _curves(low, high, style)
    beyond = f", drawn at {_FARTHEST} if beyond" if margins.max() > _FARTHEST else ""
    drawn = frame(
        box,
        style,
        "Loss: what each point costs",
        Axis(f"y·f(x){beyond}", low, high),
        Axis("loss", -0.06 * top, top),
        [Entry(curve.pen, name) for name, curve in curves.items()],
    )
    view = drawn.viewport

    def pixels(points: Indices | slice) -> Floats:
        values = margins[points]
        return view.pixels(np.column_stack([values.clip(max=last), (1 - values).clip(min=0)]))

    shapes: list[Shape] = [Polygon(view.band(np.array([1.0, 0]), 0, -1, 1), palette.ink, TINT)]
    shapes += [Curve(view.pixels(curve.places), curve.pen) for curve in reversed(curves.values())]
    points, chosen = points_to_draw(figure), pixels(sampled(selected))
    if len(chosen) == 1:
        (x, y), floor = chosen[0], view.pixels(np.zeros(2))[1]
        ends = np.array([[x, y, x, floor], [x, y, view.box.left, y]])
        shapes.append(Segments(ends, style.pen(palette.accent, 1.3, 2, 2)))
    marks = point_marks(figure, points, pixels(points), style, mark_size(len(points)))
    whole = drawn.holding(shapes, [*marks, halos(chosen, style), *below])
    return Sketch(whole.shapes, lambda: np.tile(pixels(slice(None)), 2))


def _curves(low: float, high: float, style: Style) -> dict[str, Curve]:
    """In the chart's own values. The logistic loss is in bits, so that all three meet at (0, 1)."""
    palette, margins = style.palette, np.linspace(low, high, _STEPS)
    logistic = np.column_stack([margins, np.logaddexp(0, -margins) / math.log(2)])
    return {
        "hinge": Curve(np.array([[low, 1 - low], [1, 0], [high, 0]]), style.pen(palette.ink, 2)),
        "0/1": Curve(
            np.array([[low, 1], [0, 1], [0, 0], [high, 0]]), style.pen(palette.alarm, 1.6, 4, 2.5)
        ),
        "logistic": Curve(logistic, style.pen(palette.lines[0], 1.6, 1.2, 1.6)),
    }
