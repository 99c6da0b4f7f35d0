"""Rows of cells, and the Layout that says where the table lies among them."""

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
    first_line: int  # the line on which the data start, below any titles and header
    width: int  # cells in a row, including empty ones from trailing delimiters
    filled_width: int  # cells in a row, excluding those
    header: tuple[str, ...] | None = None
    has_comments: bool = True  # False where the data themselves start with #
    numeric: frozenset[int] = frozenset()  # the columns in which the first rows have numbers
    has_unnamed_label_column: bool = False  # the first column has no name and holds the labels
    rows_above: tuple[Row, ...] = ()  # the header, and any titles
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def is_comment(self, cells: Sequence[str]) -> bool:
        """Whether the row starts with #, and is not shaped like the table's rows."""
        return self.has_comments and is_comment(cells[0]) and not self._is_shaped_like_data(cells)

    def _is_shaped_like_data(self, cells: Sequence[str]) -> bool:
        """Whether the row has the table's width, and numbers or a few blanks in numeric columns."""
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
    """The number of non-empty cells. The cells must already be stripped of spaces."""
    return len(row.cells) - row.cells.count("")


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of cells in a row; in a tie, the largest."""
    counts = Counter(len(cells) for cells in rows)
    return max(counts, key=lambda width: (counts[width], width))


def median_filled(rows: Sequence[Row]) -> int:
    return sorted(map(filled_count, rows))[len(rows) // 2]


def is_wide(row: Row, usual_filled: int) -> bool:
    """Whether the row fills over half the usual number of cells, and so is not a title.

    In a two-column table, a header whose first cell is empty also counts.
    """
    return 2 * filled_count(row) > usual_filled or (usual_filled == 2 and row.cells[:1] == [""])
