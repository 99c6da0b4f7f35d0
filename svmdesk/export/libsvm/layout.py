"""Arranges decision functions in LIBSVM's one-against-one layout.

LIBSVM decides each pair of its classes by Σ coefficient·K − ρ over the vectors that are listed
under those two. The first class wins if that is above 0, and the class with most wins is predicted.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmdesk.data.table import number_text
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import InputError
from svmdesk.model.tasks.voting import pairs_of

_MOST_COEFFICIENTS = 20_000_000  # LIBSVM then needs 160 MB for them


class Function(NamedTuple):
    """One machine's score, Σ coefficient·K(vector, x) + bias."""

    support: Indices  # indices into the model's vectors
    coefficients: Floats
    bias: float


class Layout(NamedTuple):
    classes: list[int]  # for each of LIBSVM's classes, the index of the class that it predicts
    groups: list[list[tuple[str, int]]]  # for each, its vectors: their coefficients and index
    rho: list[float]


def no_classes(function: Function, factor: float = 1.0) -> Layout:
    """For regression and one class, whose decision value is the function times `factor`."""
    coefficients = map(number_text, (factor * function.coefficients).tolist())
    group = list(zip(coefficients, function.support.tolist(), strict=True))
    return Layout([], [group], [0.0 - factor * function.bias])


def two_classes(function: Function) -> Layout:
    """LIBSVM gives a score of 0 to its second class, so +1 comes second and signs are reversed."""
    terms = list(zip(function.coefficients.tolist(), function.support.tolist(), strict=True))
    groups = [
        [(number_text(-value), index) for value, index in terms if side * value > 0]
        for side in (-1, 1)
    ]
    return Layout([0, 1], groups, [function.bias])


def several_classes(functions: list[Function], count: int, vector_count: int) -> Layout:
    """A layout that breaks a tied vote by the sum of scores, where LIBSVM takes the first class.

    Each of the k classes is listed once as a candidate, and k times as an opponent. A candidate
    meets an opponent by the score of their pair, so each true vote gives it k wins. It meets
    another candidate by their sums of scores. That gives it fewer than k wins, which can only
    break a tie. An opponent beats just half of the opponents, and so never overtakes the leader.
    """
    # The first class wins among equal sums, so it is listed last.
    candidates, size = list(reversed(range(count))), count * (count + 1)
    pairs = dict(zip(pairs_of(count), functions, strict=True))
    biases, groups = np.zeros((count, count)), list[list[tuple[str, int]]]()
    for position, own in enumerate(candidates):
        table = np.zeros((vector_count, count))  # the scores in its favour against each class
        for other in set(range(count)) - {own}:
            function, sign = pairs[min(own, other), max(own, other)], np.sign(own - other)
            table[function.support, other] = sign * function.coefficients + 0.0
            biases[own, other] = sign * function.bias
        used = np.flatnonzero(table.any(axis=1)).tolist()
        if (sum(map(len, groups)) + len(used)) * size > _MOST_COEFFICIENTS:
            raise InputError(
                f"With {count} classes, a LIBSVM model that breaks tied votes as this model does "
                f"would have over {_MOST_COEFFICIENTS:,} coefficients. Use the Python rule."
            )
        groups.append([(_coefficients(table[index], position), index) for index in used])

    def rho(first: int, second: int) -> float:
        if first >= count:
            return -1.0 if (second - first) % 2 else 1.0
        own, other = candidates[first], second % count
        if second < count:
            return float(biases[candidates[second]].sum() - biases[own].sum())
        if own > other:  # a score of 0 is a vote for the later class
            return float(np.nextafter(-biases[own, other], -np.inf))
        return -1.0 if own == other else float(-biases[own, other])

    return Layout(
        [*candidates, *list(range(count)) * count],
        groups + [[]] * count**2,
        [rho(*duel) for duel in combinations(range(size), 2)],
    )


def _coefficients(against: Floats, position: int) -> str:
    """A vector's coefficients against the other candidates, and then against the opponents."""
    count, total = len(against), float(against.sum())
    sums = [number_text(0.0 - total)] * position + [number_text(total)] * (count - 1 - position)
    return " ".join([*sums, *[" ".join(map(number_text, against.tolist()))] * count])
