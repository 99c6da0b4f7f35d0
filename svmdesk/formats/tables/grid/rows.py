"""Reads a table from rows that are already split into cells, such as a sheet's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from svmdesk.data.table import Table, number_text
from svmdesk.formats.tables.grid.layout import find_layout
from svmdesk.formats.tables.grid.shape import Layout, Row, filled_width
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.formats.tables.reading import Reading
from svmdesk.runtime.progress import Progress

Cells = list[str | float] | list[str]
GridRow = tuple[int, Cells]  # with its 1-based line

_BLOCK_CELLS = 20_000
_MIN_BLOCK_ROWS = 32  # each block has a fixed overhead per column
_SAMPLE_CELLS = 3_000
_MIN_SAMPLE_ROWS = 40


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells that can be iterated over repeatedly."""

    rows: Callable[[], Iterator[GridRow]]  # each call starts again at the first row
    width: int
    last_line: int
    first_position: int = 0  # spreadsheet index of the first column; A is 0


def read_rows(grid: Grid, reading: Reading) -> Table:
    options, progress = reading.options, reading.progress
    rows = _without_empty_rows(grid, progress)
    sample = list(islice(rows, max(_MIN_SAMPLE_ROWS, _SAMPLE_CELLS // grid.width)))
    layout = find_layout([Row(line, cell_texts(cells)) for line, cells in sample], options.header)
    builder = TableBuilder(layout, reading, first_position=grid.first_position)
    body = (row for row in chain(sample, rows) if _is_data(row, layout))
    while block := list(islice(body, max(_MIN_BLOCK_ROWS, _BLOCK_CELLS // grid.width))):
        lines, cell_rows = zip(*block, strict=True)
        progress(lines[-1] / grid.last_line)
        builder.add_lines(np.array(lines, np.intp))
        for column, cells in zip(builder.columns, zip(*cell_rows, strict=True), strict=True):
            column.add_mixed(cells)
    return builder.finish()


def cell_texts(cells: Cells) -> list[str]:
    return [cell.strip() if isinstance(cell, str) else number_text(cell) for cell in cells]


def is_filled(cell: str | float) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _without_empty_rows(grid: Grid, progress: Progress) -> Iterator[GridRow]:
    """Skip empty rows. In a one-column table, those between two values are missing values."""
    previous = None
    for line, cells in grid.rows():
        if any(map(is_filled, cells)):
            if grid.width == 1 and previous is not None:
                for gap in range(previous + 1, line):
                    yield gap, [""]
            previous = line
            yield line, cells
        elif line % max(1, _BLOCK_CELLS // grid.width) == 0:
            progress(line / grid.last_line)


def _is_data(row: GridRow, layout: Layout) -> bool:
    line, cells = row
    if line < layout.first_line:
        return False
    if not isinstance(cells[0], str):
        return True
    start = cells[0].strip()
    if start.startswith("#") and start != "#" and layout.is_comment(cell_texts(cells)):
        return False
    if layout.header and start == layout.header[0]:
        texts = cell_texts(cells)
        return tuple(texts[: filled_width(texts)]) != layout.header
    return True
