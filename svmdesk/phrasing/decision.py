"""Describes a model's prediction at one point, for the probe and the status bar."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.model import Model
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.phrasing.kernels import score_symbol
from svmdesk.phrasing.notation import number

_MOST_VECTORS = 5
_MAX_NAME_LENGTH = 30  # characters


@dataclass(frozen=True)
class PointPrediction:
    """The score and the prediction at one point."""

    score: str  # as text, such as “w·x + b = 0.5”
    value: float  # the predicted number, or the index of the class or verdict
    class_name: str  # or the verdict; empty for a number
    text: str  # the whole phrase, such as “f(x) = 0.5 → usual” or “price ≈ 31.5”

    @property
    def class_index(self) -> int:
        return int(self.value)


def prediction_at(model: Model, x: Floats, digits: int = 4) -> PointPrediction:
    """Predict at x, and format the numbers to `digits` significant digits."""
    decisions, task = model.decide(x[None]), model.points.task
    value, figure = float(decisions.predicted[0]), number(float(decisions.scores[0]), digits)
    score = (
        f"{score_symbol(model.settings)} = {figure}"
        if len(model.machines) == 1
        else f"lead over the closest class {figure}"
    )
    if task.PREDICTS_NUMBERS:
        text = f"{task.label[:_MAX_NAME_LENGTH]} ≈ {number(value, digits)}"
        return PointPrediction(score, value, "", text)
    name, noun = (
        model.decision_rule.classes[int(value)],
        "" if isinstance(task, Outliers) else "class ",
    )
    return PointPrediction(score, value, name, f"{score} → {noun}{name[:_MAX_NAME_LENGTH]}")


def largest_kernel_terms(machine: KernelMachine, x: Floats) -> list[tuple[int, float]]:
    """The largest terms of the score at x, as (support vector's point index, α·y·K).

    They are ordered by absolute value, largest first. Terms of 0 are left out.
    """
    terms = machine.contributions(x)
    order = np.argsort(-np.abs(terms), kind="stable")[:_MOST_VECTORS]
    return [(int(machine.support[i]), float(terms[i])) for i in order if terms[i]]
