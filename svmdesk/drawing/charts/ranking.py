"""ROC and precision-recall curves, each with a mark at the threshold."""

import numpy as np

from svmdesk.data.wording import quoted
from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.learning.confusion import Confusion

_MOST_CORNERS = 1000


def roc_points(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.false_alarm_rates, ranking.recalls])


def precision_recall_points(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.recalls, ranking.precisions])


def roc_chart(ranking: Ranking, confusion: Confusion, positive: str) -> Chart:
    curve_points = np.vstack([[0, 0], roc_points(ranking)[_thinned(ranking)]])
    now = 1 - confusion.recalls[0], confusion.recalls[1]
    title = f"ROC: AUC {ranking.auc:.3f}, for finding {quoted(positive)}"
    return _curve(title, "false alarms", "recall", curve_points, np.array([[0.0, 0], [1, 1]]), now)


def precision_recall_chart(ranking: Ranking, confusion: Confusion, positive: str) -> Chart:
    curve_points, share = (
        precision_recall_points(ranking)[_thinned(ranking)],
        ranking.precisions[-1],
    )
    curve_points = np.vstack([[0, curve_points[0, 1]], curve_points])
    now = confusion.recalls[1], confusion.precisions[1]
    title = f"Precision: average {ranking.average_precision:.3f}, for finding {quoted(positive)}"
    return _curve(
        title, "recall", "precision", curve_points, np.array([[0, share], [1, share]]), now
    )


def _thinned(ranking: Ranking) -> Indices:
    """Indices of points spaced evenly along the curve, so that a rare class keeps its steps."""
    travelled = ranking.recalls + ranking.false_alarm_rates
    return np.unique(travelled.searchsorted(np.linspace(0, 2, _MOST_CORNERS)))


def _curve(
    title: str,
    across: str,
    up: str,
    curve_points: Floats,
    guessing: Floats,
    now: tuple[float, float],
) -> Chart:
    def draw(box: Box, style: Style) -> Drawn:
        axes = Axis(across, -0.02, 1.02, "percent"), Axis(up, -0.02, 1.02, "percent")
        drawn, palette = frame(box, style, title, *axes), style.palette
        pixels = drawn.viewport.pixels
        lines: list[Shape] = [
            Curve(pixels(guessing), style.pen(palette.faint, 1, 4, 4)),
            Curve(pixels(curve_points), style.pen(palette.positive, 2)),
        ]
        dot = Symbol("circle", 10 * style.zoom, palette.ink, style.pen(palette.paper, 1.5))
        marks = [] if np.isnan(now).any() else [Markers(pixels(np.array([now])), dot)]
        return drawn.holding(lines, marks)

    return draw
