"""Reads Weka's ARFF, with dense or sparse rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

import numpy as np

from svmdesk.data.limits import check_shape
from svmdesk.data.sparse import stays_sparse
from svmdesk.data.table import Table
from svmdesk.data.wording import counted, quoted
from svmdesk.formats.tables.delimited.records import Cursor
from svmdesk.formats.tables.grid.table_builder import unique_names
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sparse_rows import SparseRowsBuilder
from svmdesk.formats.tables.typed_columns import start_table
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START = re.compile(r"(?:\s*+[%#][^\n]*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%])*+""")
_CELL = re.compile(rf"""\s*+({_QUOTED}|(?!['"])[^,]*+)\s*+(,|$)""")
_SPACED_CELL = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_CELL = re.compile(rf"""\s*+(\d{{1,9}})\s++({_QUOTED}|(?!['"])[^,]++)\s*+(?:,|$)""")
_SPACED_PAIR = re.compile(rf"""(\d{{1,9}})\s++({_QUOTED}|(?!['"])[^\s,]++)(?:[\s,]++|$)""")
_SPACED_PAIRS = re.compile(rf"(?:{_SPACED_PAIR.pattern})*")
_SPARSE_ROW = re.compile(r"\n[ \t]*+\{")
_WEIGHT = re.compile(r"[,\s]\{[-+.\deE ]+\}$")
_ZERO_OR_ONE = re.compile(r"\{\s*0[\s,]+1\s*\}")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_STRPTIME_FIELDS = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_STRPTIME_FIELDS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S"}
_JAVA_FIELD = re.compile("|".join(_STRPTIME_FIELDS))
_BLOCK_SIZE = 1 << 16
_BLOCK_CELLS = 2_000_000  # large, because each block has a fixed overhead per column
_MAX_BLOCK_ROWS = 2048

Line = tuple[int, str]


class _Attribute(NamedTuple):
    name: str
    is_nominal: bool
    default: str  # the value that this attribute has in a sparse row that omits it
    date_format: str | None = None  # in Java's notation, if it is a date
    is_number: bool = False  # numeric, or nominal with the values 0 and 1


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str, reading: Reading) -> Table:
    lines = _content_lines(text, reading.progress)
    attributes = _read_header(lines)
    sparse_rows = sum(1 for _ in _SPARSE_ROW.finditer(text))
    shared = _sparse_attributes(attributes, sparse_rows, text.count(",") + sparse_rows)
    own = {index: each for index, each in enumerate(attributes) if index not in shared}
    names = unique_names([attribute.name for attribute in attributes])
    with_decimal_point = replace(reading, options=replace(reading.options, decimal="."))
    headers = [names[index] if shared else attribute.name for index, attribute in own.items()]
    builder, features = start_table(headers, with_decimal_point), SparseRowsBuilder()
    if attributes[-1].is_nominal and len(attributes) - 1 in own:
        builder.roles[len(own) - 1] = "label"
    for cells, attribute in zip(builder.columns, own.values(), strict=True):
        if attribute.date_format is not None:
            cells.declared = "date"
        elif attribute.is_nominal and not (shared and attribute.is_number):
            cells.declared = "category"
    # Check the size first: a small file of sparse rows can expand to far too many cells.
    check_shape(sparse_rows, len(own))
    defaults = {index: attribute.default for index, attribute in own.items()}
    has_weights = False
    block_rows = min(_MAX_BLOCK_ROWS, _BLOCK_CELLS // len(own))
    while block := list(islice(lines, block_rows)):
        builder.add_lines(np.array([line for line, _ in block], np.intp))
        rows: list[Sequence[str]] = []
        entries: list[dict[int, str]] = []
        for line, content in block:
            reading.progress(None)
            if content.endswith("}") and (weight := _WEIGHT.search(content)):
                content, has_weights = content[: weight.start()].rstrip(", \t"), True
            if content.startswith("{"):
                pairs = _sparse_row(content, line, len(attributes))
            elif shared:
                row = enumerate(_dense_row(content, line, len(attributes)))
                pairs = {index: cell for index, cell in row if cell != "0" or index in own}
            else:
                rows.append(_dense_row(content, line, len(attributes)))
                continue
            rows.append(list(map(pairs.pop, defaults, defaults.values())))
            entries.append({shared[index]: cell for index, cell in pairs.items()})
        by_column = zip(*rows, strict=True)
        for cells, texts, attribute in zip(builder.columns, by_column, own.values(), strict=True):
            reading.progress(None)
            cells.add_texts(
                _as_iso(texts, attribute.date_format) if attribute.date_format else texts
            )
        if shared:
            features.add_rows(entries)
            count = features.row_count
            check_shape(count, len(attributes), count * len(own) + features.cell_count)
    if has_weights:
        builder.notes.append("The weights that the file gives its rows are not used.")
    if not shared:
        return builder.finish()
    table = builder.finish(keeps_every_row=True)
    columns = dict(zip(own, table.columns, strict=True))
    columns |= zip(shared, features.finish([names[index] for index in shared]), strict=True)
    return replace(table, columns=tuple(columns[index] for index in range(len(attributes))))


def _sparse_attributes(attributes: Sequence[_Attribute], rows: int, entries: int) -> dict[int, int]:
    """Those that are held in a sparse matrix, each with its place among them. There may be none.

    A nominal attribute at either end stays dense, as it may be the class, unless the first has
    names for values, as in Weka's word vectors. A table is built on at least one dense column.
    """
    starts_with_class = attributes[0].is_nominal and not attributes[0].is_number
    ends = () if starts_with_class else (0, len(attributes) - 1)
    found = [
        index
        for index, attribute in enumerate(attributes)
        if attribute.is_number and not (attribute.is_nominal and index in ends)
    ][: len(attributes) - 1]
    if not (rows and stays_sparse(rows, len(found), entries)):
        return {}
    return {index: place for place, index in enumerate(found)}


def _content_lines(text: str, progress: Progress) -> Iterator[Line]:
    """Yield (line number, text) with comments removed, skipping lines that are then empty."""
    cursor = Cursor(text)
    while not cursor.at_end:
        progress(cursor.offset / len(text))
        first_line = cursor.line
        for line, content in enumerate(cursor.take(_BLOCK_SIZE)[1], first_line):
            if "%" in content and (kept := _BEFORE_COMMENT.match(content)):
                content = kept[0]
            if content := content.strip():
                yield line, content


def _read_header(lines: Iterator[Line]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, content in lines:
        keyword = content.split(maxsplit=1)[0].casefold()
        if keyword == "@data" and attributes:
            return attributes
        if keyword == "@attribute":
            attributes.append(_read_attribute(_join_continuation(content, line, lines), line))
            check_shape(0, len(attributes), cells=0)
        elif not keyword.startswith(("@", "#")):
            raise InputError(
                f"line {line} has {quoted(content)} where ARFF needs @attribute or @data. "
                "Correct or remove it."
            )
    raise InputError("it ends before ARFF's @attribute lines are followed by @data and the rows.")


def _join_continuation(content: str, line: int, lines: Iterator[Line]) -> str:
    """Join an @attribute line with the following lines, if its `{…}` list continues there."""
    if "{" not in content or "}" in content:
        return content
    parts = [content]
    for _, more in lines:
        if more.casefold().startswith(("@attribute", "@data")):
            break
        parts.append(more)
        if "}" in more:
            return " ".join(parts)
    raise InputError(f"line {line} opens a list of values with {{ but never closes it. Add }}.")


def _read_attribute(content: str, line: int) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(content)
    if match is None:
        raise InputError(f"line {line} needs a name and a type after @attribute. Correct it.")
    name, kind = _unquoted(match[1]), match[2]
    if kind.startswith("{"):
        first = _first_value(kind[1:].removesuffix("}"))
        return _Attribute(name, True, first, is_number=bool(_ZERO_OR_ONE.fullmatch(kind)))
    if kind.casefold().startswith("relational"):
        raise InputError(
            f"line {line} makes {quoted(name)} relational: a table within each row. "
            "Save it with one row per point."
        )
    if kind.casefold().startswith("date"):
        return _Attribute(name, False, "", _unquoted(kind[len("date") :]))
    if kind.casefold().startswith("string"):
        return _Attribute(name, False, "")
    return _Attribute(name, False, "0", is_number=True)


def _as_iso(cells: Sequence[str], java_format: str) -> list[str]:
    """Respell the dates that have the declared format. Any other cell stays as it is."""
    pattern = _JAVA_FIELD.sub(lambda field: _STRPTIME_FIELDS[field[0]], java_format).replace(
        "'", ""
    )
    spelled = {cell: cell for cell in cells}
    for cell in spelled:
        with suppress(ValueError, re.error):  # the latter for a format that repeats a field
            spelled[cell] = str(datetime.strptime(cell.strip(), pattern)).removesuffix(" 00:00:00")
    return [spelled[cell] for cell in cells]


def _first_value(values: str) -> str:
    """The first value in a nominal attribute's list.

    Weka splits the list at commas and spaces alike. If the list has commas, it is split only there,
    so that an unquoted value such as `not ill` stays whole.
    """
    cells = _split_at_commas(values)
    if cells is not None and len(cells) > 1:
        return cells[0]
    first = _SPACED_CELL.search(values)
    return _unquoted(first[0]) if first else ""


def _dense_row(content: str, line: int, width: int) -> list[str]:
    has_quotes = "'" in content or '"' in content
    cells = _split_at_commas(content) if has_quotes else content.split(",")
    if cells is not None and len(cells) == width + 1 and not cells[-1]:
        cells.pop()
    if cells is not None and len(cells) == width:
        return cells
    spaced = _SPACED_CELL.findall(content)  # Weka also splits at spaces and tabs
    has_open_quote = any(cell[0] in "'\"" and not _is_quoted(cell) for cell in spaced)
    if cells is None and has_open_quote:
        raise InputError(f"line {line} opens a quote that it never closes. Close or remove it.")
    if len(spaced) == width and (has_quotes or "," not in content):
        return [_unquoted(cell) for cell in spaced]
    raise InputError(
        f"line {line} has {counted(len(cells or spaced), 'value')} for "
        f"{counted(width, 'attribute')}. Correct it, with ? for a missing value."
    )


def _split_at_commas(content: str) -> list[str] | None:
    """Split at commas outside quotes, and unquote the cells. None if the quoting is malformed."""
    cells: list[str] = []
    offset = 0
    while match := _CELL.match(content, offset):
        cells.append(_unquoted(match[1]))
        if not match[2]:
            return cells
        offset = match.end()
    return None


def _sparse_row(content: str, line: int, width: int) -> dict[int, str]:
    cells: dict[int, str] = {}
    inside = content[1:].removesuffix("}").strip()
    offset = 0
    # Weka accepts pairs without commas. An unquoted value can hold spaces only if there are commas.
    pair = _SPACED_PAIR if _SPACED_PAIRS.fullmatch(inside) else _SPARSE_CELL
    while match := pair.match(inside, offset):
        index = int(match[1])
        if index >= width:
            raise InputError(
                f"line {line} has the index {index}, but the attributes run from 0 to "
                f"{width - 1}. Correct it."
            )
        cells[index] = _unquoted(match[2])
        offset = match.end()
    if offset < len(inside) or not content.endswith("}"):
        raise InputError(f"line {line} is not a sparse row such as {{0 1.5, 3 yes}}. Correct it.")
    return cells


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] in "'\"" and cell[-1] == cell[0]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if not _is_quoted(cell):
        return cell
    if "\\" not in cell:
        return cell[1:-1]
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), cell[1:-1])
