"""Which points the next round of the descent may move."""

import math
from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.solver.kernel.dual import Dual

FEW_POINTS = 320  # a set this small is solved in about the time that it takes to choose it
LARGEST_SET = 7000  # its matrix and that matrix's factor take 0.8 GB
_FEWEST_NEWCOMERS = 48
_MOST_NEWCOMERS = 300
_ROUGH_ENOUGH = 2e-3


@dataclass(frozen=True, eq=False)
class WorkingSet:
    points: Indices
    is_rough: bool  # much is still wrong outside it, so its exact answer would be wasted


class Chooser:
    """All the free points and some newcomers, or while the free ones are many, a small set.

    A small set is the neediest points or else the neighbours of the worst one, whichever gained
    more of late. Neighbours do better with a large γ, as only they disturb each other.
    """

    def __init__(self, dual: Dual) -> None:
        self._dual = dual
        self._random = np.random.default_rng(0)
        self._largest_set = int(LARGEST_SET * math.sqrt(dual.gram.share))
        self._small_sets = 0
        self._is_local = False
        self._gains = {True: math.inf, False: math.inf}  # by whether the set was of neighbours

    def record(self, gain: float) -> None:
        """Note what the last set added to the dual."""
        self._gains[self._is_local] = abs(gain)
        self._gains[not self._is_local] *= 1.1  # so that each is tried again in the end

    def choose(self, violations: Floats) -> WorkingSet:
        is_free = self._dual.free
        free = is_free.nonzero()[0]
        bounded = np.where(is_free, -np.inf, violations)
        wrong = int(np.count_nonzero(bounded > 0))
        self._is_local = False
        if len(violations) <= FEW_POINTS and 3 * wrong > len(violations):
            return WorkingSet(np.arange(len(violations)), is_rough=False)
        if self._prefers_small_set(len(free), float(violations.max())):
            self._small_sets += 1
            self._is_local = wrong < len(free) and self._gains[True] > self._gains[False]
            pick = self._neighbours if self._is_local else self._neediest
            return WorkingSet(pick(violations, FEW_POINTS), is_rough=True)
        wanted = max(_FEWEST_NEWCOMERS, min(2 * wrong, _MOST_NEWCOMERS)) + len(free) // 4
        wanted = min(wanted, self._largest_set - len(free))
        points = np.union1d(free, self._neediest(bounded, wanted))
        return WorkingSet(points, is_rough=2 * wrong > wanted and len(points) < len(violations))

    def _prefers_small_set(self, free: int, worst: float) -> bool:
        """Small sets, until they have cost as much as the factorisations that they may save."""
        if free > self._largest_set - _FEWEST_NEWCOMERS:
            return True
        affordable = 3 * (free / FEW_POINTS) ** 2
        return free > 2 * FEW_POINTS and worst > _ROUGH_ENOUGH and self._small_sets < affordable

    def _neediest(self, violations: Floats, count: int) -> Indices:
        """Points that want to rise and points that want to fall, in equal numbers.

        The very worst are outliers that lie together, so among the bad ones chance decides.
        """
        dual = self._dual
        urgency = np.minimum(violations, max(0.0, 0.3 * float(violations.max())))
        if np.count_nonzero(violations > 0) > count // 2:
            urgency *= self._random.uniform(0.5, 1, len(urgency))
        rises = (dual.beta == dual.low) | ((dual.pull > 0) & (dual.beta < dual.high))
        rising = _largest(np.where(rises, urgency, -np.inf), count // 2)
        falling = _largest(np.where(rises, -np.inf, urgency), count // 2)
        return np.concatenate([rising, falling])

    def _neighbours(self, violations: Floats, count: int) -> Indices:
        worst = int(violations.argmax())
        movable = self._dual.free | (violations > -violations[worst] / 10)
        nearness = self._dual.gram.nearness(worst)
        return _largest(np.where(movable, nearness, -np.inf), count)


def _largest(values: Floats, count: int) -> Indices:
    """The places of the largest values, leaving out any that are −inf."""
    places = values.argpartition(-count)[-count:] if count < len(values) else np.arange(len(values))
    return places[values[places] > -np.inf]
