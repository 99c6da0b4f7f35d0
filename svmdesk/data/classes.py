"""The classes that a column holds, and the rows that belong to each."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmdesk.data.spelling import any_number, is_missing
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Mask

_DASHES = str.maketrans("−–", "--")


@dataclass(frozen=True)
class ClassCount:
    name: str
    count: int


@lru_cache(maxsize=4096)
def class_key(text: str) -> str | float:
    """Equal for two spellings of one class: 1, 1.0 and +1, or Yes and yes."""
    number = any_number(text)
    if number is not None:
        return number
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold().translate(_DASHES)


def classes_of(
    column: Column, limit: int | None = None, among: Mask | None = None
) -> list[ClassCount]:
    """The classes in order, numbers before words: at most `limit`, from the rows in `among`."""
    has_number = np.isfinite(column.numbers)
    wanted = True if among is None else among
    values, counts = np.unique(column.numbers[has_number & wanted], return_counts=True)
    found = [
        ClassCount(number_text(value + 0.0), count)  # adding 0 turns −0 into 0
        for value, count in zip(values[:limit].tolist(), counts[:limit].tolist(), strict=True)
    ]
    if column.codes is None or len(found) == limit:
        return found
    uses = np.bincount(column.codes[~has_number & wanted & (column.codes >= 0)])
    codes = np.flatnonzero(uses).tolist()
    if limit is not None and len(codes) > 100 * limit:
        codes = sorted(codes, key=lambda code: column.texts[code].casefold())[: 100 * limit]
    spellings: dict[str, list[tuple[int, str]]] = {}
    for code in codes:
        text = column.texts[code].strip()
        if not is_missing(text):
            spellings.setdefault(str(class_key(text)), []).append((int(uses[code]), text))
    for key in sorted(spellings):
        _, commonest = max(spellings[key])
        found.append(ClassCount(commonest, sum(count for count, _ in spellings[key])))
    return found[:limit]


def members(column: Column, name: str) -> Mask:
    """The rows of one class."""
    key = class_key(name)
    if isinstance(key, float):
        return np.equal(column.numbers, key)
    if is_missing(name):
        return np.zeros(len(column.numbers), np.bool_)
    return _rows_with(column, [class_key(text) == key for text in column.texts])


def filled(column: Column) -> Mask:
    """The rows that hold any class."""
    has_word = _rows_with(column, [not is_missing(text) for text in column.texts])
    return np.logical_or(has_word, np.isfinite(column.numbers))


def _rows_with(column: Column, is_wanted: list[bool]) -> Mask:
    if column.codes is None or not any(is_wanted):
        return np.zeros(len(column.numbers), np.bool_)
    if is_wanted.count(True) == 1:
        return np.equal(column.codes, is_wanted.index(True))
    return np.array([*is_wanted, False]).take(column.codes)  # the code −1 takes the last
