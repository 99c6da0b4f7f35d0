"""Finds the layout of a table that has no column of numbers to show where its data start.

A cell is then known for a value, and not a name, by coming again further down its column.
"""

import re
from collections import Counter
from collections.abc import Sequence

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_comment, is_missing, is_number
from svmdesk.formats.grid.header import Top, header_doubt, under_header, without_hash
from svmdesk.formats.grid.shape import (
    Layout,
    Row,
    filled_count,
    filled_width,
    is_wide,
    median_filled,
    usual_width,
)

_MOST_ROWS_ABOVE = 30
_ROWS_FOR_EACH_HEADER = 6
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
    return width > 1 and len(full) > 2 * len(with_numbers) and _has_values(full)


def lay_out_text(rows: Sequence[Row], header: bool | None, spaced: bool) -> tuple[Layout, Top]:
    plain = [row for row in rows if not is_comment(row.cells[0])] or rows
    width = usual_width([row.cells for row in plain])
    typical = [row for row in plain if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    usual_filled = median_filled(typical)
    unhashed = [without_hash(row, width, used) for row in rows if row.line < typical[0].line]
    if spaced:  # a # before a space is no name
        unhashed = [row for row in unhashed if row.cells[:1] != ["#"]]
    wide = [
        row
        for row in (*unhashed, *(row for row in plain if row.line >= typical[0].line))
        if is_wide(row, usual_filled) and len(row.cells) >= used - 1
    ]
    values = _Values(typical)
    # A comment is the header only if nothing else can be.
    unmarked = [row for row in wide if not is_comment(row.cells[0])] or wide or typical
    row, share_known = _find_header(unmarked, values)
    if share_known >= 0.5:
        row, share_known = _find_header(wide or typical, values)
    if header is not None:
        top = Top(row, header)
    else:
        top = Top(row, share_known < 0.5, header_doubt(row) if share_known == 0.5 else None)
    layout = Layout(row.line, width, used)
    if top.is_header:
        layout = under_header(layout, row, rows, [r for r in typical if r.line > row.line])
    return layout, top


def _has_values(rows: Sequence[Row]) -> bool:
    """Whether some column repeats itself, which notes below a table of numbers do not."""
    columns = zip(*(row.cells for row in rows), strict=True)
    return any(0 < len(set(cells) - {""}) <= 0.75 * len(rows) for cells in columns)


class _Values:
    """What each column of a text table holds."""

    def __init__(self, rows: Sequence[Row]) -> None:
        columns = zip(*(row.cells for row in rows), strict=True)
        self._counts = [Counter(map(str.casefold, cells)) for cells in columns]
        self._rows = Counter(tuple(row.cells) for row in rows)
        # Names and free text are new in every row, and so say nothing.
        self._repeating = [
            index
            for index, counts in enumerate(self._counts)
            if any(count > 1 and not is_missing(cell) for cell, count in counts.items())
            and len(counts) <= 0.75 * len(rows)
        ]
        self.measured = [
            index
            for index, counts in enumerate(self._counts)
            if 2 * sum(counts[cell] for cell in counts if _MEASURE.fullmatch(cell)) > len(rows)
        ]

    def share_known(self, row: Row) -> float:
        """Of the columns that repeat or hold measures, the share in which the row has a value."""
        cells = [cell.casefold() for cell in row.cells]
        if len(cells) != len(self._counts):
            return 0.0
        # Files that were joined end to end repeat their header, whole, but only a few times.
        copies = self._rows[tuple(row.cells)]
        own = copies if copies * _ROWS_FOR_EACH_HEADER <= self._rows.total() else min(copies, 1)
        is_known = {
            index: self._counts[index][cells[index]] > own or is_number(cells[index])
            for index in self._repeating
            if not is_missing(cells[index])
        }
        is_known |= {
            index: bool(_MEASURE.fullmatch(cells[index]))
            for index in self.measured
            if not is_missing(cells[index])
        }
        if any(cells[index] in LABEL_NAMES for index, known in is_known.items() if not known):
            return 0.0
        return sum(is_known.values()) / max(1, len(is_known))


def _find_header(rows: Sequence[Row], values: _Values) -> tuple[Row, float]:
    """The row that is the header if any is, and how much it looks like data, from 0 to 1.

    `rows` are as wide as the table. The first that looks like data ends the search.
    """
    above: list[Row] = []
    for row in rows[:_MOST_ROWS_ABOVE]:
        if values.share_known(row) >= 0.5:
            break
        above.append(row)
    if values.measured and len(rows[0].cells) == 1:
        above = above[-1:]  # any others are titles
    # A title fills fewer cells than the header, but the header may leave its first one empty.
    top = max(above or rows[:1], key=lambda row: sum(map(bool, row.cells[1:])))
    return top, values.share_known(top)
