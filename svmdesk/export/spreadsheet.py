"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from svmdesk.analysis.prediction import Prediction
from svmdesk.data.spelling import is_number
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.progress import Watch, unwatched

Cells = Callable[[Indices], Sequence[str]]

_BLOCK = 10_000


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    bare = text.strip()
    runs = len(bare) > 1 and bare[0] in "=+-@" and not is_number(bare)
    return "'" + text if runs else text


def numbers(values: Floats) -> Cells:
    return lambda rows: [number_text(value + 0.0) for value in values[rows].tolist()]


def coded(codes: Indices, texts: Sequence[str]) -> Cells:
    safe = [inert(text) for text in texts]
    return lambda rows: [safe[code] for code in codes[rows].tolist()]


def column_cells(column: Column) -> Cells:
    return lambda rows: [inert(column.text(row)) for row in rows.tolist()]


def csv_blocks(
    columns: Sequence[tuple[str, Cells]], rows: Indices, watch: Watch, delimiter: str = ","
) -> Iterator[str]:
    """The header and the rows, a few thousand at a time."""

    def written(records: Iterator[tuple[str, ...]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(records)
        return text.getvalue()

    yield written(iter([tuple(inert(name) for name, _ in columns)]))
    for first in range(0, len(rows), _BLOCK):
        watch(first / len(rows))
        block = rows[first : first + _BLOCK]
        yield written(zip(*(cells(block) for _, cells in columns), strict=True))


def points_csv(
    machine: Machine, watch: Watch = unwatched, points: Indices | None = None, delimiter: str = ","
) -> Iterator[str]:
    """The points with their score, ξ, α and state."""
    data, classes = machine.points, (machine.points.negative, machine.points.positive)
    columns = [
        ("line", numbers(np.where(data.lines > 0, data.lines, np.nan))),
        *((name, numbers(values)) for name, values in zip(data.features, data.X.T, strict=True)),
        (data.label, coded((data.y > 0).astype(np.intp), classes)),
        ("score", numbers(machine.margins * data.y)),
        ("predicted", coded(machine.predicted_positive.astype(np.intp), classes)),
        ("slack", numbers(machine.solution.slack)),
        ("alpha", numbers(machine.solution.alpha)),
        ("state", coded(machine.states.astype(np.intp), [state.title for state in State])),
    ]
    return csv_blocks(
        columns, np.arange(len(data.y)) if points is None else points, watch, delimiter
    )


def prediction_csv(prediction: Prediction, watch: Watch = unwatched) -> Iterator[str]:
    table = prediction.table
    predicted = np.where(np.isnan(prediction.scores), 2, prediction.scores >= 0)
    columns = [
        *((c.header if table.has_header else c.name, column_cells(c)) for c in table.columns),
        ("score", numbers(prediction.scores)),
        ("predicted", coded(predicted, (*prediction.classes, ""))),
    ]
    return csv_blocks(columns, np.arange(len(prediction.scores)), watch)
