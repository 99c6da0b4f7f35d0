"""The base class of the column kinds, such as number, category and date."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from svmdesk.data.classes import has_value, rows_of_class
from svmdesk.data.spelling import read_number
from svmdesk.data.table import Column, number_text
from svmdesk.data.wording import quoted
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.errors import InputError, Remedy


@dataclass(frozen=True)
class KindOptions:
    """The user's options for reading, which apply to all columns of a table."""

    missing: tuple[str, ...] | None = None  # the codes that mean a gap; None guesses them
    keep_case: bool = False


@dataclass(frozen=True)
class KindNote:
    """A sentence on how a column was read, where that is not obvious from its cells."""

    text: str
    remedy: Remedy | None = None


class Cells(NamedTuple):
    """A column as a dataset holds it."""

    numbers: Floats  # a number, or an index into `values`; NaN is a gap
    values: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class ColumnKind(ABC):
    """All that is needed to read a column the same way again, in this file or another."""

    missing: tuple[str, ...] = ()  # codes that mean a gap, besides the usual words such as NA
    keeps_case: bool = False  # whether values, and a label's classes, are case-sensitive

    name: ClassVar[str]
    holds_numbers: ClassVar[bool] = False  # whether the cells are typed as numbers
    variants: ClassVar[tuple[str, ...]] = ()  # what may follow the name, as in date:dmy

    @classmethod
    @abstractmethod
    def recognise(cls, column: Column) -> str | None:
        """Why the column is of this kind, as a sentence, or None if it is not."""

    @classmethod
    @abstractmethod
    def for_column(cls, column: Column, options: KindOptions, variant: str = "") -> Self:
        """Create a kind for the column, inferring details such as its unit from the cells."""

    @abstractmethod
    def read(self, column: Column, decimal: str, among: Mask | None = None) -> Cells:
        """Convert the column's cells to numbers. `decimal` is the table's decimal mark.

        If the numbers index a list of values, that list has only the values in the rows `among`.
        """

    @abstractmethod
    def read_new(
        self, column: Column, decimal: str, known: tuple[str, ...], mean: float
    ) -> tuple[Column, Cells]:
        """Read a column of a table to be predicted. Returns it respelled as in training, and Cells.

        `known` are the values that training had, and `mean` is the training mean of the column's
        first feature.
        """

    @abstractmethod
    def notes(self, column: Column) -> Iterator[KindNote]: ...

    @property
    def spelling(self) -> str:
        """The text that `parse_kind` takes for this kind."""
        return self.name

    @property
    def noun(self) -> str:
        """What a readable cell is, as in “date with the day first”."""
        return self.name

    @property
    def is_plain_number(self) -> bool:
        """Whether the cells are bare numbers, as opposed to text of any sort."""
        return False

    @property
    def aspects(self) -> tuple[str, ...]:
        """The parts of a cell that the model uses, such as a date's month; see `ASPECTS`."""
        return ()

    def text(self, cell: float) -> str:
        """The text of one of the numbers that `read` gives."""
        return number_text(cell)

    def read_typed(self, text: str, decimal: str) -> float:
        """Convert one typed text as `read` would.

        Raises InputError if the text is neither readable nor a way to write a missing value.
        """
        number = read_number(text, decimal)
        column = Column("", "", np.array([number], np.float64), np.zeros(1, np.int32), (text,))
        (cell,) = self.read(column, decimal).numbers.tolist()
        if math.isnan(cell) and has_value(self.without_codes(column)).all():
            raise InputError(f"{quoted(text)} is not a {self.name}.")
        return float(cell)

    def can_read(self, column: Column) -> bool:
        """False if the user must first resolve an ambiguity, which one of the notes describes."""
        return True

    def check(self, column: Column) -> None:
        """Raises InputError if the column cannot be read as this kind."""
        return

    def times(self, column: Column, decimal: str) -> Floats | None:
        """A number for each row that sorts the rows by time; None if this kind has no order."""
        return self.read(column, decimal).numbers

    def as_time_only(self) -> Self | None:
        """The kind to use if the column is only the time column; None if it gives no features."""
        return None

    def as_feature(self) -> Self:
        """The reverse of `as_time_only`."""
        return self

    def without_codes(self, column: Column) -> Column:
        """The column, with an empty cell for each of the `missing` codes."""
        return blanked(column, self.missing)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name} | vars(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Raises LookupError, TypeError or ValueError if it is damaged."""
        fields: dict[str, Any] = {}
        for key, default in vars(cls()).items():
            value = stored[key]
            fields[key] = value = tuple(value) if isinstance(value, list) else value
            if type(value) is not type(default):
                raise TypeError(f"expected {type(default).__name__}")
        if not all(isinstance(code, str) for code in fields["missing"]):
            raise TypeError("expected str")
        return cls(**fields)


def blanked(column: Column, codes: tuple[str, ...]) -> Column:
    """The column, with an empty cell wherever it has one of the codes."""
    for code in codes:
        if (rows := rows_of_class(column, code)).any():
            column = replace(
                column,
                numbers=np.where(rows, np.nan, column.numbers),
                codes=None if column.codes is None else np.where(rows, -1, column.codes),
            )
    return column
