"""Builds the Dataset from a table and the chosen label, classes and features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmdesk.data.classes import class_indices, has_value, rows_of_class, sorted_classes
from svmdesk.data.plan.cells import has_a_gap, read_cells
from svmdesk.data.plan.class_choice import positive_of
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Column, Table, number_text
from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.dataset import Dataset
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import UNKNOWN, UNUSUAL, USUAL, Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    skipped: Indices  # table rows that lacked a usable value
    other_classes: int  # how many rows belong to classes that were not chosen


def select(table: Table, plan: Plan, removed: Indices | None = None) -> Selection:
    """Build the data set, which may be empty or hold only one class.

    `removed` are rows that the user deleted. They are not used, and not reported as skipped.
    """
    labels = _READERS[plan.task_type](table, plan)
    present = np.ones(len(table.lines), np.bool_)
    if removed is not None:
        present[removed] = False
    is_other, is_used = present & labels.is_other, present & labels.is_usable
    if not plan.fill:
        is_used &= ~has_a_gap(table, plan)
    rows = np.flatnonzero(is_used)
    cells, values = read_cells(table, plan, is_used)
    dataset = Dataset(
        labels.task(is_used),
        rows,
        table.lines if len(rows) == len(is_used) else table.lines[rows],
        tuple([table.columns[index].name for index in plan.features]),
        cells,
        values,
        plan.fill,
        {
            table.columns[index].name: aspects
            for index in sorted(plan.text)
            if (aspects := plan.kinds[index].aspects)
        },
    )
    skipped = np.flatnonzero(present & ~is_used & ~is_other)
    return Selection(dataset, skipped, int(np.count_nonzero(is_other)))


def feature_numbers(column: Column, feature: int, plan: Plan, decimal: str) -> Floats:
    """The column's values as numeric feature `feature`, without that feature's unit, if any."""
    return plan.kinds[feature].read(column, decimal).numbers


def usable_labels(table: Table, plan: Plan) -> Mask:
    """A mask of the rows whose label lets them be trained on."""
    return _READERS[plan.task_type](table, plan).is_usable


def known_outliers(label: Column, plan: Plan) -> Codes:
    """For each row of a label column: UNUSUAL in the +1 class, USUAL in the −1, or else UNKNOWN."""
    indices = class_indices(label, plan.classes, keep_case=plan.keeps_case)
    is_usual = has_value(label) if len(plan.classes) == 1 else indices == 1
    return np.select([indices == 0, is_usual], [UNUSUAL, USUAL], UNKNOWN).astype(np.int16)


class _Labels(NamedTuple):
    """What a table's label means to a task."""

    is_usable: Mask
    task: Callable[[Mask], Task]  # for the rows that are used in the end
    is_other: Mask | bool = False  # the rows of classes that were not chosen


def _read_classes(table: Table, plan: Plan) -> _Labels:
    label = plan.labels_in(table)
    has_class = has_value(label)
    indices = class_indices(label, plan.classes, keep_case=plan.keeps_case)
    is_chosen = (indices >= 0) | (has_class & (len(plan.classes) == 1))

    def task(is_used: Mask) -> Classification:
        if plan.has_several_classes:
            return Classification(label.name, *_classes_with_rows(plan.classes, indices[is_used]))
        classes = _name_of_rest(label, is_used & (indices < 0), plan), plan.classes[0]
        return Classification(label.name, classes, (indices[is_used] == 0).astype(np.int16))

    return _Labels(is_chosen, task, has_class & ~is_chosen)


def _read_numbers(table: Table, plan: Plan) -> _Labels:
    label = plan.labels_in(table)
    values = plan.label_numbers(label, table.decimal)
    return _Labels(np.isfinite(values), lambda is_used: Regression(label.name, values[is_used]))


def _read_known_outliers(table: Table, plan: Plan) -> _Labels:
    """Every row is usable, as the label is not trained on."""
    task = Outliers.unlabelled(len(table.lines))
    if plan.classes:
        label = plan.labels_in(table)
        known = known_outliers(label, plan)
        classes = _name_of_rest(label, known == USUAL, plan), plan.classes[0]
        task = Outliers(label.name, known, classes)
    return _Labels(np.ones(len(table.lines), np.bool_), lambda used: task.subset(used.nonzero()[0]))


_READERS: dict[type[Task], Callable[[Table, Plan], _Labels]] = {
    Classification: _read_classes,
    Regression: _read_numbers,
    Outliers: _read_known_outliers,
}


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
    if len(plan.classes) == 2:
        return plan.classes[1]
    if rest.any():
        row = int(rest.argmax())
        name = number_text(float(label.numbers[row]) + 0.0) or label.text(row).strip()
        if not (rest & ~rows_of_class(label, name, keep_case=plan.keeps_case)).any():
            return name
    return f"not {plan.classes[0]}"
