"""The training and the held-out score against the number of training rows."""

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Polygon, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.evaluation.learning_curve import LearningCurve
from svmdesk.phrasing.evaluations.learning_curve import size_of, units_of
from svmdesk.phrasing.evaluations.registry import phrasing_of

_LEAST_SPAN = 0.1  # so that a flat curve looks flat
_LOWEST_R_SQUARED = -0.2  # lower scores would only flatten the rest of the chart


def learning_chart(evaluation: Evaluation, curve: LearningCurve) -> Chart:
    """The curve may be unfinished. Its axis already has room for the rest."""
    steps, is_share = curve.steps, not evaluation.analysis.plan.predicts_numbers
    sizes = np.array([size_of(step) for step in steps])
    scores, lows, highs = np.array([step.score for step in steps]).clip(-1e3).T
    training = np.array([step.training_score for step in steps]).clip(-1e3)
    high = float(max(highs.max(), training.max()))
    low = max(float(min(lows.min(), training.min())), min(_LOWEST_R_SQUARED, scores[-1] - 0.2))
    room = max(0.05 * (high - low), (_LEAST_SPAN - (high - low)) / 2)
    up = Axis(
        phrasing_of(evaluation).measure,
        max(low - room, -0.004) if is_share else low - room,
        min(high + room, 1.004 + room / 8),
        "percent" if is_share else "plain",
    )
    most = float(sizes[-1]) / steps[-1].share
    across = Axis(f"{units_of(evaluation, curve)} trained on", 0, 1.04 * most, least_step=1)

    def draw(box: Box, style: Style) -> Drawn:
        palette = style.palette
        dashed, solid = style.pen(palette.faint, 1.6, 4, 3), style.pen(palette.positive, 2)
        key = [
            LegendEntry(solid, "held out, with its 95% interval"),
            LegendEntry(dashed, "training"),
        ]
        drawn = frame(box, style, "Learning curve", across, up, key)
        pixels = drawn.viewport.pixels
        band = np.column_stack([[*sizes, *sizes[::-1]], [*highs, *lows[::-1]]])
        points = pixels(np.column_stack([sizes, scores]))
        dot = Symbol("circle", 7 * style.zoom, palette.positive, style.pen(palette.paper))
        return drawn.holding(
            [
                Polygon(pixels(band), palette.positive, 0.16),
                Curve(pixels(np.column_stack([sizes, training])), dashed),
                Curve(points, solid),
                Markers(points, dot),
            ]
        )

    return draw
