"""The rules that pick the label column and its positive class."""

import re
from collections.abc import Sequence

import numpy as np

from svmdesk.data.classes import ClassCount, class_key, classes_of, filled, members
from svmdesk.data.columns import header_words, is_named_identifier, is_numeric
from svmdesk.data.spelling import LABEL_NAMES
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.wording import first_few
from svmdesk.model.arrays import Mask
from svmdesk.model.errors import Remedy

MANY_CLASSES = 50

_POSITIVE = frozenset({"circle", "o", "+", "pos", "positive", "yes", "true"})
_NEGATIVE = re.compile(r"square|-|neg|negative|no|false|not[ _-].+")
_CLASS_WORDS = LABEL_NAMES | {
    *("species", "diagnosis", "category", "type", "group", "variety", "result", "status", "y"),
    *("default", "survived", "churn", "fraud", "spam", "response", "disease", "quality"),
}
_ATTRIBUTE_WORDS = frozenset({"sex", "gender", "year", "month", "day", "date"})


def rows_with_numbers(table: Table, label: int) -> Mask | None:
    """The rows that can be points, so that a footnote is not taken for a class; None for all."""
    found = np.zeros(len(table.lines), np.bool_)
    for index, column in enumerate(table.columns):
        if index != label:
            found |= np.isfinite(column.numbers)
            if found.all():
                return None
    return found if found.any() else None


def classes_in(table: Table, label: int, limit: int = MANY_CLASSES + 1) -> list[ClassCount]:
    return classes_of(table.columns[label], limit, rows_with_numbers(table, label))


def find_label(table: Table, named_class: str | None) -> tuple[int, Doubt | None]:
    """The label column. `named_class` is a class that the user asked for."""
    everything = range(len(table.columns))
    named = [i for i in everything if table.columns[i].header.strip().casefold() in LABEL_NAMES]
    if len(named) == 1:
        return named[0], None
    holders = [
        i for i in everything if named_class and members(table.columns[i], named_class).any()
    ]
    if len(holders) == 1:
        return holders[0], None
    pairs = {i: classes for i in everything if (classes := _two_classes(table, i))}
    two_valued = [i for i in pairs if _is_usual_pair(pairs[i])] or list(pairs)
    last = _last_filled(table)
    if last in two_valued or not two_valued:
        return last, None
    if len(two_valued) == 1:
        return two_valued[0], None
    names = tuple(table.columns[i].name for i in two_valued)
    doubt = Doubt(f"The label could be any of {first_few(names)}.", Remedy("label", names))
    return likeliest_label(table, holders or everything, two_valued[0]), doubt


def likeliest_label(table: Table, candidates: Sequence[int], otherwise: int) -> int:
    """The column that a person would take for the label, by its name and its few values."""
    merits: dict[int, tuple[bool, bool, bool, bool, bool, int]] = {}
    for index in candidates:
        column = table.columns[index]
        if _has_more_numbers_than(column, 12) or is_named_identifier(table, column):
            continue
        count = len(classes_in(table, index, 13))
        if 2 <= count <= min(12, max(2, len(table.lines) // 2)):
            words = header_words(column)
            merits[index] = (
                bool(words & _CLASS_WORDS),
                not words & _ATTRIBUTE_WORDS,
                not is_numeric(column),
                count == 2,
                index == len(table.columns) - 1,
                -index,
            )
    return max(merits, key=merits.__getitem__, default=otherwise)


def positive_of(first: str, second: str) -> str:
    """Which of two classes, given in sorted order, is +1."""
    keys = {name: class_key(name) for name in (first, second)}
    positives = [name for name, key in keys.items() if key in _POSITIVE]
    if len(positives) == 1:
        return positives[0]
    others = [name for name, key in keys.items() if not _NEGATIVE.fullmatch(str(key))]
    return others[0] if len(others) == 1 else second


def likeliest_positive(classes: Sequence[ClassCount]) -> str:
    """Of many classes, the one to set against the rest: one named so, or else the largest."""
    return max(classes, key=lambda c: (class_key(c.name) in _POSITIVE, c.count)).name


def _has_more_numbers_than(column: Column, count: int) -> bool:
    """A quick look at the top, which spares sorting a long column of measurements."""
    top = column.numbers[:200]
    return len(np.unique(top[np.isfinite(top)])) > count


def _two_classes(table: Table, index: int) -> list[ClassCount]:
    if _has_more_numbers_than(table.columns[index], 3):
        return []
    classes = classes_in(table, index, 3)
    return classes if len(classes) == 2 else []


def _is_usual_pair(classes: Sequence[ClassCount]) -> bool:
    keys = {class_key(each.name) for each in classes}
    return keys in ({0.0, 1.0}, {-1.0, 1.0}) or any(isinstance(key, str) for key in keys)


def _last_filled(table: Table) -> int:
    """The last column, not counting empty ones or unnamed ones with a few side remarks."""
    for index in reversed(range(len(table.columns))):
        column = table.columns[index]
        count = np.count_nonzero(filled(column))
        if count and (column.header or 2 * count > len(table.lines)):
            return index
    return len(table.columns) - 1
