"""Builds the Dataset from a table and the chosen label, classes and features."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.classes import class_indices, has_value, rows_of_class, sorted_classes
from svmdesk.data.plan.class_choice import positive_of
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Column, Table, number_text
from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.dataset import Dataset
from svmdesk.model.tasks.classification import Classification


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    skipped: Indices  # table rows that lacked a usable value
    other_classes: int  # how many rows belong to classes that were not chosen


def select(table: Table, plan: Plan, removed: Indices | None = None) -> Selection:
    """Build the data set, which may be empty or hold only one class.

    `removed` are rows that the user deleted. They are not used, and not reported as skipped.
    """
    label = plan.labels_in(table)
    present = np.ones(len(table.lines), np.bool_)
    if removed is not None:
        present[removed] = False
    has_class, indices = (
        has_value(label),
        class_indices(label, plan.classes, keep_case=plan.keeps_case),
    )
    is_chosen = indices >= 0
    if len(plan.classes) == 1:
        is_chosen |= has_class
    is_other = has_class & ~is_chosen & present
    is_used = present & is_chosen
    columns = {index: table.columns[index] for index in plan.features}
    if not plan.fill:
        for index, column in columns.items():
            is_used &= np.isfinite(plan.kinds[index].read(column, table.decimal).numbers)
    rows = np.flatnonzero(is_used)
    used: Indices | slice = slice(None) if len(rows) == len(is_used) else rows
    cells = np.empty((len(rows), len(columns)))
    values: list[tuple[str, ...] | None] = []
    for position, (index, column) in enumerate(columns.items()):
        read = plan.kinds[index].read(column, table.decimal, is_used)
        cells[:, position] = read.numbers[used]
        values.append(read.values)
    if plan.has_several_classes:
        classes, membership = _classes_with_rows(plan.classes, indices[used])
    else:
        positive, *negative = plan.classes
        rest = negative[0] if negative else _name_of_rest(label, is_used & (indices < 0), plan)
        classes, membership = (rest, positive), (indices[used] == 0).astype(np.int16)
    dataset = Dataset(
        Classification(label.name, classes, membership),
        rows,
        table.lines[used],
        tuple(column.name for column in columns.values()),
        cells,
        tuple(values),
        plan.fill,
        {c.name: aspects for i, c in columns.items() if (aspects := plan.kinds[i].aspects)},
    )
    skipped = np.flatnonzero(present & ~is_used & ~is_other)
    return Selection(dataset, skipped, int(np.count_nonzero(is_other)))


def feature_numbers(column: Column, feature: int, plan: Plan, decimal: str) -> Floats:
    """The column's values as numeric feature `feature`, without that feature's unit, if any."""
    return plan.kinds[feature].read(column, decimal).numbers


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


def _name_of_rest(label: Column, rest: Mask, plan: Plan) -> str:
    """Name the negative side: its class if it has only one, and otherwise “not <positive>”."""
    if rest.any():
        row = int(rest.argmax())
        name = number_text(float(label.numbers[row]) + 0.0) or label.text(row).strip()
        if not (rest & ~rows_of_class(label, name, keep_case=plan.keeps_case)).any():
            return name
    return f"not {plan.classes[0]}"
