"""Two classes' held-out scores: their histograms, and their calibration curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame, vertical_marker
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.looks import Look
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
    low, high = _reach(held_out)
    bins = int(np.clip(np.sqrt(held_out.rows.count) * 1.5, _FEWEST_BINS, _MOST_BINS))
    edges, scores = np.linspace(low, high, bins + 1), held_out.scores.clip(low, high)
    shares = [
        np.histogram(scores[held_out.rows.classification.membership == index], bins, (low, high))[0]
        / size
        for index, size in enumerate(held_out.rows.classification.sizes)
    ]

    def draw(box: Box, style: Style) -> Drawn:
        style = replace(style, looks=tuple(looks))
        pens = style.pen(style.class_colour(0), 1.5, 3, 2), style.pen(style.class_colour(1), 1.5)
        key = [
            LegendEntry(pen, name)
            for pen, name in zip(pens, held_out.rows.classification.classes, strict=True)
        ]
        up = Axis("of the class", 0, 1.12 * float(np.max(shares)), "percent")
        drawn = frame(box, style, "Scores", _score_axis(low, high, threshold), up, key)
        shapes: list[Shape] = []
        for pen, heights in zip(pens, shares, strict=True):
            steps = np.column_stack([edges.repeat(2), np.pad(heights.repeat(2), 1)])
            pixels = drawn.viewport.pixels(steps)
            shapes += [Polygon(pixels, pen.colour, 0.22), Curve(pixels, pen)]
        return drawn.holding(shapes, vertical_marker(threshold, drawn.viewport, style))

    return draw


def probability_chart(held_out: HeldOut, calibration: Calibration, threshold: float) -> Chart:
    low, high = _reach(held_out)
    order = np.argsort(held_out.scores)
    parts = np.array_split(order, int(np.clip(len(order) // _LEAST_GROUP, 2, _MOST_GROUPS)))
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


def _reach(held_out: HeldOut) -> tuple[float, float]:
    scores = held_out.scores.clip(-_FARTHEST, _FARTHEST)
    low, high = np.quantile(scores, [_OUTLYING, 1 - _OUTLYING]).tolist()
    room = max(0.05 * (high - low), 1e-9 * abs(high)) if high - low > 1e-12 else 1 + abs(high)
    return low - room, high + room


def _score_axis(low: float, high: float, threshold: float) -> Axis:
    room = 0.02 * (high - low)
    return Axis("score", min(low, threshold - room), max(high, threshold + room))
