"""Applies the value labels that SPSS and Stata attach to a column's codes, as in 1 = clerk.

Whether a column is read as labels or as codes depends on the values in its file, so a new file
may be read differently from the training file. A column therefore keeps its codes and labels
until it has been matched with the model's feature.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import any_number, is_missing, is_number
from svmdesk.data.table import Column, ValueLabels, number_text
from svmdesk.model.arrays import Indices

Code = str | float


def with_value_labels(column: Column, declared: Mapping[Code, str]) -> tuple[Column, list[str]]:
    """Return the column as it should be shown, and the codes in it that have no label.

    It shows labels if it is categorical: at most a third of its distinct codes, and under half of
    its cells, lack a label, and it is not a rating scale. Otherwise it keeps its codes.
    """
    labels = {_key(code): label.strip() for code, label in declared.items() if label.strip()}
    value_labels = ValueLabels(column, labels)
    cells, rows = _distinct_cells(column)
    uses = {
        cell: count for cell, count in zip(cells, np.bincount(rows), strict=True) if cell.strip()
    }
    unlabelled = [cell for cell in uses if _key(cell) not in labels]
    is_categorical = (
        0 < len(uses) >= 3 * len(unlabelled)
        and 2 * sum(uses[cell] for cell in unlabelled) < sum(uses.values())
        and not _is_scale(labels, unlabelled)
    )
    shown = _as_labels(value_labels) if is_categorical else column
    return replace(shown, value_labels=value_labels), unlabelled


def shows_labels(column: Column) -> bool:
    labels = column.value_labels
    return labels is not None and column.numbers is not labels.stored.numbers


def with_labels_like(column: Column, known: Collection[str]) -> Column:
    """Spell each cell as training did: as its label, unless only its code is among `known`."""
    if column.value_labels is None:
        return column
    keys, labels = set(map(class_key, known)), column.value_labels.labels
    known_labels = sum(class_key(label) in keys for label in labels.values())
    known_codes = sum(_class_key(code) in keys for code in labels)
    # A numeric label may equal another value's code, so decide for the whole column at once.
    if known_codes > known_labels and _are_numbers(labels.values()):
        return column.value_labels.stored
    known_by_code = [
        code
        for code, label in labels.items()
        if _class_key(code) in keys and class_key(label) not in keys
    ]
    return _as_labels(column.value_labels, known_by_code)


def as_numeric_feature(column: Column, training_mean: float) -> Column:
    """The column as its codes, unless its labels are numbers and training used those."""
    if column.value_labels is None:
        return column
    stored, labels = column.value_labels.stored, column.value_labels.labels
    if not any(map(is_number, labels.values())):
        return stored
    # A model does not record whether it saw labels or codes, but its mean lies in their range.
    fits_labels = _spans(map(any_number, labels.values()), training_mean)
    fits_codes = _spans((code for code in labels if isinstance(code, float)), training_mean)
    if fits_labels == fits_codes:
        return column
    return _as_labels(column.value_labels) if fits_labels else stored


def _is_scale(labels: Mapping[Code, str], unlabelled: list[str]) -> bool:
    """Whether this is a rating scale with only its ends labelled: 1 = never, 2, 3 = always."""
    ends = [code for code in labels if isinstance(code, float)]
    return len(ends) == 2 and any(
        _spans(ends, code) for code in map(any_number, unlabelled) if code is not None
    )


def _as_labels(value_labels: ValueLabels, except_codes: Collection[Code] = ()) -> Column:
    stored, labels = value_labels.stored, value_labels.labels
    cells, rows = _distinct_cells(stored)
    # Among labels such as 2019 and 2020, a bare code 3 would pass for one more number.
    prefix = "code " if _are_numbers(labels.values()) else ""
    labels = {code: label for code, label in labels.items() if code not in except_codes}
    texts = tuple(labels.get(_key(cell), prefix + cell) if cell.strip() else "" for cell in cells)
    numbers = np.array([any_number(text) for text in texts], np.float64)
    return replace(stored, numbers=numbers[rows], codes=rows.astype(np.int32), texts=texts)


def _distinct_cells(column: Column) -> tuple[list[str], Indices]:
    """The column's distinct cells, and each row's index among them."""
    if column.codes is None:
        values, rows = np.unique(column.numbers, return_inverse=True)
        return [number_text(value) for value in values.tolist()], rows
    indices: dict[str, int] = {}
    texts = map(column.text, range(len(column.numbers)))
    rows = np.array([indices.setdefault(text, len(indices)) for text in texts], np.intp)
    return list(indices), rows


def _key(code: Code) -> Code:
    """A key that is equal for a code as the file declares it and as a cell spells it."""
    if not isinstance(code, str):
        return float(code)
    number = any_number(code)
    return code.strip() if number is None else number


def _class_key(code: Code) -> Code:
    return class_key(code) if isinstance(code, str) else code


def _are_numbers(labels: Iterable[str]) -> bool:
    """Whether most of the labels are numbers."""
    flags = [is_number(label) for label in labels if not is_missing(label)]
    return 2 * sum(flags) > len(flags)


def _spans(numbers: Iterable[float | None], value: float) -> bool:
    present = [number for number in numbers if number is not None]
    return bool(present) and min(present) <= value <= max(present)
