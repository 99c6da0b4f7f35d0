"""Finds, among a file's first rows, where the table starts and whether it has a header."""

from collections.abc import Sequence
from dataclasses import replace

from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.tables.grid.number_layout import find_numeric_layout
from svmdesk.formats.tables.grid.shape import EmptyTable, Layout, Row
from svmdesk.formats.tables.grid.text_layout import find_text_layout, is_text_table


def find_layout(sample: Sequence[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """Find the layout from the first rows. `header` is the user's choice, or None to detect it.

    `spaced` means that the delimiter is spaces, so that a title also splits into many cells.
    """
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in sample]
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise EmptyTable("it is empty. Choose a file with one row per point.")
    with_numbers = [row for row in rows if any(map(is_number, row.cells))]
    uncommented = [row for row in with_numbers if not is_comment(row.cells[0])]
    if is_text_table(rows, uncommented) and not _starts_with_hashes(rows, with_numbers):
        layout, top = find_text_layout(rows, header, spaced)
    else:
        layout, top = find_numeric_layout(rows, uncommented or with_numbers, header, spaced)
    above = [row for row in rows if row.line < layout.first_line]
    header_line = top.row.line if top.is_header else None
    skipped = [
        row.line for row in above if row.line != header_line and not is_comment(row.cells[0])
    ]
    return replace(
        layout,
        rows_above=tuple(above),
        notes=(*layout.notes, _skipped_lines_note(skipped)) if skipped else layout.notes,
        doubts=(top.doubt,) if top.doubt else (),
    )


def _starts_with_hashes(rows: Sequence[Row], with_numbers: Sequence[Row]) -> bool:
    """Whether the numeric rows are data although all start with #, as in #1, #2, #3."""
    are_marked = all(is_comment(row.cells[0]) for row in with_numbers)
    unmarked = sum(not is_comment(row.cells[0]) for row in rows)
    return are_marked and len(with_numbers) >= max(2, unmarked / 2)


def _skipped_lines_note(lines: Sequence[int]) -> str:
    if len(lines) == 1:
        return f"Line {lines[0]}, above the data, was passed over."
    return f"{len(lines)} lines above the data, up to line {lines[-1]}, were passed over."
