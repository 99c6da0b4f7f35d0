"""The equalities of the free points: (K + ridge)·x + b = right, with Σx given."""

from typing import Protocol

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.cholesky import backward, factor, forward, forward_rows

_ROWS_AT_ONCE = 256
_OPERATIONS_AT_ONCE = 1 << 29
_WORTH_REUSING = 250  # free points; with fewer, a new factorisation costs less
_HARMLESS_RIDGE = 1e-3
_MOST_PASSES = 6
_CLOSE_ENOUGH = 1e-5
_STEADY_PIVOT = 1e-7  # of the diagonal; below it, reuse would lose too many digits


class Matrix(Protocol):
    """A kernel matrix, which need be positive semidefinite only where Σx = 0."""

    lengths: Floats

    def times(self, values: Floats) -> Floats: ...

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        """x on the free points. Raises LinAlgError if the ridge is lost in rounding."""
        ...


class Dense:
    """A matrix that is written out. One factorisation serves while few points come and go."""

    def __init__(self, entries: Floats, lengths: Floats, watch: Watch) -> None:
        self.lengths = lengths
        self._entries = entries
        self._watch = watch
        self._base: _Anchored | None = None
        self._free = np.empty(0, dtype=np.intp)  # the points of that factorisation

    def times(self, values: Floats) -> Floats:
        return self._entries @ values

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        if self._base is not None:
            reused = self._solve_bordered(self._base, free, ridge, right, total)
            if reused is not None:
                return reused
        self._base = None
        square = np.empty((len(free), len(free)))
        for first in range(0, len(free), _ROWS_AT_ONCE):
            self._watch(None)
            run = slice(first, first + _ROWS_AT_ONCE)
            self._entries[free[run]].take(free, axis=1, out=square[run], mode="clip")
        system = _Anchored(square, ridge, self._watch)
        if len(free) >= _WORTH_REUSING:
            pivots = (system.lower.diagonal() / self.lengths[free]) ** 2
            if np.delete(pivots, system.anchor).min() > _STEADY_PIVOT:
                self._base, self._free = system, free
        return system.solve(right, total)

    def _solve_bordered(
        self, base: "_Anchored", free: Indices, ridge: Floats, right: Floats, total: float
    ) -> Floats | None:
        """Through the earlier factorisation, or None if too much has changed.

        Each point that has come adds an unknown and an equation, and each that has gone adds x = 0.
        """
        old, anchor = self._free, self._free[base.anchor]
        was_free, is_free = np.zeros((2, len(self._entries)), dtype=bool)
        was_free[old] = is_free[free] = True
        stays, is_new = is_free[old], ~was_free[free]
        come, gone = free[is_new], (~stays).nonzero()[0]
        if not stays[base.anchor] or 8 * (len(come) + len(gone)) > len(old):
            return None
        if (base.ridge[stays] != ridge[~is_new]).any():
            return None
        halves = self._entries[anchor] - base.corner / 2
        rows = self._entries[come] - halves - halves[come, None]
        border = np.zeros((len(come) + len(gone), len(old)))
        border[: len(come)] = rows[:, old]
        border[:, base.anchor] = 0
        border[np.arange(len(come), len(border)), gone] = 1
        forward_rows(base.lower, border, self._watch)
        complement = -(border @ border.T)
        complement[: len(come), : len(come)] += rows[:, come] + np.diag(ridge[is_new])
        x, ridges, target = np.zeros((3, len(self._entries)))
        x[anchor], ridges[free], target[free] = total, ridge, right
        for _ in range(2):  # the second pass refines the first
            self._watch(None)
            wanted = target - self._entries @ x - ridges * x
            wanted -= wanted[anchor]
            half = forward(base.lower, np.where(stays, wanted[old], 0.0))
            extra = np.append(wanted[come], np.zeros(len(gone))) - border @ half
            extra[:] = np.linalg.solve(complement, extra)
            x[old] += np.where(stays, backward(base.lower, half - extra @ border), 0.0)
            x[come] += extra[: len(come)]
            x[anchor] += total - x.sum()
        answer: Floats = x[free]
        return answer


class Factored:
    """The matrix L·Lᵀ, where L has few columns."""

    def __init__(self, rows: Floats, lengths: Floats, watch: Watch) -> None:
        self.lengths = lengths
        self._rows = rows
        self._watch = watch

    def times(self, values: Floats) -> Floats:
        self._watch(None)
        w = values @ self._rows
        self._watch(None)
        return self._rows @ w

    def solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        rank = self._rows.shape[1]
        if len(free) <= 1.5 * rank:
            rows = self._rows[free]
            return _Anchored(rows @ rows.T, ridge, self._watch).solve(right, total)
        # With w = Lᵀx the unknowns are (w, b), and x = (right − Lw − b)/ridge.
        lower = factor(self._normal_matrix(free, ridge), self._watch)
        x, rest = np.zeros(len(self._rows)), np.zeros(len(self._rows))
        rest[free] = right
        for passes in range(_MOST_PASSES):
            if passes:  # that difference cancels, and the ridge then magnifies its rounding
                rest[free] = right - self.times(x)[free] - ridge * x[free]
                rest[free] -= rest[free].mean()
                if np.abs(rest).max() <= _CLOSE_ENOUGH * float(ridge.min() * np.abs(x).max()):
                    break
            self._watch(None)
            rest[free] /= ridge
            wanted = np.append(rest @ self._rows, rest.sum() + x.sum() - total)
            line = backward(lower, forward(lower, wanted))
            x[free] += rest[free] - ((self._rows @ line[:-1])[free] + line[-1]) / ridge
            if ridge.min() > _HARMLESS_RIDGE * self.lengths.max() ** 2:
                break
        answer: Floats = x[free] + (total - x.sum()) / len(free)
        return answer

    def _normal_matrix(self, free: Indices, ridge: Floats) -> Floats:
        rank = self._rows.shape[1]
        normal, roots = np.eye(rank + 1), ridge**-0.5
        step = min(8 * _ROWS_AT_ONCE, _OPERATIONS_AT_ONCE // rank**2)
        for first in range(0, len(free), step):
            self._watch(None)
            run = slice(first, first + step)
            rows = self._rows.take(free[run], axis=0)
            rows *= roots[run, None]
            normal[:-1, :-1] += rows.T @ rows
            normal[:-1, -1] += roots[run] @ rows
        normal[-1] = normal[:, -1]
        normal[-1, -1] = roots @ roots
        return normal


class _Anchored:
    """Subtracting one point from the others removes b and Σx, and leaves a definite matrix."""

    def __init__(self, square: Floats, ridge: Floats, watch: Watch) -> None:
        self.ridge = ridge
        self.anchor = anchor = int(ridge.argmin())
        diagonal = square.reshape(-1)[:: len(square) + 1]
        diagonal += ridge
        self.corner = float(diagonal[anchor])
        self._halves = square[anchor] - self.corner / 2
        for first in range(0, len(square), _ROWS_AT_ONCE):
            watch(None)
            rows = square[first : first + _ROWS_AT_ONCE]
            rows -= self._halves
            rows -= self._halves[first : first + _ROWS_AT_ONCE, None]
        square[anchor], square[:, anchor] = 0, 0
        diagonal[anchor] = 1
        self.lower = factor(square, watch)

    def solve(self, right: Floats, total: float) -> Floats:
        wanted = right - total * self._halves
        x = backward(self.lower, forward(self.lower, wanted - wanted[self.anchor]))
        x[self.anchor] = total - x.sum()
        return x
