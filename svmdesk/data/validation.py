"""The user's choice of folds and groups for cross-validation."""

from dataclasses import dataclass, field, replace

import numpy as np

from svmdesk.data.classes import class_key, has_value
from svmdesk.data.table import Column
from svmdesk.model.arrays import Indices
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS


@dataclass(frozen=True)
class Validation:
    folds: int | None = DEFAULT_FOLDS  # None for leave-one-out
    group: int | None = None  # a column; rows with the same value in it share a fold
    groups_copies: bool = False  # whether equal rows share a fold, if there is no such column
    # Whether the group column becomes a feature again when the groups change. It is not saved.
    group_was_feature: bool = field(default=False, compare=False)

    def for_tuning(self) -> "Validation":
        """With the usual folds in place of leave-one-out, which is too slow for many models."""
        return replace(self, folds=self.folds or DEFAULT_FOLDS)


def groups_of(column: Column, rows: Indices) -> Indices:
    """Each row's group, counted from 0.

    Values are matched in the same way as class names. A row with an empty cell is its own group.
    """
    numbers = column.numbers[rows]
    keys = np.unique(numbers, return_inverse=True)[1]
    if column.codes is not None:
        firsts: dict[str | float, int] = {}
        texts = enumerate(column.texts)
        by_code = np.array([*(firsts.setdefault(class_key(text), code) for code, text in texts), 0])
        keys = np.where(np.isnan(numbers), len(rows) + by_code[column.codes[rows]], keys)
    keys = np.where(has_value(column)[rows], keys, -1 - np.arange(len(rows)))
    return np.unique(keys, return_inverse=True)[1]
