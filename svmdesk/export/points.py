"""The training points as CSV, with what the model makes of each."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.table import Table, number_text
from svmdesk.export.base import Export
from svmdesk.export.csv_tables import (
    Cells,
    coded,
    column_cells,
    csv_blocks,
    escape_formula,
    numbers,
)
from svmdesk.formats.atomic import write_text
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.summary import VOTE_STATES
from svmdesk.runtime.progress import Progress, no_progress

_COLUMNS = r"line,.*,score,predicted,slack,alpha,state"


class PointsExport(Export):
    name, title, endings = "points", "&Points as CSV…", (".csv",)

    def file_kind(self, path: Path, table: Table) -> FileKind:
        """A last column that is not one of the table's was added by the user."""
        description = "a table of points as svmdesk writes it"
        names = "|".join(re.escape(column.name) for column in table.columns)
        own = FileKind(description, header_matches(f"{_COLUMNS}(,({names}))*"))
        return FileKind(description, header_matches(f"{_COLUMNS}(,.*)?"), own=own)

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        write_text(path, points_csv(analysis.with_pair(None), progress), for_excel=for_excel)
        return ""


def points_csv(
    analysis: Analysis,
    progress: Progress = no_progress,
    points: Indices | None = None,
    delimiter: str = ",",
) -> Iterator[str]:
    """The points of the inspected pair, or of all classes, with their score, ξ, α and state.

    The table's identifiers and its group follow, so that a point can be looked up elsewhere.
    """
    rule, machine, data = analysis.rule, analysis.machine, analysis.points
    assert rule is not None
    dataset, decisions = analysis.dataset, rule.training
    cells = dataset.cells[dataset.rows.searchsorted(data.rows)]
    slack, alpha = rule.largest
    if machine is None:
        states = coded(decisions.predicted != data.classification.membership, VOTE_STATES)
    else:
        states = coded(machine.sides.states, [state.title for state in SlackState])
    columns = [
        ("line", numbers(np.where(data.lines > 0, data.lines, np.nan))),
        *(
            (name, _feature_cells(dataset, j, cells[:, j]))
            for j, name in enumerate(dataset.columns)
        ),
        (data.task.label, coded(data.classification.membership, data.classification.classes)),
        ("score", numbers(decisions.scores)),
        ("predicted", coded(decisions.predicted, data.classification.classes)),
        ("slack", numbers(slack)),
        ("alpha", numbers(alpha)),
        ("state", states),
    ]
    for index in analysis.document.plan.naming_columns:
        source = analysis.table.columns[index]
        columns.append((source.name, _at_rows(column_cells(source), data.rows)))
    return csv_blocks(
        columns, np.arange(data.count) if points is None else points, progress, delimiter
    )


def _at_rows(cells: Cells, rows: Indices) -> Cells:
    return lambda points: cells(rows[points])


def _feature_cells(dataset: Dataset, column: int, cells: Floats) -> Cells:
    def text(cell: float) -> str:
        shown = dataset.text(column, cell)
        return number_text(cell + 0.0) if shown is None else escape_formula(shown)

    return lambda rows: list(map(text, cells[rows].tolist()))
