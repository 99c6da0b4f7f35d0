"""Chooses the classes of a label column, and which of two is +1."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.classes import (
    ClassCount,
    class_key,
    classes_of,
    has_value,
    missing_value_words,
    rows_of_class,
)
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.profile import profile
from svmdesk.data.plan.request import Request
from svmdesk.data.sparse import block_of
from svmdesk.data.table import Column, Table, number_text
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.errors import InputError, Remedy

MOST_CLASSES = 50

_POSITIVE = frozenset({"circle", "o", "+", "pos", "positive", "yes", "true"})
_NEGATIVE = re.compile(r"square|-|neg|negative|no|false|not[ _-].+")
_CELL_COUNTS = WeakKeyDictionary[Table, tuple[Indices, Indices] | None]()


def classes_in(
    table: Table,
    label: int,
    limit: int = MOST_CLASSES + 1,
    *,
    needs_numbers: bool = True,
    keep_case: bool = False,
) -> list[ClassCount]:
    """A column's classes. Only data rows count, so that a footnote does not become a class."""
    rows = _rows_of_data(table, label, needs_numbers)
    return classes_of(table.columns[label], limit, rows, keep_case=keep_case)


def choose_classes(table: Table, label: int, kind: ColumnKind, request: Request) -> tuple[str, ...]:
    """Choose the classes, in the form of `Plan.classes`. Raises InputError."""
    column, keep_case = table.columns[label], kind.keeps_case
    needs_numbers = request.text is False and request.fill is False
    limit = MOST_CLASSES + 1 + len(kind.missing)
    found = classes_in(table, label, limit, needs_numbers=needs_numbers, keep_case=keep_case)
    names = [each.name for each in found]
    asked = {class_key(name) for name in (request.positive, request.negative) if name is not None}
    codes = set(map(class_key, kind.missing)) - asked
    # A code that was meant for the features, such as 0, must not take one of only two classes.
    if len(uncoded := [name for name in names if class_key(name) not in codes]) >= 2:
        names = uncoded
    names += [word for word in missing_value_words(column) if class_key(word) in asked]
    if len(names) < 2:
        held = f"only one class, {quoted(names[0])}" if names else "no class"
        message = f"the label column, {column.name}, holds {held}, and two are needed."
        if names and (words := missing_value_words(column)):
            message += f" {quoted(words[0])} counts as a class only if you name it."
            raise InputError(message, Remedy("classes", (words[0],)))
        raise InputError(message, Remedy("outliers" if names else "label"))
    positive = _spelled(column, keep_case, request.positive, names)
    negative = _spelled(column, keep_case, request.negative, names)
    if positive is not None and positive == negative:
        raise InputError(
            f"{quoted(positive)} cannot be both the +1 and the −1 class. "
            "Give two different classes."
        )
    if len(names) == 2:
        if positive is None:
            positive = positive_of(*names) if negative is None else _other(names, negative)
        return positive, negative or _other(names, positive)
    if positive is not None:
        return (positive,) if negative is None else (positive, negative)
    if negative is not None:
        message = f"{column.name} has more than two classes: {first_few(names)}."
        raise InputError(message, Remedy("classes"))
    if len(names) > MOST_CLASSES:
        raise InputError(
            f"the label column, {column.name}, has more than {MOST_CLASSES} different values "
            f"({first_few(names, 3)}), too many to be classes. Group them, or use another column.",
            Remedy("regress" if kind.holds_numbers else "label"),
        )
    return tuple(names)


def positive_of(first: str, second: str) -> str:
    """Which of two classes, given in sorted order, is +1."""
    keys = {name: class_key(name) for name in (first, second)}
    positives = [name for name, key in keys.items() if key in _POSITIVE]
    if len(positives) == 1:
        return positives[0]
    others = [name for name, key in keys.items() if not _NEGATIVE.fullmatch(str(key))]
    return others[0] if len(others) == 1 else second


def _other(pair: list[str], name: str) -> str:
    return pair[1] if pair[0] == name else pair[0]


def _spelled(column: Column, keep_case: bool, typed: str | None, names: list[str]) -> str | None:
    """A requested class as the table spells it."""
    if typed is None:
        return None
    if not rows_of_class(column, typed, keep_case=keep_case).any():
        raise InputError(
            f"the label column, {column.name}, has no class {quoted(typed)}. "
            f"Choose among {first_few(names)}.",
            Remedy("label"),
        )
    key = class_key(typed, keep_case)
    if isinstance(key, float):
        return number_text(key + 0.0)
    return next((name for name in names if class_key(name, keep_case) == key), typed.strip())


def _rows_of_data(table: Table, label: int, needs_numbers: bool) -> Mask | None:
    """A mask of the data rows, as opposed to footnotes, or None if every row counts.

    A data row has a number outside the label column, or has most of its other cells filled.
    """
    if table not in _CELL_COUNTS:
        _CELL_COUNTS[table] = _count_cells(table)
    if (counts := _CELL_COUNTS[table]) is None:
        return None
    column = table.columns[label]
    found = counts[0] > np.isfinite(column.numbers)
    if needs_numbers and 2 * np.count_nonzero(found) > len(found):
        return found
    found |= 2 * (counts[1] - has_value(column)) > len(table.columns) - 1
    return found if found.any() else None


def _count_cells(table: Table) -> tuple[Indices, Indices] | None:
    """How many numbers each row has, and how many values; None if no row can be a footnote."""
    if block_of(table):  # every row of a sparse matrix is full of numbers
        return None
    rows = len(table.lines)
    profiles = [profile(column) for column in table.columns]
    if sum(each.numbers == rows for each in profiles) > 1:
        return None
    if all(each.filled == rows and not 0 < each.numbers < rows for each in profiles):
        return None
    numbers, values = np.zeros(rows, np.intp), np.zeros(rows, np.intp)
    for column, held in zip(table.columns, profiles, strict=True):
        numbers += np.isfinite(column.numbers) if held.numbers else 0
        values += has_value(column) if held.filled < rows else 1
    return numbers, values
