"""Reads one sheet of an xlsx, xls or ods workbook."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.data.spelling import is_missing
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.grid.rows import read_rows
from svmdesk.formats.tables.grid.shape import EmptyTable
from svmdesk.formats.tables.grid.transposed import read_transposed
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sheets import find_sheet
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.model.errors import InputError, Remedy

if TYPE_CHECKING:
    from svmdesk.formats.tables.workbook.worksheets import Workbook

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ROWS_EXAMINED = 1000
_MAX_COVER_SHEET_ROWS = 30


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def read_workbook(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(_read, data, reading, "workbook")


def _read(data: bytes, reading: Reading) -> Table:
    from svmdesk.formats.tables.workbook.worksheets import Workbook

    book = Workbook(data, reading.path)
    wanted = reading.options.sheet
    if len(book.names) == 1 and wanted is None:
        return _read_sheet(book, book.names[0], reading)
    if wanted is None:
        return _first_table(book, reading)
    name = find_sheet(book.names, wanted)
    try:
        return _read_sheet(book, name, reading)
    except InputError as error:
        if error.remedy or len(book.names) == 1:
            raise
        raise InputError(str(error), Remedy("sheet", book.names)) from None


def _read_sheet(book: "Workbook", name: str, reading: Reading) -> Table:
    grid = book.open_sheet(name, reading)
    read = read_transposed if reading.options.transpose else read_rows
    table = read(grid, reading)
    notes = table.notes
    if len(book.names) > 1:
        notes = (*notes, f"Read the sheet {name}, one of {len(book.names)}.")
    return replace(table, sheets=book.names, sheet=name, notes=notes)


def _first_table(book: "Workbook", reading: Reading) -> Table:
    """The first visible sheet that clearly holds a table, or else the first that might."""
    remedy = Remedy("sheet", book.names)
    possible: Table | None = None
    for name in book.visible_names:
        try:
            table = _read_sheet(book, name, reading)
        except EmptyTable:
            continue
        except InputError as error:
            raise InputError(f"sheet {quoted(name)}: {error}", error.remedy or remedy) from None
        if _is_clearly_table(table):
            return table
        if possible is None and (len(table.columns) > 1 or _is_numeric(table.columns[0])):
            possible = table
    if possible is None:
        raise InputError("none of its visible sheets holds a table.", remedy)
    return possible


def _is_clearly_table(table: Table) -> bool:
    """Whether the sheet holds data, rather than a cover, a list of contents or a codebook."""
    rows, width = len(table.lines), len(table.columns)
    numeric = sum(map(_is_numeric, table.columns))
    if numeric >= 2:
        return True
    if width == 1:
        return numeric == 1 and rows > 2
    repeating = sum(map(_repeats, table.columns))
    if numeric == 1:
        return repeating > 0 or rows > _MAX_COVER_SHEET_ROWS
    return repeating >= 2 and 2 * repeating >= width


def _filled_cells(column: Column) -> list[str]:
    cells = map(column.text, range(min(len(column.numbers), _ROWS_EXAMINED)))
    return [cell for cell in cells if not is_missing(cell)]


def _is_numeric(column: Column) -> bool:
    numbers = int(np.isfinite(column.numbers[:_ROWS_EXAMINED]).sum())
    return 2 * numbers > len(_filled_cells(column))


def _repeats(column: Column) -> bool:
    """Whether the column could hold classes: several values, with at least a quarter repeats."""
    cells = _filled_cells(column)
    return 1 < len(set(cells)) <= 0.75 * len(cells)
