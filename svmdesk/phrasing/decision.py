"""What a rule says of one place."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.phrasing.kernels import score_symbol
from svmdesk.phrasing.notation import number

_MOST_VECTORS = 5


@dataclass(frozen=True)
class Reading:
    score: str
    place: int  # of the class, among the rule's
    class_name: str


def reading_at(rule: Classifier, x: Floats, digits: int = 4) -> Reading:
    decisions = rule.decide(x[None])
    place, value = int(decisions.classes[0]), number(float(decisions.scores[0]), digits)
    score = (
        f"{score_symbol(rule.settings)} = {value}"
        if len(rule.machines) == 1
        else f"lead over the closest class {value}"
    )
    return Reading(score, place, rule.classes[place])


def strongest_vectors(machine: KernelMachine, x: Floats) -> list[tuple[int, float]]:
    """The support vectors that count most at a place: each one's point, and its α·y·K there."""
    parts = machine.contributions(x)
    order = np.argsort(-np.abs(parts), kind="stable")[:_MOST_VECTORS]
    return [(int(machine.support[i]), float(parts[i])) for i in order if parts[i]]
