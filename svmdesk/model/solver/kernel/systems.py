"""The equalities of the free points: (K + ridge)·x + b = right, with Σx given."""

from typing import Protocol

import numpy as np
from scipy.linalg import blas, lapack

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.progress import Watch

_FACTORED_AT_ONCE = 1400  # an order that takes a few hundredths of a second
_PANEL = 128
_ROWS_AT_ONCE = 4096


class Matrix(Protocol):
    """A kernel matrix, which need be positive semidefinite only where Σx = 0."""

    lengths: Floats

    def times(self, values: Floats) -> Floats: ...

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        """x on the free points. Raises LinAlgError if the ridge is lost in rounding."""
        ...


class Dense:
    """A matrix that is written out."""

    def __init__(self, entries: Floats, lengths: Floats, watch: Watch) -> None:
        self.lengths = lengths
        self._entries = entries
        self._watch = watch

    def times(self, values: Floats) -> Floats:
        return self._entries @ values

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        square = np.empty((len(free), len(free)))
        for first in range(0, len(free), _PANEL):
            self._watch(None)
            run = slice(first, first + _PANEL)
            self._entries[free[run]].take(free, axis=1, out=square[run], mode="clip")
        return _solve_square(square, ridge, right, total, self._watch)


class Factored:
    """The matrix L·Lᵀ, where L has few columns."""

    def __init__(self, factor: Floats, lengths: Floats, watch: Watch) -> None:
        self.lengths = lengths
        self._factor = factor
        self._watch = watch

    def times(self, values: Floats) -> Floats:
        return self._factor @ (values @ self._factor)

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        rank = self._factor.shape[1]
        if len(free) <= 1.5 * rank:
            rows = self._factor[free]
            return _solve_square(rows @ rows.T, ridge, right, total, self._watch)
        # With w = Lᵀx the unknowns are (w, b), and x = (right − Lw − b)/ridge.
        normal, wanted = np.diag(np.append(np.ones(rank), 0.0)), np.zeros(rank + 1)
        wanted[-1] = -total
        roots = ridge**-0.5
        for first in range(0, len(free), _ROWS_AT_ONCE):
            self._watch(None)
            run = slice(first, first + _ROWS_AT_ONCE)
            rows = np.column_stack([self._factor[free[run]], np.ones(len(roots[run]))])
            rows *= roots[run, None]
            normal += rows.T @ rows
            wanted += (right[run] * roots[run]) @ rows
        line = _solve_definite(normal, wanted, self._watch)
        x: Floats = (right - (self._factor @ line[:-1])[free] - line[-1]) / ridge
        return x + (total - x.sum()) / len(x)


def _solve_square(
    square: Floats, ridge: Floats, right: Floats, total: float, watch: Watch
) -> Floats:
    """Subtracting one point from the others removes b and Σx, and leaves a definite matrix."""
    diagonal = square.reshape(-1)[:: len(square) + 1]
    diagonal += ridge
    anchor = int(ridge.argmin())
    column, corner = square[anchor].copy(), float(diagonal[anchor])
    wanted = right - right[anchor] - total * (column - corner)
    column -= corner / 2
    for first in range(0, len(square), 4 * _PANEL):
        watch(None)
        run = slice(first, first + 4 * _PANEL)
        square[run] -= column
        square[run] -= column[run, None]
    square[anchor], square[:, anchor], wanted[anchor] = 0, 0, 0
    diagonal[anchor] = 1
    x = _solve_definite(square, wanted, watch)
    x[anchor] = total - x.sum()
    return x


def _solve_definite(square: Floats, right: Floats, watch: Watch) -> Floats:
    """By Cholesky's method, in the matrix's own memory."""
    lower = square.T  # the same matrix, in LAPACK's order
    if len(lower) <= _FACTORED_AT_ONCE:
        lower = _factor(lower)
    else:
        for first in range(0, len(lower), _PANEL):
            watch(None)
            run = slice(first, first + _PANEL)
            panel = (square[:first, run].T @ square[:first, first:]).T
            np.subtract(lower[first:, run], panel, out=panel)
            corner = _factor(np.array(panel[:_PANEL], order="F"))
            lower[first:, run] = blas.dtrsm(1.0, corner, panel, side=1, lower=1, trans_a=1)
    x: Floats = lapack.dpotrs(lower, right, lower=1)[0]
    return x


def _factor(square: Floats) -> Floats:
    lower: Floats
    lower, failed = lapack.dpotrf(square, lower=1, clean=0, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return lower
