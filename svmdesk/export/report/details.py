"""The tables and charts of a report's held-out section, for each kind of evaluation."""

from collections.abc import Iterator
from functools import partial, singledispatch

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.data.wording import counted
from svmdesk.drawing.charts.confusion import confusion_chart, confusion_size
from svmdesk.drawing.charts.evaluation import (
    ROC,
    SCORES,
    class_roc_chart,
    outlier_charts,
    threshold_charts,
)
from svmdesk.drawing.charts.residuals import actual_scatter, residual_scatter
from svmdesk.export.report.parts import Block, ChartRow, Paragraph, TableBlock
from svmdesk.phrasing.evaluations.base import RowList
from svmdesk.phrasing.evaluations.classification import (
    class_rows,
    probability_sentence,
    saving_sentence,
)
from svmdesk.phrasing.evaluations.outliers import OutlierPhrasing
from svmdesk.phrasing.evaluations.regression import RegressionPhrasing

_MAX_CLASS_ROWS = 8
_WORST_ROWS, _UNUSUAL_ROWS = 6, 15


@singledispatch
def held_out_details(evaluation: Evaluation) -> Iterator[Block]:
    raise NotImplementedError(type(evaluation))


@held_out_details.register
def _of_classes(evaluation: ClassEvaluation) -> Iterator[Block]:
    held_out, confusion = evaluation.held_out, evaluation.held_out.confusion
    rows, classes = class_rows(held_out), held_out.rows.classification.classes
    text = f"It is wrong on {confusion.errors:,} of {counted(confusion.total, 'row')}."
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
    size, charts = partial(confusion_size, confusion, classes), threshold_charts(evaluation)
    curves = {ROC: chart} if (chart := class_roc_chart(evaluation)) else {}
    if len(classes) > _MAX_CLASS_ROWS:
        yield ChartRow(matrix, 460, size)
        yield from [ChartRow(curves, 260)] * len(curves)
    elif curves:
        yield ChartRow(matrix | curves, 230, size)
    elif charts:
        yield ChartRow(matrix | {SCORES: charts.pop(SCORES)}, 160, size)
        yield ChartRow(charts, 180)
    else:
        yield ChartRow(matrix, 230, size)


@held_out_details.register
def _of_numbers(evaluation: RegressionEvaluation) -> Iterator[Block]:
    wording = RegressionPhrasing(evaluation)
    scatters = actual_scatter(evaluation), residual_scatter(evaluation)
    yield Paragraph(wording.figures)
    yield ChartRow({each.title: each.chart() for each in scatters}, 230)
    yield from _listed(wording.row_list, _WORST_ROWS)


@held_out_details.register
def _of_outliers(evaluation: OutlierEvaluation) -> Iterator[Block]:
    wording = OutlierPhrasing(evaluation)
    yield Paragraph(wording.figures)
    yield ChartRow(outlier_charts(evaluation), 210)
    yield from _listed(wording.row_list, _UNUSUAL_ROWS)


def _listed(rows: RowList, count: int) -> Iterator[Block]:
    yield Paragraph(rows.title, "heading")
    yield TableBlock(rows.header, rows.first(count), rows.numeric)
