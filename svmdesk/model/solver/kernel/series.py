"""RBF in one or two features through its Taylor series, which sums many rows of K at once.

With u = √(2γ)·x in one feature, K(u, v) = Σₖ φₖ(u)·φₖ(v), where φₖ(u) = exp(−u²/2)·uᵏ/√k!. The
squares of the φₖ are Poisson's probabilities for a mean of u², and so bound what the terms that are
left out can add. That is kept below the rounding of K itself. In two features, K is a product.
"""

import math

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.solver.trace import chunks

_LEFT_OUT = EPSILON / 16
_MOST_TERMS = 200
_MOST_ENTRIES = 20_000_000
_POINTS_AT_ONCE = 1024


def terms_needed(X: Floats, gamma: float) -> int:
    """0 if the series would be too long."""
    with np.errstate(over="ignore"):
        widest = max(np.ptp(column) for column in X.T)
        mean = float(gamma * widest**2 / 2)  # the largest u², once centred
    if not mean < _MOST_TERMS:
        return 0
    probability = math.exp(-mean)
    for terms in range(1, min(_MOST_TERMS, _MOST_ENTRIES // X.size)):
        probability *= mean / terms
        # Past the mean, the later probabilities fall faster than a geometric series.
        if terms > mean and probability / (1 - mean / terms) <= _LEFT_OUT:
            return terms
    return 0


class Series:
    def __init__(self, X: Floats, gamma: float, terms: int) -> None:
        u = np.array([column - (column.min() + np.ptp(column) / 2) for column in X.T])
        u *= math.sqrt(2 * gamma)
        table = np.empty((len(u), terms, len(X)))
        table[:, 0] = 1
        for k in range(1, terms):
            np.multiply(table[:, k - 1], u / math.sqrt(k), out=table[:, k])
        # The factor exp(−u²/2) makes the squares add up to 1, and rounds less when found so.
        self._factors = 1 / np.sqrt(np.einsum("fki,fki->fi", table, table).prod(axis=0))
        self._first = table[0]
        self._second = table[1] if len(u) == 2 else np.ones((1, len(X)))

    def times(self, points: Indices, values: Floats) -> Floats:
        """K[:, points] @ values."""
        values = values * self._factors[points]
        moments = np.zeros((len(self._second), len(self._first)))
        for run in chunks(len(points), _POINTS_AT_ONCE):
            weighted = self._second.take(points[run], axis=1) * values[run]
            moments += weighted @ self._first.take(points[run], axis=1).T
        total = np.empty(self._first.shape[1])
        for run in chunks(len(total), _POINTS_AT_ONCE):
            total[run] = np.einsum("ki,ki->i", moments @ self._first[:, run], self._second[:, run])
        total *= self._factors
        return total
