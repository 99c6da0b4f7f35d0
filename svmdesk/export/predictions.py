"""Writes a table with its predictions, as CSV or as a workbook."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmdesk.analysis.prediction import Prediction
from svmdesk.data.spelling import escape_formula, has_leading_zero, read_number
from svmdesk.data.table import Column, Table, number_text
from svmdesk.export.csv_tables import csv_blocks
from svmdesk.export.workbook import workbook_kind, write_workbook
from svmdesk.formats.atomic import write_text
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import class_probabilities
from svmdesk.phrasing.prediction import row_reasons, row_warnings
from svmdesk.runtime.progress import Progress, no_progress

ENDINGS = ".csv", ".xlsx"

_BLOCK_ROWS = 500
_LEAST_INEXACT = 1e15  # a spreadsheet keeps 15 digits, and so would change a longer identifier
_PREDICTED = (
    ",(score,predicted(,probability|(,probability [^,]*){3,})?|predicted,low,high)"
    "(,reasons)?(,warning)?"
)
_DESCRIPTION = "a table of predictions as svmdesk writes it"
_CSV = FileKind(_DESCRIPTION, header_matches(f".*{_PREDICTED}"))
_WORKBOOK = workbook_kind(_DESCRIPTION)


class _Output(NamedTuple):
    """A column to be written. `cells` gives its texts or numbers for the rows with some indices."""

    name: str
    cells: Callable[[Indices], Sequence[str | float]]


def predictions_kind(path: Path, table: Table | None = None) -> FileKind:
    """What predictions may replace at this path. Raises InputError for an unknown ending.

    A user's own CSV may end in the same names, so with `table` it must also have its columns.
    """
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"{path.name}: the name of the predictions must end in .csv or .xlsx.")
    if _is_workbook(path):
        return _WORKBOOK
    if table is None:
        return _CSV
    names = ",".join(escape_formula(_title(table, column)) for column in _repeated(table))
    recognises = header_matches(re.escape(names) + _PREDICTED)
    return replace(_CSV, own=FileKind("a table of predictions for the same columns", recognises))


def write_predictions(
    path: Path,
    prediction: Prediction,
    progress: Progress = no_progress,
    *,
    probabilities: bool = False,
    explains: bool = False,
) -> None:
    """Write the file whole or not at all, in the format that its ending names."""
    if not _is_workbook(path):
        text = prediction_csv(prediction, progress, probabilities=probabilities, explains=explains)
        write_text(path, text, for_excel=True)
        return
    count = len(prediction.table.lines)
    columns = _columns(prediction, progress, probabilities, explains, types_cells=True)

    def rows() -> Iterator[Sequence[str | float]]:
        for first in range(0, count, _BLOCK_ROWS):
            progress(first / count)
            block = np.arange(first, min(first + _BLOCK_ROWS, count))
            yield from zip(*(column.cells(block) for column in columns), strict=True)
        progress(None)  # packing the rows takes a while too, and cannot be measured

    write_workbook(path, [column.name for column in columns], rows(), count)


def prediction_csv(
    prediction: Prediction,
    progress: Progress = no_progress,
    *,
    probabilities: bool = False,
    explains: bool = False,
) -> Iterator[str]:
    """The scored table, whose last column warns of doubtful rows.

    `probabilities` adds that of the +1 class, or of each of several, if the model is calibrated.
    `explains` adds each row's reasons.
    """

    def texts(column: _Output, rows: Indices) -> list[str]:
        return [
            escape_formula(cell) if isinstance(cell, str) else number_text(cell)
            for cell in column.cells(rows)
        ]

    columns = _columns(prediction, progress, probabilities, explains, types_cells=False)
    named = [(column.name, partial(texts, column)) for column in columns]
    return csv_blocks(named, np.arange(len(prediction.table.lines)), progress)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _columns(
    prediction: Prediction,
    progress: Progress,
    probabilities: bool,
    explains: bool,
    *,
    types_cells: bool,
) -> list[_Output]:
    """Without `types_cells`, the table's own cells and the classes are all text, as spelled."""
    table, plan = prediction.table, prediction.model.plan
    measured = [index for index in plan.features if plan.kinds[index].holds_numbers]
    measured += [plan.required_label] if plan.predicts_numbers else []
    measures = {table.columns[i] for i in prediction.matches[measured].tolist() if i >= 0}

    def as_read(name: str, column: Column) -> _Output:
        if types_cells and _holds_numbers(column, table.decimal, column in measures):
            return _Output(name, partial(_numbers_or_texts, column))
        return _Output(name, lambda rows: list(map(column.text, rows.tolist())))

    def numbers(name: str, values: Floats) -> _Output:
        filled = prediction.for_all_rows(values + 0.0)
        return _Output(name, lambda rows: filled[rows].tolist())

    def reasons(rows: Indices) -> list[str]:
        found = []
        for row, text in zip(rows.tolist(), row_reasons(prediction, rows), strict=True):
            progress(row / len(table.lines))
            found.append(text)
        return found

    columns = [as_read(_title(table, column), column) for column in _repeated(table)]
    decisions, model = prediction.decisions, prediction.model
    if prediction.classes:
        columns += numbers("score", decisions.scores), as_read("predicted", _classes(prediction))
    else:
        ends = prediction.interval or (np.full(len(decisions.scores), np.nan),) * 2
        columns += map(numbers, ("predicted", "low", "high"), (decisions.predicted, *ends))
    if probabilities and model.calibration:
        found = class_probabilities(model.calibration, model.predictor, prediction.X, progress).T
        if len(found) == 2:
            columns.append(numbers("probability", found[1]))
        else:
            columns += map(numbers, [f"probability {name}" for name in model.classes], found)
    if explains:
        columns.append(_Output("reasons", reasons))
    return [*columns, _Output("warning", partial(row_warnings, prediction))]


def _repeated(table: Table) -> list[Column]:
    """The columns that stand before the predictions. Written out, sparse ones would be huge."""
    own = [column for column in table.columns if column.view is None]
    return own or [Column("row", "row", table.lines.astype(np.float64))]


def _title(table: Table, column: Column) -> str:
    return column.header if table.has_header else column.name


def _classes(prediction: Prediction) -> Column:
    """Each row's predicted class, as if it had been read from a file."""
    codes = np.full(len(prediction.table.lines), -1, np.int32)
    codes[prediction.scored] = prediction.decisions.predicted
    by_code = np.array([*(read_number(name, ".") for name in prediction.classes), None], np.float64)
    return Column("", "", by_code[codes], codes, prediction.classes)


def _holds_numbers(column: Column, decimal: str, is_measure: bool) -> bool:
    """Whether a spreadsheet may take the column's numbers as numbers.

    Unless the model does so too, they could be codes such as 007, 1.10 or 2E5. Then every one must
    read back just as it is spelled.
    """
    if is_measure:
        return not any(map(has_leading_zero, column.texts))
    numbers = column.numbers
    if (np.abs(numbers) >= _LEAST_INEXACT).any():
        return False
    if column.codes is None:
        return True
    rows = np.flatnonzero(np.isfinite(numbers) & (column.codes >= 0))
    rows = rows[np.unique(column.codes[rows], return_index=True)[1]]
    return all(
        column.text(row).strip().replace(decimal, ".").removesuffix(".0") == number_text(number)
        for row, number in zip(rows.tolist(), numbers[rows].tolist(), strict=True)
    )


def _numbers_or_texts(column: Column, rows: Indices) -> list[str | float]:
    cells = zip(rows.tolist(), column.numbers[rows].tolist(), strict=True)
    return [number if number == number else column.text(row) for row, number in cells]
