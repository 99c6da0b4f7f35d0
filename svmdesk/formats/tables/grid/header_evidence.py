"""Decides whether a row above numeric columns is their header."""

import re
from collections.abc import Sequence

from svmdesk.data.spelling import LABEL_NAMES, is_comment, is_missing, is_number
from svmdesk.data.table import Doubt
from svmdesk.formats.tables.grid.header import UNIT_OR_RULE, continues_header, header_doubt
from svmdesk.formats.tables.grid.shape import Row, filled_width

_HEADER_ROWS = 4  # the most that one header is taken to span
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "none", "missing"})
_MISTYPED_NUMBER = re.compile(r"[-+−]?(?:[\d.,]+\S{0,2}[\d.,]*|[Ool][.,]\d+)")


def is_word(cell: str) -> bool:
    """Whether the cell is text: not a number, a missing value or a placeholder such as a dash."""
    return not (is_missing(cell) or cell.casefold() in _PLACEHOLDERS or is_number(cell))


def text_in_numeric_columns(row: Row, numeric: frozenset[int]) -> list[str]:
    """The row's text cells that lie in numeric columns."""
    return [cell for index, cell in enumerate(row.cells) if index in numeric and is_word(cell)]


def has_recurring_text(row: Row, body: Sequence[Row]) -> bool:
    """Whether one of the row's text cells occurs again in its column, as a class label would."""
    words = {(index, cell) for index, cell in enumerate(row.cells) if is_word(cell)}
    others = (other.cells for other in body if other.cells != row.cells)
    return bool(words) and any(not words.isdisjoint(enumerate(cells)) for cells in others)


def _is_made_of_values(row: Row, body: Sequence[Row]) -> bool:
    """Whether the row has several text cells, and each occurs again in its column.

    An example is “more” in a column of 2, 4 and more.
    """
    others = [other.cells for other in body if len(other.cells) == len(row.cells)]
    others = [cells for cells in others if cells != row.cells]
    words = [(index, cell) for index, cell in enumerate(row.cells) if is_word(cell)]
    return len(words) > 1 and all(any(cells[i] == word for cells in others) for i, word in words)


def likeliest_header(candidates: Sequence[Row], body: Sequence[Row]) -> Row:
    """The candidate with the most distinct names; in a tie, the one nearest the data.

    Rows of units, dashes, mistyped numbers or recurring values rank last, and comments next to
    last. A row that continues the header above it loses a tie.
    """

    def rank(row: Row) -> tuple[bool, bool, int, bool, int]:
        words = [cell for cell in row.cells if cell and not is_number(cell)]
        are_units = all(UNIT_OR_RULE.fullmatch(word) for word in words)
        is_mistyped = all(_MISTYPED_NUMBER.fullmatch(word) for word in words)
        names = min(len(set(words)), len(candidates[-1].cells))
        is_other = are_units or is_mistyped or has_recurring_text(row, body)
        continues = any(continues_header(row, top, body) for top in candidates[-_HEADER_ROWS:])
        return not is_other, not is_comment(row.cells[0]), names, not continues, row.line

    return max(candidates, key=rank)


def classify_text_row(
    row: Row, body: Sequence[Row], numeric: frozenset[int]
) -> tuple[bool, Doubt | None]:
    """Return (is it the header, any doubt) for a row with text above numeric columns.

    It is the header unless its text looks like a mistyped number, or like the column's values.
    """
    words = text_in_numeric_columns(row, numeric)
    if numeric and not words and (has_recurring_text(row, body) or all(map(is_missing, row.cells))):
        return False, None
    if words and _is_made_of_values(row, body):
        return False, None
    if len(words) == 1 and not LABEL_NAMES.intersection(map(str.casefold, row.cells)):
        has_fractions = any(is_number(cell) and not cell.isdecimal() for cell in row.cells)
        if has_fractions or _MISTYPED_NUMBER.fullmatch(words[0]):
            return False, header_doubt(row)
    return True, None


def classify_numeric_row(
    row: Row, body: Sequence[Row], numeric: frozenset[int]
) -> tuple[bool, Doubt | None]:
    """Return (is it the header, any doubt) for a row with no text above numeric columns.

    It is data unless it names the label column, or numbers the columns as pandas does: 0, 1, 2…
    """
    if not body:
        return not any(map(is_number, row.cells)) and not is_missing(row.cells[0]), None

    def below(index: int) -> set[str]:
        return {other.cells[index].casefold() for other in body if index < len(other.cells)}

    new_words = {
        index: cell.casefold()
        for index, cell in enumerate(row.cells)
        if is_word(cell) and cell.casefold() not in below(index)
    }
    if LABEL_NAMES.intersection(new_words.values()):
        return True, None
    numbers = [cell for cell in row.cells if is_number(cell)]
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in numbers):
        return False, None
    if [int(cell) - int(numbers[0]) for cell in numbers] != list(range(len(numbers))):
        return False, None
    has_third_class = len(body) >= 4 and any(len(below(index)) == 2 for index in new_words)
    last = filled_width(row.cells) - 1
    like_pandas = (
        numbers[0] == "0"
        and len(numbers) >= 3
        and last in numeric
        and not below(last) & {row.cells[last], row.cells[last] + ".0"}
        and len(below(last)) > 1
    )
    return (True, header_doubt(row)) if has_third_class or like_pandas else (False, None)
