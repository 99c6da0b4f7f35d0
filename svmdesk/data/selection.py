"""Turns a table and the choices made in it into labelled points."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.choices import Choices
from svmdesk.data.classes import filled, members
from svmdesk.data.table import Column, Table, number_text
from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.points import Points


@dataclass(frozen=True, eq=False)
class Selection:
    points: Points
    skipped: Indices  # table rows that lacked a usable value
    other_classes: int  # how many rows belong to classes that were not chosen


def select(table: Table, choices: Choices, removed: Indices | None = None) -> Selection:
    """`removed` rows are neither used nor reported. The result may be empty or hold one class."""
    label = table.columns[choices.label]
    features = [table.columns[index] for index in choices.features]
    present = np.ones(len(table.lines), np.bool_)
    if removed is not None:
        present[removed] = False
    has_class = filled(label)
    is_positive = members(label, choices.positive)
    if choices.negative is None:
        is_chosen = has_class
    else:
        is_chosen = is_positive | members(label, choices.negative)
    usable = present.copy()
    for column in features:
        usable &= np.isfinite(column.numbers)
    is_other = has_class & ~is_chosen & present
    is_used = usable & is_chosen
    rows = np.flatnonzero(is_used)
    used: Indices | slice = slice(None) if len(rows) == len(is_used) else rows
    X = np.empty((len(rows), len(features)))
    for position, column in enumerate(features):
        X[:, position] = column.numbers[used]
    y = is_positive[used].astype(np.float64)
    y *= 2
    y -= 1
    negative = choices.negative
    if negative is None:
        negative = _name_of_rest(label, is_used & ~is_positive, choices.positive)
    names = tuple(column.name for column in features)
    data = Points(X, y, names, label.name, choices.positive, negative, rows, table.lines[used])
    skipped = np.flatnonzero(present & ~is_used & ~is_other)
    return Selection(data, skipped, int(np.count_nonzero(is_other)))


def _name_of_rest(label: Column, rest: Mask, positive: str) -> str:
    if rest.any():
        row = int(rest.argmax())
        name = number_text(float(label.numbers[row]) + 0.0) or label.text(row).strip()
        if not (rest & ~members(label, name)).any():
            return name
    return f"not {positive}"
