"""Reads Orange's .tab: delimited text with three header rows, for names, types and roles."""

import re
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from svmdesk.data.limits import check_shape
from svmdesk.data.table import Column, Table
from svmdesk.formats.tables.delimited.body import Body
from svmdesk.formats.tables.delimited.records import Cursor, split_rows
from svmdesk.formats.tables.grid.orange_prefixes import Role
from svmdesk.formats.tables.grid.shape import Layout, Row, filled_width
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.formats.tables.reading import Reading
from svmdesk.model.errors import InputError

_DELIMITERS = "\t,;"  # Orange writes the same three rows into CSV
_LINES_SEARCHED = 10
_DISCRETE_TYPES = frozenset({"d", "discrete", "categorical"})
_FEATURE_TYPES = _DISCRETE_TYPES | {"c", "continuous", "numeric"}
_STRING_TYPES = frozenset({"s", "string", "text"})
_TYPES = _FEATURE_TYPES | _STRING_TYPES | {"", "t", "time"}
_CLASS_FLAGS = frozenset({"class", "c"})
_IGNORING_FLAGS = frozenset({"meta", "m", "ignore", "i", "weight", "w"})
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")
_ORANGE_MISSING = (".", "~")


class _Header(NamedTuple):
    delimiter: str
    last_line: int
    names: list[str]
    types: list[str]
    flags: list[set[str]]


def is_orange(text: str) -> bool:
    return _find_header(text) is not None


def read_orange(text: str, reading: Reading) -> Table:
    header = _find_header(text)
    assert header is not None
    cursor = Cursor(text)
    while cursor.line <= header.last_line:
        cursor.take(0)
    width = len(header.names)
    check_shape(0, width)
    layout = Layout(cursor.line, width, width, tuple(header.names), has_comments=False)
    trust_points = header.delimiter != ";"
    builder = TableBuilder(layout, reading, delimiter=header.delimiter, trust_points=trust_points)
    for index, (kind, flags) in enumerate(zip(header.types, header.flags, strict=True)):
        if role := _role(kind, flags):
            builder.roles[index] = role
        if kind in _DISCRETE_TYPES or " " in kind:  # a list of its values
            builder.columns[index].declared = "category"
    table = Body(builder, header.delimiter).read(cursor)
    if reading.verbatim:
        return table
    return replace(table, columns=tuple(map(_with_standard_missing, table.columns)))


def _find_header(text: str) -> _Header | None:
    lines = list(islice(Cursor(text).single_lines(), _LINES_SEARCHED))
    for delimiter in _DELIMITERS:
        # A quick rejection: in most files, no line's first cell is a type name.
        starts = (line.partition(delimiter) for line in lines[1:])
        if not any(found and _is_type(cell.strip('"')) for cell, found, _ in starts):
            continue
        if header := _read_header(_filled_rows(lines, delimiter), delimiter):
            return header
    return None


def _filled_rows(lines: list[str], delimiter: str) -> list[Row]:
    """The non-empty rows below any title lines, without their trailing empty cells."""
    rows = []
    for line, content in enumerate(lines, 1):
        try:
            cells = split_rows([content], delimiter, Cursor(""))[0].cells
        except InputError:  # a multi-line cell is data, so any header is above it
            break
        if width := filled_width(cells):
            rows.append(Row(line, [cell.strip() for cell in cells[:width]]))
    widest = max((len(row.cells) for row in rows), default=0)
    return list(dropwhile(lambda row: 2 * len(row.cells) <= widest, rows))


def _read_header(rows: list[Row], delimiter: str) -> _Header | None:
    if len(rows) < 3 or len(rows[0].cells) < 2:
        return None
    names, types, roles = rows[:3]
    if not all(_is_flag(word) for cell in roles.cells for word in _words(cell)):
        if roles.line == types.line + 1:
            return None
        roles = Row(types.line + 1, [])  # no column has a role, so the row is empty
    width = max(len(row.cells) for row in (names, types, roles))
    flags = [_words(cell) for cell in _padded(roles, width)]
    is_marked = any("class" in each for each in flags) or not _FEATURE_TYPES.isdisjoint(types.cells)
    # Data such as c, d, m can look like types and roles, but has one letter in every cell.
    could_be_data = all(len(cell) == 1 for cell in _padded(types, width) + _padded(roles, width))
    if not is_marked or could_be_data or not all(map(_is_type, types.cells)):
        return None
    return _Header(delimiter, roles.line, _padded(names, width), _padded(types, width), flags)


def _padded(row: Row, width: int) -> list[str]:
    return row.cells + [""] * (width - len(row.cells))


def _words(cell: str) -> set[str]:
    return set(_UNESCAPED_SPACE.split(cell)) - {""}


def _is_type(cell: str) -> bool:
    """Whether the cell is a type name, or a space-separated list of the column's values."""
    return cell.strip() in _TYPES or " " in cell.strip()


def _is_flag(word: str) -> bool:
    return word in _CLASS_FLAGS or word in _IGNORING_FLAGS or "=" in word


def _role(kind: str, flags: set[str]) -> Role | None:
    if flags & _IGNORING_FLAGS:
        return "ignored"
    if flags & _CLASS_FLAGS:
        return "label"
    return "ignored" if kind in _STRING_TYPES else None


def _with_standard_missing(column: Column) -> Column:
    """Replace Orange's own missing-value markers by "?"."""
    return replace(
        column, texts=tuple("?" if text in _ORANGE_MISSING else text for text in column.texts)
    )
