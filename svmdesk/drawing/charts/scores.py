"""Held-out scores: their histograms, and the calibration curve of two classes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame, vertical_marker
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.looks import CIRCLE, SQUARE, Look
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Polygon, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.evaluation.held_out import HeldOut

_MOST_BINS, _FEWEST_BINS = 40, 12
_MOST_GROUPS, _LEAST_GROUP = 10, 10  # bins of the calibration chart, and rows in each
_OUTLYING = 0.005  # this share of the rows at each end may be clipped into the outermost bin
_FARTHEST = 1e100


def histogram_chart(held_out: HeldOut, threshold: float, looks: Sequence[Look]) -> Chart:
    """A histogram for each class. Heights are shares of the class, so that a rare one shows."""
    (low, high), task = _reach(held_out.scores), held_out.rows.classification
    edges = np.linspace(low, high, _bin_count(held_out.rows.count) + 1)
    shares = {
        name: _shares(held_out.scores[task.membership == index], edges)
        for index, name in enumerate(task.classes)
    }

    def draw(box: Box, style: Style) -> Drawn:
        style, across = replace(style, looks=tuple(looks)), _score_axis(low, high, threshold)
        drawn = _histograms(box, style, shares, edges, across, "of the class")
        return drawn.holding([], vertical_marker(threshold, drawn.viewport, style))

    return draw


def outlier_histogram_chart(series: Mapping[str, Floats]) -> Chart:
    """The histograms of two named sets of scores, with a line at 0."""
    low, high = _reach(np.concatenate([*series.values(), [0.0]]))
    step = (high - low) / _bin_count(max(map(len, series.values())))
    # 0 is the left edge of a bin, so that no bin holds both usual and unusual rows.
    first, last = min(-1, math.floor(low / step)), max(1, math.ceil(high / step))
    edges = step * np.arange(first, last + 1, dtype=np.float64)
    shares = {name: _shares(scores, edges) for name, scores in series.items()}
    across = Axis("score (unusual below 0)", float(edges[0]), float(edges[-1]))

    def draw(box: Box, style: Style) -> Drawn:
        drawn = _histograms(
            box, replace(style, looks=(SQUARE, CIRCLE)), shares, edges, across, "of the rows"
        )
        zero = drawn.viewport.pixels(np.array([[0, 0], [0, drawn.viewport.ranges[3]]]))
        return drawn.holding([Curve(zero, style.border_pen)])

    return draw


def probability_chart(held_out: HeldOut, calibration: Calibration, threshold: float) -> Chart:
    low, high = _reach(held_out.scores)
    order = np.argsort(held_out.scores)
    ordered, count = held_out.scores[order], np.clip(len(order) // _LEAST_GROUP, 2, _MOST_GROUPS)
    # Equal scores share a bin, or else the order of the rows would show as a signal.
    starts = np.unique(ordered.searchsorted(ordered[np.arange(count) * len(order) // count]))
    parts = np.split(order, starts[1:])
    scores, is_positive = held_out.scores.clip(low, high), held_out.rows.classification.membership
    observed = np.array([(scores[part].mean(), is_positive[part].mean()) for part in parts])

    def draw(box: Box, style: Style) -> Drawn:
        palette, across = style.palette, _score_axis(low, high, threshold)
        pen = style.pen(palette.positive, 2)
        dot = Symbol("circle", 7 * style.zoom, palette.paper, style.pen(palette.ink, 1.2))
        task = held_out.rows.classification
        title = f"Probability that {task.label} is {task.positive}"
        key = LegendEntry(pen, "fitted"), LegendEntry(dot, "observed")
        drawn = frame(box, style, title, across, Axis("", -0.04, 1.04, "percent"), key)
        steps: Floats = np.linspace(across.low, across.high, 100)
        pixels = drawn.viewport.pixels
        curve = Curve(pixels(np.column_stack([steps, calibration.probabilities(steps)])), pen)
        marks = Markers(pixels(observed), dot)
        return drawn.holding([curve, marks], vertical_marker(threshold, drawn.viewport, style))

    return draw


def _bin_count(rows: int) -> int:
    return int(np.clip(np.sqrt(rows) * 1.5, _FEWEST_BINS, _MOST_BINS))


def _shares(scores: NDArray[np.floating], edges: Floats) -> Floats:
    inside = scores.astype(np.float64).clip(edges[0], edges[-1])
    return np.histogram(inside, edges)[0].astype(np.float64) / len(scores)


def _histograms(
    box: Box, style: Style, shares: Mapping[str, Floats], edges: Floats, across: Axis, height: str
) -> Drawn:
    pens = style.pen(style.class_colour(0), 1.5, 3, 2), style.pen(style.class_colour(1), 1.5)
    key = [LegendEntry(pen, name) for pen, name in zip(pens, shares, strict=True)]
    up = Axis(height, 0, 1.12 * float(np.max(list(shares.values()))), "percent")
    drawn, shapes = frame(box, style, "Scores", across, up, key), list[Shape]()
    for pen, heights in zip(pens, shares.values(), strict=True):
        steps = np.column_stack([edges.repeat(2), np.pad(heights.repeat(2), 1)])
        pixels = drawn.viewport.pixels(steps)
        shapes += [Polygon(pixels, pen.colour, 0.22), Curve(pixels, pen)]
    return drawn.holding(shapes)


def _reach(scores: NDArray[np.floating]) -> tuple[float, float]:
    scores = scores.clip(-_FARTHEST, _FARTHEST)
    low, high = np.quantile(scores, [_OUTLYING, 1 - _OUTLYING]).tolist()
    room = max(0.05 * (high - low), 1e-9 * abs(high)) if high - low > 1e-12 else 1 + abs(high)
    return low - room, high + room


def _score_axis(low: float, high: float, threshold: float) -> Axis:
    room = 0.02 * (high - low)
    return Axis("score", min(low, threshold - room), max(high, threshold + room))
