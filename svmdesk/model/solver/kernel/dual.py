"""A point β = αy of the dual, with its scores and how far each point is from its condition."""

import math

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask
from svmdesk.model.double_double import exact_sum
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.newton import MOST_NOISE
from svmdesk.model.solver.kernel.precise import GAIN, precise_scores

_ROUNDING = 4 * EPSILON
_LARGEST_RIDGE = 0.3
_MOST_TRAVEL = 1.5  # of the size of β, before the scores are summed afresh
_WEAR = 0.02  # what a move costs in rounding however short it is, as a share of the terms
MOST_ROUNDING = 1e-10  # in a score near the margin: too little to disturb the duality gap
_PRECISE_TOLERANCE = 2e-12
_OBJECTIVE_NOISE = 1e-9  # of a cautious estimate, some hundred times the true error


class Dual:
    """β within its bounds. Every change keeps the scores, b and the pulls up to date."""

    scores: Floats  # Kβ, plus a constant
    base: float
    shift: float
    pull: Floats
    _travelled: float  # the size of the terms that have been added to the scores by moves

    def __init__(self, gram: Gram, y: Floats, cost: Floats, alpha: Floats, watch: Watch) -> None:
        self.gram, self.y, self.cost = gram, y, cost
        self.low, self.high = np.where(y > 0, 0.0, -cost), np.where(y > 0, cost, 0.0)
        self.beta = alpha * y
        self.tail = np.zeros(len(y))  # further digits of β, once doubles are too coarse
        self.is_precise = False
        self.leeway = 0.0  # for scores beyond their rounding; the certificate counts it in the gap
        self._watch = watch
        self._recompute()

    @property
    def free(self) -> Mask:
        return (self.beta > self.low) & (self.beta < self.high)

    @property
    def imbalance(self) -> float:
        return math.fsum(self.beta[self.beta != 0].tolist()) + float(self.tail.sum())

    def noise(self) -> Floats:
        """How far rounding can move each score, when it is summed in doubles."""
        lengths = self.gram.lengths
        return _ROUNDING * float(np.abs(self.beta) @ lengths) * lengths

    def rounding(self) -> Floats:
        """How far from its condition a point can be left."""
        noise = self.noise()
        if self.is_precise:
            return max(self.leeway, _PRECISE_TOLERANCE) + GAIN * noise
        return noise + self.leeway + _ROUNDING * (abs(self.shift) + np.abs(self.y - self.base))

    def needs_precision(self) -> bool:
        noise = self.noise()
        matters = (self.beta != 0) | (np.abs(self.pull) <= 4 * noise)
        return bool((noise[matters] > MOST_ROUNDING).any())

    def is_drowned(self) -> Mask:
        """The points at which α is so large that Σ αy K is no use in doubles."""
        sizes = np.maximum(1.0, np.abs(self.y - self.pull))
        return np.greater(self.noise(), MOST_NOISE * (_ROUNDING / EPSILON) * sizes)

    def violations(self) -> Floats:
        """How far each score is on the wrong side of its margin; negative on the right side."""
        rising = np.where(self.beta < self.high, self.pull, -np.inf)
        return np.maximum(rising, np.where(self.beta > self.low, -self.pull, -np.inf))

    def first_ridge(self, points: Indices) -> float:
        """A ridge that lets the worst of these points move by about as much as an α is large."""
        beta, worst = self.beta[points], float(self.violations()[points].max())
        total = float(np.abs(beta) @ self.gram.lengths[points] ** 2)
        if not total:
            return _LARGEST_RIDGE
        return min(_LARGEST_RIDGE, worst * int(np.count_nonzero(beta)) / total)

    def move(self, points: Indices, change: Floats) -> None:
        """Add to β. A change that reaches a bound leaves it exactly there."""
        before, low, high = self.beta[points], self.low[points], self.high[points]
        after, tail = exact_sum(before, change + self.tail[points])
        after = np.where(change >= high - before, high, after.clip(low, high))
        after = np.where(change <= low - before, low, after)
        tail[(after == low) | (after == high) | (not self.is_precise)] = 0
        change = (after - before) + (tail - self.tail[points])
        self.beta[points], self.tail[points] = after, tail
        moved = change != 0
        self.scores = self.scores + self.gram.times(points[moved], change[moved])
        wear = np.abs(change) + _WEAR * np.abs(after)
        self._travelled += float(wear @ self.gram.lengths[points])
        self._place_bias()

    def refresh(self) -> None:
        """Bring the scores within `rounding()` of those on the true kernel."""
        if self._travelled > _MOST_TRAVEL * float(np.abs(self.beta) @ self.gram.lengths):
            self._recompute()
        if self.is_precise:
            if self.is_drowned().any():
                raise NotCertified
            self._sharpen(self._is_doubtful())

    def _recompute(self) -> None:
        """Sum the scores afresh, free of the rounding that moves have gathered."""
        support = self.beta.nonzero()[0]
        self.scores = self.gram.times(support, self.beta[support])
        self._level = 0.0  # a constant that has been added to the scores
        self._travelled = 0.0
        self._place_bias()

    def sharpen_objective(self) -> None:
        """Redo with more digits every support vector's score, if their rounding adds up."""
        shares = self.beta / (np.abs(self.beta).sum() or 1.0)
        if self.is_precise and np.linalg.norm(self.noise() * shares) > _OBJECTIVE_NOISE:
            self._sharpen((self.beta != 0) & ~self._is_doubtful())

    def _is_doubtful(self) -> Mask:
        """The points whose condition hangs on the rounding of doubles."""
        noise = self.noise()
        return self.violations() > -4 * (noise + float(noise[self.free].max(initial=0.0)))

    def _sharpen(self, wanted: Mask) -> None:
        points = wanted.nonzero()[0]
        high, low = precise_scores(self.gram, points, (self.beta, self.tail), self._watch)
        self.scores += self.shift - self._level
        self._level = self.shift  # b may be vast, and would then swallow the digits just gained
        self.scores[points] = (high + self._level) + low
        self._place_bias()

    def _place_bias(self) -> None:
        """Set b = base + shift, and pull = y − f(x).

        b is counted from one class's margin, or the scores of a tiny C would be lost beside it.
        """
        free = self.free.nonzero()[0]
        if free.size:
            lengths = self.gram.lengths[free]
            steadiest = free[lengths <= lengths.min()]
            self.base = float(self.y[steadiest[0]])
            wanted = (self.y - self.base) - self.scores
            shift = float(wanted[steadiest].mean())
        else:
            rising = self.beta < self.high
            self.base = float(self.y[np.where(rising, self.y - self.scores, -np.inf).argmax()])
            wanted = (self.y - self.base) - self.scores
            shift = float(wanted[rising].max() + wanted[~rising].min()) / 2
        self.pull = wanted - shift
        self.shift = shift + self._level
