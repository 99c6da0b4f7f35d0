"""Turns scores into classes, by a threshold or a one-vs-one vote. No other module does this."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.solution import is_positive
from svmdesk.model.tasks.task import Decisions

_THRESHOLD_TOLERANCE = 1e-12  # relative to the threshold


Pair = tuple[int, int]
"""Class indices: (negative, positive)."""


def pairs_of(class_count: int) -> list[Pair]:
    return list(combinations(range(class_count), 2))


@dataclass(frozen=True, eq=False)
class Vote:
    """The decision rule of a classifier."""

    classes: tuple[str, ...]
    threshold: float = 0.0  # with two classes, the lowest score that is classified as +1
    reported_indices: Codes | None = None  # what to predict for each class, if not its own index

    def decide(self, scores: Floats) -> Decisions:
        """Each point's winning class and its score.

        With three or more classes, the score is the winner's lowest score against any other class.
        """
        count = len(self.classes)
        winners = vote(scores, count, self.threshold)
        own = scores[:, 0] if count == 2 else leads(scores, winners, count).min(axis=1) + 0.0
        indices = self.reported_indices
        return Decisions(winners if indices is None else indices[winners], own)


def lowest_positive_score(threshold: float) -> float:
    """The lowest score that is classified as +1: the threshold, less a tolerance.

    At a threshold of ±1, all points on that margin tie, and rounding error must not put them into
    different classes.
    """
    return threshold - _THRESHOLD_TOLERANCE * abs(threshold)


def vote(pair_scores: Floats, class_count: int, threshold: float = 0.0) -> Codes:
    """Each point's class, from a points × pairs matrix of scores.

    The class with most votes wins, and a tie goes to the largest sum of scores.
    """
    if class_count == 2:
        return is_positive(pair_scores[:, 0], lowest_positive_score(threshold)).astype(np.int16)
    votes, sums = tallies(pair_scores, class_count)
    is_leading = votes == votes.max(axis=1, keepdims=True)
    winners: Indices = np.where(is_leading, sums, -np.inf).argmax(axis=1)
    return winners.astype(np.int16)


def tallies(pair_scores: Floats, class_count: int) -> tuple[Floats, Floats]:
    """Two points × classes matrices: each class's votes, and the sum of scores in its favour."""
    signs = _signs(class_count)
    return is_positive(pair_scores) @ signs + (signs < 0).sum(axis=0), pair_scores @ signs


def leads(pair_scores: Floats, winners: Codes, class_count: int) -> Floats:
    """Each pair's score, signed in the winner's favour. It is ∞ for a pair without the winner."""
    sides = _signs(class_count).T[winners]
    with np.errstate(invalid="ignore"):  # 0 times a score that has overflowed
        return np.where(sides == 0, np.inf, sides * pair_scores)


def against_each_other(pair_scores: Floats, class_count: int) -> Floats:
    """For each point, a matrix of one class's score against another's, with NaN on its diagonal."""
    scores = np.full((len(pair_scores), class_count, class_count), np.nan)
    negative, positive = np.triu_indices(class_count, 1)
    scores[:, positive, negative], scores[:, negative, positive] = pair_scores, -pair_scores
    return scores


@lru_cache(maxsize=4)
def _signs(class_count: int) -> Floats:
    """A pairs × classes matrix: −1 and +1 for each pair's two classes, and 0 elsewhere."""
    pairs = pairs_of(class_count)
    signs = np.zeros((len(pairs), class_count))
    for index, pair in enumerate(pairs):
        signs[index, pair] = -1, 1
    return signs
