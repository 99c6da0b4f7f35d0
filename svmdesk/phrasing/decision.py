"""Describes a classifier's prediction at one point, for the probe and the status bar."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.phrasing.kernels import score_symbol
from svmdesk.phrasing.notation import number

_MOST_VECTORS = 5


@dataclass(frozen=True)
class PointPrediction:
    """The score and the predicted class at one point."""

    score: str  # as text, such as “w·x + b = 0.5”
    class_index: int  # into the classifier's classes
    class_name: str


def prediction_at(classifier: Classifier, x: Floats, digits: int = 4) -> PointPrediction:
    """Classify x, and format its score to `digits` significant digits."""
    decisions = classifier.decide(x[None])
    class_index, value = int(decisions.predicted[0]), number(float(decisions.scores[0]), digits)
    score = (
        f"{score_symbol(classifier.settings)} = {value}"
        if len(classifier.machines) == 1
        else f"lead over the closest class {value}"
    )
    return PointPrediction(score, class_index, classifier.classes[class_index])


def largest_kernel_terms(machine: KernelMachine, x: Floats) -> list[tuple[int, float]]:
    """The largest terms of the score at x, as (support vector's point index, α·y·K).

    They are ordered by absolute value, largest first. Terms of 0 are left out.
    """
    terms = machine.contributions(x)
    order = np.argsort(-np.abs(terms), kind="stable")[:_MOST_VECTORS]
    return [(int(machine.support[i]), float(terms[i])) for i in order if terms[i]]
