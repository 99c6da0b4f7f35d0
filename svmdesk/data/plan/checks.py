"""Checks that a plan's features can be used, before anything is encoded."""

from collections.abc import Collection

from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.limits import MAX_CELLS, MAX_FEATURES
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.values import count_values
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError, Remedy

_MOST_DATE_FEATURES = 1 + 12 + 7 + 1  # the days, each month, each weekday and the hour


def check_features(table: Table, plan: Plan) -> None:
    """Raise InputError if a feature cannot be used, or if the features exceed the size limits."""
    if plan.label is not None and plan.label in plan.features:
        name = table.columns[plan.label].name
        raise InputError(f"{name} is the label, so it cannot be a feature.", Remedy("label"))
    width = 0
    for index in _dense_features(table, plan, plan.features):
        column = table.columns[index]
        if profile(column).kind is Kind.EMPTY:
            state = "has no values" if has_uncalculated_formulas(column) else "is empty"
            raise _refusal(f"{column.name} {state}, so it cannot be a feature.")
        if not plan.kinds[index].can_read(column):
            plan.kinds[index].check(column)
        if (own_width := _width(table, plan, index)) > 1 and _is_too_varied(table, plan, index):
            raise _refusal(
                f"{column.name} is text with over {MOST_COUNTED_VALUES:,} different values, and "
                "each would be a feature of its own. Leave it out, or group its values."
            )
        width += own_width
    check_selection(plan)
    if width > MAX_FEATURES:
        raise _refusal(f"That makes {width:,} features, past the limit of {MAX_FEATURES:,}.")
    if width * len(table.lines) > MAX_CELLS:
        raise _refusal(
            f"With a feature for each text value, its {len(table.lines):,} rows have {width:,} "
            f"features, past the limit of {MAX_CELLS:,} cells. Use fewer text columns."
        )


def check_selection(plan: Plan) -> None:
    """Raise InputError if the plan selects among columns that cannot be ranked."""
    if plan.select is None:
        return
    if any(isinstance(plan.kinds[index], WordsKind) for index in plan.features):
        raise _refusal("columns cannot be selected beside free text. Keep all, or leave it out.")
    if len(plan.features) > MAX_FEATURES:
        raise _refusal(f"columns can be selected only from among {MAX_FEATURES:,} or fewer.")


def features_over_the_limits(
    table: Table, plan: Plan, features: Collection[int], time: int | None
) -> list[int]:
    """The columns to leave out so that the rest fit within the limits: `time`, then the widest."""
    columns = features if time is None else {*features, time}
    widths = {index: _width(table, plan, index) for index in _dense_features(table, plan, columns)}
    excess = sum(widths.values()) - min(MAX_FEATURES, MAX_CELLS // max(1, len(table.lines)))
    dropped: list[int] = []
    for index in sorted(widths, key=lambda index: (index != time, -widths[index], -index)):
        if excess <= 0 or widths[index] == 1:
            break
        dropped.append(index)
        excess -= widths[index]
    return dropped


def _dense_features(table: Table, plan: Plan, features: Collection[int]) -> list[int]:
    """All but the numbers of a sparse matrix, which was checked against the limits when read."""
    others = without_plain(table, plan.kinds, features)
    return [i for i in others if not (table.columns[i].view and plan.kinds[i].holds_numbers)]


def _width(table: Table, plan: Plan, index: int) -> int:
    """The most features that a column can give."""
    kind, column = plan.kinds[index], table.columns[index]
    if not isinstance(kind, CategoryKind):
        return 1 if kind.holds_numbers else _MOST_DATE_FEATURES
    return count_values(column) + (plan.fill and profile(column).filled < len(table.lines))


def _is_too_varied(table: Table, plan: Plan, index: int) -> bool:
    is_category = isinstance(plan.kinds[index], CategoryKind)
    return is_category and count_values(table.columns[index]) > MOST_COUNTED_VALUES


def _refusal(message: str) -> InputError:
    return InputError(message, Remedy("features"))
