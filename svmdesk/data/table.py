"""A table as it was read: named columns of cells, each row with its line in the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Indices, Sparse, dense_row
from svmdesk.model.errors import Remedy, Setting

Declared = Literal["category", "date"] | None


@dataclass(frozen=True)
class Doubt:
    """An ambiguity in the input. A command refuses it; the window shows a guess and asks."""

    # What is ambiguous, with its line or column, but without the file's or option's name.
    problem: str
    remedy: Remedy

    @property
    def topic(self) -> Setting:
        return self.remedy.setting


@dataclass(frozen=True)
class ReadOptions:
    """The user's plan on how to read a file. None means: detect it."""

    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    transpose: bool = False


class SparseNumbers(NamedTuple):
    """A column's numbers, as a row of the matrix that a sparse table's columns share."""

    matrix: Sparse
    row: int


class _Numbers:
    """A column's `numbers`. They may be given as SparseNumbers, and are always read as an array.

    So `replace` makes a dense column of a view.
    """

    def __get__(self, column: "Column | None", owner: type) -> Floats:
        if column is None:
            raise AttributeError  # which tells `dataclass` that there is no default
        held = column._held
        return dense_row(*held) if isinstance(held, SparseNumbers) else held

    def __set__(self, column: "Column", held: Floats | SparseNumbers) -> None:
        object.__setattr__(column, "_held", held)


@dataclass(frozen=True, eq=False)
class Column:
    """A column's cells as numbers, plus the texts of those that are not numbers.

    If the table was read verbatim, numeric cells also keep their text.
    """

    name: str  # unique in its table and never empty
    header: str  # as typed; empty if there was none
    numbers: _Numbers = _Numbers()  # NaN where the cell is not a finite number
    codes: NDArray[np.int32] | None = None  # index into `texts`, or −1 for no text
    texts: tuple[str, ...] = ()
    position: int | None = None  # the column's index in the source spreadsheet; A is 0
    role: Literal["label", "ignored"] | None = None  # if the file declares one
    declared: Declared = None  # its kind, if the file declares one
    value_labels: "ValueLabels | None" = None  # for matching a new file to a model; never saved
    has_percentages: bool = False  # whether some numbers were written as 50%; never saved
    _held: Floats | SparseNumbers = field(init=False, repr=False)

    @property
    def view(self) -> SparseNumbers | None:
        """Where its numbers are, if it is a view of a sparse matrix; see data/sparse.py."""
        return self._held if isinstance(self._held, SparseNumbers) else None

    def text(self, row: int) -> str:
        """The cell as it is shown and exported."""
        if self.codes is not None and self.codes[row] >= 0:
            return self.texts[int(self.codes[row])]
        if (view := self.view) is not None:
            return number_text(float(view.matrix[view.row, row]))
        return number_text(float(self.numbers[row]))

    def sampled(self, most: int) -> "Column":
        """The column with at most so many of its rows, evenly spaced."""
        if len(self.numbers) <= most:
            return self
        rows = slice(None, None, 1 + len(self.numbers) // most)
        codes = None if self.codes is None else self.codes[rows]
        return replace(self, numbers=self.numbers[rows], codes=codes, value_labels=None)


@dataclass(frozen=True, eq=False)
class ValueLabels:
    """An SPSS or Stata column as it is stored, in codes, and the label of each code."""

    stored: Column
    labels: Mapping[str | float, str]


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # the file's name without its folder, or "Pasted cells"
    columns: tuple[Column, ...]
    lines: Indices  # each row's 1-based line of the file; 0 for a row added by hand
    has_header: bool = True
    decimal: str = "."
    sheets: tuple[str, ...] = ()  # what `--sheet` can choose: sheets, matrices or archived files
    sheet: str | None = None
    sparse: bool = False  # it came from LIBSVM's format, where an absent feature is 0
    encoding: str | None = None  # None for Unicode and for binary formats
    is_encoding_assumed: bool = False
    transposed: bool = False  # each row was a column of the source; `lines` holds column numbers
    notes: tuple[str, ...] = ()  # sentences on how it was read, where that is not obvious
    doubts: tuple[Doubt, ...] = ()
    # How far the first row's line is past its record number, which is its row in a spreadsheet.
    # They differ where a cell above it spans several lines of a text file.
    record_offset: int = 0


def number_text(number: float) -> str:
    """The shortest text that reads back as this number; empty for NaN."""
    return "" if number != number else repr(number).removesuffix(".0")
