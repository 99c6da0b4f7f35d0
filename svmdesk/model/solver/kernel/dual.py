"""A feasible β, with its residuals and the rounding that they carry."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask
from svmdesk.model.double_double import exact_sum
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual, hidden_gap
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.problem import Variables, sums

_LEAST_SIGMA = 3.3  # times 1 over K's diagonal
_MOST_TRAVEL = 1.5  # of the size of β, before the scores are summed afresh
_WEAR = 0.02  # what a move costs in rounding however short it is, as a share of the terms


class Dual:
    """Every change of β keeps the scores, b and the residuals up to date.

    b is `base` + `shift`. The base is one of the targets, and is subtracted first, or the scores
    of a tiny C would be lost beside it.
    """

    scores: Floats  # Kβ, plus the constant `_level`
    base: float
    shift: float
    residuals: Floats
    _travelled: float  # the size of the terms that moves have added to the scores

    def __init__(self, gram: Gram, rows: Indices, variables: Variables, beta: Floats) -> None:
        self.gram, self.rows, self.variables, self.beta = gram, rows, variables, beta
        self.lengths = gram.lengths[rows]
        self.tail = np.zeros(len(beta))  # further digits of β, once doubles are too coarse
        self.is_precise = False
        self.leeway = 0.0  # allowed in a residual beyond its rounding, and counted in the gap
        self._recompute()

    @property
    def is_free(self) -> Mask:
        return self.variables.is_free(self.beta)

    @property
    def surplus(self) -> float:
        """Σβ − total, free of cancellation."""
        return self.variables.exact_surplus(self.beta) + float(self.tail.sum())

    def noise(self) -> Floats:
        """How far rounding can move each score, when it is summed in doubles."""
        return tolerances.KERNEL_ROUNDING * float(np.abs(self.beta) @ self.lengths) * self.lengths

    def rounding(self) -> Floats:
        """The violation that each variable may be left with."""
        least = tolerances.PRECISE_RESIDUAL * self._fineness() if self.is_precise else 0.0
        return self._uncertainty() + max(self.leeway, least)

    def needs_precision(self) -> bool:
        noise = self.noise()
        matters = (self.beta != 0) | (np.abs(self.residuals) <= 4 * noise)
        return bool((noise[matters] > tolerances.HARMLESS_NOISE * self._fineness()).any())

    def _uncertainty(self) -> Floats:
        """How far each residual may be from the true one."""
        terms = np.abs(self.variables.targets - self.base)
        if self.is_precise:
            return tolerances.PRECISE_GAIN * self.noise() + tolerances.KERNEL_ROUNDING * terms
        return self.noise() + tolerances.KERNEL_ROUNDING * (abs(self.shift) + terms)

    def _fineness(self) -> float:
        """The objective over Σ|β|/2, at most 1. It is small in a close fit of noise-free labels."""
        size = float(np.abs(self.beta).sum())
        if self.variables.total or not size:
            return 1.0
        return min(1.0, abs(float(self.beta @ (2 * self.variables.targets - self.scores))) / size)

    def is_lost_in_rounding(self) -> Mask:
        """The variables at whose rows β is so large that Σ βK is of no use in doubles."""
        sizes = np.maximum(1.0, np.abs(self.variables.targets - self.residuals))
        limit = tolerances.HOPELESS_NOISE * tolerances.KERNEL_ROUNDING / EPSILON
        return np.greater(self.noise(), limit * sizes)

    def violations(self) -> Floats:
        """The size of each residual that calls for another β; negative for the others."""
        rising = np.where(self.beta < self.variables.high, self.residuals, -np.inf)
        falling = np.where(self.beta > self.variables.low, -self.residuals, -np.inf)
        return np.maximum(rising, falling)

    def room(self, chosen: Indices) -> Variables:
        """The problem whose answer is the best change of these variables."""
        low, high, beta = self.variables.low[chosen], self.variables.high[chosen], self.beta[chosen]
        return Variables(self.residuals[chosen], low - beta, high - beta, -self.surplus)

    def first_sigma(self, chosen: Indices) -> float:
        """A step size that lets the worst of these variables move by about a typical β."""
        beta, worst = self.beta[chosen], float(self.violations()[chosen].max())
        total = float(np.abs(beta) @ self.lengths[chosen] ** 2)
        if not total:
            return _LEAST_SIGMA
        return max(_LEAST_SIGMA, total / (max(worst, 1e-100) * int(np.count_nonzero(beta))))

    def move(self, chosen: Indices, change: Floats) -> None:
        """Add to β. A change that reaches a bound leaves it exactly there."""
        low, high = self.variables.low[chosen], self.variables.high[chosen]
        before = self.beta[chosen]
        after, tail = exact_sum(before, change + self.tail[chosen])
        after = np.where(change >= high - before, high, after.clip(low, high))
        after = np.where(change <= low - before, low, after)
        tail[(after == low) | (after == high) | (not self.is_precise)] = 0
        change = (after - before) + (tail - self.tail[chosen])
        self.beta[chosen], self.tail[chosen] = after, tail
        self.scores = self.scores + self._times(chosen, change)
        self._travelled += float((np.abs(change) + _WEAR * np.abs(after)) @ self.lengths[chosen])
        self._set_bias()

    def refresh(self) -> None:
        """Bring the scores within `rounding()` of those on the true kernel."""
        if self._travelled > _MOST_TRAVEL * float(np.abs(self.beta) @ self.lengths):
            self._recompute()
        if self.is_precise:
            if self.is_lost_in_rounding().any():
                raise NotCertified
            self._sum_precisely(self._is_doubtful())

    def candidates(self) -> Iterator[PrimalDual]:
        """For the certificate, after a `refresh`: first with w = 0, if it may be."""
        variables, beta, noise = self.variables, self.beta, self.noise()
        shares = beta / (np.abs(beta).sum() or 1.0)
        if self.is_precise and np.linalg.norm(noise * shares) > tolerances.OBJECTIVE_NOISE:
            self._sum_precisely((beta != 0) & ~self._is_doubtful())
        # Less of the sum cancels once a typical score has been taken from all of them.
        typical, total = self.scores[np.abs(beta).argmax()], variables.total
        constant = self.gram.offset * total  # what the Gram matrix leaves out of every score
        norm_squared = beta @ (self.scores - typical) + (typical - self._level + constant) * total
        norm_squared, b = max(0.0, float(norm_squared)), self.base + self.shift - constant
        # Where the descent stalled the band is wider, but never beyond the rounding of doubles.
        rounding = self.rounding()
        band = 2 * np.maximum(rounding, np.minimum(self.violations().max(), noise))
        residuals = np.where(np.abs(self.residuals) <= band, 0.0, self.residuals)
        is_zero_score = (np.abs(residuals - variables.targets) <= band) & (residuals != 0)
        residuals[is_zero_score] = variables.targets[is_zero_score]
        found = PrimalDual(beta, b, norm_squared, residuals, beta, norm_squared, is_linear=False)
        if not total and np.ptp(self.scores) <= 2 * noise.min():
            flat = variables.central_shift(beta, variables.targets)
            if abs(b - flat) <= band.min() + 4 * noise.min():
                residuals = variables.targets - flat
                yield replace(found, w=0 * beta, b=flat, norm_squared=0.0, residuals=residuals)
        hidden = hidden_gap(variables, found, self.residuals, self._uncertainty())
        yield replace(found, hidden_gap=hidden)

    def _times(self, chosen: Indices, values: Floats) -> Floats:
        by_row = sums(self.rows[chosen], values)
        points = by_row.nonzero()[0]
        return self.gram.times(points, by_row[points])[self.rows]

    def _recompute(self) -> None:
        """Sum the scores afresh, free of the rounding that moves have gathered."""
        self.scores = self._times(np.arange(len(self.beta)), self.beta)
        self._level = self._travelled = 0.0
        self._set_bias()

    def _is_doubtful(self) -> Mask:
        """The variables whose condition hangs on the rounding of doubles."""
        noise = self.noise()
        return self.violations() > -4 * (noise + float(noise[self.is_free].max(initial=0.0)))

    def _sum_precisely(self, wanted: Mask) -> None:
        """Sum these scores again in double-double arithmetic."""
        self.gram.progress(None)
        support = self.beta.nonzero()[0]
        values = self.beta[support], self.tail[support]
        high, low = self.gram.precise_times(self.rows[wanted], self.rows[support], values)
        self.scores += self.shift - self._level
        self._level = self.shift  # b may be vast, and would then swallow the digits just gained
        self.scores[wanted] = (high + self._level) + low
        self._set_bias()

    def _set_bias(self) -> None:
        """b is the mean that the free variables ask for, or else the middle of its range."""
        targets, free = self.variables.targets, self.is_free.nonzero()[0]
        if free.size:
            steadiest = free[self.lengths[free] <= self.lengths[free].min()]
            self.base = float(targets[steadiest[0]])
            wanted = (targets - self.base) - self.scores
            shift = float(wanted[steadiest].mean())
        else:
            can_rise = self.beta < self.variables.high
            self.base = float(targets[np.where(can_rise, targets - self.scores, -np.inf).argmax()])
            wanted = (targets - self.base) - self.scores
            shift = self.variables.central_shift(self.beta, wanted)
        self.residuals, self.shift = wanted - shift, shift + self._level
