"""ROC and precision-recall, each with the place of the threshold."""

import numpy as np

from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes import Box, Curve, Marks, Shape, Symbol
from svmdesk.drawing.style import Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.judging.ranking import Ranking
from svmdesk.model.learning.confusion import Confusion

_MOST_CORNERS = 1000


def roc_places(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.false_alarm_rates, ranking.recalls])


def precision_places(ranking: Ranking) -> Floats:
    return np.column_stack([ranking.recalls, ranking.precisions])


def roc_chart(ranking: Ranking, confusion: Confusion) -> Chart:
    places = np.vstack([[0, 0], roc_places(ranking)[_thinned(ranking)]])
    now = 1 - confusion.recalls[0], confusion.recalls[1]
    title = f"ROC: AUC {ranking.auc:.3f}"
    return _curve(title, "false alarms", "recall", places, np.array([[0.0, 0], [1, 1]]), now)


def precision_recall_chart(ranking: Ranking, confusion: Confusion) -> Chart:
    places, share = precision_places(ranking)[_thinned(ranking)], ranking.precisions[-1]
    places = np.vstack([[0, places[0, 1]], places])
    now = confusion.recalls[1], confusion.precisions[1]
    title = f"Precision: average {ranking.average_precision:.3f}"
    return _curve(title, "recall", "precision", places, np.array([[0, share], [1, share]]), now)


def _thinned(ranking: Ranking) -> Indices:
    """Evenly along the curve, so that a rare class keeps all its steps."""
    travelled = ranking.recalls + ranking.false_alarm_rates
    return np.unique(travelled.searchsorted(np.linspace(0, 2, _MOST_CORNERS)))


def _curve(
    title: str, across: str, up: str, places: Floats, guessing: Floats, now: tuple[float, float]
) -> Chart:
    def draw(box: Box, style: Style) -> Drawn:
        axes = Axis(across, -0.02, 1.02, "percent"), Axis(up, -0.02, 1.02, "percent")
        drawn, palette = frame(box, style, title, *axes), style.palette
        pixels = drawn.viewport.pixels
        lines: list[Shape] = [
            Curve(pixels(guessing), style.pen(palette.faint, 1, 4, 4)),
            Curve(pixels(places), style.pen(palette.positive, 2)),
        ]
        dot = Symbol("circle", 10 * style.zoom, palette.ink, style.pen(palette.paper, 1.5))
        marks = [] if np.isnan(now).any() else [Marks(pixels(np.array([now])), dot)]
        return drawn.holding(lines, marks)

    return draw
