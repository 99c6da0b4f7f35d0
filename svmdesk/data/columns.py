"""Recognises identifier columns, and finds columns by the names or positions that users type."""

import re
from collections.abc import Callable

import numpy as np

from svmdesk.data.table import Column, Table
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.errors import InputError

_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_RANGE = re.compile(r"(\d{1,9})\s*[-–]\s*(\d{1,9})")
_MIN_ROWS_FOR_IDENTIFIER = 12  # in a smaller table, ordinary integers often all differ
_UNNAMED = re.compile(r"#|unnamed: ?0(?:\.\d+)?", re.IGNORECASE)


def header_words(column: Column) -> set[str]:
    """The words of a header, whether it is written user_id, User ID or UserId."""
    return {word.casefold() for word in _WORD.findall(column.header)}


def is_named_identifier(table: Table, column: Column) -> bool:
    if not table.has_header:
        return False
    header = column.header.strip()
    return not header or bool(_UNNAMED.fullmatch(header)) or "id" in header_words(column)


def is_row_number(column: Column) -> bool:
    """Whether the column runs 0, 1, 2… or 1, 2, 3…"""
    numbers = column.numbers[np.isfinite(column.numbers)]
    return (
        len(numbers) >= 3 and numbers[0] in (0, 1) and bool((numbers[1:] == numbers[:-1] + 1).all())
    )


def looks_like_identifier(column: Column, *, is_first: bool) -> bool:
    """Whether the column holds non-negative integers that look like row identifiers.

    They do if they mostly count up by one, or are (nearly) all different and either stand in the
    first column or have a header such as id or key.
    """
    numbers = column.numbers[:5000]
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) < 3 or (numbers != np.round(numbers)).any() or numbers.min() < 0:
        return False
    steps = np.diff(numbers)
    if len(numbers) >= 8 and np.mean(steps == 1) > 0.9:
        return True
    if (
        is_first
        and len(numbers) >= _MIN_ROWS_FOR_IDENTIFIER
        and len(np.unique(numbers)) == len(numbers)
    ):
        return True
    if header_words(column) & {"id", "index", "idx", "row", "serial", "key", "no", "nr", "code"}:
        return len(np.unique(numbers)) > 0.9 * len(numbers)
    is_long = len(numbers) >= 20 and np.median(numbers) >= 100_000
    is_round = np.mean(numbers % 10 == 0) > 0.5
    return bool(
        is_first and is_long and not is_round and len(np.unique(numbers)) > 0.9 * len(numbers)
    )


def find_column(table: Table, typed: str) -> int:
    """The column with this name, or else at this 1-based position."""
    index = _name_lookup(table)(typed)
    return _at_position(table, typed.strip()) if index is None else index


def find_columns(table: Table, typed: str) -> tuple[int, ...]:
    """The columns in a list of names, positions and ranges, in the order given."""
    parts, named = typed.split(","), _name_lookup(table)
    # The longest run of parts that is a name wins, since a name may contain commas.
    longest = 1 + max(column.name.count(",") for column in table.columns)
    found: list[int] = []
    start = 0
    while start < len(parts):
        for end in range(min(len(parts), start + longest), start, -1):
            if (index := named(",".join(parts[start:end]))) is not None:
                found.append(index)
                start = end
                break
        else:
            found += _positions(table, parts[start].strip())
            start += 1
    return tuple(dict.fromkeys(found))


def _name_lookup(table: Table) -> Callable[[str], int | None]:
    """Make a lookup of column indices: by exact name, then in any letter case, then by header."""
    exact = {column.name: index for index, column in enumerate(table.columns)}
    folded = {name.casefold(): index for name, index in reversed(exact.items())}
    headers = {column.header: index for index, column in enumerate(table.columns) if column.header}

    def find(typed: str) -> int | None:
        name = " ".join(typed.split())
        return exact.get(name, folded.get(name.casefold(), headers.get(name)))

    return find


def _positions(table: Table, typed: str) -> list[int]:
    if match := _RANGE.fullmatch(typed):
        # LIBSVM's features are named by index, so there 1-3 must mean the same as 1,2,3.
        find = find_column if table.sparse else _at_position
        first, last = sorted(find(table, end) for end in match.groups())
        return list(range(first, last + 1))
    return [_at_position(table, typed)] if typed else []


def _at_position(table: Table, typed: str) -> int:
    count = len(table.columns)
    if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= count:
        return int(typed) - 1
    names = first_few([column.name for column in table.columns], 30)
    raise InputError(
        f"there is no column {quoted(typed)}. "
        f"Give a position from 1 to {count}, or a name: {names}."
    )
