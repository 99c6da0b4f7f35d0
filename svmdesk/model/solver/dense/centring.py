"""The centred problem that every part of the dense solver works on, and the form of its answers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.trace import Trace, chunks

NONE: Indices = np.empty(0, dtype=np.intp)
_CELLS_AT_ONCE = 1 << 16
_ROWS_IN_LINE = 32
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Line:
    """A function w·x + b to start from, and the variables that are thought to be on its margin."""

    w: Floats
    b: float
    margin: Indices | None = None  # None: those whose residual is 0 now


@dataclass(frozen=True, eq=False)
class ActiveSet:
    """A β whose entries in `margin` were solved for, with the others held, and its function."""

    w: Floats
    b: float
    margin: Indices  # their rows are affinely independent, so there are at most features + 1
    beta: Floats
    residuals: Floats


@dataclass(frozen=True, eq=False)
class Centred(Variables):
    """A problem on dense rows, with the trace of its solve."""

    X: Floats  # a row for each variable
    extent: Floats  # a positive bound on each column's magnitude
    centre: Floats  # what was subtracted from the caller's rows
    trace: Trace

    @cached_property
    def by_extent(self) -> Indices:
        """The columns from the largest to the smallest."""
        return (-self.extent).argsort(kind="stable")

    @cached_property
    def largest_score(self) -> float:
        """About the largest w·x that the bounds allow."""
        few = slice(None, None, 1 + len(self) // _SAMPLE_ROWS)
        widest = float((self.high[few] - self.low[few]).max())
        return widest * len(self) * float(self.extent @ self.extent)

    def rows(self, chosen: Indices) -> Floats:
        """X[chosen], by the route that is quick for X's memory order."""
        if self.X.flags.f_contiguous:
            return self.X.T.take(chosen, axis=1).T
        return self.X.take(chosen, axis=0)

    def on_rows(self, X: Floats, targets: Floats, low: Floats, high: Floats) -> "Centred":
        """A smaller problem in the same coordinates."""
        return replace(self, X=X, targets=targets, low=low, high=high)

    def residuals(self, w: Floats, b: float, targets: Floats | None = None) -> Floats:
        """targets − (w·x + b)."""
        targets, values = self.targets if targets is None else targets, np.empty(len(self))
        for block in self.blocks():
            part = np.matmul(self.X[block], w, out=values[block])
            part += b
            np.subtract(targets[block], part, out=part)
        return values

    def rounding(self, w: Floats, b: float, chosen: Indices, margin: Indices) -> Floats:
        """How far rounding can move the chosen residuals, given the variables that fix w and b."""
        both = np.concatenate([chosen, margin])
        size, terms, step = np.abs(w), np.empty(len(both)), 1 + _CELLS_AT_ONCE // len(w)
        for run in chunks(len(both), step):
            terms[run] = np.abs(self.rows(both[run])) @ size
        shared = float(terms[len(chosen) :].max(initial=0.0)) + abs(b) + EPSILON
        return tolerances.ROW_ROUNDING * (terms[: len(chosen)] + shared) + self.inherited(w)

    def inherited(self, w: Floats) -> float:
        """The rounding of the data: 1000.1 was rounded as a large number, before it was centred."""
        rounding = tolerances.ROW_ROUNDING * float(np.abs(w) @ np.abs(self.centre)) / 4
        return min(rounding, tolerances.INHERITED_ROUNDING)

    def misplaced(self, active: ActiveSet, was_positive: Mask) -> Indices:
        """The held variables whose residual has changed its sign, by more than rounding."""
        has_changed = (active.residuals > 0) != was_positive
        has_changed[active.margin] = False
        changed: Indices = has_changed.nonzero()[0]
        if not changed.size:
            return changed
        noise = self.rounding(active.w, active.b, changed, active.margin)
        return changed.compress(np.abs(active.residuals[changed]) > noise)


def centred(X: Floats, variables: Variables, trace: Trace) -> Centred:
    """The problem with each column that lies far from 0 moved there.

    The centre is the median of a few rows. Being a value of the data and near the others, it is
    subtracted without rounding. Unless Σβ is 0 a shift would change the problem, so there is none.
    """
    few = np.sort(X[:: 1 + len(X) // 32], axis=0)
    quarter, width = len(few) // 4, _ROWS_IN_LINE * X.shape[1]
    with np.errstate(invalid="ignore", over="ignore"):
        middle = few[len(few) // 2]
        is_far = np.abs(middle) > 4 * (few[-1 - quarter] - few[quarter])
        centre = np.where(is_far & (not variables.total), middle, 0.0)
        if X.shape[1] <= 8:  # NumPy is slow along short rows
            moved = np.empty(X.shape, order="F")
        else:
            moved = np.empty(X.shape) if centre.any() or not X.flags.forc else X
        extent = np.full(X.shape[1], 1e-150)
        for run in chunks(len(X), _ROWS_IN_LINE * (1 + _CELLS_AT_ONCE // width), trace):
            part = moved[run]
            if moved is not X:
                np.subtract(X[run].T, centre[:, None], out=part.T)
            extent = np.maximum(extent, _magnitudes(part))
    if not np.isfinite(extent).all():
        raise ValueError("X must hold finite numbers only.")
    targets, low, high = variables.targets, variables.low, variables.high
    return Centred(targets, low, high, variables.total, moved, extent, centre, trace)


def _magnitudes(rows: Floats) -> Floats:
    """The largest in each column. Short rows are laid end to end, as NumPy is slow along them."""
    features = rows.shape[1]
    if rows.flags.c_contiguous:
        rows = rows.reshape(-1, math.gcd(len(rows), _ROWS_IN_LINE) * features)
    sizes = np.maximum(rows.max(axis=0), -rows.min(axis=0))
    largest: Floats = sizes.reshape(-1, features).max(axis=0)
    return largest
