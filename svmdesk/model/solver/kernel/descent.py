"""Large problems, solved exactly through small ones.

Each round finds the best change of a working set of points while the others stay put, and then
looks at every point's condition again. If the set holds all the free points, a few rounds end at
the optimum. Where they are many, small sets of the worst points first do the rough work cheaply.
"""

import math

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.newton import Box, best_change
from svmdesk.model.solver.kernel.systems import Dense

FEW_POINTS = 320  # all of them are one working set
_NEWCOMERS = 128
_SMALL_SET = 256
_LARGEST_SET = 7000  # its matrix and that matrix's factor take 0.8 GB
_ROUGH_ENOUGH = 2e-3
_MOST_IDLE_ROUNDS = 12
_MOST_RECOMPUTATIONS = 12
_BOUND_NOISE = 1e-10


class Descent:
    def __init__(self, dual: Dual, watch: Watch) -> None:
        self._dual = dual
        self._watch = watch
        self._rough_rounds = 0
        self._idle_rounds = 0
        self._least_violation = math.inf
        self.working_set = np.empty(0, dtype=np.intp)

    def run(self) -> None:
        """Leave the dual at its optimum, with fresh scores. Raises NotCertified."""
        dual = self._dual
        for attempt in range(_MOST_RECOMPUTATIONS):
            self._descend()
            if attempt == 0:
                self._snap_to_bounds()
            if not dual.is_precise and (attempt > 3 or dual.needs_precision()):
                dual.is_precise, dual.is_fresh = True, False
            if not dual.is_fresh:
                dual.recompute()
            if self._is_optimal(dual.violations(), 1.0):
                return
        raise NotCertified

    def _is_optimal(self, violations: Floats, share: float) -> bool:
        dual = self._dual
        balanced = abs(dual.imbalance) <= 4 * EPSILON * np.abs(dual.beta).sum()
        return bool(balanced and (violations <= share * dual.rounding()).all())

    def _descend(self) -> None:
        """Take rounds until the running scores meet every condition, or nothing more is gained."""
        self._idle_rounds, self._least_violation = 0, math.inf
        while not self._is_optimal(violations := self._dual.violations(), 0.75):
            worst = float(violations.max())
            self._watch(None)
            gain = self._round(violations, worst)
            objective = float(np.abs(self._dual.beta).sum())
            if worst < 0.9 * self._least_violation or gain > 1e-13 * objective:
                self._idle_rounds, self._least_violation = 0, min(worst, self._least_violation)
            else:
                self._idle_rounds += 1
            if self._idle_rounds > self._patience():
                if worst > 100 * float(self._dual.noise().max() + self._dual.rounding().max()):
                    raise NotCertified
                return

    def _patience(self) -> int:
        free = np.count_nonzero(self._dual.free)
        return int(_MOST_IDLE_ROUNDS + free // 20 if free > _LARGEST_SET - _NEWCOMERS else 3)

    def _round(self, violations: Floats, worst: float) -> float:
        """Improve one working set, and return what that adds to the dual."""
        dual = self._dual
        free = dual.free.nonzero()[0]
        tolerance = 0.0
        if len(violations) <= FEW_POINTS:
            points = np.arange(len(violations))
        elif self._prefers_small_set(len(free), worst):
            self._rough_rounds += 1
            points, tolerance = self._worst(_SMALL_SET), worst / 10
        else:
            points = self._with_newcomers(free, violations)
            if np.count_nonzero(violations > 0.1) > len(points):
                tolerance = worst / 30
        self.working_set = points
        beta, lengths = dual.beta[points], dual.gram.lengths[points]
        matrix = Dense(dual.gram.block(points), lengths, self._watch)
        low, high = dual.low[points] - beta, dual.high[points] - beta
        box = Box(matrix, dual.pull[points], low, high, -dual.imbalance)
        typical = float(np.abs(dual.beta[free]).mean() if free.size else np.abs(beta).max())
        ridge = min(1.0, worst / (typical * float(lengths.min()) ** 2)) if typical else 1.0
        change = best_change(box, ridge, tolerance, self._watch, warm=not tolerance)
        gain = float(change @ (box.target - matrix.times(change) / 2))
        dual.move(points, change)
        return gain

    def _prefers_small_set(self, free: int, worst: float) -> bool:
        """Small sets, until they have cost as much as the factorisations that they may save."""
        if free > _LARGEST_SET - _NEWCOMERS:
            return True
        affordable = 3 * (free / _SMALL_SET) ** 2
        return free > _SMALL_SET and worst > _ROUGH_ENOUGH and self._rough_rounds < affordable

    def _worst(self, count: int) -> Indices:
        """Those that most want to rise and those that most want to fall, in equal numbers."""
        dual = self._dual
        rising = np.where(dual.beta < dual.high, dual.pull, -np.inf)
        falling = np.where(dual.beta > dual.low, -dual.pull, -np.inf)
        return np.union1d(_largest(rising, count // 2), _largest(falling, count // 2))

    def _with_newcomers(self, free: Indices, violations: Floats) -> Indices:
        dual = self._dual
        wanted = min(_NEWCOMERS + len(free) // 4, _LARGEST_SET - len(free))
        rising = np.where(dual.beta == dual.low, violations, -np.inf)
        falling = np.where(dual.beta == dual.high, violations, -np.inf)
        newcomers = [_largest(rising, wanted // 2), _largest(falling, wanted // 2)]
        return np.unique(np.concatenate([free, *newcomers]))

    def _snap_to_bounds(self) -> None:
        """Put α on a bound where only rounding may keep it away. If it was more, it comes back."""
        dual = self._dual
        down, up = dual.low - dual.beta, dual.high - dual.beta
        change = np.where(-down < up, down, up)
        noise = _BOUND_NOISE * np.minimum(np.abs(dual.beta).max(), dual.cost)
        points = (dual.free & (np.abs(change) <= noise)).nonzero()[0]
        if points.size:
            dual.move(points, change[points])


def _largest(values: Floats, count: int) -> Indices:
    if count >= len(values):
        return np.arange(len(values))
    return values.argpartition(-count)[-count:]
