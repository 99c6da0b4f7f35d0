"""Finds the layout of a table with numeric columns: its data start where the numbers do."""

from collections.abc import Sequence
from dataclasses import replace

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.tables.grid.header import HeaderCandidate, header_from_comment, with_header
from svmdesk.formats.tables.grid.header_evidence import (
    classify_numeric_row,
    classify_text_row,
    has_recurring_text,
    is_word,
    likeliest_header,
    text_in_numeric_columns,
)
from svmdesk.formats.tables.grid.shape import (
    Layout,
    Row,
    filled_width,
    is_wide,
    median_filled,
    usual_width,
)

_ROWS_EXAMINED = 40


def find_numeric_layout(
    rows: Sequence[Row], with_numbers: Sequence[Row], header: bool | None, spaced: bool
) -> tuple[Layout, HeaderCandidate]:
    width = usual_width([row.cells for row in with_numbers])
    typical = [row for row in with_numbers if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    numeric = _numeric_columns(typical[1:] or typical, used)
    usual_filled = median_filled(typical)
    has_comments = not is_comment(typical[0].cells[0])
    shape = Layout(0, width, used, None, has_comments, numeric)
    start = _first_row_of_data(rows, shape, usual_filled)
    above = [header_from_comment(row, width, used) if has_comments else row for row in rows[:start]]
    candidates = [
        row
        for row in above
        if is_wide(row, usual_filled) and (not spaced or len(row.cells) in (width, width - 1))
    ]
    body = [row for row in rows[start:] if not shape.is_comment(row.cells)]
    if candidates:
        row, classify = likeliest_header(candidates, body), classify_text_row
    else:
        row, classify = body.pop(0) if body else rows[start], classify_numeric_row
    top = (
        HeaderCandidate(row, *classify(row, body, numeric))
        if header is None
        else HeaderCandidate(row, header)
    )
    if top.is_header:
        return with_header(replace(shape, first_line=rows[start].line), row, rows, body), top
    incomplete = [other.line for other in rows[:start] if _is_incomplete_data(other, body, shape)]
    return replace(shape, first_line=min([row.line, *incomplete])), top


def _is_incomplete_data(row: Row, body: Sequence[Row], shape: Layout) -> bool:
    """Whether a row above the first full row is incomplete data rather than a title.

    It is if it has no text in numeric columns, and holds a number or a value that recurs below.
    """
    if (
        len(row.cells) == 1
        or is_comment(row.cells[0])
        or text_in_numeric_columns(row, shape.numeric)
    ):
        return False
    return any(map(is_number, row.cells)) or (
        len(row.cells) == shape.width and has_recurring_text(row, body)
    )


def _first_row_of_data(rows: Sequence[Row], shape: Layout, usual_filled: int) -> int:
    """The index of the first row that has numbers, and no text in the numeric columns."""

    def is_data(row: Row) -> bool:
        return (
            is_wide(row, usual_filled)
            and not (shape.has_comments and is_comment(row.cells[0]))
            and any(map(is_number, row.cells))
            and not text_in_numeric_columns(row, shape.numeric)
        )

    start = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        return min(1, len(rows) - 1)
    # Include data rows just above that start with #, such as #7. Stop at the header.
    for index in reversed(range(start)):
        cells = rows[index].cells
        if not (shape.has_comments and is_comment(cells[0])):
            break
        if not shape.is_comment(cells):
            start = index
    return start


def _numeric_columns(rows: Sequence[Row], width: int) -> frozenset[int]:
    examined = rows[-_ROWS_EXAMINED:]
    columns = ([row.cells[index] for row in examined] for index in range(width))
    return frozenset(index for index, cells in enumerate(columns) if _are_numbers(cells))


def _are_numbers(cells: Sequence[str]) -> bool:
    """Whether there is a number, and text cells do not outnumber the numbers."""
    numbers = words = 0
    for cell in cells:
        if is_number(cell):
            numbers += 1
        elif is_word(cell):
            words += 1
        if 2 * numbers >= len(cells):
            return True
    return numbers >= max(1, words)
