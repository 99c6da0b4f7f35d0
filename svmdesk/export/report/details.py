"""The tables and charts of a report's held-out section, for each kind of evaluation."""

from collections.abc import Iterator
from functools import singledispatch

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.drawing.charts.confusion import confusion_chart
from svmdesk.drawing.charts.evaluation import (
    ROC,
    class_roc_chart,
    outlier_charts,
    threshold_charts,
    what_matters,
)
from svmdesk.drawing.charts.residuals import actual_scatter, residual_scatter
from svmdesk.export.report.parts import Block, ChartRow, Paragraph, TableBlock
from svmdesk.phrasing.evaluations.base import RowList
from svmdesk.phrasing.evaluations.classification import (
    ClassPhrasing,
    class_rows,
    probability_sentence,
    saving_sentence,
)
from svmdesk.phrasing.evaluations.outliers import OutlierPhrasing
from svmdesk.phrasing.evaluations.regression import RegressionPhrasing

_MAX_CLASS_ROWS = 8
_WORST_ROWS, _UNUSUAL_ROWS = 8, 20


@singledispatch
def held_out_details(evaluation: Evaluation) -> Iterator[Block]:
    raise NotImplementedError(type(evaluation))


@held_out_details.register
def _of_classes(evaluation: ClassEvaluation) -> Iterator[Block]:
    held_out, confusion = evaluation.held_out, evaluation.held_out.confusion
    rows, classes = class_rows(held_out), held_out.rows.classification.classes
    text = ClassPhrasing(evaluation).figures
    if len(rows) > _MAX_CLASS_ROWS:
        rows = [rows[index] for index in np.argsort(confusion.recalls)[:_MAX_CLASS_ROWS]]
        text += f" These {len(rows)} of the {len(classes)} classes have the lowest recall."
    if evaluation.calibration is not None:
        threshold = evaluation.analysis.document.settings.threshold
        text += f" {probability_sentence(evaluation.calibration, threshold, classes)}"
        text += f" {saving_sentence(held_out, evaluation.calibration, threshold)}".rstrip()
    yield Paragraph(text)
    yield TableBlock(("class", "rows", "precision", "recall"), rows, range(1, 4))
    matrix = {"Confusion matrix": confusion_chart(confusion, classes)}
    matters = {"What matters": chart} if (chart := what_matters(evaluation)) else {}
    if len(classes) > _MAX_CLASS_ROWS:
        yield ChartRow(matrix, min(520, 90 + 14 * len(classes)))
        yield ChartRow(matters, 300)
    else:
        yield ChartRow(matrix | matters, 280)
    if (curves := class_roc_chart(evaluation)) is not None:
        yield ChartRow({ROC: curves}, 300)
    charts = list(threshold_charts(evaluation).items())
    for first in range(0, len(charts), 2):
        yield ChartRow(dict(charts[first : first + 2]), 225)


@held_out_details.register
def _of_numbers(evaluation: RegressionEvaluation) -> Iterator[Block]:
    wording = RegressionPhrasing(evaluation)
    scatters = actual_scatter(evaluation), residual_scatter(evaluation)
    yield Paragraph(wording.figures)
    yield ChartRow({each.title: each.chart() for each in scatters}, 280)
    yield from _listed(wording.row_list, _WORST_ROWS)
    if chart := what_matters(evaluation):
        yield Paragraph("The columns", "heading")
        yield ChartRow({"What matters": chart}, 260)


@held_out_details.register
def _of_outliers(evaluation: OutlierEvaluation) -> Iterator[Block]:
    wording = OutlierPhrasing(evaluation)
    yield Paragraph(wording.figures)
    yield ChartRow(outlier_charts(evaluation), 260)
    yield from _listed(wording.row_list, _UNUSUAL_ROWS)


def _listed(rows: RowList, count: int) -> Iterator[Block]:
    yield Paragraph(rows.title, "heading")
    yield TableBlock(rows.header, rows.first(count), rows.numeric)
