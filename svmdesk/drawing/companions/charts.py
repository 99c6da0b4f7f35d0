"""Held-out results beside the picture or on a slide: the ROC curve, the threshold and the grid."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.data.document import Document
from svmdesk.data.plan.plan import Role
from svmdesk.data.stage import Stage
from svmdesk.drawing.charts import evaluation as charts
from svmdesk.drawing.charts.confusion import confusion_chart
from svmdesk.drawing.charts.frame import Chart, Drawn
from svmdesk.drawing.charts.learning_curve import learning_chart
from svmdesk.drawing.charts.residuals import actual_scatter, residual_scatter
from svmdesk.drawing.charts.sweep import accuracy_chart, heat_map
from svmdesk.drawing.charts.table import table_chart
from svmdesk.drawing.companions.sketch import Sketch, notice
from svmdesk.drawing.shapes.primitives import Box, Markers, Polygon, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.phrasing.companions import HIDDEN
from svmdesk.phrasing.tuning import comparison_header, comparison_rows

if TYPE_CHECKING:
    from svmdesk.model.evaluation.learning_curve import LearningCurve
    from svmdesk.model.tuning.sweep import Sweep

_VEIL = 0.85  # the opacity of the paper over a chart that is out of date
_TALLEST = 1.15  # a chart's greatest height, in its widths
_NEEDS = {
    "roc": "A ROC curve needs held-out rows of known classes.",
    "threshold": "A threshold needs held-out rows of exactly two classes.",
    "grid": "A grid needs a label, and enough rows to hold some out.",
}


@dataclass(frozen=True)
class Results:
    """What has been measured on held-out rows."""

    evaluation: Evaluation | None = None
    sweep: "Sweep | None" = None
    curve: "LearningCurve | None" = None
    # Why they are missing or out of date, in a sentence. It is empty once they are current.
    obstacle: str = ""


NO_RESULTS = Results()


def chart_sketch(
    name: str, analysis: Analysis, results: Results, box: Box, style: Style, *, is_hidden: bool
) -> Sketch:
    """One of CHART_COMPANIONS. One that is out of date is veiled, and says why."""
    if is_hidden:
        return notice(HIDDEN, box, style)
    if (chart := companion_chart(name, analysis, results)) is None:
        return notice(results.obstacle or _NEEDS[name], box, style)
    drawn = chart(replace(box, height=min(box.height, _TALLEST * box.width)), style)
    if not results.obstacle:
        return Sketch(drawn.shapes, axes=drawn.viewport)
    veil = Polygon(box.corners, style.palette.paper, _VEIL)
    shapes = [*drawn.shapes, veil, *notice(results.obstacle, box, style).shapes]
    return Sketch(shapes, why_empty=results.obstacle)


def companion_chart(name: str, analysis: Analysis, results: Results) -> Chart | None:
    evaluation, wanted = results.evaluation, charts.ROC if name == "roc" else charts.SCORES
    if name == "grid":
        return _grid_chart(analysis, results.sweep) if results.sweep else None
    if isinstance(evaluation, OutlierEvaluation):
        return charts.outlier_charts(evaluation).get(wanted)
    if not isinstance(evaluation, ClassEvaluation):
        return None
    if name == "roc" and evaluation.analysis.has_several_classes:
        return charts.class_roc_chart(evaluation)
    return charts.threshold_charts(evaluation).get(wanted)


def page_charts(stage: Stage, analysis: Analysis, results: Results) -> list[Chart]:
    """The charts that stand for the Data page, or for a tab of the Evaluate page."""
    evaluation, tab = results.evaluation, stage.tab
    found: list[Chart | None]
    if stage.page == "data":
        found = [_plan_table(analysis.document)]
    elif tab in ("threshold", "roc"):
        found = [companion_chart(name, analysis, results) for name in ("threshold", "roc")]
    elif tab == "sweep":
        found = [companion_chart("grid", analysis, results)]
    elif evaluation is None:
        found = []
    elif tab == "learning":
        found = [learning_chart(evaluation, results.curve)] if results.curve else []
    elif tab == "importance":
        found = [charts.what_matters(evaluation)]
    elif tab == "best":
        search = analysis.document.current_search
        found = [table_chart(comparison_header(search), comparison_rows(search))] if search else []
    else:
        return _error_charts(evaluation)
    return [chart for chart in found if chart]


def _plan_table(document: Document) -> Chart:
    plan = document.plan
    rows = [
        (column.name, plan.role(index), plan.kinds[index].name, plan.reason(index))
        for index, column in enumerate(document.table.columns)
    ]
    rows.sort(key=lambda row: row[1] != Role.LABEL)  # a long table is cut, but never its label
    return table_chart(("column", "role", "kind", "why"), rows)


def _error_charts(evaluation: Evaluation) -> list[Chart]:
    if isinstance(evaluation, ClassEvaluation):
        held_out = evaluation.held_out
        return [confusion_chart(held_out.confusion, held_out.rows.classification.classes)]
    if isinstance(evaluation, RegressionEvaluation):
        return [actual_scatter(evaluation).chart(), residual_scatter(evaluation).chart()]
    if isinstance(evaluation, OutlierEvaluation):
        return list(charts.outlier_charts(evaluation).values())
    return []


def _grid_chart(analysis: Analysis, sweep: "Sweep") -> Chart | None:
    settings = analysis.document.settings
    cost = analysis.dataset.task.cost(settings)
    if sweep.gammas and sweep.split is not None:
        return _heat_map_with_model(sweep, cost, settings.gamma or analysis.default_gamma)
    return accuracy_chart(sweep, sweep.trials, cost) if sweep.trials and not sweep.gammas else None


def _heat_map_with_model(sweep: "Sweep", cost: float, gamma: float) -> Chart:
    """A model between the grid's values gets a ring, so that the map follows the sliders."""
    chart, sides = heat_map(sweep, cost, gamma), ((cost, sweep.costs), (gamma, sweep.gammas))
    is_inside = all(grid[0] <= value <= grid[-1] for value, grid in sides)
    if not is_inside or all(value in grid for value, grid in sides):
        return chart
    cell = [np.interp(np.log(value), np.log(grid), range(len(grid))) for value, grid in sides]

    def draw(box: Box, style: Style) -> Drawn:
        drawn = chart(box, style)
        ring = Symbol("circle", 14 * style.zoom, None, style.pen(style.palette.ink, 2))
        return drawn.holding([], [Markers(drawn.viewport.pixels(np.array([cell])), ring)])

    return draw
