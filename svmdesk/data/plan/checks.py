"""Checks that a plan's features can be used, before anything is encoded."""

from collections.abc import Collection
from typing import NamedTuple

from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.limits import MAX_CELLS, MAX_FEATURES, MAX_SPARSE_FEATURES
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.values import count_values
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Table
from svmdesk.model.calendar import ASPECTS
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.learning.encoder import are_mostly_zeros

_MOST_DATE_FEATURES = 1 + 12 + 7 + 1  # the days, each month, each weekday and the hour


class _Size(NamedTuple):
    width: int  # the most features that a column can give
    cells: int  # how many of their cells may differ from 0
    is_words: bool = False


def check_features(table: Table, plan: Plan) -> None:
    """Raise InputError if a feature cannot be used, or if the features exceed the size limits."""
    if plan.label is not None and plan.label in plan.features:
        name = table.columns[plan.label].name
        raise InputError(f"{name} is the label, so it cannot be a feature.", Remedy("label"))
    sizes = []
    for index in _dense_features(table, plan, plan.features):
        column = table.columns[index]
        if profile(column).kind is Kind.EMPTY:
            state = "has no values" if has_uncalculated_formulas(column) else "is empty"
            raise _refusal(f"{column.name} {state}, so it cannot be a feature.")
        if not plan.kinds[index].can_read(column):
            plan.kinds[index].check(column)
        if _is_too_varied(table, plan, index):
            raise _refusal(
                f"{column.name} is text with over {MOST_COUNTED_VALUES:,} different values, and "
                "each would be a feature of its own. Leave it out, group its values, or read it "
                "as words."
            )
        sizes.append(_size(table, plan, index))
    check_selection(plan)
    if excess := _excess(table, sizes):
        raise _refusal(excess)


def check_selection(plan: Plan) -> None:
    """Raise InputError if the plan selects among columns that cannot be ranked."""
    if plan.select is not None and (reason := why_not_selected(plan)):
        raise _refusal(reason)


def why_not_selected(plan: Plan) -> str | None:
    """Why the plan's columns cannot be ranked, or None if they can."""
    if len(plan.features) > MAX_FEATURES:
        return f"columns can be selected only from among {MAX_FEATURES:,} or fewer."
    if any(isinstance(plan.kinds[index], WordsKind) for index in plan.features):
        return "columns cannot be selected beside free text. Keep all, or leave it out."
    return None


def features_over_the_limits(
    table: Table, plan: Plan, features: Collection[int], time: int | None
) -> list[int]:
    """The columns to leave out so that the rest fit within the limits: `time`, then the widest."""
    columns = features if time is None else {*features, time}
    # Free text is what its table is about, so past the limits it is refused and not left out.
    others = (
        i for i in _dense_features(table, plan, columns) if not isinstance(plan.kinds[i], WordsKind)
    )
    sizes = {index: _size(table, plan, index) for index in others}
    dropped: list[int] = []
    for index in sorted(sizes, key=lambda index: (index != time, -sizes[index].width, -index)):
        if sizes[index].width == 1 or not _excess(table, sizes.values()):
            break
        dropped.append(index)
        del sizes[index]
    return dropped


def _excess(table: Table, sizes: Collection[_Size]) -> str:
    """The limit that columns of these sizes exceed, as a sentence. Empty if there is none."""
    rows, width = len(table.lines), sum(size.width for size in sizes)
    cells = sum(size.cells for size in sizes)
    is_sparse = any(size.is_words for size in sizes) or are_mostly_zeros(
        width, cells // (rows or 1)
    )
    if any(size.is_words and size.width > MAX_SPARSE_FEATURES for size in sizes):
        return (
            f"Its free text is past the limit of {MAX_SPARSE_FEATURES:,} different words. "
            "Keep fewer rows, or shorter texts."
        )
    if width > (most := MAX_SPARSE_FEATURES if is_sparse else MAX_FEATURES):
        return f"That makes {width:,} features, past the limit of {most:,}."
    if is_sparse and cells > MAX_CELLS:
        return (
            f"Its features have about {cells:,} cells that are not 0, past the limit of "
            f"{MAX_CELLS:,}. Keep fewer rows, or shorter texts."
        )
    if not is_sparse and width * rows > MAX_CELLS:
        return (
            f"With a feature for each text value, its {rows:,} rows have {width:,} "
            f"features, past the limit of {MAX_CELLS:,} cells. Use fewer text columns."
        )
    return ""


def _dense_features(table: Table, plan: Plan, features: Collection[int]) -> list[int]:
    """All but the numbers of a sparse matrix, which was checked against the limits when read."""
    others = without_plain(table, plan.kinds, features)
    return [i for i in others if not (table.columns[i].view and plan.kinds[i].holds_numbers)]


def _size(table: Table, plan: Plan, index: int) -> _Size:
    kind, column, rows = plan.kinds[index], table.columns[index], len(table.lines)
    if isinstance(kind, WordsKind):
        return _Size(*kind.size(column, MAX_SPARSE_FEATURES, MAX_CELLS), is_words=True)
    if isinstance(kind, CategoryKind):
        return _Size(count_values(column) + (plan.fill and profile(column).filled < rows), rows)
    return _Size(1, rows) if kind.holds_numbers else _Size(_MOST_DATE_FEATURES, rows * len(ASPECTS))


def _is_too_varied(table: Table, plan: Plan, index: int) -> bool:
    is_category = isinstance(plan.kinds[index], CategoryKind)
    return is_category and count_values(table.columns[index]) > MOST_COUNTED_VALUES


def _refusal(message: str) -> InputError:
    return InputError(message, Remedy("features"))
