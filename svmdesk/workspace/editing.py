"""Undoable edits of the points, shared by the canvas, the panels and the menus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_indices
from svmdesk.data.edits import edited
from svmdesk.data.plan.changes import with_selection
from svmdesk.data.plan.plan import Plan
from svmdesk.data.selection import feature_numbers
from svmdesk.data.wording import counted
from svmdesk.drawing.picture.figure import Figure
from svmdesk.model.arrays import Floats, Indices, dense
from svmdesk.workspace.workspace import Workspace


def add_point(
    workspace: Workspace,
    cells: Sequence[float | str] | Floats,
    label: float | str | None,
    gesture: object = None,
) -> Indices:
    """Add a point with this class or number, and return an array that holds its row index."""
    rows = np.array([workspace.document.row_count])
    analysis = workspace.figure.analysis
    columns = analysis.features if analysis.selects_columns else ()
    workspace.change("Add a point", workspace.document.with_point(cells, label, columns), gesture)
    if analysis.has_classes and workspace.view.pair and label not in workspace.view.pair:
        workspace.said.emit(
            f"Added a point of “{label}”, which is not in this pair. Esc shows all."
        )
    return rows


def label_for_class(workspace: Workspace, class_index: int) -> str:
    """The label that puts a point into the figure's class with this index."""
    document = workspace.document
    if document.plan.has_several_classes:
        return workspace.figure.analysis.points.classification.classes[class_index]
    positive, negative = document.class_names
    return positive if class_index else negative


def delete_selected(workspace: Workspace) -> None:
    if workspace.is_editable and len(rows := _selected_rows(workspace)):
        workspace.change(
            f"Delete {counted(len(rows), 'point')}", workspace.document.without_rows(rows)
        )
        workspace.select_rows(rows[:0])


def flip_selected(workspace: Workspace) -> None:
    """Move each selected point to the next of the displayed classes, cyclically."""
    if not (workspace.is_editable and len(rows := _selected_rows(workspace))):
        return
    document, count = workspace.document, len(workspace.figure.class_names)
    names = [label_for_class(workspace, class_index) for class_index in range(count)]
    # Read from the document, as the figure may not have caught up with the last flip.
    label = document.plan.labels_in(edited(document.table, document.edits))
    indices = class_indices(label, names, keep_case=document.plan.keeps_case)[rows].clip(
        0
    )  # in one-vs-rest, other labels are −1
    for class_index in np.unique(indices).tolist():
        document = document.with_class(
            rows[indices == class_index], names[(class_index + 1) % count]
        )
    workspace.change(f"Flip {counted(len(rows), 'point')}", document)


def relabel_selected(workspace: Workspace, name: str) -> None:
    if workspace.is_editable and len(rows := _selected_rows(workspace)):
        document = workspace.document.with_class(rows, name)
        workspace.change(f"Relabel {counted(len(rows), 'point')}", document)


def nudge_selected(workspace: Workspace, step: Floats, gesture: object) -> None:
    """Move the selected points by `step`, which has an entry for each of `moved_columns`."""
    if not (workspace.is_editable and len(rows := _selected_rows(workspace))):
        return
    document = workspace.document
    table = edited(document.table, document.edits)
    X = np.column_stack(
        [
            feature_numbers(table.columns[index], index, document.plan, table.decimal)[rows]
            for index in document.plan.features
        ]
    )
    analysis = workspace.figure.analysis
    # A missing value starts from the value that it was filled with, which is where it is drawn.
    X = dense(analysis.encoder.encode(X, analysis.dataset.values))
    if workspace.figure.plane.shows_label:
        labels = document.plan.label_numbers(document.plan.labels_in(table), table.decimal)
        X = np.column_stack([X, labels[rows]])
        rows, X = rows[np.isfinite(X[:, 1])], X[np.isfinite(X[:, 1])]  # the others are not drawn
    if len(rows) and has_logarithms(workspace.figure, X := shifted(X, step)):
        moved = document.with_coordinates(rows, X, workspace.figure.moved_columns)
        workspace.change(f"Move {counted(len(rows), 'point')}", moved, gesture)


def has_logarithms(figure: Figure, cells: Floats) -> bool:
    """False if these rows of `moved_columns` would give a log model a label of 0 or less."""
    return not (figure.plane.shows_label and figure.estimate.log_target) or cells[:, 1].min() > 0


def lower_cost(workspace: Workspace) -> None:
    cost = workspace.figure.analysis.all_points.task.cost(workspace.document.settings)
    workspace.change_settings("Change C", C=cost / 100)


def use_logarithm(workspace: Workspace, is_used: bool) -> None:
    """Fit the label's logarithm, or the label. C and ε had the other units, so they are reset."""
    title = "Use a log scale" if is_used else "Use no logarithm"
    workspace.change_settings(title, log_target=is_used)


def select_columns(workspace: Workspace, count: int | None) -> None:
    """Let the model keep only its `count` most useful columns, or all with None."""
    revise_plan(workspace, "Select columns", with_selection(workspace.document.plan, count))


def revise_plan(workspace: Workspace, title: str, plan: Plan) -> None:
    """Apply a new plan. A label that the user has chosen or confirmed is no longer in doubt."""
    document = workspace.document
    doubts = document.doubts
    if plan.label is None or not plan.role_reason(plan.label).is_guess:
        doubts = tuple(doubt for doubt in doubts if doubt.topic != "label")
    is_confirmed = document.plan.is_label_contested and not plan.is_label_contested
    if plan != document.plan or doubts != document.doubts or is_confirmed:
        workspace.change(title, replace(document.with_plan(plan), doubts=doubts))


def shifted(X: Floats, step: Floats) -> Floats:
    """X + step, rounded to remove floating-point noise, so that 0.1 + 0.2 is 0.3."""
    result = X + step
    for column in step.nonzero()[0]:
        largest = max(np.abs(result[:, column]).max(), np.abs(X[:, column]).max())
        result[:, column] = result[:, column].round(14 - int(np.ceil(np.log10(largest))))
    return result + 0.0


def _selected_rows(workspace: Workspace) -> Indices:
    rows = workspace.selected_rows
    if workspace.view.pair is not None:  # a relabelled point may have left the displayed pair
        rows = workspace.figure.analysis.points.rows[workspace.selected_points]
    return np.setdiff1d(rows, workspace.document.edits.removed, assume_unique=True)
