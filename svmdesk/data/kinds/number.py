"""A column of numbers, which may carry a unit, detection limits or codes for a missing value."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from svmdesk.data.booleans import with_booleans_as_numbers
from svmdesk.data.classes import rows_of_class
from svmdesk.data.kinds.base import Cells, ColumnKind, KindNote, KindOptions
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.data.spelling import (
    LIMIT_SIGNS,
    Measure,
    likelier_decimal_mark,
    read_number,
    split_measure,
)
from svmdesk.data.table import Column, number_text
from svmdesk.data.value_labels import as_numeric_feature
from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.errors import InputError, Remedy

_LOW_CODES = (-99.0, -999.0, -9999.0)
_HIGH_CODES = (999.0, 9999.0, 99999.0, 999999.0)
USUAL_CODES = _LOW_CODES + _HIGH_CODES
_LIMITS_NAMED = 3
_SERIAL_OF_2000, _SERIAL_OF_2040 = 36_526, 51_136


@dataclass(frozen=True, kw_only=True)
class NumberKind(ColumnKind):
    unit: str = ""  # that its cells may carry, as in 170 cm
    reads_limits: bool = True  # False in a model from a release in which <0.5 was a gap
    # Whether training's numbers were written as 50%: "yes", "no", or empty if that is not known.
    # It serves only for warnings, so kinds that differ in it are equal.
    percentages: str = field(default="", compare=False)

    name = "number"
    holds_numbers = True

    @classmethod
    def recognise(cls, column: Column) -> str | None:
        held = profile(column)
        if held.kind is Kind.TEXT:
            return None
        if held.kind is Kind.EMPTY:
            return "It is empty."
        return f"It holds numbers with the unit {held.unit}." if held.unit else "It holds numbers."

    @classmethod
    def for_column(cls, column: Column, options: KindOptions, variant: str = "") -> Self:
        missing = _low_codes(column) if options.missing is None else options.missing
        return cls(
            missing=missing,
            keeps_case=options.keep_case,
            unit=profile(column).unit,
            percentages="yes" if column.has_percentages else "no",
        )

    @property
    def is_plain_number(self) -> bool:
        return not self.unit

    def check(self, column: Column) -> None:
        if profile(column).filled and np.isnan(self.read(column, ".").numbers).all():
            raise InputError(f"{column.name} holds no number, so it cannot be read as numbers.")

    def read(self, column: Column, decimal: str, among: Mask | None = None) -> Cells:
        column = self.without_codes(column)
        if column.codes is None or not (spelled := self.spelled_numbers(column, decimal)):
            return Cells(column.numbers)
        by_code = np.array([*(spelled.get(text, np.nan) for text in column.texts), np.nan])
        numbers = by_code.take(column.codes)  # code −1 selects the appended entry
        return Cells(np.where(np.isnan(column.numbers), numbers, column.numbers))

    def read_new(
        self, column: Column, decimal: str, known: tuple[str, ...], mean: float
    ) -> tuple[Column, Cells]:
        column = self.without_codes(with_booleans_as_numbers(as_numeric_feature(column, mean)))
        return column, self.read(column, decimal)

    def spelled_numbers(self, column: Column, decimal: str) -> dict[str, float]:
        """The number for each of the column's texts that has its unit or is a detection limit."""
        measures, mark = self._measures(column), self.decimal_mark(column, decimal)
        numbers = {}
        for text, measure in measures.items():
            if (number := read_number(measure.digits, mark)) is not None:
                numbers[text] = number / 2 if measure.limit == "<" and number > 0 else number
        return numbers

    def decimal_mark(self, column: Column, usual: str) -> str:
        """Choose one decimal mark for all the texts, so that 1,250 beside 0,95 is read as 1.25."""
        return likelier_decimal_mark(
            [each.digits for each in self._measures(column).values()], usual
        )

    def _measures(self, column: Column) -> dict[str, Measure]:
        if not self.unit and LIMIT_SIGNS.keys().isdisjoint(t.lstrip()[:1] for t in column.texts):
            return {}  # without a pass over the rows, as this runs at each step of a drag
        measures = ((text, split_measure(text)) for text in profile(column).texts)
        return {
            text: measure
            for text, measure in measures
            if measure and measure.unit in ("", self.unit)
            if (self.reads_limits if measure.limit else measure.unit)
        }

    def notes(self, column: Column) -> Iterator[KindNote]:
        if self.unit:
            yield KindNote(f"{column.name} is read as numbers, without the unit {self.unit}.")
        for code in self.missing:
            if count := int(rows_of_class(column, code).sum()):
                text = f"In {column.name}, {code} is read as a gap ({counted(count, 'cell')})."
                yield KindNote(text, Remedy("missing", ("",)))
        column = self.without_codes(column)
        if limits := [text for text, each in self._measures(column).items() if each.limit]:
            numbers = self.spelled_numbers(column, ".")
            read = [f"{quoted(t)} as {number_text(numbers[t])}" for t in limits if t in numbers]
            named = first_few(read, _LIMITS_NAMED)
            yield KindNote(f"In {column.name}, detection limits are read as numbers: {named}.")
        if code := _high_code(column):
            text = (
                f"In {column.name}, {code} lies far above the other values. It is read as a "
                "number, but may be a code for a missing value."
            )
            yield KindNote(text, Remedy("missing", (*self.missing, code)))
        if _could_be_serial_dates(column):
            text = f"{column.name} is read as numbers, but they could be a spreadsheet's dates."
            yield KindNote(text, Remedy("kind", (f"{column.name}=date",)))


def _could_be_serial_dates(column: Column) -> bool:
    held = profile(column)
    is_recent = _SERIAL_OF_2000 <= held.low < held.high <= _SERIAL_OF_2040
    # Salaries of this size are round, and dates are not.
    return (
        is_recent
        and all(end.is_integer() for end in (held.low, held.high))
        and bool((column.numbers % 10 > 0).any())
    )


def _low_codes(column: Column) -> tuple[str, ...]:
    """The codes such as −999 that are repeated and lie far below all other values."""
    if profile(column).low not in _LOW_CODES:
        return ()
    numbers = column.numbers
    low, high = _range(numbers[~np.isin(numbers, _LOW_CODES)])
    return tuple(
        number_text(code)
        for code in _LOW_CODES
        if np.count_nonzero(numbers == code) > 1 and low < high
        # Among incomes, −99 is near by any measure of distance, but is the only negative value.
        if low - code > high - low or low > code / 10
    )


def _high_code(column: Column) -> str:
    """A code such as 999 that is repeated and lies far above all other values, if there is one."""
    code = profile(column).high
    if code not in _HIGH_CODES or np.count_nonzero(column.numbers == code) < 2:
        return ""
    low, high = _range(column.numbers[column.numbers != code])
    return number_text(code) if code - high > high - low else ""


def _range(numbers: Floats) -> tuple[float, float]:
    """The least and the greatest number; NaN if there is none."""
    return np.fmin.reduce(numbers, initial=np.nan), np.fmax.reduce(numbers, initial=np.nan)
