"""How the user wants rows held out."""

from dataclasses import dataclass, field

import numpy as np

from svmdesk.data.classes import class_key, filled
from svmdesk.data.table import Column
from svmdesk.model.arrays import Indices
from svmdesk.model.judging.folds import USUAL_FOLDS


@dataclass(frozen=True)
class Validation:
    folds: int | None = USUAL_FOLDS  # None leaves one out
    group: int | None = None  # the column whose values say which rows belong together
    groups_copies: bool = False  # without such a column: whether equal rows do
    # So that the column comes back when the groups change. It is not saved.
    group_was_feature: bool = field(default=False, compare=False)


def groups_of(column: Column, rows: Indices) -> Indices:
    """A number for each row, counted from 0. Values compare as classes do; a gap stands alone."""
    numbers = column.numbers[rows]
    keys = np.unique(numbers, return_inverse=True)[1]
    if column.codes is not None:
        firsts: dict[str | float, int] = {}
        texts = enumerate(column.texts)
        by_code = np.array([*(firsts.setdefault(class_key(text), code) for code, text in texts), 0])
        keys = np.where(np.isnan(numbers), len(rows) + by_code[column.codes[rows]], keys)
    keys = np.where(filled(column)[rows], keys, -1 - np.arange(len(rows)))
    return np.unique(keys, return_inverse=True)[1]
