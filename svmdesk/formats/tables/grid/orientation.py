"""Detects a transposed table: one that has a column, not a row, for each point."""

from collections.abc import Sequence

import numpy as np

from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_missing, is_number
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.grid.shape import Row
from svmdesk.model.errors import Remedy

_ROWS_AT_EACH_END = 5  # rows at the top and bottom that are searched for class labels
_MIN_POINTS = 4
_MAX_CLASSES = 50
_MAX_NUMBERED_CLASSES = 10
_CLASS_ROW_NAMES = LABEL_NAMES | {"group", "labels", "classes", "y"}


def doubt_if_transposed(table: Table, rows_above: Sequence[Row]) -> Doubt | None:
    """Return a doubt if the table looks transposed.

    It does if its first column holds names, the other cells are mostly numbers, one row holds class
    labels, and no column could hold them.
    """
    names, *points = table.columns
    if len(points) < _MIN_POINTS or len(table.lines) < 2 or not _are_names(names):
        return None
    count = len(table.lines)
    numbers = sum(np.count_nonzero(np.isfinite(column.numbers)) for column in points)
    if 2 * numbers < count * len(points):
        return None
    ends = sorted({*range(count)[:_ROWS_AT_EACH_END], *range(count)[-_ROWS_AT_EACH_END:]})
    rows = [Row(int(table.lines[row]), [c.text(row) for c in table.columns]) for row in ends]
    for line, (name, *cells) in (*rows_above, *rows):
        if _holds_classes(name, cells, len(points)) and not any(map(_may_be_label, points)):
            row = f"Line {line}, {quoted(name)}," if name else f"Line {line}"
            problem = f"{row} seems to hold the classes, with a column for each point."
            return Doubt(problem, Remedy("transpose"))
    return None


def _are_names(column: Column) -> bool:
    if column.codes is None or 2 * np.isfinite(column.numbers).sum() > len(column.numbers):
        return False
    return len(column.texts) > 0.75 * len(column.numbers)


def _holds_classes(name: str, cells: Sequence[str], points: int) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    if 2 * len(filled) <= points or not 2 <= len(set(filled)) <= min(_MAX_CLASSES, points // 2):
        return False
    if name.casefold() in _CLASS_ROW_NAMES:
        return True
    are_units = all(UNIT.fullmatch(cell.strip("()[]")) for cell in filled)
    return not (are_units or any(map(is_number, filled)))


def _may_be_label(column: Column) -> bool:
    """Whether the column is named like a label, or holds a few repeating integers."""
    if column.header.casefold() in LABEL_NAMES:
        return True
    numbers = column.numbers[np.isfinite(column.numbers)]
    values = np.unique(numbers)
    are_whole = bool((values == np.round(values)).all())
    return are_whole and 2 <= len(values) <= min(_MAX_NUMBERED_CLASSES, len(numbers) // 2)
