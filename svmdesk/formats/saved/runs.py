"""JSON lists with an entry for each column, in which an integer repeats the entry before it.

The columns of a sparse table are nearly all alike, and there may be a million.
"""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeVar

from svmdesk.formats.saved.json_checks import of_type, require

Item = TypeVar("Item")

_FEWEST_REPEATS = 20


def as_runs(items: Iterable[Item], as_json: Callable[[Item], Any]) -> list[Any]:
    """`as_json` must never give an integer."""
    stored: list[Any] = []
    for _, group in groupby(items, id):  # kinds that are equal may still be saved differently
        first, *repeats = group
        entry, count = as_json(first), len(repeats)
        stored += [entry, count] if count >= _FEWEST_REPEATS else [entry] * (1 + count)
    return stored


def from_runs(stored: Any, from_json: Callable[[Any], Item], most: int) -> list[Item]:
    """Raises LookupError, TypeError or ValueError if the list is damaged or too long."""
    items: list[Item] = []
    for entry in of_type(list, stored):
        count = entry if type(entry) is int else 1
        require(0 < count <= most - len(items))
        items += [items[-1] if type(entry) is int else from_json(entry)] * count
    return items
