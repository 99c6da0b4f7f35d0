"""Builds the Dataset from a table and the chosen label, classes and features."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_indices, has_value, rows_of_class, sorted_classes
from svmdesk.data.label_rules import positive_of
from svmdesk.data.table import Column, Table, number_text
from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.dataset import Dataset
from svmdesk.model.tasks.classification import Classification


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    skipped: Indices  # table rows that lacked a usable value
    other_classes: int  # how many rows belong to classes that were not chosen


def select(table: Table, choices: Choices, removed: Indices | None = None) -> Selection:
    """Build the data set, which may be empty or hold only one class.

    `removed` are rows that the user deleted. They are not used, and not reported as skipped.
    """
    label = table.columns[choices.label]
    present = np.ones(len(table.lines), np.bool_)
    if removed is not None:
        present[removed] = False
    has_class, indices = (
        has_value(label),
        class_indices(label, choices.classes, keep_case=choices.keeps_case),
    )
    is_chosen = indices >= 0
    if len(choices.classes) == 1:
        is_chosen |= has_class
    is_other = has_class & ~is_chosen & present
    is_used = present & is_chosen
    columns = {index: table.columns[index] for index in choices.features}
    if not choices.fill:
        for index, column in columns.items():
            is_used &= np.isfinite(choices.kinds[index].read(column, table.decimal).numbers)
    rows = np.flatnonzero(is_used)
    used: Indices | slice = slice(None) if len(rows) == len(is_used) else rows
    cells = np.empty((len(rows), len(columns)))
    values: list[tuple[str, ...] | None] = []
    for position, (index, column) in enumerate(columns.items()):
        read = choices.kinds[index].read(column, table.decimal, is_used)
        cells[:, position] = read.numbers[used]
        values.append(read.values)
    if choices.has_several_classes:
        classes, membership = _classes_with_rows(choices.classes, indices[used])
    else:
        positive, *negative = choices.classes
        rest = negative[0] if negative else _name_of_rest(label, is_used & (indices < 0), choices)
        classes, membership = (rest, positive), (indices[used] == 0).astype(np.int16)
    dataset = Dataset(
        Classification(label.name, classes, membership),
        rows,
        table.lines[used],
        tuple(column.name for column in columns.values()),
        cells,
        tuple(values),
        choices.fill,
    )
    skipped = np.flatnonzero(present & ~is_used & ~is_other)
    return Selection(dataset, skipped, int(np.count_nonzero(is_other)))


def feature_numbers(column: Column, feature: int, choices: Choices, decimal: str) -> Floats:
    """The column's values as numeric feature `feature`, without that feature's unit, if any."""
    return choices.kinds[feature].read(column, decimal).numbers


def category_indices(column: Column, values: tuple[str, ...]) -> Floats:
    """Each cell's index in `values`; len(values) for any other value, and NaN for a missing one."""
    indices = class_indices(column, values)
    return np.where(indices >= 0, indices, np.where(has_value(column), len(values), np.nan))


def _classes_with_rows(names: tuple[str, ...], indices: Codes) -> tuple[tuple[str, ...], Codes]:
    """Drop the classes without rows, but keep at least two. Returns (names, each row's index).

    The names are sorted, except that of exactly two classes the positive one comes second.
    """
    sizes = np.bincount(indices, minlength=len(names))
    kept = [name for name, size in zip(names, sizes, strict=True) if size]
    for name in names:
        if len(kept) < 2 and name not in kept:
            kept.append(name)
    classes = sorted_classes(kept)
    if len(classes) == 2 and positive_of(*classes) == classes[0]:
        classes.reverse()
    new_indices = np.array(
        [classes.index(name) if name in kept else -1 for name in names], np.int16
    )
    return tuple(classes), new_indices[indices]


def _name_of_rest(label: Column, rest: Mask, choices: Choices) -> str:
    """Name the negative side: its class if it has only one, and otherwise “not <positive>”."""
    if rest.any():
        row = int(rest.argmax())
        name = number_text(float(label.numbers[row]) + 0.0) or label.text(row).strip()
        if not (rest & ~rows_of_class(label, name, keep_case=choices.keeps_case)).any():
            return name
    return f"not {choices.classes[0]}"
