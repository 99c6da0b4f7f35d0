"""Writes predictions and other tables as CSV in which no cell can run as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.prediction import Prediction
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import Column, Table, number_text
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.model.arrays import Floats, Indices, dense_row
from svmdesk.model.evaluation.calibration import class_probabilities
from svmdesk.phrasing.prediction import row_warnings
from svmdesk.phrasing.reasons import reasons
from svmdesk.runtime.progress import Progress, no_progress

Cells = Callable[[Indices], Sequence[str]]
"""One column of the output: gives its cells for the rows with these indices."""

_BLOCK_ROWS = 2000  # progress is reported, and cancelling is possible, after each block
_PREDICTED = (
    ",(score,predicted(,probability|(,probability [^,]*){3,})?|predicted,low,high)"
    "(,reasons)?(,warning)?"
)
PREDICTIONS = FileKind(
    "a table of predictions as svmdesk writes it", header_matches(f".*{_PREDICTED}")
)


def numbers(values: Floats) -> Cells:
    return lambda rows: [number_text(value + 0.0) for value in values[rows].tolist()]


def coded(codes: NDArray[np.integer | np.bool_], texts: Sequence[str]) -> Cells:
    safe = [escape_formula(text) for text in texts]
    return lambda rows: [safe[code] for code in codes[rows].tolist()]


def column_cells(column: Column) -> Cells:
    return lambda rows: [escape_formula(column.text(row)) for row in rows.tolist()]


def csv_blocks(
    columns: Sequence[tuple[str, Cells]], rows: Indices, progress: Progress, delimiter: str = ","
) -> Iterator[str]:
    """The header and the rows, a few thousand at a time."""

    def csv_text(records: Iterator[tuple[str, ...]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(records)
        return text.getvalue()

    yield csv_text(iter([tuple(escape_formula(name) for name, _ in columns)]))
    for first in range(0, len(rows), _BLOCK_ROWS):
        progress(first / len(rows))
        block = rows[first : first + _BLOCK_ROWS]
        yield csv_text(zip(*(cells(block) for _, cells in columns), strict=True))


def prediction_csv(
    prediction: Prediction,
    progress: Progress = no_progress,
    calibrated: TrainedModel | None = None,
    explainer: TrainedModel | None = None,
) -> Iterator[str]:
    """The scored table, whose last column warns of doubtful rows.

    A `calibrated` model adds the probability of the +1 class, or of each of several. An `explainer`
    adds the columns that moved each score most.
    """
    table, count = prediction.table, len(prediction.table.lines)
    columns = [
        *((_title(table, column), column_cells(column)) for column in _repeated(table)),
        *_result_columns(prediction),
    ]
    if calibrated is not None and calibrated.calibration:
        columns += _probability_columns(prediction, calibrated, progress)
    if explainer is not None:
        columns.append(("reasons", _reason_cells(prediction, explainer, progress)))
    columns.append(("warning", lambda rows: [*map(escape_formula, row_warnings(prediction, rows))]))
    return csv_blocks(columns, np.arange(count), progress)


def _repeated(table: Table) -> list[Column]:
    """The columns that stand before the predictions. Written out, sparse ones would be huge."""
    own = [column for column in table.columns if column.view is None]
    return own or [Column("row", "row", table.lines.astype(np.float64))]


def _result_columns(prediction: Prediction) -> list[tuple[str, Cells]]:
    """A score and a class, or else a number with its interval."""
    decisions = prediction.decisions
    if not prediction.classes:
        values = decisions.predicted, *(prediction.interval or (np.nan, np.nan))
        named = zip(("predicted", "low", "high"), values, strict=True)
        return [(name, _scored_numbers(prediction, each)) for name, each in named]
    predicted = np.full(len(prediction.table.lines), len(prediction.classes))
    predicted[prediction.scored] = decisions.predicted
    return [
        ("score", _scored_numbers(prediction, decisions.scores)),
        ("predicted", coded(predicted, (*prediction.classes, ""))),
    ]


def _scored_numbers(prediction: Prediction, values: Floats | float) -> Cells:
    """A column with these values in the scored rows, and empty cells in the others."""
    filled = np.full(len(prediction.table.lines), np.nan)
    filled[prediction.scored] = values
    return numbers(filled)


def predictions_for(table: Table) -> FileKind:
    """Predictions for this table's columns. A user's own table may end in the same names."""
    names = ",".join(escape_formula(_title(table, column)) for column in _repeated(table))
    recognises = header_matches(re.escape(names) + _PREDICTED)
    return replace(
        PREDICTIONS, own=FileKind("a table of predictions for the same columns", recognises)
    )


def _title(table: Table, column: Column) -> str:
    return column.header if table.has_header else column.name


def _probability_columns(
    prediction: Prediction, model: TrainedModel, progress: Progress
) -> list[tuple[str, Cells]]:
    classes = model.predictor.vote.classes
    columns = np.full((len(classes), len(prediction.table.lines)), np.nan)
    found = class_probabilities(model.calibration, model.predictor, prediction.X, progress)
    columns[:, prediction.scored] = found.T
    if len(classes) == 2:
        return [("probability", numbers(columns[1]))]
    return [(f"probability {name}", numbers(columns[i])) for i, name in enumerate(classes)]


def _reason_cells(prediction: Prediction, model: TrainedModel, progress: Progress) -> Cells:
    positions = np.full(len(prediction.table.lines), -1)
    positions[prediction.scored] = np.arange(len(prediction.scored))

    def cell(position: int) -> str:
        progress(position / len(positions))
        return escape_formula(
            reasons(model.predictor, model.means, dense_row(prediction.X, position))
        )

    return lambda rows: [
        cell(position) if position >= 0 else "" for position in positions[rows].tolist()
    ]
