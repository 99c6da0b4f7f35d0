"""Refuses text whose lines are too many or too long, before any reader splits them."""

from collections.abc import Iterator

from svmdesk.data.limits import MAX_COLUMNS, MAX_FEATURES, MAX_ROWS, check_shape
from svmdesk.model.errors import InputError

LONGEST_LINE = 100 * MAX_COLUMNS  # characters
_MOST_LINES = 2 * (MAX_ROWS + MAX_COLUMNS)  # a double-spaced table, under ARFF's long header
_SEPARATORS = ",;\t| "


def check_line_count(lines: int) -> None:
    if lines > _MOST_LINES:
        raise InputError(
            f"it has {lines:,} lines, past the limit of {MAX_ROWS:,} rows. "
            "Remove any empty lines, or keep fewer rows."
        )


def check_line_lengths(text: str, *, transposed: bool) -> None:
    """The text ends in a line feed. Transposed, a line has a cell for each point."""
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
    """Where each starts and ends. Only the far end of each stretch of short lines is read."""
    start = 0
    while start < len(text):
        end = text.rfind("\n", start, start + LONGEST_LINE + 1)
        if end < 0:
            end = text.index("\n", start)
            yield start, end
        start = end + 1
