"""Reads Orange's .tab: delimited text under three rows, of names, types and roles."""

import re
from dataclasses import replace
from typing import NamedTuple

from svmdesk.data.limits import check_shape
from svmdesk.data.table import Column, Table
from svmdesk.formats.delimited.body import Body
from svmdesk.formats.delimited.records import Cursor, split_rows
from svmdesk.formats.grid.assembly import Assembly, Role
from svmdesk.formats.grid.shape import Layout, filled_width
from svmdesk.formats.reading import Reading
from svmdesk.model.errors import InputError

_DELIMITERS = "\t,"  # Orange writes the same three rows into CSV
_FEATURE_TYPES = frozenset({"c", "continuous", "numeric", "d", "discrete", "categorical"})
_STRING_TYPES = frozenset({"s", "string", "text"})
_TYPES = _FEATURE_TYPES | _STRING_TYPES | {"", "t", "time"}
_CLASS_FLAGS = frozenset({"class", "c"})
_IGNORING_FLAGS = frozenset({"meta", "m", "ignore", "i", "weight", "w"})
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")
_OWN_GAPS = (".", "~")


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    types: list[str]
    flags: list[set[str]]


def is_orange(text: str) -> bool:
    return _read_header(Cursor(text)) is not None


def read_orange(text: str, reading: Reading) -> Table:
    cursor = Cursor(text)
    header = _read_header(cursor)
    assert header is not None
    width = len(header.names)
    check_shape(0, width)
    layout = Layout(cursor.line, width, width, tuple(header.names), has_comments=False)
    assembly = Assembly(layout, reading, delimiter=header.delimiter, trust_points=True)
    for index, (kind, flags) in enumerate(zip(header.types, header.flags, strict=True)):
        if role := _role(kind, flags):
            assembly.roles[index] = role
    table = Body(assembly, header.delimiter).read(cursor)
    if reading.verbatim:
        return table
    return replace(table, columns=tuple(map(_with_usual_gaps, table.columns)))


def _read_header(cursor: Cursor) -> _Header | None:
    lines: list[str] = []
    while len(lines) < 3 and not cursor.at_end:
        lines.append(cursor.take(0)[0])
    delimiter = next((mark for mark in _DELIMITERS if mark in lines[0]), None)
    if delimiter is None or len(lines) < 3 or not _is_type(lines[1].partition(delimiter)[0]):
        return None
    try:
        rows = [split_rows([line], delimiter, Cursor(""))[0].cells for line in lines]
    except InputError:
        return None
    width = max(map(filled_width, rows))
    if width > len(rows[0]):
        return None
    names, types, roles = ([cell.strip() for cell in (row + [""] * width)[:width]] for row in rows)
    flags = [set(_UNESCAPED_SPACE.split(cell)) - {""} for cell in roles]
    all_flags = set().union(*flags)
    if not (all(map(_is_type, types)) and all(map(_is_flag, all_flags))):
        return None
    # Rows of one-letter values can spell types and roles too, but then fill every cell.
    could_be_data = all(len(cell) == 1 for cell in types + roles)
    is_marked = "class" in all_flags or not _FEATURE_TYPES.isdisjoint(types)
    return _Header(delimiter, names, types, flags) if is_marked and not could_be_data else None


def _is_type(cell: str) -> bool:
    """A type's name, or a list of the column's values."""
    return cell.strip() in _TYPES or " " in cell.strip()


def _is_flag(word: str) -> bool:
    return word in _CLASS_FLAGS or word in _IGNORING_FLAGS or "=" in word


def _role(kind: str, flags: set[str]) -> Role | None:
    if flags & _IGNORING_FLAGS:
        return "ignored"
    if flags & _CLASS_FLAGS:
        return "label"
    return "ignored" if kind in _STRING_TYPES else None


def _with_usual_gaps(column: Column) -> Column:
    return replace(column, texts=tuple("?" if text in _OWN_GAPS else text for text in column.texts))
