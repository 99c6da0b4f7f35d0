"""Facts about a column's values that are too seldom needed to be part of its profile."""

from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.table import Column
from svmdesk.model.arrays import Floats

_TOP_ROWS = 5000
_SHARE_OF_SLIPS = 0.02  # an identifier is still one if a few rows were entered twice
_VALUE_COUNTS = WeakKeyDictionary[Column, int]()


def top_numbers(column: Column, rows: int = _TOP_ROWS) -> Floats:
    """The finite numbers in the first rows, as a cheap sample of a long column."""
    top = column.numbers[:rows]
    return top[np.isfinite(top)]


def are_whole_numbers(column: Column) -> bool:
    held = profile(column)
    if not (held.low.is_integer() and held.high.is_integer()):
        return False
    top = top_numbers(column)
    return bool((top == np.floor(top)).all())


def is_measurement(column: Column) -> bool:
    """Whether the column holds numbers with decimals or a unit, which never identify anything."""
    kind = profile(column).kind
    return kind is Kind.MEASURES or (kind is Kind.NUMBERS and not are_whole_numbers(column))


def count_values(column: Column) -> int:
    """How many different values the column has."""
    held = profile(column)
    if 0 < held.values <= MOST_COUNTED_VALUES:
        return held.values
    if column not in _VALUE_COUNTS:
        numbers = np.sort(column.numbers[np.isfinite(column.numbers)])
        changes = np.count_nonzero(numbers[1:] != numbers[:-1])
        _VALUE_COUNTS[column] = len(held.texts) + int(changes) + bool(len(numbers))
    return _VALUE_COUNTS[column]


def are_all_different(column: Column) -> bool:
    """Whether the values could identify the rows."""
    if is_measurement(column):
        return False
    return count_values(column) >= (1 - _SHARE_OF_SLIPS) * profile(column).filled
