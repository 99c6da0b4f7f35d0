"""How rows are held out in cross-validation."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from svmdesk.data.classes import class_key, has_value
from svmdesk.data.table import Column, Table
from svmdesk.model.arrays import Indices
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS

Copies = Literal["none", "equal", "near"]
COPIES = get_args(Copies)


@dataclass(frozen=True)
class Validation:
    folds: int | None = DEFAULT_FOLDS  # None for leave-one-out
    group: int | None = None  # a column; rows with the same value in it share a fold
    time: int | None = None  # a column; if set, each row is predicted from earlier rows
    copies: Copies = "none"  # which other rows share a fold: equal ones, or near copies too

    def without(self, columns: Collection[int]) -> "Validation":
        """A copy that uses none of these columns as the group or time column."""
        group = None if self.group in columns else self.group
        return replace(self, group=group, time=None if self.time in columns else self.time)

    def by_group(self, group: int) -> "Validation":
        """A copy that holds out these groups. It drops the time, which would override them."""
        return replace(self, group=group, time=None)

    @property
    def method(self) -> Literal["folds", "groups", "time"]:
        if self.time is not None:
            return "time"
        return "folds" if self.group is None else "groups"

    def for_tuning(self) -> "Validation":
        """A copy with the default folds instead of leave-one-out, which is too slow to tune."""
        return replace(self, folds=self.folds or DEFAULT_FOLDS)


def why_held_out_so(table: Table, validation: Validation) -> str:
    if validation.time is not None:
        name = table.columns[validation.time].name
        return f"Each row is scored by a model of earlier rows, in the order of {name}."
    if validation.group is not None:
        name = table.columns[validation.group].name
        return f"Rows with the same {name} are held out together, so the score is for new ones."
    if validation.copies != "none":
        copies = "copies" if validation.copies == "equal" else "near copies"
        return (
            f"Some rows are {copies} of each other. They are held out together, so that no row "
            "is predicted by a model that has seen its copy."
        )
    return "Rows are held out at random, with no group or time order."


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
