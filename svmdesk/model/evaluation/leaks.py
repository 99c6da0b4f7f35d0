"""Detects a column that gives the class away."""

import numpy as np

from svmdesk.model.arrays import Codes, Floats
from svmdesk.model.dataset import Dataset
from svmdesk.runtime.progress import Progress

_SAMPLE = 5000  # rows
_FEWEST_ROWS, _FEWEST_RARER_ROWS = 30, 10  # with fewer, some column would fit by chance
_FEWEST_COLUMNS = 3  # with fewer, the user can see such a column in the plot
_MOST_MISFITS = 0.02  # as a share of the rows outside the largest class


def leaking_columns(dataset: Dataset, progress: Progress) -> tuple[str, ...]:
    """The names of the columns that each predict nearly every row's class on their own."""
    rows = np.random.default_rng(0).permutation(dataset.count)[:_SAMPLE]
    classes = dataset.classification.membership[rows]
    rarer = len(rows) - int(np.bincount(classes).max())
    is_enough = len(rows) >= _FEWEST_ROWS and rarer >= _FEWEST_RARER_ROWS
    if not is_enough or len(dataset.columns) < _FEWEST_COLUMNS:
        return ()
    found = []
    for column, values in enumerate(dataset.values):
        progress(None)
        misfits = _misfits(dataset.cells[rows, column], classes, is_ordered=values is None)
        if misfits <= _MOST_MISFITS * rarer:
            found.append(dataset.columns[column])
    return tuple(found)


def _misfits(cells: Floats, classes: Codes, *, is_ordered: bool) -> int:
    """How badly one column predicts the class, counted in rows.

    Each row counts if it is not of the commonest class at its value. So that a column cannot fit by
    memorising, each range of numbers beyond one per class counts too, as does each category that
    occurs only once.
    """
    count = int(classes.max()) + 1
    values, value_indices = np.unique(cells, return_inverse=True)
    votes = np.bincount(value_indices * count + classes, minlength=len(values) * count).reshape(
        -1, count
    )
    outvoted = len(cells) - int(votes.max(axis=1).sum())
    if is_ordered:
        parts = 1 + int(np.count_nonzero(np.diff(votes.argmax(axis=1))))
    else:
        parts = count + int(np.count_nonzero(votes.sum(axis=1) == 1))
    return outvoted + max(0, parts - count)
