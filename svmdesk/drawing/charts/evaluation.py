"""The charts of an evaluation that the window and the report share, by their names."""

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.drawing.charts.frame import Chart
from svmdesk.drawing.charts.importance import importance_chart
from svmdesk.drawing.charts.ranking import precision_recall_chart, roc_chart, roc_curves_chart
from svmdesk.drawing.charts.scores import (
    histogram_chart,
    outlier_histogram_chart,
    probability_chart,
)
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.tasks.outliers import UNKNOWN, UNUSUAL
from svmdesk.phrasing.evaluations.registry import phrasing_of

SCORES, PROBABILITY, ROC, PRECISION = "Scores", "Probability", "ROC", "Precision and recall"


def threshold_charts(evaluation: ClassEvaluation) -> dict[str, Chart]:
    """The charts by name. There are none unless rows of exactly two classes were evaluated."""
    held_out, ranking = evaluation.held_out, evaluation.ranking
    if ranking is None:
        return {}
    threshold, looks = (
        evaluation.analysis.document.settings.threshold,
        class_looks(evaluation.analysis),
    )
    own_looks = [looks[name] for name in held_out.rows.classification.classes]
    positive = held_out.rows.classification.classes[1]
    charts = {
        SCORES: histogram_chart(held_out, threshold, own_looks),
        ROC: roc_chart(ranking, held_out.confusion, positive),
        PRECISION: precision_recall_chart(ranking, held_out.confusion, positive),
    }
    if evaluation.calibration is not None:
        charts[PROBABILITY] = probability_chart(held_out, evaluation.calibration, threshold)
    return charts


def class_roc_chart(evaluation: ClassEvaluation) -> Chart | None:
    """The ROC curves of three or more classes."""
    rankings = {name: each for name, each in evaluation.class_rankings.items() if each}
    return roc_curves_chart(rankings, class_looks(evaluation.analysis)) if rankings else None


def outlier_charts(evaluation: OutlierEvaluation) -> dict[str, Chart]:
    """The distribution of the scores and, if a label names known outliers, the ROC curve."""
    training, task = evaluation.analysis.required_model().training.scores, evaluation.task
    name = "held out" if evaluation.test is None else "test rows"
    series = {"training rows": training, name: evaluation.held_out.scores.astype(np.float64)}
    charts = {SCORES: outlier_histogram_chart(series)}
    if evaluation.ranking is not None:
        is_labelled = task.known != UNKNOWN
        found = Confusion.of(task.known[is_labelled], evaluation.held_out.predicted[is_labelled], 2)
        charts[ROC] = roc_chart(evaluation.ranking, found, task.classes[UNUSUAL])
    return charts


def what_matters(evaluation: Evaluation) -> Chart | None:
    if (importance := evaluation.importance) is None:
        return None
    meaning = phrasing_of(evaluation).importance_title(importance)
    is_share = importance.kind == "shuffling" and evaluation.analysis.has_classes
    is_share |= importance.kind == "lowering"
    return importance_chart(importance, meaning, is_share=is_share)
