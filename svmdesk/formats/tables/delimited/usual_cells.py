"""What the columns of delimited text usually hold, for deciding whether a line is a row."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from svmdesk.data.spelling import is_missing, is_number

_MAX_SAMPLED = 200
_MIN_ROWS = 4  # fewer say little about a column


class _Column(NamedTuple):
    values: Counter[str]
    filled: int
    is_numeric: bool
    is_categorical: bool


class UsualCells:
    """Learns from blocks of lines, read by RFC 4180, so that a valid file shows its true rows."""

    def __init__(
        self, blocks: Sequence[list[str]], delimiter: str, split: Callable[[str], list[str]]
    ) -> None:
        self._blocks, self._split = blocks, split
        self._rows = [row for block in blocks for row in _records(block, delimiter)]
        self._columns: dict[int, _Column] = {}
        self.widths = {len(row) for row in self._rows if len(row) > 1 and "\n" not in "".join(row)}

    def is_value(self, column: int, cell: str) -> bool:
        """Whether the cell is a number, or occurs in this column."""
        return is_number(cell) or (bool(cell) and (column, cell) in self._cells_of_lines)

    def tally(self, cells: Iterable[tuple[int, str]], neighbour: Sequence[str]) -> tuple[int, int]:
        """How many of the (column, cell) pairs fit their column, and how many are foreign to it.

        Free text and missing values are neither. `neighbour` is a line to compare with where a
        stray quote has swallowed nearly all the rows.
        """
        fits = [self._fits(i, cell.strip(), neighbour) for i, cell in cells if not is_missing(cell)]
        return fits.count(True), fits.count(False)

    def _fits(self, index: int, cell: str, neighbour: Sequence[str]) -> bool | None:
        column = self._column(index)
        if column.is_categorical:
            return cell in column.values
        if column.is_numeric:
            return is_number(cell)
        if column.filled >= _MIN_ROWS:  # free text, in which a phrase may recur by chance
            return True if 3 * column.values[cell] > column.filled else None
        if any(map(is_number, neighbour[index : index + 1])):
            return is_number(cell)
        return True if neighbour and self._cells_of_lines[index, cell] > 1 else None

    def _column(self, index: int) -> _Column:
        if index not in self._columns:
            cells = [row[index].strip() for row in self._rows if index < len(row)]
            cells = [cell for cell in cells if cell]
            values, sample = Counter(cells), cells[:_MAX_SAMPLED]
            is_numeric = 2 * sum(map(is_number, sample)) >= len(sample) > 0
            repeats = 4 if is_numeric else 2  # measurements also repeat by chance
            is_categorical = len(cells) >= max(_MIN_ROWS, repeats * len(values))
            self._columns[index] = _Column(values, len(cells), is_numeric, is_categorical)
        return self._columns[index]

    @cached_property
    def _cells_of_lines(self) -> Counter[tuple[int, str]]:
        """How often each (column, cell) occurs in a sample, if every line is taken for a row."""
        lines = chain.from_iterable(islice(block, _MAX_SAMPLED) for block in self._blocks)
        return Counter(entry for line in lines for entry in enumerate(self._split(line)))


def _records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    with suppress(csv.Error):  # a stray quote may make a cell too long
        ended = (line + "\n" for line in lines)
        yield from csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
