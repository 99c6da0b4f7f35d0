"""Repeated rows, which would make K singular: merged for the solver, and shared out after it."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotSeparable

_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Places:
    """Groups of the rows that share a position and a class, in an order that ignores the rows'."""

    firsts: Indices  # one row of each group
    groups: Indices  # each row's group
    clash: Indices | None  # two rows at one position with different classes

    def totals(self, values: Floats) -> Floats:
        return np.bincount(self.groups, values).astype(np.float64, copy=False)

    def refuse_clash(self) -> None:
        if self.clash is not None:
            raise NotSeparable(self.clash, np.ones(2))

    def shares(self, alpha: Floats, cost: Floats) -> Floats:
        """The groups' α in equal parts, as far as the rows' costs allow: the least norm."""
        if len(self.firsts) == len(self.groups):
            return alpha[self.groups]
        full = (alpha >= self.totals(cost))[self.groups]
        while True:
            rest = alpha - self.totals(np.where(full, cost, 0.0))
            level = (rest / np.maximum(self.totals(np.where(full, 0.0, 1.0)), 1))[self.groups]
            filled = ~full & (level >= cost)
            if not filled.any():
                return np.where(full, cost, level)
            full |= filled


def find_places(X: Floats, y: Floats) -> Places:
    order = X[:, 0].argsort()
    firsts = X[order, 0]
    if (firsts[1:] != firsts[:-1]).all():  # as with most measurements; sorting whole rows is slow
        return Places(order, order.argsort(), None)
    rows = np.add(X, 0.0, order="C")  # −0.0 becomes 0.0, so that equal rows have equal bytes
    keys = rows.view(f"V{rows.itemsize * rows.shape[1]}")[:, 0]
    order = np.lexsort((y, keys))
    same = np.zeros(len(y), dtype=bool)  # position as the row before
    step = 1 + _CELLS_AT_ONCE // rows.shape[1]
    for first in range(1, len(y), step):
        run = rows[order[first - 1 : first + step]]
        same[first : first + step] = (run[1:] == run[:-1]).all(axis=1)
    other_class = np.append(True, np.diff(y[order]) != 0)
    opens = ~same | other_class
    groups = np.empty(len(y), dtype=np.intp)
    groups[order] = opens.cumsum() - 1
    clashes = (same & other_class).nonzero()[0]
    clash = np.sort(order[clashes[0] - 1 : clashes[0] + 1]) if clashes.size else None
    return Places(order[opens], groups, clash)
