"""Large problems, solved exactly through small ones.

Each round finds the best change of a working set of points while the others stay put, and then
looks at every point's condition again. If the set holds all the free points, a few rounds end at
the optimum. As a round solves for a change, the last ones also remove the earlier ones' rounding.
"""

import math

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver.kernel.dual import MOST_ROUNDING, Dual
from svmdesk.model.solver.kernel.meter import Meter
from svmdesk.model.solver.kernel.newton import Box, best_change
from svmdesk.model.solver.kernel.systems import Dense
from svmdesk.model.solver.kernel.working_sets import Chooser, WorkingSet

_ROUGH_SHARE = 0.25  # of a set's worst violation, which a rough answer may leave
_MOST_IDLE_ROUNDS = 4
_MOST_DROWNED_ROUNDS = 12
_MOST_REFRESHES = 8
_MOST_PLAIN_REFRESHES = 4
_BOUND_NOISE = 1e-10
_DIGITS = 11  # of the margin, for the estimate of progress


class Descent:
    def __init__(self, dual: Dual, meter: Meter) -> None:
        self._dual = dual
        self._meter = meter
        self._done_before = meter.done
        self._chooser = Chooser(dual)
        self._drowned_rounds = 0
        self.latest: Indices = np.empty(0, dtype=np.intp)  # the points of the last working set

    def run(self) -> None:
        """Leave the dual with fresh scores, at its optimum or as near as rounding allows."""
        dual, before = self._dual, math.inf
        for refreshes in range(_MOST_REFRESHES):
            self._descend()
            if refreshes == 0:
                self._snap_to_bounds()
            if not dual.is_precise:
                dual.is_precise = refreshes >= _MOST_PLAIN_REFRESHES or dual.needs_precision()
            dual.refresh()
            violations = dual.violations()
            if self._is_optimal(violations, 1.0):
                return
            if dual.is_precise:
                if before / 2 < violations.max() < MOST_ROUNDING:
                    return
                before = violations.max()

    def _is_optimal(self, violations: Floats, share: float) -> bool:
        dual = self._dual
        if (violations > share * dual.rounding()).any():
            return False
        return bool(abs(dual.imbalance) <= 4 * EPSILON * np.abs(dual.beta).sum())

    def _descend(self) -> None:
        """Take rounds until the running scores meet every condition, or nothing more is gained."""
        dual, idle, least = self._dual, 0, math.inf
        while not self._is_optimal(violations := dual.violations(), 0.75):
            self._report(violations)
            chosen = self._chooser.choose(violations)
            gain = self._round(chosen, violations)
            self._chooser.record(gain)
            self._refuse_drowning()
            worst = float(violations.max())
            if worst < 0.9 * least or gain > 1e-11 * np.abs(dual.beta).sum():
                idle, least = 0, min(worst, least)
            else:
                idle += 1 if gain or chosen.is_rough else _MOST_IDLE_ROUNDS
            # A small set needs many rounds to visit every free point.
            visits = np.count_nonzero(dual.free) // len(chosen.points)
            if idle >= _MOST_IDLE_ROUNDS + 20 * visits * chosen.is_rough:
                if worst > 100 * float(dual.noise().max() + dual.rounding().max()):
                    raise NotCertified
                return

    def _refuse_drowning(self) -> None:
        """An early round may overshoot, but scores that stay lost in rounding are no guide."""
        is_drowned = self._dual.is_drowned()
        self._drowned_rounds += bool(is_drowned.any())
        if is_drowned.all() or self._drowned_rounds > _MOST_DROWNED_ROUNDS:
            raise NotCertified

    def _round(self, chosen: WorkingSet, violations: Floats) -> float:
        """Improve one working set, and return what that adds to the dual."""
        dual, points = self._dual, chosen.points
        self.latest = points
        beta, lengths = dual.beta[points], dual.gram.lengths[points]
        matrix = Dense(dual.gram.block(points), lengths, self._meter)
        low, high = dual.low[points] - beta, dual.high[points] - beta
        box = Box(matrix, dual.pull[points], low, high, -dual.imbalance)
        worst = max(float(violations[points].max()), 0.0)
        tolerance = _ROUGH_SHARE * worst if chosen.is_rough else 0.0
        warm = bool(beta.any()) and not chosen.is_rough
        change = best_change(box, dual.first_ridge(points), tolerance, self._meter, warm=warm)
        dual.move(points, change)
        return box.gain(change)

    def _report(self, violations: Floats) -> None:
        """Half of the way is to bring the points near their places, and half to gain digits."""
        wrong = np.maximum(violations, 0.0)
        placed = 1 - min(1.0, float(wrong.mean()))
        digits = -math.log10(min(1.0, max(float(wrong.max()), 10.0**-_DIGITS)))
        share = (placed**4 + digits / _DIGITS) / 2
        self._meter.reach(self._done_before + share * (1 - self._done_before))

    def _snap_to_bounds(self) -> None:
        """Put α on a bound where only rounding may keep it away. If it was more, it comes back."""
        dual = self._dual
        down, up = dual.low - dual.beta, dual.high - dual.beta
        change = np.where(-down < up, down, up)
        noise = _BOUND_NOISE * np.minimum(np.abs(dual.beta).max(), dual.cost)
        points = (dual.free & (np.abs(change) <= noise)).nonzero()[0]
        if points.size:
            dual.move(points, change[points])
