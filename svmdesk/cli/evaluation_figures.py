"""The figures of each kind of evaluation, as JSON fields and as text. The keys are public."""

import textwrap
from collections.abc import Sequence
from functools import singledispatch
from typing import Any

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.cli.json_output import finite_or_none
from svmdesk.cli.layout import columns
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.phrasing.evaluations.classification import ClassPhrasing, auc_text, share_text
from svmdesk.phrasing.evaluations.registry import phrasing_of

_MOST_LONG_HEADS = 6
_LISTED_ROWS = 10


@singledispatch
def figure_fields(evaluation: Evaluation) -> dict[str, Any]:
    raise NotImplementedError(type(evaluation))


@figure_fields.register
def _class_fields(evaluation: ClassEvaluation) -> dict[str, Any]:
    held_out, confusion = evaluation.held_out, evaluation.held_out.confusion
    accuracy, balanced = (
        evaluation.score if each == evaluation.balanced else held_out.interval(each)
        for each in (False, True)
    )
    return {
        "classes": held_out.rows.classification.classes,
        "confusion": confusion.counts.tolist(),
        "accuracy": accuracy.score,
        "accuracy_interval": [accuracy.low, accuracy.high],
        "balanced_accuracy": balanced.score,
        "baseline": confusion.baseline,
        "precision": [finite_or_none(share) for share in confusion.precisions.tolist()],
        "recall": [finite_or_none(share) for share in confusion.recalls.tolist()],
        "auc": evaluation.ranking and evaluation.ranking.auc,
        "class_auc": [each and each.auc for each in evaluation.class_rankings.values()] or None,
    }


@figure_fields.register
def _regression_fields(evaluation: RegressionEvaluation) -> dict[str, Any]:
    r2, low, high = evaluation.score
    return {
        "r2": r2,
        "r2_interval": [low, high],
        "rmse": finite_or_none(evaluation.rmse),
        "mae": finite_or_none(evaluation.mae),
        "baseline_rmse": evaluation.baseline_rmse,
    }


@figure_fields.register
def _outlier_fields(evaluation: OutlierEvaluation) -> dict[str, Any]:
    flagged, low, high = evaluation.score
    auc = {"auc": evaluation.ranking and evaluation.ranking.auc} if evaluation.task.classes else {}
    shares = {"flagged_interval": [low, high], "training_flagged": evaluation.training_share}
    return {"flagged": flagged, **shares, **auc}


@singledispatch
def figure_paragraphs(evaluation: Evaluation) -> list[list[str]]:
    wording = phrasing_of(evaluation)
    paragraphs = [textwrap.wrap(wording.figures, 100)]
    if (rows := wording.row_list) is not None:
        paragraphs.append([f"{rows.title}:", *columns([rows.header, *rows.first(_LISTED_ROWS)])])
    return paragraphs


@figure_paragraphs.register
def _class_paragraphs(evaluation: ClassEvaluation) -> list[list[str]]:
    aucs = [auc_text(each) for each in evaluation.class_rankings.values()]
    matrix = confusion_lines(evaluation.held_out, "", aucs, has_precision=True)
    return [[*matrix, ClassPhrasing(evaluation).figures]]


def confusion_lines(
    held_out: HeldOut, corner: str, aucs: Sequence[str] = (), *, has_precision: bool = False
) -> list[str]:
    classes, confusion = held_out.rows.classification.classes, held_out.confusion
    order = [1, 0] if len(classes) == 2 else list(range(len(classes)))
    lead = "predicted " if len(order) <= _MOST_LONG_HEADS else ""
    rows = [(corner, *(lead + classes[index] for index in order), "recall", "precision")]
    for index in order:
        cells = [f"{count:,}" for count in confusion.counts[index, order]]
        shares = confusion.recalls[index], confusion.precisions[index]
        rows.append((f"truly {classes[index]}", *cells, *map(share_text, shares)))
    if aucs:
        rows = [(*row, auc) for row, auc in zip(rows, ("AUC", *aucs), strict=True)]
    return columns(rows if has_precision else [row[:-1] for row in rows])
