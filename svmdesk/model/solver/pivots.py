"""The exact finish: an active-set descent that revises a split until it is optimal.

Each step solves the margin system of the split. If that line would put points on the wrong
side, we move towards it as far as the true objective keeps falling, passing any number of points
and taking into the margin the one that stops us. If not, and an α is outside its bounds, that
point leaves the margin. If neither, the split is optimal. Started at the last answer, the first
step is usually the only one.
"""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.progress import Watch
from svmdesk.model.solver.margin_system import MarginSystem, independent
from svmdesk.model.solver.polish import correction
from svmdesk.model.solver.program import Program, RoughLine, Split

_ON_MARGIN = 1e-9
_TIE_BREAKERS = tuple(10.0**-power for power in range(5, 28, 3))
_STALLS_BEFORE_BREAKING_TIES = 3


def pivot(program: Program, guess: RoughLine, steps: int, watch: Watch) -> tuple[Split, bool]:
    """The best split found within so many steps, and whether it is optimal."""
    descent = _Descent(program, guess, steps, watch)
    optimal = descent.run(np.zeros(len(program.y)), _STALLS_BEFORE_BREAKING_TIES)
    nearly = None
    for size in _TIE_BREAKERS:
        if optimal or descent.steps <= 0:
            break
        # Ties can stop every step at length 0. Giving each point a slightly different margin
        # line removes them, and that problem's split is optimal for ours too.
        lift = size * np.random.default_rng(0).uniform(-1, 1, len(program.y))
        if descent.run(lift, 20 + program.X.shape[1]):
            nearly = descent.latest
        optimal = descent.run(np.zeros(len(program.y)), _STALLS_BEFORE_BREAKING_TIES)
    # Where rounding is all that breaks the ties, the last such split may still be certified.
    return descent.latest if optimal or nearly is None else nearly, optimal


class _Descent:
    latest: Split

    def __init__(self, program: Program, guess: RoughLine, steps: int, watch: Watch) -> None:
        self.steps = steps
        self._program = program
        self._watch = watch
        self._signed_cost = program.cost * program.y
        self._w = guess.w
        self._excess = program.excess(guess.w, guess.b)
        margin = guess.margin
        if margin is None:
            margin = (np.abs(self._excess) < _ON_MARGIN).nonzero()[0]
        self._margin = independent(program, margin)
        self._slack = self._excess < 0
        self._slack[self._margin] = False

    def run(self, lift: Floats, patience: int) -> bool:
        """Descend with each point's margin line at y(w·x + b) = 1 + lift. True at the optimum."""
        program = self._program
        aligned = False
        # A run that circles in rounding noise must leave steps for breaking the ties.
        reserve = max(0, self.steps - max(100, self.steps // 4))
        while True:
            self._watch(None)
            self.steps -= 1
            if not self._margin.size:
                self._slide_bias()
            system = MarginSystem(program, self._margin)
            # b is counted from one margin line, or a tiny w·x would be lost beside it.
            base = float(program.y[self._margin[0]])
            target = (1 - base * program.y) + lift
            values = program.y[self._margin] * target[self._margin]
            pull = self._signed_cost * self._slack
            w, b, beta = system.solve(pull @ program.X, pull.sum(), values)
            alpha = beta * program.y[self._margin]
            goal = Split(w, b, self._margin, alpha, self._slack, program.excess(w, b, target))
            self.latest = Split(w, b + base, self._margin, alpha, self._slack, goal.excess)
            misplaced = program.misplaced(goal)
            leaving = None if misplaced.size else self._worst_multiplier(system, goal, values)
            if not misplaced.size and leaving is None:
                self._w, self._excess = w, goal.excess
                return True
            if self.steps <= reserve or patience <= 0:
                return False
            self._slack = self._slack.copy()
            if leaving is not None:
                self._w, self._excess = w, goal.excess
                self._slack[self._margin[leaving]] = (
                    2 * alpha[leaving] > program.cost[self._margin[leaving]]
                )
                self._margin = self._margin[self._margin != self._margin[leaving]]
            elif aligned:
                patience -= not self._advance(system, goal, misplaced)
            else:
                self._align(system, values, target)
            aligned = True

    def _align(self, system: MarginSystem, values: Floats, target: Floats) -> None:
        """Move to the nearest line that has the margin points exactly on its margin."""
        w, b, beta = system.solve(self._w, 0.0, values)
        self._w, self._excess = w, self._program.excess(w, b, target)
        here = Split(w, b, self._margin, beta, self._slack, self._excess)
        self._slack[self._program.misplaced(here)] ^= True

    def _worst_multiplier(self, system: MarginSystem, split: Split, values: Floats) -> int | None:
        alpha, cost = split.margin_alpha, self._program.cost[split.margin]
        outside = np.maximum(-alpha, alpha - cost)
        scale = np.abs(alpha).max() + (cost.max() if split.slack.any() else 0)
        if abs(outside.max()) > 1e-6 * scale:
            return int(outside.argmax()) if outside.max() > 0 else None
        noise, negligible = system.multiplier_noise(split), system.negligible_alpha()
        if ((np.abs(outside) <= noise) & (noise > negligible)).any():
            # Rounding hides which side of its bound an α is on, and it matters.
            step = correction(self._program, system, split, values)[2]
            outside = np.maximum(-alpha - step, (alpha - cost) + step)
            noise = np.clip(negligible, 1e-12 * noise, noise)
        outside[outside <= noise] = 0
        return int(outside.argmax()) if outside.any() else None

    def _advance(self, system: MarginSystem, goal: Split, crossing: Indices) -> bool:
        """Go towards the goal while the objective falls. False if a tie blocks the way at once.

        At the fraction t of the way its slope is (t − 1)‖Δw‖² plus cost·|Δexcess| for each point
        that has crossed its margin line.
        """
        step = goal.w - self._w
        curvature = float(step @ step)
        change = goal.excess - self._excess
        rates = change[crossing]
        times = -self._excess[crossing] / np.where(rates == 0, np.inf, rates)
        times[times > 1] = 0  # on the wrong side already, by rounding
        order = np.maximum(times, 0, out=times).argsort()
        crossing, times = crossing[order], times[order]
        gained = (self._program.cost[crossing] * np.abs(rates[order])).cumsum()
        passed = int((gained + curvature * times).searchsorted(curvature))
        length = 1 - gained[passed - 1] / curvature if passed else 1.0
        moved = True
        if passed < len(crossing) and times[passed] <= length:
            length = times[passed]
            noise = self._program.rounding(self._w, 0, crossing[passed : passed + 1], self._margin)
            moved = abs(self._excess[crossing[passed]]) > 4 * noise[0]
            if len(self._margin) > len(step) or system.spans(crossing[passed]):
                passed += 1
            else:
                self._enter(crossing[passed])
        self._slack[crossing[:passed]] ^= True
        self._w = self._w + length * step
        self._excess = self._excess + length * change
        return moved

    def _slide_bias(self) -> None:
        """With no point on the margin, move b alone until one must stop it."""
        imbalance = float(self._signed_cost @ self._slack)
        rates = self._program.y if imbalance >= 0 else -self._program.y
        crossing = ((rates > 0) == self._slack).nonzero()[0]
        times = np.abs(self._excess[crossing])
        order = times.argsort()
        crossing = crossing[order]
        gained = self._program.cost[crossing].cumsum()
        passed = min(int(gained.searchsorted(abs(imbalance))), len(crossing) - 1)
        self._slack[crossing[:passed]] ^= True
        self._enter(crossing[passed])
        self._excess = self._excess + times[order[passed]] * rates

    def _enter(self, point: int) -> None:
        self._margin = np.concatenate([self._margin, [point]])
        self._slack[point] = False
