"""Finds the column that says which rows belong together, such as those of one patient."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.data.plan import headers
from svmdesk.data.plan.reason import IDENTIFIER, Reason
from svmdesk.data.plan.task_choice import MOST_NUMBERED_CLASSES
from svmdesk.data.plan.unused import FEWEST_ROWS_PER_VALUE
from svmdesk.data.plan.values import are_all_different, count_values, is_measurement
from svmdesk.data.table import Column, Table
from svmdesk.model.arrays import Indices

_FEWEST_NAMED_GROUPS = 10
_FEWEST_UNNAMED_GROUPS = 20
_SAMPLED_TEXTS = 200
_SAMPLED_ROWS = 50_000
_FEWEST_PAIRS = 20
_MOST_LABEL_VARIATION = 0.15
_MOST_NESTED_VARIATION = 0.02  # allows for a few slips
# How strong the evidence for a group is. “patient_id” is both a subject and an identifier.
_PATTERN, _BEHAVIOUR, _NAMED_IDENTIFIER, _NAMED_SUBJECT, _NAMED_BOTH = range(5)
_NOT_A_CODE = re.compile(r"\W*9(?:\W+9){1,2}\W*(?:A\W*)?")  # a range, a time of day or a version
_GIVES_THE_LABEL_AWAY = Reason(
    IDENTIFIER, "The label hardly changes within its values, so it would give the label away."
)


@dataclass(frozen=True)
class _Candidate:
    index: int
    strength: int
    evidence: str
    label_variation: float  # see `_label_variation`

    @property
    def decides_the_label(self) -> bool:
        return self.label_variation < _MOST_LABEL_VARIATION


def find_group(
    table: Table, label: int | None, kinds: Sequence[ColumnKind], among: Iterable[int]
) -> tuple[int, Reason] | None:
    """Find the group column.

    One that decides the label would leak most, so it comes first, and then the strongest evidence.
    A coarser column takes its place only if it keeps those groups whole.
    """
    found = (_candidate(table, label, index, kinds[index]) for index in among)
    if not (candidates := [each for each in found if each]):
        return None
    first = max(candidates, key=lambda c: (c.decides_the_label, c.strength, -c.label_variation))
    enclosing = [
        each
        for each in candidates
        if each.decides_the_label or each.strength >= min(first.strength, _NAMED_SUBJECT)
        if each is not first and _is_nested(table.columns[first.index], table.columns[each.index])
    ]
    best = min([first, *enclosing], key=lambda each: count_values(table.columns[each.index]))
    count = count_values(table.columns[best.index])
    return best.index, Reason("the groups", f"Its {count:,} values repeat, and {best.evidence}.")


def why_a_second_group(
    table: Table, label: int | None, index: int, kind: ColumnKind
) -> Reason | None:
    """Why a column that could have been the group is left out, now that another one is."""
    candidate = _candidate(table, label, index, kind)
    return _GIVES_THE_LABEL_AWAY if candidate and candidate.decides_the_label else None


def why_no_feature(column: Column, *, has_groups: bool = False) -> Reason | None:
    """Why a repeating identifier is left out even though it does not form the groups."""
    is_id, is_subject = headers.names_an_identifier(column), headers.names_a_subject(column)
    if not (is_id or (is_subject and has_groups)) or is_measurement(column):
        return None
    if (is_id and is_subject) or count_values(column) >= _FEWEST_NAMED_GROUPS:
        return Reason(IDENTIFIER, "It is named as an identifier, so it describes nothing.")
    return None


def _candidate(table: Table, label: int | None, index: int, kind: ColumnKind) -> _Candidate | None:
    column, is_category = table.columns[index], isinstance(kind, CategoryKind)
    labels = None if label is None else table.columns[label]
    is_id, is_subject = headers.names_an_identifier(column), headers.names_a_subject(column)
    may_be_subjects = headers.may_name_subjects(column)
    if (
        is_id
        or is_subject
        or (not is_category and (may_be_subjects or headers.names_a_code(column)))
    ):
        is_code = is_category or (kind.is_plain_number and not is_measurement(column))
        if not is_code or count_values(column) < _FEWEST_NAMED_GROUPS or are_all_different(column):
            return None
        if not (is_id or is_subject):
            # Trial numbers are equally many too, so a mere code's rows must stand together.
            if not _is_a_panel(column, may_interleave=may_be_subjects):
                return None
            evidence = "its name and their layout suggest an identifier"
            return _Candidate(index, _BEHAVIOUR, evidence, _label_variation(column, labels))
        evidence = f"it is named as {'a subject' if is_subject else 'an identifier'}"
        strength = (_NAMED_BOTH if is_id else _NAMED_SUBJECT) if is_subject else _NAMED_IDENTIFIER
        return _Candidate(index, strength, evidence, _label_variation(column, labels))
    if not is_category:
        return None
    most = profile(column).filled / FEWEST_ROWS_PER_VALUE
    if not _FEWEST_UNNAMED_GROUPS <= count_values(column) <= most:
        return None
    if (variation := _label_variation(column, labels)) < _MOST_LABEL_VARIATION:
        return _Candidate(index, _BEHAVIOUR, "the label hardly changes within a value", variation)
    if _are_codes_of_one_pattern(column):
        return _Candidate(index, _PATTERN, "they are codes of one pattern", variation)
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


def _is_a_panel(column: Column, *, may_interleave: bool) -> bool:
    """Whether each number's rows stand together, or all are equally many. Counts do neither."""
    numbers = column.numbers[np.isfinite(column.numbers)]
    sizes = np.unique(numbers, return_counts=True)[1]
    runs = 1 + np.count_nonzero(np.diff(numbers))
    is_balanced = may_interleave and sizes.min() == sizes.max()
    return bool(np.median(sizes) > 1 and (runs == len(sizes) or is_balanced))


def _is_nested(inner: Column, outer: Column) -> bool:
    """Whether each value of `inner` has one value of `outer`, as a patient has one clinic."""
    return _variation_within(inner, outer, fewest_pairs=1) < _MOST_NESTED_VARIATION


def _label_variation(column: Column, label: Column | None) -> float:
    """How much the label varies within the column's values, from 0 to about 1.

    Measurements are seldom equal, so they are also compared by the spread of their ranks.
    """
    if label is None:
        return 1.0
    variation, rows = _variation_within(column, label), _sampled_rows(column)
    if profile(label).kind is Kind.TEXT or count_values(label) <= MOST_NUMBERED_CLASSES:
        return variation
    values, numbers = _value_indices(column, rows), label.numbers[rows]
    is_known = (values >= 0) & np.isfinite(numbers)
    values, numbers = np.unique(values[is_known], return_inverse=True)[1], numbers[is_known]
    ranks, sizes = np.sort(numbers).searchsorted(numbers), np.bincount(values)
    if (freedom := len(ranks) - len(sizes)) < _FEWEST_PAIRS or not ranks.any():
        return variation
    deviations = ranks - (np.bincount(values, ranks) / sizes)[values]
    return min(variation, float(np.sqrt(deviations @ deviations / freedom) / ranks.std()))


def _variation_within(column: Column, other: Column, fewest_pairs: int = _FEWEST_PAIRS) -> float:
    """How often two rows with the same value in `column` differ in `other`, relative to any two.

    It is 0 if `column` decides `other`, and about 1 if they are unrelated or it cannot be told.
    It compares pairs of rows, because a rare class makes any value look nearly pure.
    """
    rows = _sampled_rows(column)
    values, classes = _value_indices(column, rows), _value_indices(other, rows)
    is_known = (values >= 0) & (classes >= 0)
    values, classes = values[is_known], classes[is_known]
    within = _equal_pairs(values)
    if within < fewest_pairs:
        return 1.0
    differ_within = 1 - _equal_pairs(values * (classes.max() + 1) + classes) / within
    differ_overall = 1 - _equal_pairs(classes) / _equal_pairs(np.zeros_like(classes))
    return differ_within / differ_overall if differ_overall else 1.0


def _sampled_rows(column: Column) -> Indices:
    if (count := len(column.numbers)) <= _SAMPLED_ROWS:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, _SAMPLED_ROWS, replace=False)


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
