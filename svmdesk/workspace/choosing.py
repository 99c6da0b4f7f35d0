"""Undoable changes to the choice of columns, for the Data panel and the notes above the plot.

Each function raises InputError if the change is not possible.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from svmdesk.analysis.best import without_columns
from svmdesk.data.columns import find_column
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.feature_rules import check_features, text_features
from svmdesk.data.first_picture import with_label
from svmdesk.model.errors import InputError
from svmdesk.workspace.editing import revise_choices
from svmdesk.workspace.workspace import Workspace


def use_features(
    workspace: Workspace, features: Iterable[int], title: str = "Choose features"
) -> None:
    document, chosen = workspace.document, tuple(sorted(features))
    if not chosen:
        raise InputError("At least one feature is needed. Tick another before you untick this one.")
    table = edited(document.table, document.edits)
    choices = document.choices.with_features(table, chosen)
    if choices != document.choices:
        check_features(table, choices)
        revise_choices(workspace, title, choices)


def use_text(workspace: Workspace) -> None:
    table, choices = workspace.document.table, workspace.document.choices
    use_features(workspace, {*choices.features, *text_features(table, choices.label)}, "Use text")


def leave_text_out(workspace: Workspace) -> None:
    choices = workspace.document.choices
    use_features(workspace, set(choices.features) - choices.text, "Leave text out")


def fill_gaps(workspace: Workspace, fill: bool) -> None:
    choices = workspace.document.choices
    if fill != choices.fill:
        revise_choices(workspace, "Fill gaps" if fill else "Skip gaps", replace(choices, fill=fill))


def use_label(workspace: Workspace, name: str) -> None:
    document = workspace.document
    table, choices = edited(document.table, document.edits), document.choices
    if (label := find_column(table, name)) != choices.label:
        choices = with_label(table, choices, label)
    revise_choices(workspace, "Choose the label", choices)


def leave_out(workspace: Workspace, names: Iterable[str]) -> None:
    document = workspace.document
    columns = {find_column(document.table, name) for name in names}
    use_features(workspace, set(document.choices.features) - columns, "Leave columns out")


def change_validation(workspace: Workspace, **values: Any) -> None:
    """Set fields of the document's Validation. A column is not a feature while it forms groups."""
    document = workspace.document
    before, validation = document.validation, replace(document.validation, **values)
    if validation == before:
        return
    if validation.group != before.group:
        if before.group is not None and before.group_was_feature:
            document = _with_column(document, before.group)
        was_feature = validation.group in document.choices.features
        validation = replace(validation, group_was_feature=was_feature)
        if validation.group is not None:
            document = without_columns(document, {validation.group})
    workspace.change("Change how rows are held out", replace(document, validation=validation))


def _with_column(document: Document, column: int) -> Document:
    choices, table = document.choices, edited(document.table, document.edits)
    if column == choices.label:
        return document
    features = tuple(sorted({*choices.features, column}))
    return replace(document, choices=choices.with_features(table, features))
