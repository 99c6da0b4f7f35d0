"""Large problems, solved exactly through small ones.

Each round finds the best change of a working set of variables while the others stay put, and then
looks at every residual again. If the set holds all the free variables, a few rounds end at the
optimum. As a round solves for a change, the last ones also remove the earlier ones' rounding.
"""

import math
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.kernel.change import best_change, gain
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.matrix_system import MatrixSystem
from svmdesk.model.solver.trace import Trace

SMALL_SET = 320  # a set this small is solved in about the time that it takes to choose it
LARGEST_SET = 7000  # its matrix and that matrix's factor take 0.8 GB
_FEWEST_NEWCOMERS = 48
_MOST_NEWCOMERS = 300
_ROUGH_ENOUGH = 2e-3  # the worst violation at which small sets have done their part
_ROUGH_SHARE = 0.25  # of a set's worst violation, which a rough answer may leave
_MOST_IDLE_ROUNDS = 4
_MOST_LOST_ROUNDS = 12
_MOST_REFRESHES = 8
_MOST_PLAIN_REFRESHES = 4
_DIGITS = 11  # of the residuals, for the estimate of progress


class Descent:
    """Takes a `Dual` to its optimum, one working set at a time."""

    def __init__(self, dual: Dual, trace: Trace) -> None:
        self._dual, self._trace, self._done_before = dual, trace, trace.done
        self._largest_set = int(LARGEST_SET * math.sqrt(dual.gram.share))
        self._small_sets = self._lost_rounds = 0
        self._is_local = False  # whether the last set was of neighbours
        self._gains = {True: math.inf, False: math.inf}  # the latest of each kind of set
        self.latest: Indices = np.empty(0, dtype=np.intp)  # the last working set

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(0)  # slow to make, and a warm start seldom needs it

    def run(self) -> None:
        """Leave the dual with fresh scores, at its optimum or as near as rounding allows."""
        dual, before = self._dual, math.inf
        for refreshes in range(_MOST_REFRESHES):
            self._descend()
            if refreshes == 0:
                self._snap_to_bounds()
            is_overdue = refreshes >= _MOST_PLAIN_REFRESHES
            if not dual.is_precise and (is_overdue or dual.needs_precision()):
                dual.is_precise = True
                self._trace.enter("double-double")
            dual.refresh()
            violations = dual.violations()
            if self._is_optimal(violations, 1.0):
                return
            if dual.is_precise:
                if before / 2 < violations.max() < tolerances.HARMLESS_NOISE:
                    return
                before = violations.max()

    def _is_optimal(self, violations: Floats, share: float) -> bool:
        dual = self._dual
        if (violations > share * dual.rounding()).any():
            return False
        surplus, size = abs(dual.surplus), float(np.abs(dual.beta).sum())
        if surplus <= 4 * EPSILON * size:
            return True
        # With every β at a bound, the sum is only as exact as the bounds are.
        return surplus <= tolerances.TOTAL / 2 * size and not dual.is_free.any()

    def _descend(self) -> None:
        """Take rounds until the running scores meet every condition, or nothing more is gained."""
        dual, idle, least = self._dual, 0, math.inf
        if dual.leeway and (free := dual.is_free.nonzero()[0]).size:
            # A crowd is free, and a round just to correct its sum would be slow.
            dual.move(free, dual.room(free).with_total(np.zeros(len(free))))
        while not self._is_optimal(violations := dual.violations(), 0.75):
            self._report(violations)
            self.latest, is_rough = self._choose(violations)
            gained = self._round(self.latest, violations, is_rough=is_rough)
            self._gains[self._is_local] = abs(gained)
            self._gains[not self._is_local] *= 1.1  # so that each kind is tried again in the end
            # An early round may overshoot, but scores that stay lost in rounding are no guide.
            is_lost = dual.is_lost_in_rounding()
            self._lost_rounds += bool(is_lost.any())
            if is_lost.all() or self._lost_rounds > _MOST_LOST_ROUNDS:
                raise NotCertified
            worst = float(violations.max())
            if worst < 0.9 * least or gained > tolerances.IDLE_GAIN * np.abs(dual.beta).sum():
                idle, least = 0, min(worst, least)
            else:
                idle += 1 if gained or is_rough else _MOST_IDLE_ROUNDS
            # A small set needs many rounds to visit every free variable.
            visits = np.count_nonzero(dual.is_free) // len(self.latest)
            if idle >= _MOST_IDLE_ROUNDS + 20 * visits * is_rough:
                if worst > 100 * float(dual.noise().max() + dual.rounding().max()):
                    raise NotCertified
                return

    def _round(self, chosen: Indices, violations: Floats, *, is_rough: bool) -> float:
        """Improve one working set, and return what that adds to the dual."""
        dual, trace = self._dual, self._trace
        trace.enter("working sets")
        lengths, room = dual.lengths[chosen], dual.room(chosen)
        is_careful = not is_rough or violations.max() < _ROUGH_ENOUGH
        K = dual.gram.block(dual.rows[chosen])
        system = MatrixSystem(K, lengths**-2, trace, lengths if is_careful else None)
        tolerance = _ROUGH_SHARE * max(float(violations[chosen].max()), 0.0) if is_rough else 0.0
        is_warm = bool(dual.beta[chosen].any()) and not is_rough
        sigma = dual.first_sigma(chosen)
        change = best_change(system, room, sigma, tolerance, trace, is_warm=is_warm)
        dual.move(chosen, change)
        return gain(system, room, change)

    def _choose(self, violations: Floats) -> tuple[Indices, bool]:
        """The next set, and whether so much is wrong outside it that a rough answer will do.

        It is all the free variables and some newcomers. While the free ones are many, it is a
        small set instead, until those have cost as much as the factorisations that they may save.
        """
        is_free, count = self._dual.is_free, len(violations)
        free, held = is_free.nonzero()[0], np.where(is_free, -np.inf, violations)
        wrong, self._is_local = int(np.count_nonzero(held > 0)), False
        if count <= SMALL_SET and 3 * wrong > count:
            return np.arange(count), False
        is_early = violations.max() > _ROUGH_ENOUGH and len(free) > 2 * SMALL_SET
        is_early &= self._small_sets < 3 * (len(free) / SMALL_SET) ** 2
        if is_early or len(free) > self._largest_set - _FEWEST_NEWCOMERS:
            self._small_sets += 1
            # With a large γ only neighbours interact. Take the kind of set that last gained more.
            self._is_local = wrong < len(free) and self._gains[True] > self._gains[False]
            pick = self._neighbours if self._is_local else self._most_violating
            return pick(violations, SMALL_SET), True
        wanted = max(_FEWEST_NEWCOMERS, min(2 * wrong, _MOST_NEWCOMERS)) + len(free) // 4
        wanted = min(wanted, self._largest_set - len(free))
        chosen = np.sort(np.concatenate([free, self._most_violating(held, wanted)]))
        return chosen, 2 * wrong > wanted and len(chosen) < count

    def _most_violating(self, violations: Floats, count: int) -> Indices:
        """Variables that want to rise and variables that want to fall, in equal numbers.

        The very worst are outliers that lie together, so among the bad ones chance decides.
        """
        dual, variables = self._dual, self._dual.variables
        urgency = np.minimum(violations, max(0.0, 0.3 * float(violations.max())))
        if np.count_nonzero(violations > 0) > count // 2:
            urgency *= self._random.uniform(0.5, 1, len(urgency))
        rises = (dual.beta == variables.low) | ((dual.residuals > 0) & (dual.beta < variables.high))
        rising = _largest(np.where(rises, urgency, -np.inf), count // 2)
        return np.concatenate([rising, _largest(np.where(rises, -np.inf, urgency), count // 2)])

    def _neighbours(self, violations: Floats, count: int) -> Indices:
        """The variables nearest the worst one, of those that may want to move."""
        dual, worst = self._dual, violations.argmax()
        may_move = dual.is_free | (violations > -violations[worst] / 10)
        similarity = dual.gram.rows(dual.rows[[worst]])[0, dual.rows]
        return _largest(np.where(may_move, similarity, -np.inf), count)

    def _report(self, violations: Floats) -> None:
        """Half of the progress is to bring the violations near 0, and half to gain digits."""
        wrong = np.maximum(violations, 0.0)
        placed = 1 - min(1.0, float(wrong.mean()))
        digits = -math.log10(min(1.0, max(float(wrong.max()), 10.0**-_DIGITS)))
        share = (placed**4 + digits / _DIGITS) / 2
        self._trace.advance_to(self._done_before + share * (1 - self._done_before))

    def _snap_to_bounds(self) -> None:
        """Move each β that is within rounding of a bound onto it. Later rounds may undo this."""
        dual = self._dual
        change = dual.variables.snapped(dual.beta, tolerances.AT_BOUND) - dual.beta
        if change.any():
            dual.move(change.nonzero()[0], change[change != 0])


def _largest(values: Floats, count: int) -> Indices:
    """The indices of the largest values, leaving out any that are −inf."""
    found = values.argpartition(-count)[-count:] if count < len(values) else np.arange(len(values))
    return found[values[found] > -np.inf]
