"""Reads every row of a small table as text, for a caller that knows which header to look for.

`read_table` finds a table's start from where its numbers begin. That would pass over the first
rows of a roster or of a form's answers, where any cell may be empty, a fraction or a sentence.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from svmdesk.formats.files import read_bytes
from svmdesk.formats.tables.archives import unpack
from svmdesk.formats.tables.decoding import decode, normalise_text
from svmdesk.formats.tables.delimited.records import Cursor, split_rows
from svmdesk.formats.tables.grid.rows import cell_texts
from svmdesk.formats.tables.grid.shape import EmptyTable, Row, filled_width
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.registry import BINARY_FORMATS, read_table
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.formats.tables.unsupported import refuse_by_signature
from svmdesk.formats.tables.workbook.reader import is_workbook
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=', re.IGNORECASE)


@dataclass(frozen=True)
class Cells:
    """One way of reading a file: one of its sheets, or its text split at one delimiter."""

    rows: list[Row]  # none is empty, and none ends in an empty cell
    delimiter: str = ""  # empty unless the file is text
    is_spaced: bool = False  # whether a space follows every delimiter, as it does in a sentence
    assumed_encoding: str | None = None
    # In text, the number of cells on each line, with the empty ones at its end.
    widths: Mapping[int, int] = field(default_factory=dict)


def read_cells(
    path: Path, fit: Callable[[Cells], float], progress: Progress = no_progress
) -> Cells:
    """The first of the file's readings with the highest `fit`. Raises InputError."""
    reading = Reading(path.name, progress=progress)
    try:
        data = read_bytes(path)
        if unpacked := unpack(data, reading):  # a form's answers are often downloaded as a zip
            data = unpacked.data
        refuse_by_signature(data)
        if is_workbook(data):
            readings = read_in_subprocess(_sheets, data, reading, "workbook")
        elif any(each.recognises(data) for each in BINARY_FORMATS):
            readings = None
        else:
            readings = _splits(data, fit, progress)
    except InputError as error:
        raise InputError(str(error)).about(path.name or str(path)) from None
    if readings is None:
        return _typed_table(path, progress)
    if not (readings := [each for each in readings if each.rows]):
        raise InputError(f"{path.name}: it is empty.")
    return max(readings, key=fit)


def _splits(data: bytes, fit: Callable[[Cells], float], progress: Progress) -> list[Cells]:
    text, encoding = decode(data, None)
    text = normalise_text(text, progress)
    readings, errors = [], []
    for delimiter in _DELIMITERS:
        cursor = Cursor(text)
        if _DECLARED_DELIMITER.match(text):
            cursor.take(0)
        try:
            rows = split_rows(cursor.take(len(text))[1], delimiter, cursor)
        except InputError as error:
            errors.append(error)
        else:
            is_spaced = text.count(delimiter) == text.count(f"{delimiter} ")
            widths = {line: len(cells) for line, cells in rows}
            readings.append(Cells(_trimmed(rows), delimiter, is_spaced, encoding, widths))
    # A quote may be left open only because the delimiter is the wrong one.
    if errors and not any(each.rows and fit(each) for each in readings):
        raise errors[0]
    return readings


def _sheets(data: bytes, reading: Reading) -> list[Cells]:
    from svmdesk.formats.tables.workbook.worksheets import Workbook

    book, sheets = Workbook(data, None), []
    for name in book.visible_names:
        try:
            grid = book.open_sheet(name, reading)
        except EmptyTable:
            continue
        sheets.append(Cells(_trimmed([Row(line, cell_texts(row)) for line, row in grid.rows()])))
    return sheets


def _typed_table(path: Path, progress: Progress) -> Cells:
    """A format such as Parquet or SPSS names its columns itself."""
    table = read_table(path, progress=progress, verbatim=True)
    rows = [
        Row(line, [column.text(index) for column in table.columns])
        for index, line in enumerate(table.lines.tolist())
    ]
    return Cells(_trimmed([Row(0, [column.name for column in table.columns]), *rows]))


def _trimmed(rows: list[Row]) -> list[Row]:
    """The rows without surrounding spaces, and less those that are empty or a Markdown fence."""
    stripped = (
        Row(line, [c.strip() for c in cells[: filled_width(cells)]]) for line, cells in rows
    )
    return [row for row in stripped if row.cells and not row.cells[0].startswith("```")]
