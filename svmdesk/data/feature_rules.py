"""The rules that say which columns are features."""

from functools import lru_cache

from svmdesk.data.choices import Choices
from svmdesk.data.columns import is_named_identifier, is_row_number, looks_like_identifier
from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, is_numeric, profile
from svmdesk.data.limits import MAX_CELLS, MAX_FEATURES
from svmdesk.data.table import Column, Table
from svmdesk.model.errors import InputError, Remedy

MOST_TEXT_VALUES = 50


def numeric_features(table: Table, label: int) -> tuple[int, ...]:
    """The numeric columns, without the label and identifiers."""
    features = [
        index
        for index, column in enumerate(table.columns)
        if index != label and column.role != "ignored"
        if is_numeric(column) and not is_named_identifier(table, column)
    ]
    if len(features) > 2 and features[0] == 0 and is_row_number(table.columns[0]):
        del features[0]
    return tuple(features)


def text_features(table: Table, label: int) -> tuple[int, ...]:
    """The text columns that can tell classes apart, and those whose numbers carry a unit."""
    return tuple(
        index
        for index, column in enumerate(table.columns)
        if index != label and column.role != "ignored"
        if profile(column).kind is Kind.MEASURES or holds_categories(column)
    )


def all_features(table: Table, label: int) -> tuple[int, ...]:
    return tuple(sorted([*numeric_features(table, label), *text_features(table, label)]))


def holds_categories(column: Column) -> bool:
    held = profile(column)
    is_few = held.values <= MOST_TEXT_VALUES
    return held.kind is Kind.TEXT and is_few and not has_a_value_for_each_row(column)


def has_a_value_for_each_row(column: Column) -> bool:
    """Nearly, as names do."""
    held = profile(column)
    return held.values > 0.9 * held.filled


@lru_cache(maxsize=1)  # it is asked at every step of a drag
def identifier_suspects(table: Table, choices: Choices) -> tuple[int, ...]:
    """The numeric features that look like a row number or an identifier."""
    return tuple(
        index
        for index in choices.features
        if index not in choices.text
        if is_named_identifier(table, table.columns[index])
        or looks_like_identifier(table.columns[index], is_first=index == 0)
    )


def check_features(table: Table, choices: Choices) -> None:
    """Refuses features that cannot be used, before anything is encoded."""
    width = 0
    for index in choices.features:
        column = table.columns[index]
        held = profile(column)
        if index == choices.label:
            raise InputError(
                f"{column.name} is the label, so it cannot be a feature.", Remedy("label")
            )
        if held.kind is Kind.EMPTY:
            state = "has no values" if has_uncalculated_formulas(column) else "is empty"
            raise _refusal(f"{column.name} {state}, so it cannot be a feature.")
        if index not in choices.text:
            width += 1
        elif held.values <= MOST_COUNTED_VALUES:
            has_gap_value = choices.fill and held.filled < len(table.lines)
            width += held.values + 1 if has_gap_value else held.values
        else:
            raise _refusal(
                f"{column.name} is text with over {MOST_COUNTED_VALUES:,} different values, and "
                "each would be a feature of its own. Leave it out, or group its values."
            )
    if width > MAX_FEATURES:
        raise _refusal(f"That makes {width:,} features, past the limit of {MAX_FEATURES:,}.")
    if width * len(table.lines) > MAX_CELLS:
        raise _refusal(
            f"With a feature for each text value, its {len(table.lines):,} rows have {width:,} "
            f"features, past the limit of {MAX_CELLS:,} cells. Use fewer text columns."
        )


def _refusal(message: str) -> InputError:
    return InputError(message, Remedy("features"))
