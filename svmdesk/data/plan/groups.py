"""Finds the column that says which rows belong together, such as those of one patient."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.profile import profile
from svmdesk.data.plan import headers
from svmdesk.data.plan.reason import IDENTIFIER, Reason
from svmdesk.data.plan.unused import FEWEST_ROWS_PER_VALUE
from svmdesk.data.plan.values import are_all_different, count_values, is_measurement
from svmdesk.data.table import Column, Table
from svmdesk.model.arrays import Indices

_FEWEST_NAMED_GROUPS = 10
_FEWEST_UNNAMED_GROUPS = 20
_SAMPLED_TEXTS = 200
_SAMPLED_ROWS = 50_000
_FEWEST_PAIRS = 20
# The limit on how often two rows of a group differ in label, relative to any two rows.
_MOST_DISAGREEMENT = 0.15
_NOT_A_CODE = re.compile(r"\W*9(?:\W+9){1,2}\W*(?:A\W*)?")  # a range, a time of day or a version


@dataclass(frozen=True)
class _Candidate:
    column: int
    strength: int
    evidence: str


def find_group(
    table: Table, label: int, kinds: Sequence[ColumnKind], among: Iterable[int]
) -> tuple[int, Reason] | None:
    """Find the group column. The strongest evidence wins, and a tie goes to the largest groups."""
    found = (_candidate(table, label, index, kinds[index]) for index in among)
    if not (candidates := [each for each in found if each]):
        return None
    best = max(candidates, key=lambda c: (c.strength, -count_values(table.columns[c.column])))
    count = count_values(table.columns[best.column])
    return best.column, Reason("the groups", f"Its {count:,} values repeat, and {best.evidence}.")


def why_no_feature(column: Column, *, has_groups: bool = False) -> Reason | None:
    """Why a repeating identifier is left out even though it does not form the groups."""
    is_id, is_subject = headers.names_an_identifier(column), headers.names_a_subject(column)
    if not (is_id or (is_subject and has_groups)) or is_measurement(column):
        return None
    if (is_id and is_subject) or count_values(column) >= _FEWEST_NAMED_GROUPS:
        return Reason(IDENTIFIER, "It is named as an identifier, so it describes nothing.")
    return None


def _candidate(table: Table, label: int, index: int, kind: ColumnKind) -> _Candidate | None:
    column, is_category = table.columns[index], isinstance(kind, CategoryKind)
    is_id, is_subject = headers.names_an_identifier(column), headers.names_a_subject(column)
    if is_id or is_subject:
        is_code = is_category or (kind.is_plain_number and not is_measurement(column))
        if not is_code or count_values(column) < _FEWEST_NAMED_GROUPS or are_all_different(column):
            return None
        evidence = f"it is named as {'a subject' if is_subject else 'an identifier'}"
        return _Candidate(index, 2 + is_id + 2 * is_subject, evidence)
    if not is_category:
        return None
    most = profile(column).filled / FEWEST_ROWS_PER_VALUE
    if not _FEWEST_UNNAMED_GROUPS <= count_values(column) <= most:
        return None
    if _decides_the_label(column, table.columns[label]):
        return _Candidate(index, 2, "the label hardly changes within a value")
    if _are_codes_of_one_pattern(column):
        return _Candidate(index, 1, "they are codes of one pattern")
    return None


def _are_codes_of_one_pattern(column: Column) -> bool:
    """Whether the values are codes like P01 and P02, or numbers with leading zeros."""
    held = profile(column)
    if held.numbers:
        return bool(held.padded) and not held.words
    texts = held.texts[:: 1 + len(held.texts) // _SAMPLED_TEXTS]
    patterns = {re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "A", text.strip())) for text in texts}
    pattern = patterns.pop()
    return not patterns and "9" in pattern and not _NOT_A_CODE.fullmatch(pattern)


def _decides_the_label(column: Column, label: Column) -> bool:
    """Whether rows with the same value in the column nearly always have the same label.

    It compares pairs of rows, because a rare class makes any value look nearly pure.
    """
    count = len(column.numbers)
    rows = np.arange(count)
    if count > _SAMPLED_ROWS:
        rows = np.random.default_rng(0).choice(count, _SAMPLED_ROWS, replace=False)
    values, classes = _value_indices(column, rows), _value_indices(label, rows)
    is_known = (values >= 0) & (classes >= 0)
    values, classes = values[is_known], classes[is_known]
    within = _equal_pairs(values)
    if within < _FEWEST_PAIRS:
        return False
    differ_within = 1 - _equal_pairs(values * (classes.max() + 1) + classes) / within
    differ_overall = 1 - _equal_pairs(classes) / _equal_pairs(np.zeros_like(classes))
    return differ_within < _MOST_DISAGREEMENT * differ_overall


def _value_indices(column: Column, rows: Indices) -> Indices:
    """For each of the rows, a number that stands for its value; −1 for an empty cell."""
    numbers = column.numbers[rows]
    indices = np.where(np.isnan(numbers), -1, np.unique(numbers, return_inverse=True)[1])
    if column.codes is None:
        return indices
    codes = column.codes[rows]
    is_filled = np.array([*map(bool, column.texts), False])[codes]
    return np.where(np.isnan(numbers) & is_filled, len(rows) + codes, indices)


def _equal_pairs(keys: Indices) -> int:
    sizes = np.unique(keys, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2
