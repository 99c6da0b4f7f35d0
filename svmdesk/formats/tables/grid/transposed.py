"""Reads a table that has a column for each point."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_comment
from svmdesk.data.table import Table
from svmdesk.formats.tables.grid.layout import find_layout
from svmdesk.formats.tables.grid.rows import Cells, Grid, GridRow, cell_texts, is_filled
from svmdesk.formats.tables.grid.shape import EmptyTable, Row
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.formats.tables.reading import Reading

_SAMPLE_POINTS = 16


def read_transposed(
    grid: Grid, reading: Reading, *, delimiter: str | None = None, trust_points: bool = False
) -> Table:
    """Read each source row as a column. Two passes avoid holding all raw cells in memory."""
    starts: dict[int, list[str]] = {}  # the first cells of each row, by its line
    is_used = np.zeros(0, bool)  # for each column of the source
    titles = 0
    for line, cells, is_title in _filled_rows(grid, reading):
        if is_title:
            titles += 1
            continue
        filled = np.array(list(map(is_filled, cells)))
        is_used = np.pad(is_used, (0, max(0, len(cells) - len(is_used))))
        is_used[: len(cells)] |= filled
        first = int(is_used.argmax())
        starts[line] = cell_texts(cells[: first + _SAMPLE_POINTS])
        check_shape(int(is_used.sum()), len(starts))
    if not starts:
        raise EmptyTable("it is empty. Choose a file with one column per point.")
    used_columns = np.flatnonzero(is_used)
    lines = used_columns + grid.first_position + 1
    sample = [
        Row(int(line), [cells[index] if index < len(cells) else "" for cells in starts.values()])
        for index, line in zip(used_columns, lines, strict=True)
        if index < used_columns[0] + _SAMPLE_POINTS
    ]
    layout = find_layout(sample, reading.options.header)
    builder = TableBuilder(
        layout, reading, delimiter=delimiter, trust_points=trust_points, first_position=None
    )
    if titles:
        builder.notes.append(f"The title above line {min(starts)} was passed over.")
    is_data = lines >= layout.first_line
    builder.add_lines(lines[is_data])
    kept = used_columns[is_data].tolist()
    rows = (row for row in grid.rows() if row[0] in starts)
    for column, (line, cells) in zip(builder.columns, rows, strict=True):
        reading.progress(0.5 + line / grid.last_line / 2)
        points = [cells[index] if index < len(cells) else "" for index in kept]
        column.add_mixed(points)
    return replace(builder.finish(), transposed=True)


def as_grid(table: Table) -> Grid:
    """The table as a grid of texts, with its header as the first row."""

    def rows() -> Iterator[GridRow]:
        if table.has_header and not table.sparse:
            yield 1, [column.header for column in table.columns]
        for row in range(len(table.lines)):
            yield row + 2, [column.text(row) for column in table.columns]

    return Grid(rows, len(table.columns), last_line=len(table.lines) + 1)


def _filled_rows(grid: Grid, reading: Reading) -> Iterator[tuple[int, Cells, bool]]:
    """Yield (line, cells, is it a title) for each row that is neither empty nor a comment."""
    is_above = True
    for line, cells in grid.rows():
        reading.progress(line / grid.last_line / 2)
        filled = sum(map(is_filled, cells))
        is_narrow = 2 * filled <= grid.width and grid.width > 1
        if not filled or (is_narrow and isinstance(cells[0], str) and is_comment(cells[0])):
            continue
        is_above = is_above and is_narrow
        yield line, cells, is_above
