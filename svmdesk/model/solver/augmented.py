"""The method of multipliers on the whole primal, with Newton steps.

A stage keeps a centre and a step σ. At scores f, a point wants β = αy = centre + σ(y − f), and is
free if that is within its bounds. This rounds the hinge's corner, so Newton's method applies. A
stage's β is the next centre, and σ grows. Unlike pivots, it does not mind crowds on the margin.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.progress import Watch
from svmdesk.model.solver.line_search import step_length

_FIRST_ZONE = 0.1  # the range of scores over which a point is free
_WARM_ZONE = 0.1
_STIFF = 10.0  # C times the points' spread, past which α may stay far below C
_GROWTH = (6.0, 3.0, 2.5, 2.0)  # of σ, after a stage of one step, of two, and so on
_LARGEST_STEP = 1e7  # σ over C; past it, rounding wins
_LONG_STEP = 0.7
_FEW_MISPLACED = 0.1  # of the free points
_MOST_FAILED_PIVOTS = 2
_W_SHARE = 100.0  # with a tiny C, w is a tiny part of the objective, but it alone ranks the rows
_LEAST_SHARE = 1e-5  # of the objective, as w may be 0


@dataclass(frozen=True, eq=False)
class Score:
    """A function w·φ(x) + b, or a change of one."""

    w: Floats
    b: float
    values: Floats  # at the points

    def plus(self, step: "Score", length: float) -> "Score":
        w, values = self.w + length * step.w, self.values + length * step.values
        return Score(w, self.b + length * step.b, values)

    def raised(self, rise: float) -> "Score":
        return Score(self.w, self.b + rise, self.values + rise)


class Space(Protocol):
    """The points' features φ, or their kernel matrix."""

    dimension: int  # of w
    spread: float  # about the points' mean squared distance from their centre
    weights: Floats  # each point's cost over C, and its step over σ

    def product(self, first: Score, second: Score) -> float:
        """The inner product of their w."""
        ...

    def norm_squared(self, beta: Floats) -> float:
        """‖Σβφ‖²."""
        ...

    def tidied(self, here: Score, beta: Floats) -> Score:
        """Without the crumbs that shortened steps leave in w for points whose β is 0."""
        ...

    def step(self, here: Score, beta: Floats, is_free: Mask, sigma: float) -> Score:
        """To where w = Σβφ and Σβ = 0, if each free β falls by σ for a unit rise of its score.

        With no point free, b stays. Raises LinAlgError if σ is too large for doubles.
        """
        ...


class Augmented:
    """Approaches the optimum for one C after another, each from the last."""

    def __init__(self, space: Space, y: Floats, watch: Watch, zone: float = _FIRST_ZONE) -> None:
        self._space, self._y, self._watch, self._first_zone = space, y, watch, zone
        self.here = Score(np.zeros(space.dimension), 0.0, np.zeros(len(y)))
        self.beta = np.zeros(len(y))  # within its bounds, but its sum is only near 0
        self._C = self._sigma = 0.0
        self._low = self._high = self._cost = self._centre = self.beta
        self._is_free = np.zeros(len(y), dtype=bool)
        self._steps_left = 0

    def stages(self, C: float, most_steps: int) -> Iterator[None]:
        """Pauses wherever the answer may be good enough, and ends when the steps are used up."""
        self._steps_left = most_steps
        keeps_sides = self._set_cost(C)
        if keeps_sides:
            yield
        while self._steps_left > 0:
            before = self._steps_left
            self._stage(keeps_sides)
            yield
            growth = _GROWTH[min(before - self._steps_left, len(_GROWTH)) - 1]
            self._sigma, keeps_sides = min(growth * self._sigma, _LARGEST_STEP * C), True

    def close_gap(self, C: float, gap: float, most_steps: int) -> tuple[Floats, float] | None:
        """A feasible β, and the relative gap between it and `here`; None if that stays wider."""
        for _ in self.stages(C, most_steps):
            _, penalty, allowed = self._primal(gap)
            # Most of the gap is the points' own share, which takes no product with K.
            if penalty - float(self.beta @ (self._y - self.here.values)) > 2 * allowed:
                continue
            beta = self._feasible()
            self.here = self._space.tidied(self.here, beta)
            primal, _, allowed = self._primal(gap)
            excess = primal - float(beta @ self._y) + self._space.norm_squared(beta) / 2
            if abs(excess) <= allowed:
                return beta, excess / primal
        return None

    def _primal(self, gap: float) -> tuple[float, float, float]:
        """The objective, its second term, and how far the gap lets it exceed the dual."""
        norm_squared = self.norm_squared()
        penalty = float(self._cost @ np.maximum(1 - self._y * self.here.values, 0.0))
        primal = norm_squared / 2 + penalty
        size = min(primal, max(_W_SHARE * norm_squared, _LEAST_SHARE * primal))
        return primal, penalty, gap * size

    def norm_squared(self) -> float:
        return max(0.0, self._space.product(self.here, self.here))

    def _feasible(self) -> Floats:
        """β with a sum of 0, at the expense of the free points if they have room."""
        beta, surplus = self.beta, float(self.beta.sum())
        if not surplus:
            return beta
        room = np.minimum(beta - self._low if surplus > 0 else self._high - beta, abs(surplus))
        room *= self._is_free
        if room.sum() <= abs(surplus):
            room = np.maximum(beta if surplus > 0 else -beta, 0.0)
        return self._clipped(beta - room * (surplus / room.sum()))

    def _set_cost(self, C: float) -> bool:
        """Move the bounds, centre and σ to a new C. True if no α was held by the old one."""
        weights, centre = self._space.weights, self._centre
        is_held = np.abs(centre) >= self._cost
        self._cost = C * weights
        signed = self._cost * self._y
        self._low, self._high = np.minimum(signed, 0.0), np.maximum(signed, 0.0)
        before, self._C = self._C, C
        if not centre.any():
            self._sigma = min(C, _STIFF / (self._space.spread or 1.0)) / self._first_zone
            return False
        if not is_held.any():
            return True
        if np.count_nonzero(is_held) > np.count_nonzero(self._is_free):
            centre = centre * (C / before)
        self._centre = centre = np.where(is_held, signed, centre)
        self._sigma = float(np.abs(centre).sum() / weights[centre != 0].sum()) / _WARM_ZONE
        return False

    def _stage(self, keeps_sides: bool) -> None:
        """Newton steps until few points change sides.

        The next step takes its sides from where the last one aimed, as a pivot does, while that
        leaves ever fewer misplaced. Otherwise it takes them from where the line search stopped.
        """
        sigmas = self._sigma * self._space.weights
        wanted = self._centre + sigmas * (self._y - self.here.values)
        clipped = self._clipped(wanted)
        is_free, held = (
            (self._is_free, self._centre) if keeps_sides else (clipped == wanted, clipped)
        )
        fewest, failed_pivots = None, 0
        while True:
            self._watch(None)
            self._steps_left -= 1
            free_count = int(np.count_nonzero(is_free))
            step = self._step(np.where(is_free, wanted, held), is_free, free_count)
            rates = -sigmas * step.values
            aim = wanted + rates
            aim_clipped = self._clipped(aim)
            is_misplaced = aim_clipped != np.where(is_free, aim, held)
            misplaced = np.count_nonzero(is_misplaced)
            length = 1.0
            if misplaced or not free_count:
                length = self._length(step, wanted, rates, clipped, aim_clipped)
            self.here = self.here.plus(step, length)
            wanted = wanted + length * rates
            clipped = self._clipped(wanted)
            is_near = length > _LONG_STEP and misplaced <= _FEW_MISPLACED * free_count
            if not misplaced or is_near or self._steps_left <= 0:
                break
            if misplaced < (fewest or free_count) and failed_pivots < _MOST_FAILED_PIVOTS:
                is_free, held, fewest = is_free ^ is_misplaced, aim_clipped, misplaced
            else:
                failed_pivots += fewest is not None
                is_free, held, fewest = clipped == wanted, clipped, None
        self.beta = np.where(is_free, aim_clipped, held)
        self._centre, self._is_free = clipped, clipped == wanted

    def _step(self, beta: Floats, is_free: Mask, free_count: int) -> Score:
        step = self._space.step(self.here, beta, is_free, self._sigma)
        if free_count:
            return step
        # Nothing holds b, so it heads a margin's width towards balance until a point stops it.
        return step.raised(min(1.0, max(-1.0, float(beta.sum() / self._cost.mean()))))

    def _length(
        self, step: Score, wanted: Floats, rates: Floats, first: Floats, last: Floats
    ) -> float:
        """How much of the step to take, along which β goes from `first` to `last`."""
        slope, curvature = self._space.product(self.here, step), self._space.product(step, step)
        if slope + curvature <= last @ step.values:
            return 1.0
        slope -= float(first @ step.values)
        moving = (first != last).nonzero()[0]
        to_low, to_high = self._low[moving] - wanted[moving], self._high[moving] - wanted[moving]
        return step_length(to_low, to_high, rates[moving], step.values[moving], slope, curvature)

    def _clipped(self, beta: Floats) -> Floats:
        return np.minimum(np.maximum(beta, self._low), self._high)  # quicker than `clip`
