"""The charts of an evaluation that the window and the report share, by their names."""

from svmdesk.analysis.evaluation import Evaluation
from svmdesk.drawing.charts.frame import Chart
from svmdesk.drawing.charts.importance import importance_chart
from svmdesk.drawing.charts.ranking import precision_recall_chart, roc_chart, roc_curves_chart
from svmdesk.drawing.charts.scores import histogram_chart, probability_chart
from svmdesk.drawing.picture.figure import class_looks
from svmdesk.phrasing.evaluation import importance_title

SCORES, PROBABILITY, ROC, PRECISION = "Scores", "Probability", "ROC", "Precision and recall"


def threshold_charts(evaluation: Evaluation) -> dict[str, Chart]:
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


def class_roc_chart(evaluation: Evaluation) -> Chart | None:
    """The ROC curves of three or more classes."""
    rankings = {name: each for name, each in evaluation.class_rankings.items() if each}
    return roc_curves_chart(rankings, class_looks(evaluation.analysis)) if rankings else None


def what_matters(evaluation: Evaluation) -> Chart | None:
    if (importance := evaluation.importance) is None:
        return None
    positive = evaluation.held_out.rows.classification.classes[1]
    return importance_chart(importance, importance_title(importance, evaluation.balanced, positive))
