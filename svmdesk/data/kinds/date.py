"""A column of dates, with or without times. A dataset holds them as days since 1970-01-01."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.kinds.base import Cells, ColumnKind, KindNote, KindOptions
from svmdesk.data.kinds.date_spelling import ORDERS, is_date, read_date
from svmdesk.data.kinds.profile import profile
from svmdesk.data.table import Column, number_text
from svmdesk.data.wording import quoted
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.calendar import ASPECTS, date_text
from svmdesk.model.errors import InputError, Remedy

# A spreadsheet counts days from 1899-12-30. These serial numbers are in 1927 and 2119.
FIRST_SERIAL, LAST_SERIAL = 10_000, 80_000
SERIAL_OF_1970 = 25_569
_NAMED_DATE = re.compile(r"(?<![A-Za-z])(?:date|DATE)(?![a-z])|Date(?![a-z])")
# As in spend_to_date and PriceAtDate, which are amounts.
_NAMED_AMOUNT = re.compile(r"(?:[-_ ](?i:to|at|on|by)[-_ ]|[a-z](?:To|At|On|By))(?i:date)")
_SERIAL_OF_2070 = 62_094
_SAMPLED_TEXTS = 200
_LEAST_SHARE_OF_DATES = 0.9
_DATES_PER_SLIP = 4  # more dates than this must show an order for each one that contradicts it
_OTHER_ORDER = {"dmy": "mdy", "mdy": "dmy"}
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}
_DAYS = WeakKeyDictionary[Column, dict[str, Floats]]()  # by order


@dataclass(frozen=True, kw_only=True)
class DateKind(ColumnKind):
    order: str = ""  # "dmy" or "mdy", for a date such as 01/02/2024; empty if none is known
    counts_days: bool = True  # whether the number of days is a feature

    name = "date"
    variants = ORDERS

    def __post_init__(self) -> None:
        if self.order not in ("", *ORDERS):
            raise ValueError("unknown order of day and month")

    @classmethod
    def recognise(cls, column: Column) -> str | None:
        held = profile(column)
        if held.words <= held.numbers:
            is_named = not held.words and _NAMED_DATE.search(column.header)
            return _as_numbers(column) if is_named else None
        sample, dates, others = _sample(held.texts), [], 0
        allowed = max(1, (1 - _LEAST_SHARE_OF_DATES) * len(sample))
        for text in sample:
            if is_date(text):
                dates.append(text)
            elif (others := others + 1) > allowed:
                return None
        return f"It holds dates, such as {quoted(dates[0])}." if len(dates) > others else None

    @classmethod
    def for_column(cls, column: Column, options: KindOptions, variant: str = "") -> Self:
        order = variant or _order_of(profile(column).texts)
        return cls(missing=options.missing or (), keeps_case=options.keep_case, order=order)

    @property
    def spelling(self) -> str:
        return f"{self.name}:{self.order}" if self.order else self.name

    @property
    def noun(self) -> str:
        return f"{self.name} with the {_ORDER_NAMES[self.order]}" if self.order else self.name

    @property
    def aspects(self) -> tuple[str, ...]:
        return tuple(aspect for aspect in ASPECTS if self.counts_days or aspect != "days")

    def can_read(self, column: Column) -> bool:
        return bool(self.order) or not _ambiguous(_sample(profile(column).texts))

    def check(self, column: Column) -> None:
        if not self.can_read(column):
            note = self._order_needed(column)
            raise InputError(note.text, note.remedy)
        if profile(column).filled and np.isnan(self.read(column, ".").numbers).all():
            raise InputError(f"{column.name} holds no {self.noun}, so it cannot be read as dates.")

    def times(self, column: Column, decimal: str) -> Floats:
        """If the order of day and month is unsettled, take the one that the rows follow better."""
        if self.can_read(column):
            return self.read(column, decimal).numbers
        readings = (replace(self, order=order).read(column, decimal).numbers for order in ORDERS)
        return max(readings, key=lambda days: abs(np.nansum(np.sign(np.diff(days)))))

    def as_time_only(self) -> Self:
        return replace(self, counts_days=False)

    def as_feature(self) -> Self:
        return replace(self, counts_days=True)

    def read(self, column: Column, decimal: str, among: Mask | None = None) -> Cells:
        column = self.without_codes(column)
        known = _DAYS.setdefault(column, {})
        if self.order not in known:
            known[self.order] = _days(column, self.order)
        return Cells(known[self.order])

    def read_new(
        self, column: Column, decimal: str, known: tuple[str, ...], mean: float
    ) -> tuple[Column, Cells]:
        """Read by training's order of day and month. Only if it had none do the cells settle it."""
        column = self.without_codes(column)
        texts = profile(column).texts
        if self.order:
            _refuse_the_other_order(column, self.order)
        kind = replace(self, order=self.order or _order_of(texts))
        if not kind.order and (example := _ambiguous(texts)):
            raise InputError(f"{_unsettled(column, example)} Write its dates as 2024-01-31.")
        return column, kind.read(column, decimal)

    def text(self, cell: float) -> str:
        return date_text(cell)

    def notes(self, column: Column) -> Iterator[KindNote]:
        if not self.can_read(column):
            yield self._order_needed(column)
        elif self.order and (example := _ambiguous(_sample(profile(column).texts))):
            order = _ORDER_NAMES[self.order]
            yield KindNote(f"In {column.name}, a date such as {quoted(example)} has the {order}.")

    def _order_needed(self, column: Column) -> KindNote:
        return KindNote(
            _unsettled(column, _ambiguous(_sample(profile(column).texts))),
            Remedy("kind", tuple(f"{column.name}={self.name}:{order}" for order in ORDERS)),
        )


def _as_numbers(column: Column) -> str | None:
    """Why a column of numbers that is named as a date holds dates, if it does."""
    held, sample = profile(column), column.sampled(_SAMPLED_TEXTS).numbers
    numbers = [held.low, held.high, *sample[np.isfinite(sample)].tolist()]
    if any(_number_as_days(number) is None for number in numbers):
        return None
    is_serial = held.high <= LAST_SERIAL
    if is_serial and (held.high >= _SERIAL_OF_2070 or _NAMED_AMOUNT.search(column.header)):
        return None
    example = date_text(_number_as_days(held.low) or 0.0)
    return f"It is named as a date, and {number_text(held.low)} is read as {example}."


def _unsettled(column: Column, example: str) -> str:
    return (
        f"In {column.name}, {quoted(example)} could have the day or the month first, and the "
        "other cells do not settle it."
    )


def _sample(texts: list[str]) -> list[str]:
    return texts[:: 1 + len(texts) // _SAMPLED_TEXTS]


def _ambiguous(texts: Sequence[str]) -> str:
    """The first text that is one date with the day first and another with the month first."""
    unread = (text for text in texts if read_date(text, "") is None)
    return next((text for text in unread if read_date(text, "dmy") is not None), "")


def _order_of(texts: list[str]) -> str:
    """The order of day and month that parses clearly more of the texts; empty if neither does."""
    for some in (_sample(texts), texts):
        day_first, month_first = (len(_only_readable(some, order)) for order in ORDERS)
        # A few slips become gaps, but a real mixture leaves no way to read 01/02/2024.
        if max(day_first, month_first) > _DATES_PER_SLIP * min(day_first, month_first):
            return "dmy" if day_first > month_first else "mdy"
        if not _ambiguous(some):
            break
    return ""


def _only_readable(texts: Sequence[str], order: str) -> list[str]:
    """The texts that are dates in this order of day and month, but not in the other."""
    unread = (text for text in texts if read_date(text, _OTHER_ORDER[order]) is None)
    return [text for text in unread if read_date(text, order) is not None]


def _refuse_the_other_order(column: Column, order: str) -> None:
    """Raise InputError if too many of a new table's dates contradict training to be slips."""
    texts, other = profile(column).texts, _OTHER_ORDER[order]
    against = _only_readable(texts, other)
    if len(against) > 1 and len(_only_readable(texts, order)) <= _DATES_PER_SLIP * len(against):
        raise InputError(
            f"In {column.name}, dates such as {quoted(against[0])} have the {_ORDER_NAMES[other]}, "
            f"but the model was trained with the {_ORDER_NAMES[order]}. "
            "Write its dates as 2024-01-31."
        )


def _days(column: Column, order: str) -> Floats:
    days = np.full(len(column.numbers), np.nan)
    if column.codes is not None:
        by_code = np.full(len(column.texts) + 1, np.nan)
        used = np.flatnonzero(np.bincount(column.codes + 1)[1:])
        by_code[used] = [read_date(column.texts[code], order) for code in used.tolist()]
        days = by_code.take(column.codes)  # code −1 selects the appended entry
    if (rows := np.flatnonzero(np.isfinite(column.numbers))).size:
        numbers, inverse = np.unique(column.numbers[rows], return_inverse=True)
        days[rows] = np.array(list(map(_number_as_days, numbers.tolist())), np.float64)[inverse]
    return days


def _number_as_days(number: float) -> float | None:
    """A number is a spreadsheet's serial number of a date, or has the form 20240131."""
    if FIRST_SERIAL <= number <= LAST_SERIAL:
        return number - SERIAL_OF_1970
    return read_date(number_text(number), "") if 1e7 <= number < 1e8 else None
