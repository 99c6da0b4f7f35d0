"""Reads a table that has a column for each point."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_comment
from svmdesk.data.table import Table
from svmdesk.formats.grid.assembly import Assembly
from svmdesk.formats.grid.layout import find_layout
from svmdesk.formats.grid.rows import Cells, Grid, GridRow, cell_texts, is_filled
from svmdesk.formats.grid.shape import EmptyTable, Row
from svmdesk.formats.reading import Reading

_SAMPLE_POINTS = 16


def read_transposed(
    grid: Grid, reading: Reading, *, delimiter: str | None = None, trust_points: bool = False
) -> Table:
    """Each of the source's rows becomes a column, so it is never held as cells all at once."""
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
    places = np.flatnonzero(is_used)
    lines = places + grid.first_position + 1
    sample = [
        Row(int(line), [cells[place] if place < len(cells) else "" for cells in starts.values()])
        for place, line in zip(places, lines, strict=True)
        if place < places[0] + _SAMPLE_POINTS
    ]
    layout = find_layout(sample, reading.options.header)
    assembly = Assembly(
        layout, reading, delimiter=delimiter, trust_points=trust_points, first_position=None
    )
    if titles:
        assembly.notes.append(f"The title above line {min(starts)} was passed over.")
    is_data = lines >= layout.first_line
    assembly.add_lines(lines[is_data])
    kept = places[is_data].tolist()
    rows = (row for row in grid.rows() if row[0] in starts)
    for column, (line, cells) in zip(assembly.columns, rows, strict=True):
        reading.watch(0.5 + line / grid.last_line / 2)
        points = [cells[place] if place < len(cells) else "" for place in kept]
        column.add_mixed(points)
    return replace(assembly.finish(), transposed=True)


def as_grid(table: Table) -> Grid:
    """The table's cells under its header, as a sheet would hold them."""

    def rows() -> Iterator[GridRow]:
        if table.has_header and not table.sparse:
            yield 1, [column.header for column in table.columns]
        for row in range(len(table.lines)):
            yield row + 2, [column.text(row) for column in table.columns]

    return Grid(rows, len(table.columns), last_line=len(table.lines) + 1)


def _filled_rows(grid: Grid, reading: Reading) -> Iterator[tuple[int, Cells, bool]]:
    """The rows that are neither empty nor comments, each with whether it is a title."""
    is_above = True
    for line, cells in grid.rows():
        reading.watch(line / grid.last_line / 2)
        filled = sum(map(is_filled, cells))
        is_narrow = 2 * filled <= grid.width and grid.width > 1
        if not filled or (is_narrow and isinstance(cells[0], str) and is_comment(cells[0])):
            continue
        is_above = is_above and is_narrow
        yield line, cells, is_above
