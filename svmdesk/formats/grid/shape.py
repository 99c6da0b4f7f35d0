"""Rows of cells, and the layout that says which of them make up the table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmdesk.data.spelling import is_comment, is_missing, is_number
from svmdesk.data.table import Doubt
from svmdesk.model.errors import InputError


class EmptyTable(InputError):
    """There are no rows of data, so a workbook's next sheet may be tried."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    first_line: int  # of the rows below any titles and header
    width: int  # cells in a row, counting those after trailing separators
    filled_width: int  # the same without them
    header: tuple[str, ...] | None = None
    has_comments: bool = True  # False where the data themselves start with #
    numeric: frozenset[int] = frozenset()  # the columns in which the first rows have numbers
    has_label_in_front: bool = False  # the header names only the features that follow it
    rows_above: tuple[Row, ...] = ()  # the header, and any titles
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def is_comment(self, cells: Sequence[str]) -> bool:
        """Whether the row starts with #, and is not shaped like the table's rows."""
        return self.has_comments and is_comment(cells[0]) and not self._fits(cells)

    def _fits(self, cells: Sequence[str]) -> bool:
        """Whether it has the table's cells, with numbers, or a few gaps, where the others do."""
        if self.filled_width == 1 or len(cells) < min(self.width, self.filled_width):
            return False
        if filled_width(cells) > self.filled_width:
            return False
        if not self.numeric:
            return 2 * sum(bool(cell.strip()) for cell in cells) > self.filled_width
        filled = [cells[index] for index in self.numeric if not is_missing(cells[index])]
        return 2 * len(filled) >= len(self.numeric) and all(map(is_number, filled))


def filled_width(cells: Sequence[str]) -> int:
    """How many cells a row has without the empty ones at its end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def filled_count(row: Row) -> int:
    """How many of its cells, which have been stripped, are not empty."""
    return len(row.cells) - row.cells.count("")


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of cells; of equally common ones, the greatest."""
    counts = Counter(len(cells) for cells in rows)
    return max(counts, key=lambda width: (counts[width], width))


def median_filled(rows: Sequence[Row]) -> int:
    return sorted(map(filled_count, rows))[len(rows) // 2]


def is_wide(row: Row, usual_filled: int) -> bool:
    """Whether it fills too many cells for a title. Of two columns, one may have no name."""
    return 2 * filled_count(row) > usual_filled or (usual_filled == 2 and row.cells[:1] == [""])
