"""Finds the cells of a column that give the model no value."""

import numpy as np

from svmdesk.data.classes import has_value
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Table
from svmdesk.model.arrays import Mask


def is_read_as_numbers(table: Table, plan: Plan, index: int) -> bool:
    """Whether the column's cells lie on a scale, as numbers and dates do, and are not names."""
    kind = plan.kinds[index]
    is_classes = index == plan.label and not plan.predicts_numbers and plan.at_least is None
    is_names = is_classes or isinstance(kind, CategoryKind | WordsKind)
    return not is_names and kind.can_read(table.columns[index])


def gaps_in(table: Table, plan: Plan, index: int) -> Mask:
    """A mask of the column's cells that are missing or unreadable."""
    kind, column = plan.kinds[index], table.columns[index]
    if is_read_as_numbers(table, plan, index):
        return np.isnan(kind.read(column, table.decimal).numbers)
    return ~has_value(column if index == plan.label else kind.without_codes(column))
