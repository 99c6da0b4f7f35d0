"""Recognises the columns that a model should not learn from."""

from itertools import takewhile

import numpy as np

from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan import headers
from svmdesk.data.plan.reason import IDENTIFIER, Reason
from svmdesk.data.plan.values import (
    are_all_different,
    are_whole_numbers,
    count_values,
    is_measurement,
    top_numbers,
)
from svmdesk.data.sparse import block_of
from svmdesk.data.table import Column, Table

FEWEST_ROWS_PER_VALUE = 3  # on average, for a value to count as repeating

_MOST_RARE_VALUES = 50  # a category of so few values is a feature even if they seldom repeat
_NEARLY_ALL = 0.9
_FEWEST_ROWS_TO_SUSPECT = 12  # in a smaller table, ordinary whole numbers often all differ
_FEWEST_ROWS_FOR_A_FIRST_COLUMN = 100
_FEWEST_ROWS_TO_COUNT = 8
_LEAST_SERIAL_NUMBER = 100_000
_ROWS_TO_CORRELATE = 1000
_COLUMNS_TO_CORRELATE = 50
_STRONG_CORRELATION = 0.7
_RESULT_HEADERS = {"score", "predicted", "slack", "alpha", "state", "reasons", "warning"}
_RESULT_HEADERS |= {"beta", "residual", "rank", "low", "high"}  # of regression and outliers
_FIRST_RESULTS = ["score", "predicted"], ["predicted", "low", "high"]

_RESULT = Reason("svmdesk's result", "It is a result that svmdesk wrote, so it is not data.")
_LIBSVM_LABEL = Reason("the file's label", "In LIBSVM's format it is the label, and not a feature.")
_IGNORED = Reason("marked so in the file", "The file marks it as a column to leave out.")
_EMPTY = Reason("empty", "It is empty.")
_UNCALCULATED = Reason("uncalculated formulas", "Its formulas have no saved values.")
UNSETTLED = Reason(
    "day or month first?", "Its dates could have the day or the month first, so they are not read."
)
_CONSTANT = Reason("constant", "It has the same value in every row.")
_REMARKS = Reason("remarks", "It has no name and is mostly empty, as remarks beside a table are.")
_ROW_NAMES = Reason(IDENTIFIER, "It has no name, and numbers or names the rows.")
NAMES = Reason("text that hardly repeats", "Its values hardly repeat, as names and remarks do.")
_TOO_MANY_VALUES = Reason(
    f"text with over {MOST_COUNTED_VALUES:,} values",
    f"It has over {MOST_COUNTED_VALUES:,} different values, and each would be a feature.",
)
_NAMED_IDENTIFIER = Reason(IDENTIFIER, "It is named as an identifier, and its values all differ.")
_COUNTS_ROWS = Reason(IDENTIFIER, "It counts the rows.")
_FIRST_AND_DIFFERENT = Reason(
    IDENTIFIER, "It stands first and its whole numbers hardly repeat, as an identifier's do."
)


def barred_columns(table: Table) -> dict[int, Reason]:
    """The columns that are not data: those the file marks as ignored, and svmdesk's results."""
    ignored = (index for index, column in enumerate(table.columns) if column.role == "ignored")
    return dict.fromkeys(ignored, _IGNORED) | dict.fromkeys(_result_columns(table), _RESULT)


def exported_label(table: Table) -> int | None:
    """The label, if the table is svmdesk's export of points. It stands just before the results."""
    results = _result_columns(table)
    is_ranked = any(table.columns[index].header == "rank" for index in results)  # may have no label
    return results[1] - 1 if results[:1] == [0] and not is_ranked else None


def why_unreadable(column: Column, kind: ColumnKind) -> Reason | None:
    if profile(column).kind is Kind.EMPTY:
        return _UNCALCULATED if has_uncalculated_formulas(column) else _EMPTY
    return None if kind.can_read(column) else UNSETTLED


def why_useless(table: Table, index: int, kind: ColumnKind) -> Reason | None:
    """Why the column is never a feature, even if there are few others; None if it can be one."""
    column = table.columns[index]
    is_category, held = isinstance(kind, CategoryKind), profile(column)
    if table.sparse and column.name == "label":
        return _LIBSVM_LABEL
    is_unnamed = table.has_header and headers.is_unnamed(column)
    if is_unnamed and 2 * held.filled <= len(table.lines):
        return _REMARKS
    if isinstance(kind, WordsKind):
        return None
    if is_unnamed:
        # Tables that were stacked keep their own row numbers, which then repeat.
        is_numbering = index == 0 and not is_category and are_whole_numbers(column)
        if is_numbering or are_all_different(column):
            return _ROW_NAMES
    if _is_named_identifier(column):
        return _NAMED_IDENTIFIER
    is_one_value = held.values == 1 and not (kind.keeps_case and len(set(held.texts)) > 1)
    if is_one_value and (held.filled == len(table.lines) or not is_category):
        return _CONSTANT  # in a category, a gap is a second value
    if not is_category:
        return None
    is_sparse = (
        held.values > _MOST_RARE_VALUES and held.filled < FEWEST_ROWS_PER_VALUE * held.values
    )
    if is_sparse or has_a_value_for_each_row(column):
        return NAMES
    return _TOO_MANY_VALUES if held.values > MOST_COUNTED_VALUES else None


def why_dispensable(table: Table, index: int) -> Reason | None:
    """Why a numeric column is left out, provided that two other features remain.

    A textbook's points in a plane may well count up along one axis, or lie on one line.
    """
    column = table.columns[index]
    held = profile(column)
    if table.sparse or held.kind is not Kind.NUMBERS:  # LIBSVM's features keep their indices
        return None
    if held.low == held.high and not held.words:
        # It does no harm, and without a header the weights are matched to columns by position.
        return _CONSTANT if table.has_header else None
    if held.high - held.low < _NEARLY_ALL * held.numbers - 1 or not are_whole_numbers(column):
        return None
    if _counts_rows(column, is_first=index == 0):
        return _COUNTS_ROWS
    if index == 0 and held.numbers >= _FEWEST_ROWS_FOR_A_FIRST_COLUMN:
        return _FIRST_AND_DIFFERENT if _is_like_a_key(table, column) else None
    return None


def zero_views(table: Table) -> dict[int, Reason]:
    """What `why_dispensable` says of the columns of a sparse matrix that hold only 0s."""
    if table.sparse or not table.has_header or (block := block_of(table)) is None:
        return {}
    is_zero = block.of_columns(np.diff(block.matrix.indptr) == 0, False)
    return dict.fromkeys(np.flatnonzero(is_zero).tolist(), _CONSTANT)


def is_a_possible_identifier(table: Table, index: int) -> bool:
    """Whether a first column would be an identifier if the table were longer."""
    column = table.columns[index]
    is_long = profile(column).numbers >= _FEWEST_ROWS_TO_SUSPECT
    return index == 0 and is_long and are_whole_numbers(column) and _is_like_a_key(table, column)


def has_a_value_for_each_row(column: Column) -> bool:
    """Whether nearly every row of a text column has a different value, as with names."""
    held = profile(column)
    if held.values > MOST_COUNTED_VALUES:  # where counting stopped
        return len(held.texts) + held.numbers > _NEARLY_ALL * held.filled
    return held.values > _NEARLY_ALL * held.filled


def _result_columns(table: Table) -> list[int]:
    """The columns that svmdesk adds to exported points and to predictions."""
    names = [column.header for column in table.columns]

    def is_result(index: int) -> bool:
        return names[index] in _RESULT_HEADERS or names[index].split(" ")[0] == "probability"

    openers = {first[0] for first in _FIRST_RESULTS}
    for start in (index for index in range(1, len(names) - 1) if names[index] in openers):
        if any(names[start : start + len(first)] == first for first in _FIRST_RESULTS):
            results = list(takewhile(is_result, range(start, len(names))))
            is_points = names[0] == "line" and names[start + 2 : start + 3] == ["slack"]
            return [0, *results] if is_points else results
    return []


def _is_named_identifier(column: Column) -> bool:
    if not headers.names_an_identifier(column):
        is_long = profile(column).filled >= _FEWEST_ROWS_TO_SUSPECT
        if not (is_long and (headers.names_a_numbering(column) or headers.names_a_subject(column))):
            return False
    return are_all_different(column)


def _counts_rows(column: Column, *, is_first: bool) -> bool:
    """Whether the numbers go up or down by one, except where rows have been removed."""
    numbers = top_numbers(column)
    with np.errstate(over="ignore"):  # an infinite step is not a step of one
        steps = np.diff(numbers)
    if len(numbers) < _FEWEST_ROWS_TO_COUNT:
        return is_first and len(numbers) >= 3 and numbers[0] in (0, 1) and bool((steps == 1).all())
    steps *= 1 if numbers[-1] > numbers[0] else -1
    by_one = np.mean(steps == 1)
    if (steps > 0).all():
        return bool(by_one > 0.5)
    return bool(by_one > _NEARLY_ALL and len(np.unique(numbers)) > _NEARLY_ALL * len(numbers))


def _is_like_a_key(table: Table, column: Column) -> bool:
    if profile(column).low < 0 or headers.names_a_time(column):
        return False
    numbers = top_numbers(column)
    # Without a header to go by, long serial numbers are an identifier even if a few recur.
    if not table.has_header and np.median(numbers) >= _LEAST_SERIAL_NUMBER:
        is_round = np.mean(numbers % 10 == 0) > 0.5
        return not is_round and len(np.unique(numbers)) > _NEARLY_ALL * len(numbers)
    return count_values(column) == profile(column).filled and not _follows_a_measurement(table)


def _follows_a_measurement(table: Table) -> bool:
    """Whether the first column is unsorted and goes with another, as an area goes with a length."""
    first = table.columns[0].numbers[:_ROWS_TO_CORRELATE]
    steps = np.diff(first[np.isfinite(first)])
    if (steps > 0).all() or (steps < 0).all():
        return False
    for column in filter(is_measurement, table.columns[1 : 1 + _COLUMNS_TO_CORRELATE]):
        pairs = np.array([first, column.numbers[:_ROWS_TO_CORRELATE]])
        pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
        if pairs.shape[1] >= _FEWEST_ROWS_TO_SUSPECT:
            with np.errstate(all="ignore"):  # a constant or a huge number gives NaN
                if abs(np.corrcoef(pairs)[0, 1]) > _STRONG_CORRELATION:
                    return True
    return False
