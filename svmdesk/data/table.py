"""A table as it was read: named columns of cells, each row with its line in the file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import Remedy, Setting


@dataclass(frozen=True)
class Doubt:
    """A guess that a command refuses to make and that the window points at."""

    problem: str  # what has two readings, with its line or column; names no file and no option
    remedy: Remedy

    @property
    def topic(self) -> Setting:
        return self.remedy.setting


@dataclass(frozen=True)
class ReadOptions:
    """What the user settled about how to read a file; None leaves it to detection."""

    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    transpose: bool = False


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as numbers, with a text for those that are no number or must keep their spelling."""

    name: str  # unique in its table and never empty
    header: str  # as typed; empty if there was none
    numbers: Floats  # NaN where the cell is not a finite number
    codes: NDArray[np.int32] | None = None  # index into `texts`, or −1 for no text
    texts: tuple[str, ...] = ()
    position: int | None = None  # where a spreadsheet shows it in the source, with A as 0
    role: Literal["label", "ignored"] | None = None  # as the file itself marks it
    value_labels: "ValueLabels | None" = None  # for matching a new file to a model; never saved

    def text(self, row: int) -> str:
        """The cell as it is shown and exported."""
        if self.codes is not None and self.codes[row] >= 0:
            return self.texts[int(self.codes[row])]
        return number_text(float(self.numbers[row]))


@dataclass(frozen=True, eq=False)
class ValueLabels:
    """The two readings of an SPSS or Stata column: its stored codes, and the label of each code."""

    stored: Column
    labels: Mapping[str | float, str]


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # the file's name without its folder, or "Pasted cells"
    columns: tuple[Column, ...]
    lines: Indices  # each row's 1-based line of the file; 0 for a row added by hand
    has_header: bool = True
    decimal: str = "."
    sheets: tuple[str, ...] = ()  # empty unless it came from a workbook
    sheet: str | None = None
    sparse: bool = False  # it came from LIBSVM's format, where an absent feature is 0
    encoding: str | None = None  # of text that is not Unicode
    is_encoding_assumed: bool = False
    transposed: bool = False  # each row was a column of the source, and `lines` counts those
    notes: tuple[str, ...] = ()  # sentences on how it was read, where that is not obvious
    doubts: tuple[Doubt, ...] = ()


def number_text(number: float) -> str:
    """The shortest text that reads back as this number; empty for NaN."""
    return "" if number != number else repr(number).removesuffix(".0")
