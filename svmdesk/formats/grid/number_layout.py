"""Finds the layout of a table whose columns of numbers show where its data start."""

from collections.abc import Sequence
from dataclasses import replace

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.grid.header import Top, under_header, without_hash
from svmdesk.formats.grid.header_evidence import (
    is_word,
    judge_numeric_row,
    judge_worded_row,
    likeliest_header,
    recurs,
    words_above,
)
from svmdesk.formats.grid.shape import (
    Layout,
    Row,
    filled_width,
    is_wide,
    median_filled,
    usual_width,
)

_ROWS_JUDGED = 40


def lay_out_numbers(
    rows: Sequence[Row], with_numbers: Sequence[Row], header: bool | None, spaced: bool
) -> tuple[Layout, Top]:
    width = usual_width([row.cells for row in with_numbers])
    typical = [row for row in with_numbers if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    numeric = _numeric_columns(typical[1:] or typical, used)
    usual_filled = median_filled(typical)
    has_comments = not is_comment(typical[0].cells[0])
    shape = Layout(0, width, used, None, has_comments, numeric)
    start = _first_row_of_data(rows, shape, usual_filled)
    above = [without_hash(row, width, used) if has_comments else row for row in rows[:start]]
    candidates = [
        row
        for row in above
        if is_wide(row, usual_filled) and (not spaced or len(row.cells) in (width, width - 1))
    ]
    body = [row for row in rows[start:] if not shape.is_comment(row.cells)]
    if candidates:
        row, judge = likeliest_header(candidates, body), judge_worded_row
    else:
        row, judge = body.pop(0) if body else rows[start], judge_numeric_row
    top = Top(row, *judge(row, body, numeric)) if header is None else Top(row, header)
    if top.is_header:
        return under_header(replace(shape, first_line=rows[start].line), row, rows, body), top
    strays = [other.line for other in rows[:start] if _is_stray_row(other, body, shape)]
    return replace(shape, first_line=min([row.line, *strays])), top


def _is_stray_row(row: Row, body: Sequence[Row], shape: Layout) -> bool:
    """A row with numbers where the data have them, or with their values, is never a title."""
    if len(row.cells) == 1 or is_comment(row.cells[0]) or words_above(row, shape.numeric):
        return False
    return any(map(is_number, row.cells)) or (len(row.cells) == shape.width and recurs(row, body))


def _first_row_of_data(rows: Sequence[Row], shape: Layout, usual_filled: int) -> int:
    """The index of the first row with numbers, and no words, in the columns of numbers."""

    def is_data(row: Row) -> bool:
        return (
            is_wide(row, usual_filled)
            and not (shape.has_comments and is_comment(row.cells[0]))
            and any(map(is_number, row.cells))
            and not words_above(row, shape.numeric)
        )

    start = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        return min(1, len(rows) - 1)
    # Rows such as #7 count from here upwards, but not above the header.
    for index in reversed(range(start)):
        cells = rows[index].cells
        if not (shape.has_comments and is_comment(cells[0])):
            break
        if not shape.is_comment(cells):
            start = index
    return start


def _numeric_columns(rows: Sequence[Row], width: int) -> frozenset[int]:
    judged = rows[-_ROWS_JUDGED:]
    columns = ([row.cells[index] for row in judged] for index in range(width))
    return frozenset(index for index, cells in enumerate(columns) if _are_numbers(cells))


def _are_numbers(cells: Sequence[str]) -> bool:
    """Whether there are numbers, and no more words than numbers."""
    numbers = words = 0
    for cell in cells:
        if is_number(cell):
            numbers += 1
        elif is_word(cell):
            words += 1
        if 2 * numbers >= len(cells):
            return True
    return numbers >= max(1, words)
