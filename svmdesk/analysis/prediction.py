"""Apply the rule to the rows of another table."""

from dataclasses import dataclass

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import filled, members
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import counted, listed
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.learning.confusion import Confusion


@dataclass(frozen=True, eq=False)
class Prediction:
    table: Table
    X: Floats  # one row for each of the table's, NaN where a value is missing
    scores: Floats  # NaN for those rows
    classes: tuple[str, str]  # negative, positive
    confusion: Confusion | None  # if the table has labels


def predict(analysis: Analysis, table: Table) -> Prediction:
    """Raises InputError if the table lacks a column that the rule needs."""
    machine, choices = analysis.required_machine(), analysis.document.choices
    found = _matching_columns(analysis, table)
    absent = [
        analysis.table.columns[index].name for index in choices.features if index not in found
    ]
    if absent and not (table.sparse and analysis.table.sparse):
        names = listed([f"“{name}”" for name in absent[:6]], len(absent))
        raise InputError(
            f"{table.name}: it has no column {names}, which the rule needs. "
            "Add it, or correct the header."
        )
    zeros = np.zeros(len(table.lines))
    X = np.column_stack([found[i].numbers if i in found else zeros for i in choices.features])
    scores = machine.scores(X)
    confusion = None
    if (label := found.get(choices.label)) is not None:
        positive = members(label, choices.positive)
        known = filled(label) if choices.negative is None else members(label, choices.negative)
        known = (known | positive) & ~np.isnan(scores)
        if known.any():
            confusion = Confusion.of(np.where(positive[known], 1.0, -1.0), scores[known] >= 0)
    return Prediction(
        table, X, scores, (machine.points.negative, machine.points.positive), confusion
    )


def _matching_columns(analysis: Analysis, table: Table) -> dict[int, Column]:
    """For each column of the training table, the new table's that stands for it."""
    trained, choices = analysis.table, analysis.document.choices
    if all(each.has_header or each.sparse for each in (trained, table)):
        by_name = {_loose(column.name): column for column in reversed(table.columns)}
        by_name |= {column.name: column for column in table.columns}
        matches = (by_name.get(c.name) or by_name.get(_loose(c.name)) for c in trained.columns)
        return {index: match for index, match in enumerate(matches) if match is not None}
    every = range(len(trained.columns))
    layouts = [
        list(every),
        [index for index in every if index != choices.label],
        list(choices.features),
        sorted([*choices.features, choices.label]),
    ]
    fitting = [layout for layout in layouts if len(layout) == len(table.columns)]
    if not fitting:
        raise InputError(
            f"{table.name}: its {counted(len(table.columns), 'column')} cannot be matched by "
            f"position. Give it the {len(every)} columns of the training table, or only the "
            f"{counted(len(choices.features), 'feature')}: "
            f"{listed(analysis.points.features[:6], len(choices.features))}."
        )
    return dict(zip(fitting[0], table.columns, strict=True))


def _loose(name: str) -> str:
    return " ".join(name.split()).casefold()
