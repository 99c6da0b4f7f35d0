"""Appends pasted rows to the open table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_key, classes_of, has_value
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.limits import check_shape, check_size
from svmdesk.data.plan.plan import Plan
from svmdesk.data.sparse import block_of, count_cells
from svmdesk.data.spelling import (
    is_limit,
    is_missing,
    is_number,
    likelier_decimal_mark,
    read_number,
)
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.formats.tables.delimited.records import QUOTED_CELL, Cursor, split_rows
from svmdesk.formats.tables.delimited.separator import find_delimiter
from svmdesk.formats.tables.grid.shape import Row
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

ColumnMap = dict[int, int]  # maps a table column's index to its index in a pasted row

_SAMPLE_LINES = 50


def with_pasted_rows(document: Document, text: str, progress: Progress = no_progress) -> Document:
    """Append all rows, or raise InputError if any cell is invalid. Any thread may call this."""
    table = edited(document.table, document.edits)
    rows = _split(text, table.decimal, _widths_with_free_text(table, document.plan))
    rows, layouts = _match_columns(table, document, rows)
    if not rows:
        raise InputError("There is a header, but no row under it.")
    width = len(table.columns)
    stored = count_cells(table) + len(rows) * width if block_of(table) else None
    check_shape(document.row_count + len(rows), width, stored)
    readings, refusals = [], []
    for column_map in layouts:
        try:
            readings.append(_parse_columns(table, document, rows, column_map, progress))
        except InputError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    if len(readings) > 1:
        raise InputError(
            "The cells could be in the order of the Points table or in that of the file. "
            "Copy them with a line of column names."
        )
    new_rows = document.row_count + np.arange(len(rows))
    edits = replace(document.edits, added=document.edits.added + len(rows))
    for index, cells in readings[0].items():
        if table.columns[index].view is None or cells.numbers.any():  # a view's new cells are 0
            edits = edits.with_cells(index, new_rows, cells)
    return replace(document, edits=edits)


def _widths_with_free_text(table: Table, plan: Plan) -> set[int]:
    """How many cells a pasted row may have, if one of them is free text."""
    if not any(isinstance(plan.kinds[index], WordsKind) for index in plan.features):
        return set()
    return {len(table.columns), len(plan.features) + (plan.label is not None)}


def _split(text: str, decimal: str, widths: set[int]) -> list[Row]:
    """A delimiter that gives one of `widths` is preferred, as numbers in a text mislead a guess."""
    check_size(len(text))
    cursor = Cursor("\n".join(text.splitlines()) + "\n")
    _, lines = cursor.take(len(cursor.text))
    sample = "\n".join(lines[:_SAMPLE_LINES])
    bare = [line for line in QUOTED_CELL.sub("x", sample).split("\n") if line.strip()]
    fitting = (mark for mark in "\t;," if {1 + line.count(mark) for line in bare} <= widths)
    delimiter = next(fitting, None) or find_delimiter(sample, decimal)
    rows = split_rows(lines, delimiter, cursor)
    stripped = (Row(row.line, [cell.strip() for cell in row.cells]) for row in rows)
    filled = [row for row in stripped if any(row.cells)]
    if not filled:
        raise InputError("All the cells are empty.")
    for row in filled:
        if len(row.cells) != len(filled[0].cells):
            raise InputError(
                f"Line {row.line} has {counted(len(row.cells), 'cell')}, "
                f"but line {filled[0].line} has {len(filled[0].cells)}."
            )
    return filled


def _match_columns(
    table: Table, document: Document, rows: list[Row]
) -> tuple[list[Row], list[ColumnMap]]:
    """The rows without any header, and each possible mapping of table columns to their cells."""
    first = rows[0].cells
    used = [i for i in (*document.plan.features, document.plan.label) if i is not None]
    position_of = {
        class_key(cell): cell_index for cell_index, cell in reversed(list(enumerate(first)))
    }
    keys = (class_key(column.name) for column in table.columns)
    named = {index: position_of[key] for index, key in enumerate(keys) if key in position_of}
    if all(index in named for index in used):
        return rows[1:], [named]
    orders = dict.fromkeys([tuple(used), tuple(range(len(table.columns)))])
    layouts = [
        {index: cell_index for cell_index, index in enumerate(order)}
        for order in orders
        if len(order) == len(first)
    ]
    wanted = first_few([table.columns[index].name for index in used])
    if not layouts:
        raise InputError(
            f"Each row has {counted(len(first), 'cell')}, but a point needs {len(used)}: {wanted}."
        )
    has_numbers = bool(_plain_numbers(document.plan))
    if not has_numbers or any(
        is_number(cell) or is_limit(cell) or is_missing(cell) for cell in first
    ):
        return rows, layouts
    # The first row is a header with other names. Any name that the table has too must be in the
    # position that the mapping gives to that column.
    layouts = [column_map for column_map in layouts if named.items() <= column_map.items()]
    if not layouts:
        raise InputError(f"The header must name these columns, or have their order: {wanted}.")
    return rows[1:], layouts


def _parse_columns(
    table: Table, document: Document, rows: list[Row], column_map: ColumnMap, progress: Progress
) -> dict[int, Column]:
    decimal = _decimal_mark(rows, table.decimal)
    features = set(document.plan.features)
    columns: dict[int, Column] = {}
    for index, cell_index in column_map.items():
        progress(len(columns) / len(column_map))
        column, cells = table.columns[index], [row.cells[cell_index] for row in rows]
        if (
            index == document.plan.label
            and document.plan.classes
            and document.plan.at_least is None
        ):
            cells = _class_names(column, document, rows, cells)
            columns[index] = _as_column(cells, ".")
            continue
        columns[index] = _as_column(cells, decimal)
        if index in features or (index == document.plan.label and document.plan.predicts_numbers):
            kind = document.plan.kinds[index]
            is_gap = np.isnan(kind.read(columns[index], decimal).numbers)
            for row in np.flatnonzero(is_gap & has_value(kind.without_codes(columns[index]))):
                raise InputError(
                    f"Line {rows[row].line} has {quoted(cells[row])} for {column.name}, "
                    f"which needs a {kind.name}."
                )
    return columns


def _plain_numbers(plan: Plan) -> set[int]:
    """The features whose cells are numbers without a unit."""
    return {index for index in plan.features if plan.kinds[index].is_plain_number}


def _decimal_mark(rows: list[Row], usual: str) -> str:
    """The table's decimal mark, unless more of the cells parse as numbers with the other mark."""
    cells = [cell for row in rows[:_SAMPLE_LINES] for cell in row.cells]
    return likelier_decimal_mark(cells, usual)


def _class_names(label: Column, document: Document, rows: list[Row], cells: list[str]) -> list[str]:
    """The labels in the table's spelling. An unknown class is refused as a probable typo."""
    chosen = document.plan.classes
    keep_case = document.plan.keeps_case
    present = (each.name for each in classes_of(label, keep_case=keep_case))
    known = {class_key(name, keep_case): name for name in (*present, *chosen)}
    by_sign: dict[str | float, str] = {}
    if not document.plan.has_several_classes:
        by_sign = dict(zip((1.0, -1.0), chosen, strict=False))
    names = known if any(isinstance(key, float) for key in known) else by_sign | known
    for row, cell in zip(rows, cells, strict=True):
        if class_key(cell, keep_case) not in names:
            raise InputError(
                f"Line {row.line} has {quoted(cell)} for {label.name}, "
                f"whose classes are {first_few(list(known.values()))}."
            )
    return [names[class_key(cell, keep_case)] for cell in cells]


def _as_column(cells: Sequence[str], decimal: str) -> Column:
    numbers = np.full(len(cells), np.nan)
    codes = np.full(len(cells), -1, dtype=np.int32)
    texts: dict[str, int] = {}
    for row, cell in enumerate(cells):
        if (number := read_number(cell, decimal)) is not None:
            numbers[row] = number
        elif cell:
            codes[row] = texts.setdefault(cell, len(texts))
    return Column("", "", numbers, codes if texts else None, tuple(texts))
