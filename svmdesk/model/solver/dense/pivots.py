"""An active-set descent that revises the margin, one variable at a time, until it is optimal.

Each step solves the margin system. If that line would give held variables residuals of the wrong
sign, we move towards it while the primal keeps falling, passing any number of variables and
taking into the margin the one that stops us. Otherwise, if a β is outside its bounds, it leaves
the margin. If neither happens, the active set is optimal. Started at the answer to a slightly
different problem, the first step is usually the only one.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred, Line
from svmdesk.model.solver.dense.margin_system import MarginSystem, independent
from svmdesk.model.solver.dense.polish import correction

_TIE_BREAKERS = tuple(10.0**-power for power in range(5, 28, 3))
_STALLS_BEFORE_BREAKING_TIES = 3


def pivot(problem: Centred, start: Line, steps: int) -> tuple[ActiveSet, bool]:
    """The best active set found within so many steps, and whether it is optimal."""
    descent = _PivotDescent(problem, start, steps)
    is_optimal = descent.run(0.0, _STALLS_BEFORE_BREAKING_TIES)
    nearly = None
    for size in _TIE_BREAKERS:
        if is_optimal or descent.steps <= 0:
            break
        # Ties can stop every step at length 0. Slightly different targets remove them, and that
        # problem's active set is optimal for ours too.
        offsets = size * np.random.default_rng(0).uniform(-1, 1, len(problem))
        if descent.run(offsets * np.sign(problem.low + problem.high), 20 + len(start.w)):
            found = descent.latest  # its residuals must be those of the true targets
            nearly = replace(found, residuals=problem.residuals(found.w, found.b))
        is_optimal = descent.run(0.0, _STALLS_BEFORE_BREAKING_TIES)
    # Where rounding is all that breaks the ties, the last such set may still be certified.
    return descent.latest if is_optimal or nearly is None else nearly, is_optimal


def optimal_within(problem: Centred, start: Line, steps: int) -> list[ActiveSet]:
    """The optimal active set if so many steps reach it, and otherwise none."""
    with suppress(ArithmeticError):
        active, is_optimal = pivot(problem, start, steps)
        return [active] if is_optimal else []
    return []


class _PivotDescent:
    latest: ActiveSet

    def __init__(self, problem: Centred, start: Line, steps: int) -> None:
        self.steps, self._problem, self._w = steps, problem, start.w
        self._residuals = residuals = problem.residuals(start.w, start.b)
        margin = start.margin
        if margin is None:
            margin = (np.abs(residuals) < tolerances.ON_MARGIN).nonzero()[0]
        self._margin = independent(problem, margin)
        # A tie starts at the bound that is nearer to 0.
        self._held = problem.bounds_for(residuals - np.copysign(1e-300, problem.low + problem.high))

    def run(self, offsets: Floats | float, patience: int) -> bool:
        """Descend with these offsets added to the targets. True at the optimum."""
        problem, is_aligned = self._problem, False
        # A run that circles in rounding noise must leave steps for breaking the ties.
        reserve = max(0, self.steps - max(100, self.steps // 4))
        while True:
            problem.trace.step("pivots")
            self.steps -= 1
            if not self._margin.size:
                self._slide_bias()
            system = MarginSystem(problem, self._margin)
            # b is counted from one target on the margin, or a tiny w·x would be lost beside it.
            base = float(problem.targets[self._margin[0]])
            targets = (problem.targets - base) + offsets
            goal = system.active_set(self._held, targets)
            self.latest = ActiveSet(goal.w, goal.b + base, goal.margin, goal.beta, goal.residuals)
            misplaced = problem.misplaced(goal, self._held == problem.high)
            leaving = None if misplaced.size else self._worst_beta(system, goal, targets)
            if not misplaced.size and leaving is None:
                self._w, self._residuals = goal.w, goal.residuals
                return True
            if self.steps <= reserve or patience <= 0:
                return False
            if leaving is not None:
                self._w, self._residuals = goal.w, goal.residuals
                low, high = problem.low[leaving], problem.high[leaving]
                self._held[leaving] = high if 2 * goal.beta[leaving] > low + high else low
                self._margin = self._margin[self._margin != leaving]
            elif is_aligned:
                patience -= not self._advance(system, goal, misplaced)
            else:
                self._align(system, goal, targets)
            is_aligned = True

    def _align(self, system: MarginSystem, goal: ActiveSet, targets: Floats) -> None:
        """Move to the nearest line at which the margin's residuals are exactly 0."""
        w, b, _ = system.solve(self._w, 0.0, targets[self._margin])
        self._w, self._residuals = w, self._problem.residuals(w, b, targets)
        here = replace(goal, w=w, b=b, residuals=self._residuals)
        self._flip(self._problem.misplaced(here, self._held == self._problem.high))

    def _worst_beta(self, system: MarginSystem, goal: ActiveSet, targets: Floats) -> int | None:
        """The margin variable that is farthest outside its bounds, by more than rounding."""
        margin = goal.margin
        below = self._problem.low[margin] - goal.beta[margin]
        above = goal.beta[margin] - self._problem.high[margin]
        outside = np.maximum(below, above)
        if abs(outside.max()) <= tolerances.CLEAR_OF_BOUND * np.abs(goal.beta).max():
            noise, negligible = system.beta_noise(goal.beta), system.negligible_beta()
            if ((np.abs(outside) <= noise) & (noise > negligible)).any():
                # Rounding hides which side of its bound a β is on, and it matters.
                step = correction(self._problem, system, goal, targets)[2]
                outside = np.maximum(below - step, above + step)
                noise = np.clip(negligible, tolerances.TIED * noise, noise)
            outside[outside <= noise] = 0
        return int(margin[outside.argmax()]) if outside.max() > 0 else None

    def _advance(self, system: MarginSystem, goal: ActiveSet, crossing: Indices) -> bool:
        """Go towards the goal while the primal falls. False if a tie blocks the way at once.

        At the fraction t of the way its slope is (t − 1)‖Δw‖², plus (high − low)·|Δr| for each
        variable whose residual r has changed its sign.
        """
        problem, step = self._problem, goal.w - self._w
        curvature, change = float(step @ step), goal.residuals - self._residuals
        rates = change[crossing]
        times = -self._residuals[crossing] / np.where(rates == 0, np.inf, rates)
        times[times > 1] = 0  # on the wrong side already, by rounding
        order = np.maximum(times, 0, out=times).argsort()
        crossing, times = crossing[order], times[order]
        gained = ((problem.high[crossing] - problem.low[crossing]) * np.abs(rates[order])).cumsum()
        passed = int((gained + curvature * times).searchsorted(curvature))
        length = 1 - gained[passed - 1] / curvature if passed else 1.0
        has_moved = True
        if passed < len(crossing) and times[passed] <= length:
            length = times[passed]
            noise = problem.rounding(self._w, 0, crossing[passed : passed + 1], self._margin)
            has_moved = abs(self._residuals[crossing[passed]]) > 4 * noise[0]
            if len(self._margin) > len(step) or system.spans(crossing[passed]):
                passed += 1
            else:
                self._margin = np.concatenate([self._margin, crossing[passed : passed + 1]])
        self._flip(crossing[:passed])
        self._w, self._residuals = self._w + length * step, self._residuals + length * change
        return has_moved

    def _slide_bias(self) -> None:
        """With an empty margin, move b alone until some variable must stop it."""
        problem = self._problem
        surplus, is_high = float(self._held.sum()) - problem.total, self._held == problem.high
        rises = bool(is_high.all() or (surplus >= 0 and is_high.any()))
        crossing = (is_high == rises).nonzero()[0]
        crossing = crossing[np.abs(self._residuals[crossing]).argsort()]
        gained = (problem.high[crossing] - problem.low[crossing]).cumsum()
        passed = min(int(gained.searchsorted(abs(surplus))), len(crossing) - 1)
        self._flip(crossing[:passed])
        self._margin = crossing[passed : passed + 1]
        self._residuals = self._residuals - self._residuals[crossing[passed]]

    def _flip(self, chosen: Indices) -> None:
        """Move held variables to their other bounds."""
        low, high = self._problem.low[chosen], self._problem.high[chosen]
        self._held[chosen] = np.where(self._held[chosen] == high, low, high)
