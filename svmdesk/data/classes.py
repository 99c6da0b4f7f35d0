"""The classes that a column holds, and the rows that belong to each."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmdesk.data.spelling import any_number, is_missing
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Codes, Mask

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
    """The rows of one class. A word such as NA is a class to those who name it."""
    key = class_key(name)
    if isinstance(key, float):
        return np.equal(column.numbers, key)
    if not key:
        return np.zeros(len(column.numbers), np.bool_)
    return _rows_with(column, [class_key(text) == key for text in column.texts])


def places_among(column: Column, names: Sequence[str]) -> Codes:
    """Each row's place in a list of classes, or −1 if it is in none of them."""
    place_of = {class_key(name): place for place, name in enumerate(names)}
    places = np.full(len(column.numbers), -1, np.int16)
    if column.codes is not None:
        keys = (class_key(text) for text in column.texts)
        by_code = [place_of.get(key, -1) if isinstance(key, str) else -1 for key in keys]
        places = np.array([*by_code, -1], np.int16).take(column.codes)  # the code −1 takes the last
    for key, place in place_of.items():
        if isinstance(key, float):
            np.putmask(places, column.numbers == key, place)
    return places


def in_order(names: Iterable[str]) -> list[str]:
    """Classes as they are sorted: numbers, then words."""
    return sorted(names, key=lambda name: (isinstance(key := class_key(name), str), key))


def gap_words(column: Column) -> list[str]:
    """The words such as NA that the column holds, each in one spelling."""
    words = (text.strip() for text in column.texts if text.strip() and is_missing(text))
    return list({class_key(word): word for word in words}.values())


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
