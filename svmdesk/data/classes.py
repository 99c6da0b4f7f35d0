"""The classes that a column holds, and the rows that belong to each."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmdesk.data.spelling import any_number, are_missing, is_missing
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Codes, Mask

_DASHES = str.maketrans("−–", "--")


@dataclass(frozen=True)
class ClassCount:
    name: str
    count: int


@lru_cache(maxsize=4096)
def class_key(text: str, keep_case: bool = False) -> str | float:
    """A key that is equal for all spellings of one class: 1, 1.0 and +1, or Yes and yes."""
    number = any_number(text)
    if number is not None:
        return number
    text = " ".join(unicodedata.normalize("NFKC", text).split()).translate(_DASHES)
    folded = text.casefold()
    return text if keep_case and folded not in ("true", "false") else folded


def classes_of(
    column: Column, limit: int | None = None, among: Mask | None = None, *, keep_case: bool = False
) -> list[ClassCount]:
    """Count the column's classes, sorted with numbers before text.

    `limit` caps how many are returned, and `among` restricts the count to some rows.
    """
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
            spellings.setdefault(str(class_key(text, keep_case)), []).append(
                (int(uses[code]), text)
            )
    for key in sorted(spellings, key=lambda key: (key.casefold(), key)):
        _, commonest = max(spellings[key])
        found.append(ClassCount(commonest, sum(count for count, _ in spellings[key])))
    return found[:limit]


def rows_of_class(column: Column, name: str, *, keep_case: bool = False) -> Mask:
    """A mask of the rows of class `name`. A missing-value word such as NA can be named too."""
    key = class_key(name, keep_case)
    if isinstance(key, float):
        return np.equal(column.numbers, key)
    if not key:
        return np.zeros(len(column.numbers), np.bool_)
    return _rows_with_texts(column, [class_key(text, keep_case) == key for text in column.texts])


def class_indices(column: Column, names: Sequence[str], *, keep_case: bool = False) -> Codes:
    """For each row, the index of its class in `names`, or −1 if it is not among them."""
    index_of = {class_key(name, keep_case): index for index, name in enumerate(names)}
    indices = np.full(len(column.numbers), -1, np.int16)
    if column.codes is not None:
        keys = (class_key(text, keep_case) for text in column.texts)
        by_code = [index_of.get(key, -1) if isinstance(key, str) else -1 for key in keys]
        indices = np.array([*by_code, -1], np.int16).take(
            column.codes
        )  # code −1 selects the appended entry
    for key, index in index_of.items():
        if isinstance(key, float):
            np.putmask(indices, column.numbers == key, index)
    return indices


def sorted_classes(names: Iterable[str]) -> list[str]:
    """Sort class names: numbers by value, then text alphabetically."""
    return sorted(names, key=lambda name: (isinstance(key := class_key(name), str), key, name))


def missing_value_words(column: Column) -> list[str]:
    """The missing-value words, such as NA, that the column holds, in one spelling each."""
    words = (text.strip() for text in column.texts if text.strip() and is_missing(text))
    return list({class_key(word): word for word in words}.values())


def has_value(column: Column) -> Mask:
    """A mask of the rows whose value is not missing."""
    has_word = _rows_with_texts(column, [not each for each in are_missing(column.texts)])
    return np.logical_or(has_word, np.isfinite(column.numbers))


def _rows_with_texts(column: Column, is_wanted: list[bool]) -> Mask:
    """A mask of the rows whose text is wanted.

    `is_wanted` has a flag for each of `column.texts`.
    """
    if column.codes is None or not any(is_wanted):
        return np.zeros(len(column.numbers), np.bool_)
    if is_wanted.count(True) == 1:
        return np.equal(column.codes, is_wanted.index(True))
    return np.array([*is_wanted, False]).take(column.codes)  # code −1 selects the appended entry
