"""Tables of text columns repeat their rows. Each row is solved once, with its copies' costs."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.solver.program import Program

_CELLS_AT_ONCE = 1 << 16
_SAMPLE_ROWS = 2000
_WORTH_MERGING = 0.9  # distinct rows over all rows, in the sample


@dataclass(frozen=True, eq=False)
class Repeats:
    X: Floats
    y: Floats
    cost: Floats
    members: Indices  # a row of each group
    groups: Indices | None  # each row's group; None if nothing was merged

    def spread(self, values: Floats) -> Floats:
        """For each row, the value of its group."""
        return values if self.groups is None else values[self.groups]


def has_repeats(program: Program) -> bool:
    keys = _keys(program, slice(None, None, 1 + len(program.y) // _SAMPLE_ROWS))
    return len(np.unique(keys)) <= _WORTH_MERGING * len(keys)


def _keys(program: Program, rows: slice) -> Floats:
    """A number for each row and class, which others will hardly share by chance."""
    mixture = np.random.default_rng(0).uniform(1, 2, len(program.extent)) / program.extent
    keys: Floats = program.X[rows] @ mixture + program.y[rows]
    return keys


def merge_repeats(program: Program) -> Repeats:
    """Equal rows of one class as one, if they are many. Nothing rests on finding them all."""
    X, y = program.X, program.y
    unmerged = Repeats(X, y, program.cost, np.arange(len(y)), None)
    if not has_repeats(program):
        return unmerged
    keys = _keys(program, slice(None))
    distinct = np.unique(keys)
    groups = distinct.searchsorted(keys)
    members = np.empty(len(distinct), dtype=np.intp)
    members[groups] = np.arange(len(y))
    totals = np.bincount(groups, program.cost).astype(np.float64, copy=False)
    merged = Repeats(X[members], y[members], totals, members, groups)
    step = 1 + _CELLS_AT_ONCE // X.shape[1]
    for first in range(0, len(y), step):
        run = slice(first, first + step)
        if not np.array_equal(merged.X.take(groups[run], axis=0), X[run]):
            return unmerged
    return merged if np.array_equal(merged.y[groups], y) else unmerged
