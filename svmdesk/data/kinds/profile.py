"""What a column holds, counted once: numbers, numbers with a unit, text, or nothing."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import (
    are_missing,
    has_leading_zero,
    is_limit,
    split_measure,
    with_unlike_units,
)
from svmdesk.data.table import Column
from svmdesk.model.arrays import Floats

MOST_COUNTED_VALUES = 1000  # no column with more can be a feature

_WORDS_THAT_MAKE_TEXT = 5
_MOST_LEVELS = 12
_FEWEST_CODE_CELLS = 3
_CODE = re.compile(r"[A-Z]{1,3}-?\d+(?:\.\d+)?")
_SAMPLED_ROWS = 5000


class Kind(Enum):
    NUMBERS = "numbers"
    MEASURES = "numbers with a unit"
    TEXT = "text"
    EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class Profile:
    kind: Kind
    numbers: int  # how many cells hold one
    words: int  # how many hold any other value
    low: float  # the least of the numbers; NaN if there is none
    high: float
    texts: list[str]  # the different texts of the words
    values: int = 0  # how many different values, if it is not numeric; counted past the limit
    unit: str = ""
    padded: str = ""  # a whole number with a leading zero, if the column is one of such codes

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


def _profile(column: Column) -> Profile:
    has_number = np.isfinite(column.numbers)
    numbers, low, high = int(np.count_nonzero(has_number)), np.nan, np.nan
    if numbers:
        low, high = float(np.fmin.reduce(column.numbers)), float(np.fmax.reduce(column.numbers))
    texts, uses = _words_of(column)
    words = sum(uses)
    counts = numbers, words, low, high, texts
    if not numbers and not words:
        return Profile(Kind.EMPTY if len(has_number) else Kind.NUMBERS, *counts)
    padded = next(filter(has_leading_zero, column.texts), "") if numbers else ""
    if padded and not _are_whole(column.numbers[has_number]):
        padded = ""
    if (
        numbers
        and not padded
        and not column.declared
        and not (column.texts and with_unlike_units(column.texts))
        and _are_measurements(column, numbers, texts, uses)
    ):
        return Profile(Kind.NUMBERS, *counts)
    values = _count_words(texts) + len(np.unique(column.numbers[has_number]))
    unit = "" if numbers else _shared_unit(texts)
    kind = Kind.MEASURES if unit and not column.declared else Kind.TEXT
    return Profile(kind, *counts, values, unit, padded)


def _words_of(column: Column) -> tuple[list[str], list[int]]:
    """The texts that are neither a number nor a word for a gap, and how many cells hold each."""
    if column.codes is None:
        return [], []
    codes = column.codes[np.isnan(column.numbers) & (column.codes >= 0)]
    counts = np.bincount(codes, minlength=len(column.texts))
    is_word = (counts > 0) & ~np.fromiter(are_missing(column.texts), np.bool_)
    return list(compress(column.texts, is_word.tolist())), counts[is_word].tolist()


def _are_measurements(column: Column, numbers: int, texts: list[str], uses: list[int]) -> bool:
    """Whether the texts in a mostly numeric column are typos and detection limits, not codes."""
    if not uses:
        return True
    others = Counter[str]()
    for text, count in zip(texts, uses, strict=True):
        if not is_limit(text):
            others[text] += count
    words, rows = sum(others.values()), len(column.numbers)
    if numbers + sum(uses) - words <= words:
        return False
    if _count_words(list(others)) >= _WORDS_THAT_MAKE_TEXT and 10 * words > rows:
        return False
    codes = sum(count for text, count in others.items() if _CODE.fullmatch(text.strip()))
    if codes >= max(_FEWEST_CODE_CELLS, words / 2, rows / 100):  # as in 250, 401, V45
        return False
    # A dash or a dot stands for a gap, but a word that recurs is one more level: 2, 4, more.
    levels = (count for text, count in others.items() if any(map(str.isalnum, text)))
    if max(levels, default=0) < max(_FEWEST_CODE_CELLS, rows / 50):
        return True
    sample = column.numbers[:: 1 + rows // _SAMPLED_ROWS]
    distinct = np.unique(sample[np.isfinite(sample)])
    return len(distinct) > _MOST_LEVELS or not _are_whole(distinct)


def _are_whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def _count_words(texts: list[str]) -> int:
    keys = set[str | float]()
    for text in texts:
        keys.add(class_key(text))
        if len(keys) > MOST_COUNTED_VALUES:
            break
    return len(keys)


def _shared_unit(texts: list[str]) -> str:
    """The unit that all the texts have, if some are not limits: <5 kg and >5 kg are categories."""
    unit, has_number = "", False
    for text in texts:
        measure = split_measure(text)
        if measure is None or not measure.unit or unit not in ("", measure.unit):
            return ""
        unit, has_number = measure.unit, has_number or not measure.limit
    return unit if has_number else ""
