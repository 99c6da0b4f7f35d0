"""Puts a curve of partial dependence into words."""

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.wording import quoted
from svmdesk.model.calendar import date_text
from svmdesk.model.evaluation.dependence import Dependence, Distribution
from svmdesk.model.evaluation.importance import Importance
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.notation import number, percent

METHOD = (
    "A curve is the mean prediction when the column is set to each value and the others stay as "
    "they are. The grey bars count the rows; where they are few, trust the curve less."
)
_CAUTION = "Columns that say the same thing share their credit, and none of this shows a cause."
_UNDIRECTED = "A column in grey has several values, which pull in different directions."
NOTHING_MATTERS = "No column makes any difference to this model."


def caution_about(importance: Importance | None) -> str:
    return f"{_UNDIRECTED} {_CAUTION}" if importance and importance.undirected else _CAUTION


def dependence_sentence(evaluation: Evaluation, dependence: Dependence) -> str:
    """Where the curve is lowest and highest. Of several, the one that moves most is described."""
    output, is_share = phrasing_of(evaluation).output
    moved = int(np.ptp(dependence.means, axis=0).argmax())
    if dependence.means.shape[1] > 1:
        name = evaluation.analysis.dataset.classification.classes[moved]
        output = f"share of rows given {quoted(name)}"
    elif evaluation.analysis.plan.predicts_numbers:
        output = "prediction"  # the label's name may be a plural
    means = dependence.means[:, moved]
    ends = int(means.argmin()), int(means.argmax())
    low, high = (percent(means[end]) if is_share else number(float(means[end])) for end in ends)
    if low == high:
        return f"The {output} stays at {low} whatever {dependence.column} is."
    first, last = (_value_text(dependence.distribution, end) for end in ends)
    return (
        f"The {output} runs from {low}, where {dependence.column} is {first}, "
        f"to {high}, where it is {last}."
    )


def _value_text(distribution: Distribution, index: int) -> str:
    if distribution.kind == "category":
        return quoted(distribution.names[index])
    value = float(distribution.values[index])
    if distribution.kind != "date":
        return number(value)
    return date_text(np.floor(value) if distribution.cycle else value)
