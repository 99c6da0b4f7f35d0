"""The words of free text that speak most for each class, or that raise and lower a number."""

from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model

_LEAST_WEIGHT = 1e-9  # of the largest; less is rounding error


class TellingWord(NamedTuple):
    name: str
    weight: float  # above 0


def telling_words(model: Model, most: int) -> list[list[TellingWord]]:
    """For each class its strongest words, or for a number those that lower it and that raise it.

    With several classes, a word's weight is its mean over the class's pairs.
    """
    encoder, words = model.encoder, np.flatnonzero(model.encoder.is_word)
    parts = [(0, 1)] if len(model.machines) == 1 else [each.pair for each in model.machines]
    sides = np.zeros((1 + max(map(max, parts)), len(words)))
    for (negative, positive), machine in zip(parts, model.machines, strict=True):
        weights = direction(machine)[words] / (len(sides) - 1)
        sides[negative] -= weights
        sides[positive] += weights
    least = _LEAST_WEIGHT * np.abs(sides).max(initial=0)
    return [
        [
            TellingWord(encoder.term_names[encoder.terms[words[index]]], float(side[index]))
            for index in np.argsort(-side, kind="stable")[:most].tolist()
            if side[index] > least
        ]
        for side in sides
    ]


def direction(machine: Machine) -> Floats:
    """Σβx in the solver's units. That is w, or under a kernel the way that f rises overall."""
    if isinstance(machine, LinearMachine):
        return machine.solution.w
    assert isinstance(machine, KernelMachine)
    return np.asarray((machine.coefficients * machine.has_boundary) @ machine.expansion.vectors)
