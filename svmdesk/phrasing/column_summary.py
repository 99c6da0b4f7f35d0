"""Summarises a column for the Data page: a small chart of its values, a few words and its gaps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.data.classes import classes_of
from svmdesk.data.kinds.base import Cells, ColumnKind, KindNote
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, profile
from svmdesk.data.kinds.registry import KIND_SPELLINGS, KINDS
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan.gaps import gaps_in, is_read_as_numbers
from svmdesk.data.plan.plan import Plan, Role
from svmdesk.data.sparse import block_of
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import counted, shortened
from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.errors import Remedy
from svmdesk.model.texts import Texts
from svmdesk.phrasing.notation import number

MOST_BARS = 16

_VALUES_NAMED = 4
_LONGEST_VALUE, _LONGEST_TEXT = 24, 120
_VARIANT_TITLES = {"date:dmy": "date, day first", "date:mdy": "date, month first"}
# By spelling, in the order of a drop-down: the kinds with variants come last.
KIND_TITLES = {
    spelling: _VARIANT_TITLES.get(spelling, spelling)
    for spelling in sorted(
        KIND_SPELLINGS,
        key=lambda each: (each == WordsKind.name, KINDS[each.partition(":")[0]].variants),
    )
}


def kinds_to_offer(table: Table, columns: Iterable[int]) -> dict[str, str]:
    """The titles of the kinds, by spelling. Words are offered only if a column has text."""
    has_text = any(table.columns[index].texts for index in columns)
    return {
        kind: title for kind, title in KIND_TITLES.items() if has_text or kind != WordsKind.name
    }


@dataclass(frozen=True)
class Values:
    headline: str = ""  # the range, or the commonest values
    detail: str = ""
    bars: tuple[int, ...] = ()  # the rows in each bin, or with each of the commonest values
    is_histogram: bool = False


@dataclass(frozen=True)
class ColumnSummary:
    values: Values
    rows: int
    gaps: int
    notes: tuple[KindNote, ...]
    is_unsettled: bool  # it cannot be read until the user answers the question in its notes


def summarise(table: Table, plan: Plan, index: int, removed: Indices) -> ColumnSummary:
    """`removed` are the rows that the user has deleted. A large column takes up to a second."""
    kind, column, is_label = plan.kinds[index], table.columns[index], index == plan.label
    is_filled = ~gaps_in(table, plan, index)
    is_filled[removed] = False
    if not is_filled.any():
        values = Values(detail="no values")
    elif is_read_as_numbers(table, plan, index):
        numbers = kind.read(column, table.decimal).numbers[is_filled]
        values = _distribution(numbers, kind)
        if block_of(table) and 0 < 2 * (others := np.count_nonzero(numbers)) < len(numbers):
            values = replace(values, detail=f"not 0 in {counted(int(others), 'row')}")
    elif isinstance(kind, WordsKind) and not is_label:
        values = _commonest_words(kind.read(column, table.decimal), is_filled)
    else:
        values = _commonest(column, is_filled, kind.keeps_case)
    rows = len(table.lines) - len(removed)
    gaps = rows - int(np.count_nonzero(is_filled))
    notes = () if is_label else tuple(kind.notes(column))
    if plan.role(index) is Role.UNUSED:  # nothing is merged in a column that is not read
        notes = tuple(note for note in notes if note.remedy != Remedy("keep_case"))
    return ColumnSummary(values, rows, gaps, notes, not (is_label or kind.can_read(column)))


def whole_percent(part: int, whole: int) -> str:
    """A rounded share that reads 0% or 100% only if it is exactly that."""
    rounded = round(100 * part / whole)
    if rounded == 0 and part:
        return "<1%"
    return ">99%" if rounded == 100 and part < whole else f"{rounded}%"


def _distribution(numbers: Floats, kind: ColumnKind) -> Values:
    def text(value: float) -> str:
        return number(value) if kind.holds_numbers else kind.text(value).partition(" ")[0]

    low, high = float(numbers.min()), float(numbers.max())
    if low == high:
        return Values(f"always {text(low)}", bars=(len(numbers),))
    has_few_levels = high - low < MOST_BARS and bool((numbers == np.floor(numbers)).all())
    bins = int(high - low) + 1 if has_few_levels else MOST_BARS
    scaled = numbers / max(-low, high)  # or the range of huge numbers would overflow
    shares = (scaled - scaled.min()) / (np.ptp(scaled) or 1)
    bars = np.bincount(np.minimum((shares * bins).astype(np.intp), bins - 1), minlength=bins)
    median = float(np.median(numbers / 2)) * 2
    return Values(
        f"{text(low)} to {text(high)}",
        f"median {text(median)}",
        tuple(bars.tolist()),
        is_histogram=not has_few_levels,
    )


def _commonest(column: Column, is_filled: Mask, keep_case: bool) -> Values:
    if profile(column).values > MOST_COUNTED_VALUES:  # too slow to count, and none is common
        examples = (_short(column.text(row)) for row in np.flatnonzero(is_filled)[:_VALUES_NAMED])
        return Values(", ".join(examples), f"over {MOST_COUNTED_VALUES:,} values")
    found = classes_of(column, MOST_COUNTED_VALUES + 1, is_filled, keep_case=keep_case)
    if len(found) > MOST_COUNTED_VALUES:
        return Values(detail=f"over {MOST_COUNTED_VALUES:,} values")
    found.sort(key=lambda each: -each.count)
    total, named = sum(each.count for each in found), found[:_VALUES_NAMED]
    bars = tuple(each.count for each in found[:MOST_BARS])
    if len(found) == total > 1:
        examples = (_short(each.name) for each in named)
        return Values(", ".join(examples), f"{total:,} values, all different", bars)
    shares = (f"{_short(each.name)} ({whole_percent(each.count, total)})" for each in named)
    return Values(", ".join(shares), counted(len(found), "value"), bars)


def _commonest_words(cells: Cells, is_filled: Mask) -> Values:
    assert isinstance(cells.values, Texts)
    counts = cells.values.counted.counts
    uses = counts[cells.values.indices(cells.numbers[is_filled])].sum(axis=0).astype(np.intp)
    order = np.argsort(-uses, kind="stable")[:MOST_BARS].tolist()
    first = cells.values[int(cells.numbers[is_filled.argmax()])]
    detail = counted(int(np.count_nonzero(uses)), "different word")
    return Values(" ".join(first.split())[:_LONGEST_TEXT], detail, tuple(uses[order].tolist()))


def _short(text: str) -> str:
    text = " ".join(text.split())
    return shortened(text, _LONGEST_VALUE)
