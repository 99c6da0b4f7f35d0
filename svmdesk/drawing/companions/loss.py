"""The loss view: each point on its task's loss, with other losses to compare it with."""

import math
from typing import NamedTuple

import numpy as np

from svmdesk.analysis.duality import Duality, duality_of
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
from svmdesk.drawing.shapes.viewport import round_step
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.phrasing import companions as words
from svmdesk.phrasing.notation import number

_MAX_MARGIN = 4  # points with a larger y·f(x) are drawn here, as their loss is 0 anyway
_STEPS = 120  # samples of a smooth curve


class _Losses(NamedTuple):
    """A task's chart, in its own coordinates rather than pixels."""

    axis: Axis
    top: float  # the largest loss in view
    curves: dict[str, Curve]  # by name, the task's own loss first
    band: float = 0.0  # the half-width of the margin or the tube
    last: float = math.inf  # points further right are drawn here


def loss_sketch(figure: Figure, selected: Indices, box: Box, style: Style) -> Sketch:
    """Draw the loss curves and the points, with the objective's terms as footnotes."""
    duality, palette = duality_of(figure.analysis), style.palette
    losses = _losses(duality, style)
    notes = [(text, palette.ink) for text in words.loss_lines(duality)]
    notes.append((words.selected_loss(duality, selected), palette.accent))
    below, box = split_text_and_chart(box, style, lambda rest: footnotes(notes, rest, style))
    curves = losses.curves
    chart = frame(
        box,
        style,
        "Loss: what each point costs",
        losses.axis,
        Axis("loss", -0.06 * losses.top, losses.top),
        [LegendEntry(curve.pen, name) for name, curve in curves.items()],
    )
    view = chart.viewport

    def pixels(points: Indices | slice) -> Floats:
        values = duality.loss_arguments[points].clip(max=losses.last)
        return view.pixels(np.column_stack([values, duality.machine.slack[points]]))

    band = view.band(np.array([1.0, 0]), 0, -losses.band, losses.band)
    shapes: list[Shape] = [Polygon(band, palette.ink, TINT)]
    shapes += [Curve(view.pixels(curve.pixels), curve.pen) for curve in reversed(curves.values())]
    points, selected_pixels = points_to_draw(figure), pixels(sampled(selected))
    if len(selected_pixels) == 1:
        (x, y), baseline = selected_pixels[0], view.pixels(np.zeros(2))[1]
        ends = np.array([[x, y, x, baseline], [x, y, view.box.left, y]])
        shapes.append(Segments(ends, style.pen(palette.accent, 1.3, 2, 2)))
    markers = point_markers(figure, points, pixels(points), style, marker_size(len(points)))
    whole = chart.holding(shapes, [*markers, halos(selected_pixels, style), *below])
    return Sketch(whole.shapes, lambda: np.tile(pixels(slice(None)), 2))


def _losses(duality: Duality, style: Style) -> _Losses:
    """The ranges are round numbers, so that the axes seldom move while a setting changes."""
    task, values = duality.task, duality.loss_arguments
    if isinstance(task, Regression):
        return _tube_losses(values, task.epsilon(duality.machine.settings), style)
    if isinstance(task, Outliers):
        return _one_class_losses(values, style)
    return _hinge_losses(values, style)


def _hinge_losses(margins: Floats, style: Style) -> _Losses:
    """The logistic loss is in bits, so that all three pass through (0, 1)."""
    low = min(-1, math.floor(margins.min() * 1.05)) - 0.2
    last = float(np.clip(math.ceil(margins.max()), 2, _MAX_MARGIN))
    high, palette = last + 0.05 * (last - low), style.palette
    samples = np.linspace(low, high, _STEPS)
    logistic = np.column_stack([samples, np.logaddexp(0, -samples) / math.log(2)])
    curves = {
        "hinge": Curve(np.array([[low, 1 - low], [1, 0], [high, 0]]), style.boundary_pen),
        "0/1": Curve(
            np.array([[low, 1], [0, 1], [0, 0], [high, 0]]), style.pen(palette.alarm, 1.6, 4, 2.5)
        ),
        "logistic": Curve(logistic, style.pen(palette.lines[0], 1.6, 1.2, 1.6)),
    }
    beyond = f", drawn at {_MAX_MARGIN} if beyond" if margins.max() > _MAX_MARGIN else ""
    return _Losses(Axis(f"y·f(x){beyond}", low, high), 1.04 * (1 - low), curves, 1, last)


def _tube_losses(residuals: Floats, epsilon: float, style: Style) -> _Losses:
    """The square has other units than ξ, so it is divided by a round number to fit the chart."""
    reach = _round_up(max(float(np.abs(residuals).max()), 1.5 * epsilon))
    divisor, samples = round_step(reach / 2.5), np.linspace(-reach, reach, _STEPS)
    corners = np.array([-reach, -epsilon, epsilon, reach])
    name = "squared, r²" if divisor == 1 else f"squared, r²/{number(divisor)}"
    curves = {
        "ε-insensitive": Curve(
            np.column_stack([corners, abs(corners) - epsilon]), style.boundary_pen
        ),
        name: Curve(np.column_stack([samples, samples**2 / divisor]), style.least_squares_pen),
    }
    return _Losses(Axis("residual r = y − f(x)", -reach, reach), reach, curves, epsilon)


def _one_class_losses(scores: Floats, style: Style) -> _Losses:
    least = 0.2 * float(np.ptp(scores))
    depth, high = (_round_up(max(float(end), least)) for end in (-scores.min(), scores.max()))
    hinge = Curve(np.array([[-depth, depth], [0, 0], [high, 0]]), style.boundary_pen)
    return _Losses(Axis("the score f(x)", -depth, high), depth, {"hinge, max(0, −f(x))": hinge})


def _round_up(size: float) -> float:
    """A little more than `size`, in steps of at most a quarter of it. 1 for a size of 0."""
    if not size > 0:
        return 1.0
    step = round_step(size / 10)
    return step * math.ceil(1.04 * size / step)
