"""What a column holds: numbers, numbers with a unit, text, or nothing."""

import re
from dataclasses import dataclass
from enum import Enum
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import UNIT, any_number, is_missing, likelier_decimal_mark, read_number
from svmdesk.data.table import Column
from svmdesk.model.arrays import Floats

MOST_COUNTED_VALUES = 1000  # no column with more can be a feature

_WORDS_THAT_MAKE_TEXT = 5
_WITH_UNIT = re.compile(rf"([-+−]?[\d.,]+)(?:\s*({UNIT.pattern})|\s+([^\W\d][^\d\s]{{0,11}}))")


class Kind(Enum):
    NUMBERS = "numbers"
    MEASURES = "numbers with a unit"
    TEXT = "text"
    EMPTY = "empty"


@dataclass(frozen=True)
class Profile:
    kind: Kind
    numbers: int  # how many cells hold one
    words: int  # how many hold any other value
    values: int  # how many different ones, if it is not numeric; counted a little past the limit
    unit: str = ""

    @property
    def filled(self) -> int:
        return self.numbers + self.words


_PROFILES = WeakKeyDictionary[Column, Profile]()


def profile(column: Column) -> Profile:
    if (known := _PROFILES.get(column)) is None:
        known = _PROFILES[column] = _profile(column)
    return known


def is_numeric(column: Column) -> bool:
    return profile(column).kind is Kind.NUMBERS


def measures(column: Column, unit: str, decimal: str) -> Floats:
    """The column's numbers, with those of the cells that carry this unit."""
    if column.codes is None:
        return column.numbers
    parts = (_split_unit(text) for text in column.texts)
    spelled = {code: part[0] for code, part in enumerate(parts) if part and part[1] == unit}
    # One mark for the whole column: cell by cell, 1,250 beside 0,95 would be a thousand.
    mark = likelier_decimal_mark(spelled.values(), decimal)
    by_code = np.full(len(column.texts) + 1, np.nan)  # the code −1 takes the last
    for code, digits in spelled.items():
        if (number := read_number(digits, mark)) is not None:
            by_code[code] = number
    return np.where(np.isnan(column.numbers), by_code.take(column.codes), column.numbers)


def _profile(column: Column) -> Profile:
    has_number = np.isfinite(column.numbers)
    numbers = int(np.count_nonzero(has_number))
    if column.codes is None:
        is_empty = len(has_number) > 0 and not numbers
        return Profile(Kind.EMPTY if is_empty else Kind.NUMBERS, numbers, 0, 0)
    uses = np.bincount(column.codes[~has_number & (column.codes >= 0)])
    codes = [code for code in np.flatnonzero(uses).tolist() if not is_missing(column.texts[code])]
    words, texts = int(uses[codes].sum()), [column.texts[code] for code in codes]
    keys = set[str | float]()
    for text in texts:
        keys.add(class_key(text))
        if len(keys) > MOST_COUNTED_VALUES:
            break
    is_wordy = len(keys) >= _WORDS_THAT_MAKE_TEXT and 10 * words > len(has_number)
    if numbers > words and not is_wordy:
        return Profile(Kind.NUMBERS, numbers, words, 0)
    if not words:
        return Profile(Kind.EMPTY, 0, 0, 0)
    values = len(keys) + len(np.unique(column.numbers[has_number]))
    unit = "" if numbers else _shared_unit(texts)
    return Profile(Kind.MEASURES if unit else Kind.TEXT, numbers, words, values, unit)


def _shared_unit(texts: list[str]) -> str:
    unit = ""
    for text in texts:
        parts = _split_unit(text)
        if parts is None or (unit and parts[1] != unit):
            return ""
        unit = parts[1]
    return unit


def _split_unit(text: str) -> tuple[str, str] | None:
    match = _WITH_UNIT.fullmatch(text.strip())
    if match is None or any_number(match[1]) is None:
        return None
    return match[1], match[2] or match[3]
