"""Refuses text whose lines are too many or too long, before any reader splits them."""

from collections.abc import Iterator

from svmdesk.data.limits import MAX_COLUMNS, MAX_FEATURES, MAX_ROWS, check_shape
from svmdesk.model.errors import InputError

MAX_LINE_LENGTH = 100 * MAX_COLUMNS  # characters
# Allows a blank line after each row, and an ARFF header with a line per column.
MAX_LINES = 2 * (MAX_ROWS + MAX_COLUMNS)
_SEPARATORS = ",;\t| "


def check_line_count(lines: int) -> None:
    if lines > MAX_LINES:
        raise InputError(
            f"it has {lines:,} lines, past the limit of {MAX_ROWS:,} rows. "
            "Remove any empty lines, or keep fewer rows."
        )


def check_line_lengths(text: str, *, transposed: bool) -> None:
    """Refuse a line that is too long to be a row. `text` must end in a line feed.

    In a transposed table a line has a cell for each point, so the row limit applies instead.
    """
    for start, end in _long_lines(text):
        if transposed:
            check_shape(max(text.count(mark, start, end) for mark in _SEPARATORS), 1)
            continue
        line = text.count("\n", 0, start) + 1
        raise InputError(
            f"line {line} has {end - start:,} characters, too many for a row within the limit of "
            f"{MAX_FEATURES:,} features. Remove it, or give each point a line of its own."
        )


def _long_lines(text: str) -> Iterator[tuple[int, int]]:
    """Yield (start, end) of each overlong line.

    For speed, it jumps ahead by the maximum length and searches backwards for a line feed.
    """
    start = 0
    while start < len(text):
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            end = text.index("\n", start)
            yield start, end
        start = end + 1
