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
    groups: Indices | None  # each row's place among the above; None if they are the rows

    def spread(self, values: Floats) -> Floats:
        """For each row, the value of its group."""
        return values if self.groups is None else values[self.groups]


def merge_repeats(program: Program) -> Repeats:
    """Equal rows of one class as one, if they are many. Nothing rests on finding them all."""
    X, y = program.X, program.y
    unmerged = Repeats(X, y, program.cost, None)
    mixture = np.random.default_rng(0).uniform(1, 2, X.shape[1]) / program.extent
    sample = slice(None, None, 1 + len(y) // _SAMPLE_ROWS)
    keys = X[sample] @ mixture + y[sample]
    if len(np.unique(keys)) > _WORTH_MERGING * len(keys):
        return unmerged
    keys = X @ mixture + y
    distinct = np.unique(keys)
    groups = distinct.searchsorted(keys)
    members = np.empty(len(distinct), dtype=np.intp)
    members[groups] = np.arange(len(y))
    totals = np.bincount(groups, program.cost).astype(np.float64, copy=False)
    merged = Repeats(X[members], y[members], totals, groups)
    step = 1 + _CELLS_AT_ONCE // X.shape[1]
    for first in range(0, len(y), step):
        run = slice(first, first + step)
        if not np.array_equal(merged.X.take(groups[run], axis=0), X[run]):
            return unmerged
    return merged if np.array_equal(merged.y[groups], y) else unmerged
