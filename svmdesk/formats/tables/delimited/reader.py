"""Reads text whose cells are split by commas, semicolons, tabs, pipes or spaces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from svmdesk.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from svmdesk.data.spelling import read_number
from svmdesk.data.table import Table
from svmdesk.formats.tables.delimited.body import Body
from svmdesk.formats.tables.delimited.measures import is_column_of_measures
from svmdesk.formats.tables.delimited.records import ONE_COLUMN, SPACES, Cursor, split_rows
from svmdesk.formats.tables.delimited.separator import find_delimiter
from svmdesk.formats.tables.grid.layout import find_layout
from svmdesk.formats.tables.grid.rows import Grid
from svmdesk.formats.tables.grid.shape import Layout, Row, filled_width
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.formats.tables.grid.transposed import read_transposed
from svmdesk.formats.tables.line_limits import MAX_LINE_LENGTH
from svmdesk.formats.tables.reading import Reading

SAMPLE_SIZE = 1 << 14
_SAMPLE_LINES = 12
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_LINE_OF_DATA = re.compile(r"^(?![#%@])[^\n]*\d", re.MULTILINE)


def read_delimited(text: str, reading: Reading) -> Table:
    options, progress = reading.options, reading.progress
    declared = _DECLARED_DELIMITER.match(text)
    cursor = Cursor(text)
    if declared:
        cursor.take(0)
    sample, lines = cursor.take(_sample_end(text) - cursor.offset)
    delimiter = declared[1] if declared else find_delimiter(sample, options.decimal)
    if delimiter == SPACES and not declared and is_column_of_measures(text):
        delimiter = ONE_COLUMN
    progress(0.0)
    rows = split_rows(lines, delimiter, cursor)
    # In comma-separated text 1.200 means 1.2, unless quoted cells such as "1,5" use a decimal
    # comma.
    trust_points = delimiter == "," and not any(
        "," in cell and read_number(cell, ",") is not None for row in rows for cell in row.cells
    )
    if options.transpose:
        grid = Grid(
            lambda: _all_rows(text, delimiter, skip_first=bool(declared)),
            width=max((filled_width(row.cells) for row in rows), default=0),
            last_line=text.count("\n"),
        )
        return read_transposed(grid, reading, delimiter=delimiter, trust_points=trust_points)
    layout = find_layout(rows, options.header, spaced=delimiter == SPACES)
    check_shape(0, layout.width)
    _check_row_count(text, delimiter, layout)
    builder = TableBuilder(layout, reading, delimiter=delimiter, trust_points=trust_points)
    body = Body(builder, delimiter)
    body.add_rows([row for row in rows if row.line >= layout.first_line])
    table = body.read(cursor)
    records = [row.line for row in rows if row.line <= table.lines[0]]
    return replace(table, record_offset=records[-1] - len(records))


def _all_rows(text: str, delimiter: str, *, skip_first: bool) -> Iterator[Row]:
    cursor = Cursor(text)
    if skip_first:
        cursor.take(0)
    while not cursor.at_end:
        yield from split_rows(cursor.take(SAMPLE_SIZE)[1], delimiter, cursor)


def _check_row_count(text: str, delimiter: str, layout: Layout) -> None:
    """Refuse a file with too many rows before parsing it.

    This applies only if every line is certainly a row: no quotes, comments or empty lines.
    """
    rows = text.count("\n") - layout.first_line
    if rows > MAX_ROWS or rows * layout.filled_width > MAX_CELLS:
        start = SAMPLE_SIZE
        signs = ('"', "#", "\n\n", "\n ", "\n" + delimiter)
        if all(text.find(sign, start) < 0 for sign in signs):
            check_shape(rows - text.count("\n", 0, start), layout.filled_width)


def _sample_end(text: str) -> int:
    """The offset at which the sample ends: past any leading comments, and a dozen rows or more."""
    first = _LINE_OF_DATA.search(text, 0, 1 << 20)
    end = start = first.start() if first else 0
    for _ in range(_SAMPLE_LINES):
        end = text.find("\n", end + 1)
        if end < 0:
            return len(text)
        if end - start > MAX_LINE_LENGTH:
            break
    return max(end, start + SAMPLE_SIZE)
