"""Held-out predictions of a number: the actual values against them, and the residuals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats, Indices

_MOST_POINTS, _WORST_POINTS = 2500, 100  # of a large table, a sample and the worst rows are drawn
_FARTHEST = 1e100
_MANY_POINTS = 300  # from which the markers shrink


@dataclass(frozen=True, eq=False)
class Scatter:
    """A point for each evaluated row, with a line for no error and two for the 90% interval."""

    title: str
    across: Axis
    up: Axis
    points: Floats
    drawn_points: Indices
    lines: Sequence[Floats]

    def chart(self, picked: int | None = None) -> Chart:
        """The row `picked` is ringed."""

        def draw(box: Box, style: Style) -> Drawn:
            palette, (exact, *limits) = style.palette, self.lines
            pen, dashed = style.pen(palette.ink, 1.3), style.pen(palette.faint, 1.2, 5, 4)
            key = [LegendEntry(pen, "no error")]
            key += [LegendEntry(dashed, "90% interval")] if limits else []
            drawn = frame(box, style, self.title, self.across, self.up, key)
            pixels = drawn.viewport.pixels
            size = (4.5 if len(self.points) > _MANY_POINTS else 7) * style.zoom
            dot = Symbol("circle", size, palette.positive, style.pen(palette.paper, 0.5))
            shapes: list[Shape] = [Markers(pixels(self.points[self.drawn_points]), dot)]
            shapes += [Curve(pixels(exact), pen), *(Curve(pixels(each), dashed) for each in limits)]
            if picked is not None:
                shapes.append(Markers(pixels(self.points[[picked]]), style.witness(14)))
            return drawn.holding(shapes)

        return draw

    def nearest(self, x: float, y: float) -> int:
        """The drawn row that lies nearest a position."""
        offsets = (self.points[self.drawn_points] - (x, y)) / self._spans
        return int(self.drawn_points[np.square(offsets).sum(axis=1).argmin()])

    @cached_property
    def _spans(self) -> tuple[float, float]:
        return self.across.high - self.across.low, self.up.high - self.up.low


def actual_scatter(evaluation: RegressionEvaluation) -> Scatter:
    actual, predicted = evaluation.actual, evaluation.held_out.predicted
    label, ends = evaluation.held_out.rows.task.label, _reach(np.append(actual, predicted))
    axes = Axis(f"predicted {label}", *ends), Axis(f"actual {label}", *ends)
    return _scatter(evaluation, "Actual against predicted", axes, lambda actual, _: actual)


def residual_scatter(evaluation: RegressionEvaluation) -> Scatter:
    label, predicted = evaluation.held_out.rows.task.label, evaluation.held_out.predicted
    across = Axis(f"predicted {label}", *_reach(predicted))
    up = Axis("actual − predicted", *_reach(np.append(evaluation.residuals, 0)))
    return _scatter(evaluation, "Residuals", (across, up), np.subtract)


def _scatter(
    evaluation: RegressionEvaluation,
    title: str,
    axes: tuple[Axis, Axis],
    height: Callable[[Floats, Floats], Floats],
) -> Scatter:
    """`height` gives the vertical coordinate from the actual and the predicted value."""

    def placed(actual: Floats, predicted: Floats) -> Floats:
        return np.column_stack([predicted, height(actual, predicted)]).clip(-_FARTHEST, _FARTHEST)

    points = placed(evaluation.actual, evaluation.held_out.predicted)
    sample = np.random.default_rng(0).permutation(len(points))[:_MOST_POINTS]
    drawn = np.union1d(sample, evaluation.worst_first[:_WORST_POINTS])
    ends = np.array([axes[0].low, axes[0].high])
    lines = [placed(actual, ends) for actual in (ends, *evaluation.limits(ends))]
    return Scatter(title, *axes, points, drawn, lines)


def _reach(values: Floats) -> tuple[float, float]:
    low, high = np.clip([values.min(), values.max()], -_FARTHEST, _FARTHEST).tolist()
    room = max(0.05 * (high - low), 1e-12 * abs(high)) if high > low else abs(high) / 10 or 1.0
    return low - room, high + room
