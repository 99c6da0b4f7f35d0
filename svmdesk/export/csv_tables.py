"""Writes tables as CSV in which no cell can run as a spreadsheet formula."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Floats, Indices
from svmdesk.runtime.progress import Progress

Cells = Callable[[Indices], Sequence[str]]
"""One column of the output: gives its cells for the rows with these indices."""

_BLOCK_ROWS = 2000  # progress is reported, and cancelling is possible, after each block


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
