"""Finds the layout of a table without numeric columns.

With no numbers to show where the data start, a cell counts as data, rather than a column name, if
it occurs again further down its column.
"""

import re
from collections import Counter
from collections.abc import Sequence

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_comment, is_missing, is_number
from svmdesk.formats.tables.grid.header import (
    HeaderCandidate,
    header_doubt,
    header_from_comment,
    with_header,
)
from svmdesk.formats.tables.grid.shape import (
    Layout,
    Row,
    filled_count,
    filled_width,
    is_wide,
    median_filled,
    usual_width,
)

_MAX_ROWS_ABOVE = 30
_MIN_ROWS_PER_HEADER_COPY = 6
_MEASURE = re.compile(rf"[-+−]?[\d.,]+\s*(?:{UNIT.pattern})", re.IGNORECASE)


def is_text_table(rows: Sequence[Row], with_numbers: Sequence[Row]) -> bool:
    """Whether numbers are absent, or occur only in a title or in a few odd rows."""
    if not with_numbers:
        return True
    numbered = {row.line for row in with_numbers}
    below = [row for row in rows if row.line > with_numbers[0].line]
    worded = [row for row in below if row.line not in numbered and not is_comment(row.cells[0])]
    if not worded:
        return False
    width = usual_width([row.cells for row in worded])
    full = [row for row in worded if len(row.cells) == width and 2 * filled_count(row) > width]
    return width > 1 and len(full) > 2 * len(with_numbers) and _has_repeating_column(full)


def find_text_layout(
    rows: Sequence[Row], header: bool | None, spaced: bool
) -> tuple[Layout, HeaderCandidate]:
    plain = [row for row in rows if not is_comment(row.cells[0])] or rows
    width = usual_width([row.cells for row in plain])
    typical = [row for row in plain if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    usual_filled = median_filled(typical)
    unhashed = [header_from_comment(row, width, used) for row in rows if row.line < typical[0].line]
    if spaced:  # in `# a b`, the # starts a comment and is not a column name
        unhashed = [row for row in unhashed if row.cells[:1] != ["#"]]
    wide = [
        row
        for row in (*unhashed, *(row for row in plain if row.line >= typical[0].line))
        if is_wide(row, usual_filled) and len(row.cells) >= used - 1
    ]
    values = _ColumnValues(typical)
    # A comment is the header only if nothing else can be.
    unmarked = [row for row in wide if not is_comment(row.cells[0])] or wide or typical
    row, data_likeness = _find_header(unmarked, values)
    if data_likeness >= 0.5:
        row, data_likeness = _find_header(wide or typical, values)
    if header is not None:
        top = HeaderCandidate(row, header)
    else:
        top = HeaderCandidate(
            row, data_likeness < 0.5, header_doubt(row) if data_likeness == 0.5 else None
        )
    layout = Layout(row.line, width, used)
    if top.is_header:
        layout = with_header(layout, row, rows, [r for r in typical if r.line > row.line])
    return layout, top


def _has_repeating_column(rows: Sequence[Row]) -> bool:
    """Whether some column has repeating values, which footnotes under a numeric table do not."""
    columns = zip(*(row.cells for row in rows), strict=True)
    return any(0 < len(set(cells) - {""}) <= 0.75 * len(rows) for cells in columns)


class _ColumnValues:
    """Counts the values in each column, to estimate whether a row is data."""

    def __init__(self, rows: Sequence[Row]) -> None:
        columns = zip(*(row.cells for row in rows), strict=True)
        self._counts = [Counter(map(str.casefold, cells)) for cells in columns]
        self._rows = Counter(tuple(row.cells) for row in rows)
        # Only columns with repeating values are evidence: names and free text differ in every row.
        self._repeating = [
            index
            for index, counts in enumerate(self._counts)
            if any(count > 1 and not is_missing(cell) for cell, count in counts.items())
            and len(counts) <= 0.75 * len(rows)
        ]
        self.quantity_columns = [
            index
            for index, counts in enumerate(self._counts)
            if 2 * sum(counts[cell] for cell in counts if _MEASURE.fullmatch(cell)) > len(rows)
        ]

    def data_likeness(self, row: Row) -> float:
        """How much the row looks like data, from 0 to 1.

        This is the share of its cells that fit their column, among the columns that hold repeating
        values or quantities with a unit.
        """
        cells = [cell.casefold() for cell in row.cells]
        if len(cells) != len(self._counts):
            return 0.0
        # Concatenated files repeat their header a few times. Those copies must not make it look
        # like data.
        copies = self._rows[tuple(row.cells)]
        own = copies if copies * _MIN_ROWS_PER_HEADER_COPY <= self._rows.total() else min(copies, 1)
        is_known = {
            index: self._counts[index][cells[index]] > own or is_number(cells[index])
            for index in self._repeating
            if not is_missing(cells[index])
        }
        is_known |= {
            index: bool(_MEASURE.fullmatch(cells[index]))
            for index in self.quantity_columns
            if not is_missing(cells[index])
        }
        if any(cells[index] in LABEL_NAMES for index, known in is_known.items() if not known):
            return 0.0
        return sum(is_known.values()) / max(1, len(is_known))


def _find_header(rows: Sequence[Row], values: _ColumnValues) -> tuple[Row, float]:
    """Return the header candidate and its `data_likeness`.

    `rows` are those as wide as the table. The search ends at the first that looks like data.
    """
    above: list[Row] = []
    for row in rows[:_MAX_ROWS_ABOVE]:
        if values.data_likeness(row) >= 0.5:
            break
        above.append(row)
    if values.quantity_columns and len(rows[0].cells) == 1:
        above = above[-1:]  # any others are titles
    # A title fills fewer cells than the header, but the header may leave its first one empty.
    top = max(above or rows[:1], key=lambda row: sum(map(bool, row.cells[1:])))
    return top, values.data_likeness(top)
