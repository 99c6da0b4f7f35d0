"""Recovers what a spreadsheet has changed: it turns 1/4 into 4-Jan, and may show −2 as (2)."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from svmdesk.data.kinds.date_spelling import MONTH_NUMBERS
from svmdesk.homework.sets.roster import name_words

_MONTHS = MONTH_NUMBERS | {"mrz": 3, "mai": 5, "okt": 10, "dez": 12}  # as German Excel has them
_ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00(?::00)?)?")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
_BRACKETED = re.compile(r"\(\s*(\d*[.,]?\d+)\s*\)")
_SERIALS = range(36526, 73051)  # how a spreadsheet stores the days from 2000 to 2099
_SERIAL_EPOCH = date(1899, 12, 30)
# Where 3/20 is no day and month, it becomes the first of March 2020.
_YEARS_FROM_DENOMINATORS = range(2013, 2021)


class Habits(NamedTuple):
    """How the spreadsheet that held a table reads dates and shows negative numbers."""

    day_first: bool
    brackets_negate: bool


HABITS = [Habits(day, brackets) for brackets in (False, True) for day in (False, True)]


def readings(name: str, cell: str, habits: Habits) -> list[str]:
    """What may have been typed as this answer, in a cell that now holds this text."""
    if name != "support_vectors" and (bracketed := _BRACKETED.fullmatch(cell)):
        return ["-" * habits.brackets_negate + bracketed[1]]
    fractions = fractions_behind(cell, day_first=habits.day_first)
    may_be_meant = name == "support_vectors" or not fractions  # as 1-3-12 may
    return [cell] * may_be_meant + fractions


class Date(NamedTuple):
    day: int
    month: int
    year: int | None = None


def fractions_behind(text: str, *, day_first: bool) -> list[str]:
    """What may have been typed in a cell that holds this date. Empty if it holds no date."""
    if numeric := _NUMERIC.fullmatch(text):
        # Such a date is written in the order in which the spreadsheet read it.
        first, second, year = int(numeric[1]), int(numeric[3]), 2000 + int(numeric[4]) % 100
        if year in _YEARS_FROM_DENOMINATORS and 1 in (first, second):
            return [f"{first * second}/{year % 100}"]
        return _with_decimal(first, second) if numeric[2] == "." else [f"{first}/{second}"]
    if (found := _date(text)) is None:
        return []
    day, month, year_if_given = found
    if day == 1 and year_if_given and year_if_given in _YEARS_FROM_DENOMINATORS:
        return [f"{month}/{year_if_given % 100}"]
    if text[0].isalpha():  # Mar-20 is 3/20, whether 20 is a day or a year
        return [f"{month}/{day}"]
    return _with_decimal(day, month) if day_first else [f"{month}/{day}"]


def _with_decimal(day: int, month: int) -> list[str]:
    """Where dates are written with points, the decimal 1.5 becomes the first of May too."""
    return [f"{day}/{month}", *dict.fromkeys([f"{day}.{month}", f"{day}.{month:02}"])]


def _date(text: str) -> Date | None:
    if iso := _ISO.fullmatch(text):
        return Date(int(iso[3]), int(iso[2]), int(iso[1]))
    if re.fullmatch(r"\d{5}", text) and int(text) in _SERIALS:
        day = _SERIAL_EPOCH + timedelta(int(text))
        return Date(day.day, day.month, day.year)
    words = name_words(text)
    months = [_MONTHS[word] for word in words if word.isalpha() and word in _MONTHS]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 4]
    if len(months) != 1 or len(numbers) != len(words) - 1 or len(numbers) not in (1, 2):
        return None
    return Date(numbers[0], months[0], 2000 + numbers[1] % 100 if numbers[1:] else None)
