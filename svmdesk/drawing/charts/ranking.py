"""ROC and precision-recall curves. Those of two classes have a mark at the threshold."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svmdesk.data.wording import quoted
from svmdesk.drawing.charts.frame import DASHES, Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.looks import Look
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.learning.confusion import Confusion

_MOST_CORNERS = 1000
_MOST_NAMED_CURVES = 8


def roc_points(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.false_alarm_rates, ranking.recalls])


def precision_recall_points(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.recalls, ranking.precisions])


def roc_chart(ranking: Ranking, confusion: Confusion, positive: str) -> Chart:
    curve_points = np.vstack([[0, 0], roc_points(ranking)[_thinned(ranking)]])
    now = 1 - confusion.recalls[0], confusion.recalls[1]
    title = f"ROC: AUC {ranking.auc:.3f}, for finding {quoted(positive)}"
    return _curve(title, "false alarms", "recall", curve_points, np.array([[0.0, 0], [1, 1]]), now)


def roc_curves_chart(rankings: Mapping[str, Ranking], looks: Mapping[str, Look]) -> Chart:
    """A curve for each class. Of many, only those with the lowest AUC are coloured and named."""
    weakest = sorted(rankings, key=lambda name: rankings[name].auc)[:_MOST_NAMED_CURVES]
    named = [name for name in rankings if name in weakest]
    curves = {
        name: np.vstack([[0, 0], roc_points(each)[_thinned(each)]])
        for name, each in rankings.items()
    }
    title = "ROC: each class against the rest"
    if len(named) < len(rankings):
        title += f"; the {len(named)} weakest are named"

    def draw(box: Box, style: Style) -> Drawn:
        style = replace(style, looks=tuple(looks[name] for name in named))
        pens = {
            name: style.pen(style.class_colour(index), 2, *DASHES[index % len(DASHES)])
            for index, name in enumerate(named)
        }
        key = [
            LegendEntry(pen, f"{name}: AUC={rankings[name].auc:.3f}") for name, pen in pens.items()
        ]
        axes = Axis("false alarms", -0.02, 1.02, "percent"), Axis("recall", -0.02, 1.02, "percent")
        drawn, faint = frame(box, style, title, *axes, key), style.palette.faint
        pixels, thin = drawn.viewport.pixels, style.pen(faint, 1, opacity=0.5)
        lines: list[Shape] = [
            Curve(pixels(np.array([[0.0, 0], [1, 1]])), style.pen(faint, 1, 4, 4))
        ]
        lines += [Curve(pixels(curves[name]), thin) for name in curves if name not in pens]
        lines += [Curve(pixels(curves[name]), pen) for name, pen in pens.items()]
        return drawn.holding(lines)

    return draw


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
