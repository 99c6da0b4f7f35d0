"""The one place where scores become classes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.labelled import pairs_of
from svmdesk.model.solution import is_positive

_ROUNDING = 1e-12  # of the threshold


@dataclass(frozen=True, eq=False)
class Decisions:
    classes: Codes
    scores: Floats  # with three or more classes, the least of the winner's against the others


def least_positive(threshold: float) -> float:
    """The least score that is +1. At ±1 a whole margin ties, and rounding must not split it."""
    return threshold - _ROUNDING * abs(threshold)


def vote(pair_scores: Floats, class_count: int, threshold: float = 0.0) -> Codes:
    """From points × pairs. Most votes win, and a tie goes to the largest sum of scores."""
    if class_count == 2:
        return is_positive(pair_scores[:, 0], least_positive(threshold)).astype(np.int16)
    votes, sums = tallies(pair_scores, class_count)
    is_leading = votes == votes.max(axis=1, keepdims=True)
    winners: Indices = np.where(is_leading, sums, -np.inf).argmax(axis=1)
    return winners.astype(np.int16)


def tallies(pair_scores: Floats, class_count: int) -> tuple[Floats, Floats]:
    """Points × classes: the votes for each class, and the sum of its pairs' scores."""
    signs = _signs(class_count)
    return is_positive(pair_scores) @ signs + (signs < 0).sum(axis=0), pair_scores @ signs


def decisions_from(pair_scores: Floats, class_count: int, threshold: float = 0.0) -> Decisions:
    winners = vote(pair_scores, class_count, threshold)
    if class_count == 2:
        return Decisions(winners, pair_scores[:, 0])
    return Decisions(winners, leads(pair_scores, winners, class_count).min(axis=1) + 0.0)


def leads(pair_scores: Floats, winners: Codes, class_count: int) -> Floats:
    """Each pair's score in the winner's favour; infinite for a pair that it is not in."""
    sides = _signs(class_count).T[winners]
    with np.errstate(invalid="ignore"):  # 0 times a score that has overflowed
        return np.where(sides == 0, np.inf, sides * pair_scores)


@lru_cache(maxsize=4)
def _signs(class_count: int) -> Floats:
    """Pairs × classes: −1 and +1 for each pair's two classes, else 0."""
    pairs = pairs_of(class_count)
    signs = np.zeros((len(pairs), class_count))
    for place, pair in enumerate(pairs):
        signs[place, pair] = -1, 1
    return signs
