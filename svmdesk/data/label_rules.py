"""The rules that pick the label column and its positive class."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from svmdesk.data.classes import ClassCount, class_key, classes_of, has_value, rows_of_class
from svmdesk.data.columns import header_words, is_named_identifier
from svmdesk.data.feature_rules import has_a_value_for_each_row
from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.profile import Kind, is_numeric, profile
from svmdesk.data.spelling import LABEL_NAMES
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.wording import first_few
from svmdesk.model.arrays import Mask
from svmdesk.model.errors import Remedy

MOST_CLASSES = 50

_MOST_NUMBERED_CLASSES = 12  # for a guess: more whole numbers are likelier to be a count
_POSITIVE = frozenset({"circle", "o", "+", "pos", "positive", "yes", "true"})
_NEGATIVE = re.compile(r"square|-|neg|negative|no|false|not[ _-].+")
_CLASS_WORDS = LABEL_NAMES | {
    *("species", "diagnosis", "category", "type", "group", "variety", "result", "status", "y"),
    *("default", "survived", "churn", "fraud", "spam", "response", "disease", "quality"),
}
_ATTRIBUTE_WORDS = frozenset({"sex", "gender", "year", "month", "day", "date"})


def classes_in(
    table: Table, label: int, limit: int = MOST_CLASSES + 1, needs_numbers: bool = True
) -> list[ClassCount]:
    return classes_of(table.columns[label], limit, _rows_of_data(table, label, needs_numbers))


def find_label(
    table: Table, named_class: str | None, excluded: Collection[int] = ()
) -> tuple[int, Doubt | None]:
    """The label column. `named_class` is a class that the user asked for."""
    columns = table.columns
    allowed = [i for i, c in enumerate(columns) if c.role != "ignored" and i not in excluded]
    marked = [i for i in allowed if columns[i].role == "label"]
    named = [i for i in allowed if _plain_header(columns[i]) in LABEL_NAMES]
    holders = [i for i in allowed if named_class and rows_of_class(columns[i], named_class).any()]
    for found in (marked, named, holders):
        if len(found) == 1:
            return found[0], None
    pairs = {i: classes for i in allowed if (classes := _two_classes(table, i))}
    two_valued = [i for i in pairs if _is_usual_pair(pairs[i])] or list(pairs)
    last = _last_filled(table, allowed)
    if len(two_valued) == 1:
        return two_valued[0], None
    if last in pairs:
        return last, None
    if pairs:
        names = tuple(columns[i].name for i in pairs)
        problem = f"The label could be any of {first_few(names, MOST_CLASSES)}."
        likeliest = likely_labels(table, holders or allowed) or two_valued
        return likeliest[0], Doubt(problem, Remedy("label", names))
    repeating = [i for i in allowed if _has_repeating_text(columns[i])]
    return (repeating[0] if len(repeating) == 1 and named_class is None else last), None


def is_plainly_the_label(column: Column) -> bool:
    """Whether its file or its name says so."""
    return column.role == "label" or _plain_header(column) in LABEL_NAMES


def is_named_like_a_label(column: Column) -> bool:
    return _plain_header(column) in _CLASS_WORDS


def likely_labels(table: Table, among: Sequence[int]) -> list[int]:
    """The columns that a person might take for the label, the likeliest first."""
    merits = {}
    for index in among:
        column = table.columns[index]
        if column.role == "ignored" or not _may_hold_classes(table, column):
            continue
        most = _MOST_NUMBERED_CLASSES if is_numeric(column) else MOST_CLASSES
        count = len(classes_in(table, index, most + 1))
        if 2 <= count <= min(most, max(2, len(table.lines) // 2)):
            words = header_words(column)
            merits[index] = (
                is_named_like_a_label(column),
                bool(words & _CLASS_WORDS) and index in (0, len(table.columns) - 1),
                not words & _ATTRIBUTE_WORDS,
                index == len(table.columns) - 1 and count == 2,
                bool(words & _CLASS_WORDS),
                not is_numeric(column),
                count == 2,
                index == len(table.columns) - 1,
                -index,
            )
    return sorted(merits, key=merits.__getitem__, reverse=True)


def positive_of(first: str, second: str) -> str:
    """Which of two classes, given in sorted order, is +1."""
    keys = {name: class_key(name) for name in (first, second)}
    positives = [name for name, key in keys.items() if key in _POSITIVE]
    if len(positives) == 1:
        return positives[0]
    others = [name for name, key in keys.items() if not _NEGATIVE.fullmatch(str(key))]
    return others[0] if len(others) == 1 else second


def _rows_of_data(table: Table, label: int, needs_numbers: bool) -> Mask | None:
    """The rows that can be points, so that a footnote is not taken for a class; None for all."""
    others = [column for index, column in enumerate(table.columns) if index != label]
    found = np.zeros(len(table.lines), np.bool_)
    for column in others:
        found |= np.isfinite(column.numbers)
        if found.all():
            return None
    if needs_numbers and 2 * np.count_nonzero(found) > len(found):
        return found
    cells = np.zeros(len(table.lines), np.intp)
    for column in others:
        cells += has_value(column)
    found |= 2 * cells > len(others)
    return found if found.any() else None


def _plain_header(column: Column) -> str:
    return column.header.strip().casefold()


def _may_hold_classes(table: Table, column: Column) -> bool:
    if profile(column).values > MOST_CLASSES + 1 or is_named_identifier(table, column):
        return False
    top = column.numbers[:200]
    has_fractions = (top != np.floor(top))[np.isfinite(top)].any()
    return not (has_fractions or _has_more_numbers_than(column, _MOST_NUMBERED_CLASSES))


def _has_repeating_text(column: Column) -> bool:
    held = profile(column)
    is_text = held.kind is Kind.TEXT and 1 < held.values <= MOST_CLASSES
    return is_text and not has_a_value_for_each_row(column)


def _has_more_numbers_than(column: Column, count: int) -> bool:
    """A quick look at the top, which spares sorting a long column of measurements."""
    top = column.numbers[:200]
    return len(np.unique(top[np.isfinite(top)])) > count


def _two_classes(table: Table, index: int) -> list[ClassCount]:
    column = table.columns[index]
    if _has_more_numbers_than(column, 3) or profile(column).values > MOST_CLASSES:
        return []
    classes = classes_in(table, index, 3)
    return classes if len(classes) == 2 else []


def _is_usual_pair(classes: Sequence[ClassCount]) -> bool:
    keys = {class_key(each.name) for each in classes}
    return keys in ({0.0, 1.0}, {-1.0, 1.0}) or any(isinstance(key, str) for key in keys)


def _last_filled(table: Table, among: Sequence[int]) -> int:
    """The last column, not counting empty ones or unnamed ones with a few side remarks."""
    for index in reversed(among):
        column = table.columns[index]
        count = np.count_nonzero(has_value(column))
        is_in_use = count and (column.header or 2 * count > len(table.lines))
        if is_in_use or has_uncalculated_formulas(column):
            return index
    return among[-1] if among else len(table.columns) - 1
