"""Says which rows and columns were used, filled or left out, and why."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_indices, has_value
from svmdesk.data.columns import is_named_identifier, is_row_number, looks_like_identifier
from svmdesk.data.feature_rules import (
    MOST_TEXT_VALUES,
    has_a_value_for_each_row,
    identifier_suspects,
    text_features,
)
from svmdesk.data.formulas import formula_warning, has_uncalculated_formulas
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.data.selection import Selection, feature_numbers
from svmdesk.data.spelling import is_missing
from svmdesk.data.table import Table
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import Remedy
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.note import Note

_REASONS_SHOWN = 3
_NAMES_SHOWN = 6
_MAX_RARE_CLASS_ROWS = 2  # rows


def table_notes(analysis: Analysis) -> list[Note]:
    table, choices = analysis.table, analysis.document.choices
    return [
        *reading_notes(table),
        *row_notes(table, choices, analysis.selection),
        *_lost_classes(analysis),
        *_rare_classes(analysis.dataset),
        *_kind_notes(analysis.document.table, choices),
        *_text_in_use(analysis),
        *_filled_values(analysis),
        *column_notes(analysis.document.table, choices, analysis.document.validation.group),
    ]


def reading_notes(table: Table) -> list[Note]:
    notes = [Note(text) for text in table.notes]
    if warning := formula_warning(table.columns):
        notes.append(Note(warning, brief=warning, urgent=True))
    if table.is_encoding_assumed:
        text = f"The file is not Unicode, and was read as {table.encoding}."
        notes.append(Note(text, Remedy("encoding"), f"{text} Check the names."))
    return notes


def skip_reason(table: Table, choices: Choices, row: int) -> str:
    """Why the row was skipped, starting with its line number."""
    line = table.lines[row]
    where = f"line {line}" if line else f"row {row + 1}"
    for index in () if choices.fill else choices.features:
        column = table.columns[index]
        text = column.text(row).strip()
        if index in choices.text:
            if is_missing(text):
                return f"{where}: {column.name} is missing"
        elif not math.isfinite(feature_numbers(column, index, choices, table.decimal)[row]):
            if text:
                return f"{where}: {quoted(text)} in {column.name} is not a number"
            return f"{where}: {column.name} is empty"
    label = table.columns[choices.label]
    if text := label.text(row).strip():
        return f"{where}: {quoted(text)} in {label.name} is not a class"
    return f"{where}: {label.name} is empty"


def row_notes(table: Table, choices: Choices, selection: Selection) -> list[Note]:
    notes: list[Note] = []
    if len(selection.skipped):
        notes += _skipped(table, choices, selection)
    if selection.other_classes:
        text = f"{counted(selection.other_classes, 'row')} of other classes not used."
        notes.append(Note(text, brief=text))
    return notes


def reasons_left_out(table: Table, choices: Choices) -> dict[int, str]:
    """The columns that are neither label nor feature, each with a short reason."""
    in_use = {choices.label, *choices.features}
    return {
        index: _reason_left_out(table, index)
        for index in range(len(table.columns))
        if index not in in_use
    }


@lru_cache(maxsize=1)  # called on every mouse move while a point is dragged
def column_notes(table: Table, choices: Choices, group: int | None = None) -> list[Note]:
    reasons = reasons_left_out(table, choices)
    if group in reasons:
        reasons[group] = "it says which rows are held out together"
    notes: list[Note] = []
    texts = text_features(table, choices.label)
    if usable := [index for index in texts if index in reasons and index != group]:
        names = [table.columns[index].name for index in usable]
        verb = "is" if len(names) == 1 else "are"
        brief = f"{counted(len(names), 'text column')} {verb} not used: {_short_list(names)}."
        text = _left_out_sentence(table, {index: reasons.pop(index) for index in usable})
        notes.append(Note(text, Remedy("text"), brief))
    if reasons:
        text = _left_out_sentence(table, reasons)
        notes.append(Note(text, brief=text))
    for index in identifier_suspects(table, choices):
        name = table.columns[index].name
        text = f"{name} looks like a row number or an identifier. If it is one, leave it out."
        brief = f"The feature “{name}” looks like a row number or an identifier."
        notes.append(Note(text, Remedy("features"), brief, urgent=True))
    return notes


def _short_list(names: list[str]) -> str:
    return listed(names[:_NAMES_SHOWN], len(names))


def _left_out_sentence(table: Table, reasons: dict[int, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for index, reason in reasons.items():
        by_reason.setdefault(reason, []).append(table.columns[index].name)
    groups = [f"{first_few(names, 30)} ({reason})" for reason, names in by_reason.items()]
    return f"Left out: {'; '.join(groups)}."


def _reason_left_out(table: Table, index: int) -> str:
    column = table.columns[index]
    column_profile = profile(column)
    if column.role == "ignored":
        return "marked so in the file"
    if column_profile.kind is Kind.EMPTY:
        return "uncalculated formulas" if has_uncalculated_formulas(column) else "empty"
    if column_profile.kind is Kind.MEASURES:
        return "has units in its cells"
    if column_profile.kind is Kind.TEXT and has_a_value_for_each_row(column):
        return "text that hardly repeats"
    if column_profile.kind is Kind.TEXT:
        return (
            f"text with over {MOST_TEXT_VALUES} values"
            if column_profile.values > MOST_TEXT_VALUES
            else "text"
        )
    if is_named_identifier(table, column):
        return "identifier"
    if index == 0 and is_row_number(column):
        return "row number"
    is_suspect = looks_like_identifier(column, is_first=index == 0)
    return "looks like an identifier" if is_suspect else "not chosen"


def _skipped(table: Table, choices: Choices, selection: Selection) -> Iterator[Note]:
    skipped, label = selection.skipped, table.columns[choices.label]
    reasons = [skip_reason(table, choices, row) for row in skipped[:_REASONS_SHOWN]]
    if len(skipped) > _REASONS_SHOWN:
        reasons.append(f"and {len(skipped) - _REASONS_SHOWN:,} more")
    rows, has_class = counted(len(skipped), "row"), has_value(label)[skipped]
    text = f"{rows} skipped ({'; '.join(reasons)})."
    if has_class.any():
        yield Note(text, Remedy("fill"), f"{rows} skipped for a missing or unreadable value.")
    else:
        yield Note(text, brief=f"{rows} skipped for having no class.")
    if label.codes is not None:
        codes = np.unique(label.codes[skipped[~has_class]])
        words = [label.texts[code].strip() for code in codes[codes >= 0].tolist()]
        if word := next((word for word in words if word.isalpha()), None):
            text = f"{quoted(word)} in {label.name} is a gap, unless it is named as a class."
            yield Note(text, Remedy("classes", (word,)), text)


def _lost_classes(analysis: Analysis) -> Iterator[Note]:
    choices, skipped = analysis.document.choices, analysis.selection.skipped
    absent = tuple(
        name for name in choices.classes if name not in analysis.dataset.classification.classes
    )
    if absent and len(skipped):
        indices = class_indices(analysis.table.columns[choices.label], absent)[skipped]
        if lost := [quoted(absent[index]) for index in np.unique(indices[indices >= 0]).tolist()]:
            text = f"Every row of {first_few(lost)} was skipped, so it is never predicted."
            yield Note(text, Remedy("fill"), text, urgent=True)


def _kind_notes(table: Table, choices: Choices) -> Iterator[Note]:
    for index in choices.features:
        for note in choices.kinds[index].notes(table.columns[index]):
            yield Note(note.text, note.remedy, note.text)


def _rare_classes(dataset: Dataset) -> Iterator[Note]:
    sizes = zip(dataset.classification.classes, dataset.classification.sizes, strict=True)
    rare = [f"{quoted(name)} ({size})" for name, size in sizes if size <= _MAX_RARE_CLASS_ROWS]
    if rare and len(dataset.classification.classes) > 2:
        text = f"A class of only one or two rows may be a typo: {_short_list(rare)}."
        # With only a few hand-placed points, small classes are normal, so show no banner.
        yield Note(
            text, brief=text if max(dataset.classification.sizes) > 5 * _MAX_RARE_CLASS_ROWS else ""
        )


def _text_in_use(analysis: Analysis) -> Iterator[Note]:
    columns, choices = analysis.table.columns, analysis.document.choices
    if names := [columns[index].name for index in sorted(choices.text)]:
        text = f"Text is used, with a feature for each value: {_short_list(names)}."
        has_numbers = len(names) < len(choices.features)
        yield Note(text, Remedy("numbers_only") if has_numbers else None, text)


def _filled_values(analysis: Analysis) -> Iterator[Note]:
    dataset, medians = analysis.dataset, analysis.encoder.medians
    indices = np.flatnonzero(dataset.gaps).tolist()
    if medians is None or not indices:
        return
    details = []
    for index in indices[:_NAMES_SHOWN]:
        is_text = dataset.values[index] is not None
        filling = (
            "as a value of their own"
            if is_text
            else f"with the median, {number(medians[index], 6)}"
        )
        details.append(f"{dataset.gaps[index]:,} in {dataset.columns[index]} {filling}")
    if len(indices) > len(details):
        details.append(f"and more in {counted(len(indices) - len(details), 'other column')}")
    gaps = counted(int(dataset.gaps.sum()), "gap")
    names = _short_list([dataset.columns[index] for index in indices])
    text = f"Filled {gaps}: {'; '.join(details)}."
    yield Note(text, Remedy("skip_gaps"), f"Filled {gaps}, in {names}.")
    yield from _mistyped(analysis, indices)


def _mistyped(analysis: Analysis, indices: list[int]) -> Iterator[Note]:
    """A note on the cells that were filled in because their text is not a number."""
    table, dataset, found = analysis.table, analysis.dataset, []
    for index in indices:
        column = table.columns[analysis.document.choices.features[index]]
        if dataset.values[index] is None:
            points = np.flatnonzero(
                np.isnan(dataset.cells[:, index]) & has_value(column)[dataset.rows]
            )
            found += [(point, column) for point in points.tolist()]
    if found:
        cells = [
            f"{quoted(column.text(dataset.rows[point]))} in {column.name} "
            f"of {dataset.point_name(point)}"
            for point, column in found[:_REASONS_SHOWN]
        ]
        text = f"Not a number, so filled as a gap: {listed(cells, len(found))}."
        yield Note(text, brief=text)
