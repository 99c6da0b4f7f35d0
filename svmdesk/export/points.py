"""The training points as CSV, with what the model makes of each."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import Table, number_text
from svmdesk.export.base import Export
from svmdesk.export.csv_tables import (
    Cells,
    coded,
    column_cells,
    csv_blocks,
    numbers,
)
from svmdesk.formats.atomic import write_text
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.model.arrays import Floats, Indices, dense
from svmdesk.model.dataset import Dataset
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.outliers import VERDICTS, Outliers, ranking_keys
from svmdesk.model.tasks.regression import Regression
from svmdesk.phrasing.summary import VOTE_STATES
from svmdesk.phrasing.task_wording import TUBE_STATES, tube_states
from svmdesk.runtime.progress import Progress, no_progress

_COLUMNS = r"line,(.*,)?score,predicted,slack,(alpha,state|beta,residual,state|alpha,rank)"
_MOST_SPARSE_COLUMNS = 300  # more would be written out as a table of zeros, and are left out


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
    """The points with their results: those of the inspected pair of classes, or else all.

    The table's identifiers and its group follow, so that a point can be looked up elsewhere.
    """
    data, dataset = analysis.points, analysis.dataset
    is_wide = (
        not isinstance(dataset.cells, np.ndarray) and len(dataset.columns) > _MOST_SPARSE_COLUMNS
    )
    names = () if is_wide else dataset.columns
    cells = dense(dataset.cells[:, : len(names)][dataset.rows.searchsorted(data.rows)])
    if isinstance(data.task, Regression):
        results = _regression_columns(analysis, data.task)
    elif isinstance(data.task, Outliers):
        results = _outlier_columns(analysis, data.task)
    else:
        results = _class_columns(analysis)
    columns = [
        ("line", numbers(np.where(data.lines > 0, data.lines, np.nan))),
        *((name, _feature_cells(dataset, j, cells[:, j])) for j, name in enumerate(names)),
        *results,
    ]
    for index in analysis.document.plan.naming_columns:
        source = analysis.table.columns[index]
        columns.append((source.name, _at_rows(column_cells(source), data.rows)))
    return csv_blocks(
        columns, np.arange(data.count) if points is None else points, progress, delimiter
    )


def _class_columns(analysis: Analysis) -> list[tuple[str, Cells]]:
    rule, machine, task = analysis.rule, analysis.machine, analysis.points.classification
    assert rule is not None
    decisions, (slack, alpha) = rule.training, rule.largest
    if machine is None:
        states = coded(decisions.predicted != task.membership, VOTE_STATES)
    else:
        states = coded(machine.sides.states, [state.title for state in SlackState])
    return [
        (task.label, coded(task.membership, task.classes)),
        ("score", numbers(decisions.scores)),
        ("predicted", coded(decisions.predicted, task.classes)),
        ("slack", numbers(slack)),
        ("alpha", numbers(alpha)),
        ("state", states),
    ]


def _regression_columns(analysis: Analysis, task: Regression) -> list[tuple[str, Cells]]:
    """With a logarithm, the score and ξ are on its scale. The residual is in the label's units."""
    machine, decisions = analysis.required_machine(), analysis.required_model().training
    return [
        (task.label, numbers(task.values)),
        ("score", numbers(decisions.scores)),
        ("predicted", numbers(decisions.predicted)),
        ("slack", numbers(machine.slack)),
        ("beta", numbers(machine.beta)),
        ("residual", numbers(task.values - decisions.predicted)),
        ("state", coded(tube_states(machine), TUBE_STATES)),
    ]


def _outlier_columns(analysis: Analysis, task: Outliers) -> list[tuple[str, Cells]]:
    """The most unusual row has the rank 1. Rows that are equal in score and α share a rank."""
    machine, decisions = analysis.required_machine(), analysis.required_model().training
    scores = decisions.scores
    keys = np.rec.fromarrays(list(ranking_keys(scores, machine.beta)[::-1]))
    return [
        *([(task.label, coded(task.known, (*task.classes, "")))] if task.classes else []),
        ("score", numbers(scores)),
        ("predicted", coded(decisions.predicted, VERDICTS)),
        ("slack", numbers(np.maximum(0, -scores))),
        ("alpha", numbers(machine.beta)),
        ("rank", numbers(np.sort(keys).searchsorted(keys).astype(np.float64) + 1)),
    ]


def _at_rows(cells: Cells, rows: Indices) -> Cells:
    return lambda points: cells(rows[points])


def _feature_cells(dataset: Dataset, column: int, cells: Floats) -> Cells:
    def text(cell: float) -> str:
        shown = dataset.text(column, cell)
        return number_text(cell + 0.0) if shown is None else escape_formula(shown)

    return lambda rows: list(map(text, cells[rows].tolist()))
