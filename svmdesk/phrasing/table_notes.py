"""Says which rows and columns were not used, and why."""

import math
import re

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.choices import Choices, identifier_suspects
from svmdesk.data.classes import filled
from svmdesk.data.columns import counts_rows, is_named_identifier, is_numeric
from svmdesk.data.selection import Selection
from svmdesk.data.spelling import UNIT, is_missing
from svmdesk.data.table import Table
from svmdesk.data.wording import counted, first_few, quoted

_REASONS_SHOWN = 3
_WITH_UNIT = re.compile(rf"[-+−]?[\d.,]+\s?(?:{UNIT.pattern})")


def table_notes(analysis: Analysis) -> list[str]:
    table, choices = analysis.table, analysis.document.choices
    rows = row_notes(table, choices, analysis.selection)
    return [*table.notes, *rows, *column_notes(table, choices)]


def skip_reason(table: Table, choices: Choices, row: int) -> str:
    """Why a skipped row is of no use, with its line."""
    line = table.lines[row]
    place = f"line {line}" if line else f"row {row + 1}"
    for index in choices.features:
        column = table.columns[index]
        if not math.isfinite(column.numbers[row]):
            if text := column.text(row).strip():
                return f"{place}: {quoted(text)} in {column.name} is not a number"
            return f"{place}: {column.name} is empty"
    label = table.columns[choices.label]
    text = label.text(row).strip()
    if not text:
        return f"{place}: {label.name} is empty"
    kind = "a class" if is_missing(text) else "one of the chosen classes"
    return f"{place}: {quoted(text)} in {label.name} is not {kind}"


def row_notes(table: Table, choices: Choices, selection: Selection) -> list[str]:
    notes = []
    if count := len(selection.skipped):
        reasons = [skip_reason(table, choices, row) for row in selection.skipped[:_REASONS_SHOWN]]
        if count > _REASONS_SHOWN:
            reasons.append(f"and {count - _REASONS_SHOWN:,} more")
        notes.append(f"{counted(count, 'row')} skipped ({'; '.join(reasons)}).")
    if selection.other_classes:
        notes.append(f"{counted(selection.other_classes, 'row')} of other classes not used.")
    return notes


def left_out(table: Table, choices: Choices) -> dict[int, str]:
    """The columns that are neither label nor feature, each with a short reason."""
    in_use = {choices.label, *choices.features}
    return {
        index: _reason_left_out(table, index)
        for index in range(len(table.columns))
        if index not in in_use
    }


def column_notes(table: Table, choices: Choices) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for index, reason in left_out(table, choices).items():
        by_reason.setdefault(reason, []).append(table.columns[index].name)
    groups = [f"{first_few(names)} ({reason})" for reason, names in by_reason.items()]
    notes = [f"Left out: {'; '.join(groups)}."] if groups else []
    return notes + [
        f"{table.columns[index].name} looks like a row number or an identifier. "
        "If it is one, leave it out of the features."
        for index in identifier_suspects(table, choices)
    ]


def _reason_left_out(table: Table, index: int) -> str:
    column = table.columns[index]
    if not is_numeric(column):
        if column.texts and _WITH_UNIT.fullmatch(column.texts[0]):
            return "has units in its cells"
        return "text" if filled(column).any() else "empty"
    if is_named_identifier(table, column):
        return "identifier"
    return "row number" if index == 0 and counts_rows(column) else "not chosen"
