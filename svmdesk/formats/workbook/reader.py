"""Reads one sheet of an xlsx, xls or ods workbook."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from svmdesk.data.spelling import is_comment
from svmdesk.data.table import ReadOptions, Table, number_text
from svmdesk.formats.grid.assembly import Assembly
from svmdesk.formats.grid.layout import Layout, Row, filled_width, find_layout
from svmdesk.formats.workbook.worksheets import SheetRow, Worksheet, open_sheet
from svmdesk.model.progress import Watch

_BLOCK_CELLS = 20_000
_SAMPLE_CELLS = 3_000


def read_workbook(path: Path, options: ReadOptions, watch: Watch, *, verbatim: bool) -> Table:
    sheet = open_sheet(path, options.sheet, watch)
    rows = _without_empty_rows(sheet, watch)
    sample = list(islice(rows, max(40, _SAMPLE_CELLS // sheet.width)))
    layout = find_layout([Row(line, _texts(cells)) for line, cells in sample], options.header)
    assembly = Assembly(layout, options.decimal, None, verbatim=verbatim)
    body = (row for row in chain(sample, rows) if _is_data(row, layout))
    while block := list(islice(body, max(1, _BLOCK_CELLS // sheet.width))):
        lines, cell_rows = zip(*block, strict=True)
        watch(lines[-1] / sheet.last_line)
        assembly.add_lines(np.array(lines, np.intp))
        for column, cells in zip(assembly.columns, zip(*cell_rows, strict=True), strict=True):
            column.add_mixed(cells)
    if len(sheet.names) > 1:
        assembly.notes.append(f"Read the sheet {sheet.name}, one of {len(sheet.names)}.")
    return replace(assembly.finish(path.name, watch), sheets=sheet.names, sheet=sheet.name)


def _texts(cells: list[str | float]) -> list[str]:
    return [cell.strip() if isinstance(cell, str) else number_text(cell) for cell in cells]


def _without_empty_rows(sheet: Worksheet, watch: Watch) -> Iterator[SheetRow]:
    """In a single column, though, an empty cell between two values is a missing value."""
    previous = None
    for line, cells in sheet.rows:
        if any(not isinstance(cell, str) or cell.strip() for cell in cells):
            if sheet.width == 1 and previous is not None:
                for gap in range(previous + 1, line):
                    yield gap, [""]
            previous = line
            yield line, cells
        elif line % max(1, _BLOCK_CELLS // sheet.width) == 0:
            watch(line / sheet.last_line)


def _is_data(row: SheetRow, layout: Layout) -> bool:
    line, cells = row
    if line < layout.first_line:
        return False
    if not isinstance(cells[0], str):
        return True
    if layout.has_comments and is_comment(cells[0]) and cells[0] != "#":
        return False
    if layout.header and cells[0].strip() == layout.header[0]:
        texts = _texts(cells)
        return tuple(texts[: filled_width(texts)]) != layout.header
    return True
