"""Finds columns by the names or positions that users type."""

import re
from collections.abc import Callable

from svmdesk.data.table import Table
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.errors import InputError

_RANGE = re.compile(r"(\d{1,9})\s*[-–]\s*(\d{1,9})")


def find_column(table: Table, typed: str) -> int:
    """The column with this name, or else at this 1-based position."""
    index = _name_lookup(table)(typed)
    return _at_position(table, typed.strip()) if index is None else index


def find_columns(table: Table, typed: str) -> tuple[int, ...]:
    """The columns in a list of names, positions and ranges, in the order given."""
    if not typed:
        return ()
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
