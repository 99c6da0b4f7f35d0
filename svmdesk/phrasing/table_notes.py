"""Says which rows and columns were used, filled or left out, and why."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_indices, has_value, rows_of_class
from svmdesk.data.formulas import formula_warning
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan import headers
from svmdesk.data.plan.guess import CHOSEN_KIND, NOT_NUMBERS
from svmdesk.data.plan.label import named_rivals
from svmdesk.data.plan.plan import Plan, Role
from svmdesk.data.plan.reason import IDENTIFIER
from svmdesk.data.plan.unused import UNSETTLED
from svmdesk.data.selection import Selection, feature_numbers, usable_labels
from svmdesk.data.sparse import block_of, plain_columns, without_plain
from svmdesk.data.spelling import is_missing
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import Remedy
from svmdesk.model.learning.parts import WordEncoding
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.summary import cell_text

_REASONS_SHOWN = 3
_NAMES_SHOWN = 6
_MOST_CODES = 50
_MAX_RARE_CLASS_ROWS = 2  # rows


def table_notes(analysis: Analysis, *, holds_out: bool = False) -> list[Note]:
    """`holds_out` is for the notes of an evaluation, which also say how rows are held out."""
    table, plan = analysis.table, analysis.document.plan
    return [
        *reading_notes(table),
        *row_notes(table, plan, analysis.selection),
        *(_lost_classes(analysis) if analysis.has_classes else ()),
        *(_rare_classes(analysis.dataset) if analysis.has_classes else ()),
        *_selected_columns(analysis),
        *_text_in_use(analysis),
        *_filled_values(analysis),
        *column_notes(analysis.document.table, plan),
        *_validation_notes(table, plan, holds_out),
    ]


def _validation_notes(table: Table, plan: Plan, holds_out: bool) -> Iterator[Note]:
    validation = plan.validation
    if not holds_out:
        for index in (validation.time, validation.group):
            if index is not None and index not in plan.features:
                name = quoted(table.columns[index].name)
                yield Note(f"{name} is no feature. It only decides the folds of an evaluation.")
    elif validation.method != "folds" or validation.copies != "none":
        yield Note(plan.validation_reason.sentence)


def reading_notes(table: Table) -> list[Note]:
    notes = [Note(text) for text in table.notes]
    if warning := formula_warning(table.columns):
        notes.append(Note(warning, brief=warning, urgent=True))
    if table.is_encoding_assumed:
        text = f"The file is not Unicode, and was read as {table.encoding}."
        notes.append(Note(text, Remedy("encoding"), f"{text} Check the names."))
    return notes


def skip_reason(table: Table, plan: Plan, row: int) -> str:
    """Why the row was skipped, starting with its line number."""
    line = table.lines[row]
    where = f"line {line}" if line else f"row {row + 1}"
    for index in () if plan.fill else _may_have_gaps(table, plan, row):
        column = table.columns[index]
        text = column.text(row).strip()
        if not math.isfinite(feature_numbers(column, index, plan, table.decimal)[row]):
            if (index in plan.text and is_missing(text)) or text in plan.kinds[index].missing:
                return f"{where}: {column.name} is missing"
            if text:
                return f"{where}: {quoted(text)} in {column.name} is not a {plan.kinds[index].name}"
            return f"{where}: {column.name} is empty"
    label = table.columns[plan.required_label]
    if any(rows_of_class(label, code)[row] for code in plan.label_codes):
        return f"{where}: {label.name} is missing"
    if text := label.text(row).strip():
        return f"{where}: {quoted(text)} in {label.name} is not a {_label_noun(plan)}"
    return f"{where}: {label.name} is empty"


def _may_have_gaps(table: Table, plan: Plan, row: int) -> list[int]:
    """The features, less a sparse table's plain ones that have a number in this row."""
    has_a_number = plain_columns(table, plan.kinds)
    if (block := block_of(table)) is not None:
        has_a_number &= ~block.holding((block.matrix.indices == row) & np.isnan(block.matrix.data))
    return [index for index in plan.features if not has_a_number[index]]


def _label_noun(plan: Plan) -> str:
    return "number" if plan.predicts_numbers or plan.at_least is not None else "class"


def row_notes(table: Table, plan: Plan, selection: Selection) -> list[Note]:
    notes: list[Note] = []
    if len(selection.skipped):
        notes += _skipped(table, plan, selection)
    if selection.other_classes:
        text = f"{counted(selection.other_classes, 'row')} of other classes not used."
        notes.append(Note(text, brief=text))
    return notes


def column_notes(table: Table, plan: Plan) -> list[Note]:
    """How the columns were read, and which were left out."""
    return _column_notes(table, plan, id(plan.role_reasons))


@lru_cache(maxsize=1)  # called on every mouse move while a point is dragged
def _column_notes(table: Table, plan: Plan, _reasons: int) -> list[Note]:
    """The cached form of `column_notes`.

    `_reasons` is only part of the cache key, because plans that differ in their reasons compare
    equal.
    """
    notes = [*_rival_label(table, plan), *_kind_notes(table, plan), *_numbered_codes(table, plan)]
    unused = [index for index in range(len(plan.kinds)) if plan.role(index) is Role.UNUSED]
    if unused:
        reasons = {index: plan.role_reason(index) for index in unused}
        text = _left_out_sentence(table, {i: reason.summary for i, reason in reasons.items()})
        notes.append(Note(text, Remedy("text") if NOT_NUMBERS in reasons.values() else None, text))
    for index in plan.features:
        if plan.role_reason(index).summary == IDENTIFIER:
            name = table.columns[index].name
            text = f"{name} looks like a row number or an identifier. If it is one, leave it out."
            brief = f"The feature “{name}” looks like a row number or an identifier."
            notes.append(Note(text, Remedy("exclude", (name,)), brief, urgent=True))
    return notes


def _rival_label(table: Table, plan: Plan) -> Iterator[Note]:
    if plan.label is None or not plan.is_label_contested:
        return
    if rivals := named_rivals(table, plan.label, plan.features):
        label, rival = (table.columns[index].name for index in (plan.label, rivals[0]))
        text = f"{label} was taken as the label for its position, but you may mean {rival}."
        yield Note(text, Remedy("label", (rival,)), text, True, Remedy("label", (label,)))


def _numbered_codes(table: Table, plan: Plan) -> Iterator[Note]:
    """A note on each feature that is named as a code and holds a few whole numbers."""
    for index in without_plain(table, among=plan.features):
        column, kind = table.columns[index], plan.kinds[index]
        is_guess = plan.kind_reasons.get(index) != CHOSEN_KIND
        if not (kind.is_plain_number and is_guess and headers.names_codes(column)):
            continue
        numbers = kind.read(column, table.decimal).numbers
        values = np.unique(numbers[np.isfinite(numbers)])
        # Two codes give the same model either way.
        if 2 < len(values) <= min(_MOST_CODES, len(numbers) // 2) and not (values % 1).any():
            text = f"{column.name} is read as a quantity, but its values may be codes."
            yield Note(text, Remedy("kind", (f"{column.name}=category",)), text)


def _short_list(names: list[str]) -> str:
    return listed(names[:_NAMES_SHOWN], len(names))


def _left_out_sentence(table: Table, reasons: dict[int, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for index, reason in reasons.items():
        by_reason.setdefault(reason, []).append(table.columns[index].name)
    groups = [f"{first_few(names, 30)} ({reason})" for reason, names in by_reason.items()]
    return f"Left out: {'; '.join(groups)}."


def _skipped(table: Table, plan: Plan, selection: Selection) -> Iterator[Note]:
    skipped = selection.skipped
    reasons = [skip_reason(table, plan, row) for row in skipped[:_REASONS_SHOWN]]
    if len(skipped) > _REASONS_SHOWN:
        reasons.append(f"and {len(skipped) - _REASONS_SHOWN:,} more")
    rows, unlabelled = counted(len(skipped), "row"), skipped[~usable_labels(table, plan)[skipped]]
    text = f"{rows} skipped ({'; '.join(reasons)})."
    if len(unlabelled) < len(skipped):
        yield Note(text, Remedy("fill"), f"{rows} skipped for a missing or unreadable value.")
    else:
        yield Note(text, brief=f"{rows} skipped for having no {_label_noun(plan)}.")
    if len(unlabelled) and plan.classes and (label := plan.labels_in(table)).codes is not None:
        codes = np.unique(label.codes[unlabelled])
        words = [label.texts[code].strip() for code in codes[codes >= 0].tolist()]
        if word := next((word for word in words if word.isalpha()), None):
            text = f"{quoted(word)} in {label.name} is a gap, unless it is named as a class."
            yield Note(text, Remedy("classes", (word,)), text)


def _lost_classes(analysis: Analysis) -> Iterator[Note]:
    plan, skipped = analysis.document.plan, analysis.selection.skipped
    absent = tuple(
        name for name in plan.classes if name not in analysis.dataset.classification.classes
    )
    if absent and len(skipped):
        indices = class_indices(plan.labels_in(analysis.table), absent, keep_case=plan.keeps_case)[
            skipped
        ]
        if lost := [quoted(absent[index]) for index in np.unique(indices[indices >= 0]).tolist()]:
            text = f"Every row of {first_few(lost)} was skipped, so it is never predicted."
            yield Note(text, Remedy("fill"), text, urgent=True)


def _kind_notes(table: Table, plan: Plan) -> Iterator[Note]:
    if plan.label is not None and not (plan.classes or plan.predicts_numbers):
        name = table.columns[plan.label].name
        text = f"{name} is not trained on. With two classes, it could name the known outliers."
        yield Note(text, Remedy("classes"))
    for code in plan.label_codes if plan.classes else ():
        label = table.columns[plan.required_label]
        if count := int(rows_of_class(label, code).sum()):
            text = f"In {label.name}, {code} is read as no class ({counted(count, 'row')})."
            yield Note(text, Remedy("missing", ("",)), text)
    for index in without_plain(table, plan.kinds):
        column, kind = table.columns[index], plan.kinds[index]
        is_read = plan.role(index) in (Role.FEATURE, Role.TIME)
        if (
            is_read
            or (index == plan.label and plan.predicts_numbers and kind.holds_numbers)
            or plan.role_reason(index) == UNSETTLED
        ):
            yield from (Note(note.text, note.remedy, note.text) for note in kind.notes(column))


def _rare_classes(dataset: Dataset) -> Iterator[Note]:
    sizes = zip(dataset.classification.classes, dataset.classification.sizes, strict=True)
    rare = [f"{quoted(name)} ({size})" for name, size in sizes if size <= _MAX_RARE_CLASS_ROWS]
    if rare and len(dataset.classification.classes) > 2:
        text = f"A class of only one or two rows may be a typo: {_short_list(rare)}."
        # With only a few hand-placed points, small classes are normal, so show no banner.
        yield Note(
            text, brief=text if max(dataset.classification.sizes) > 5 * _MAX_RARE_CLASS_ROWS else ""
        )


def _selected_columns(analysis: Analysis) -> Iterator[Note]:
    if analysis.selects_columns:
        kept, total = analysis.dataset.columns, len(analysis.candidates.columns)
        names = listed(kept[:_NAMES_SHOWN], len(kept))
        yield Note(f"Selected as the most useful of {total:,} columns: {names}.")


def _text_in_use(analysis: Analysis) -> Iterator[Note]:
    columns, plan = analysis.table.columns, analysis.plan
    for kind, sentence in (
        (CategoryKind, "Categories are used, with a feature for each value"),
        (WordsKind, "Free text is used, with a feature for each word"),
    ):
        if names := [columns[i].name for i in sorted(plan.text) if isinstance(plan.kinds[i], kind)]:
            text, has_numbers = (
                f"{sentence}: {_short_list(names)}.",
                len(plan.text) < len(plan.features),
            )
            yield Note(text, Remedy("numbers_only") if has_numbers else None, text)


def _filled_values(analysis: Analysis) -> Iterator[Note]:
    dataset = analysis.dataset
    indices = np.flatnonzero(dataset.gaps).tolist()
    if not indices:
        return
    details = []
    for index in indices[:_NAMES_SHOWN]:
        filling = "as a value of their own"
        if isinstance(part := analysis.encoder.parts[index][0], WordEncoding):
            filling = "with an empty text"
        elif (median := part.median) is not None:
            filling = f"with the median, {cell_text(dataset, index, median, 6)}"
        details.append(f"{dataset.gaps[index]:,} in {dataset.columns[index]} {filling}")
    if len(indices) > len(details):
        details.append(f"and more in {counted(len(indices) - len(details), 'other column')}")
    gaps = counted(int(dataset.gaps.sum()), "gap")
    names = _short_list([dataset.columns[index] for index in indices])
    text = f"Filled {gaps}: {'; '.join(details)}."
    yield Note(text, Remedy("skip_gaps"), f"Filled {gaps}, in {names}.")
    yield from _mistyped(analysis, indices)


def _mistyped(analysis: Analysis, indices: list[int]) -> Iterator[Note]:
    """A note on the cells that were filled in because their text could not be read."""
    table, dataset = analysis.table, analysis.dataset
    by_kind: dict[str, list[tuple[int, Column]]] = {}
    for index in indices:
        feature = analysis.features[index]
        if table.columns[feature].view:  # it holds no text
            continue
        kind = analysis.document.plan.kinds[feature]
        column = kind.without_codes(table.columns[feature])
        if dataset.values[index] is None:
            points = np.flatnonzero(
                np.isnan(dataset.column(index)) & has_value(column)[dataset.rows]
            )
            by_kind.setdefault(kind.name, []).extend((point, column) for point in points.tolist())
    for name, found in by_kind.items():
        if not found:
            continue
        cells = [
            f"{quoted(column.text(dataset.rows[point]))} in {column.name} "
            f"of {dataset.point_name(point)}"
            for point, column in found[:_REASONS_SHOWN]
        ]
        text = f"Not a {name}, so filled as a gap: {listed(cells, len(found))}."
        yield Note(text, brief=text)
