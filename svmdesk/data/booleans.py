"""Matches TRUE and FALSE with 1 and 0, as programs write a boolean either way."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_key, rows_of_class
from svmdesk.data.spelling import any_number
from svmdesk.data.table import Column

_NUMBER_OF = {"TRUE": "1", "FALSE": "0"}
_WORD_OF = {number: word for word, number in _NUMBER_OF.items()}


def boolean_aliases(known: Iterable[str]) -> dict[str, str]:
    """Maps each spelling of a boolean that `known` lacks to the spelling that it has.

    For the values `true` and `false`, that is `{"1": "true", "0": "false"}`. If both 1 and TRUE
    are known, they stay two values.
    """
    by_key = {class_key(name): name for name in known}
    return {
        alias: by_key[class_key(other)]
        for alias, other in (_NUMBER_OF | _WORD_OF).items()
        if class_key(other) in by_key and class_key(alias) not in by_key
    }


def with_booleans_like(column: Column, known: Iterable[str]) -> Column:
    """The column, with its booleans spelled as they are among the `known` values."""
    return _with_replacements(column, boolean_aliases(known))


def with_booleans_as_numbers(column: Column) -> Column:
    return _with_replacements(column, _NUMBER_OF)


def with_one_boolean_spelling(column: Column) -> Column:
    """If a column mixes numbers with TRUE and FALSE, the commoner spelling replaces the other."""
    numbers = np.count_nonzero(np.isfinite(column.numbers))
    if not numbers or _NUMBER_OF.keys().isdisjoint(map(str.upper, column.texts)):
        return column
    words = sum(np.count_nonzero(rows_of_class(column, word)) for word in _NUMBER_OF)
    return _with_replacements(column, _NUMBER_OF if numbers > words else _WORD_OF)


def _with_replacements(column: Column, replacements: Mapping[str, str]) -> Column:
    for old, new in replacements.items():
        if (rows := rows_of_class(column, old)).any():
            number = any_number(new)
            codes = np.full(len(rows), -1, np.int32) if column.codes is None else column.codes
            column = replace(
                column,
                numbers=np.where(rows, np.nan if number is None else number, column.numbers),
                codes=np.where(rows, len(column.texts), codes),
                texts=(*column.texts, new),
            )
    return column
