"""Changes that the canvas, the panels and the menus share."""

from dataclasses import replace

import numpy as np

from svmdesk.data.edits import edited
from svmdesk.data.wording import counted
from svmdesk.model.arrays import Floats, Indices
from svmdesk.workspace.workspace import Workspace


def add_point(workspace: Workspace, x: Floats, sign: float, gesture: object = None) -> Indices:
    """Returns the new point's row."""
    rows = np.array([workspace.document.row_count])
    workspace.change("Add a point", workspace.document.with_point(x, sign), gesture)
    return rows


def delete_selected(workspace: Workspace) -> None:
    if workspace.is_editable and len(rows := _rows(workspace)):
        workspace.change(
            f"Delete {counted(len(rows), 'point')}", workspace.document.without_rows(rows)
        )
        workspace.select_rows(rows[:0])


def flip_selected(workspace: Workspace) -> None:
    if workspace.is_editable and len(rows := _rows(workspace)):
        document = workspace.document
        flipped = document.with_classes(rows, -document.classes_at(rows))
        workspace.change(f"Flip {counted(len(rows), 'point')}", flipped)


def nudge_selected(workspace: Workspace, step: Floats, gesture: object) -> None:
    """Move by a step in each feature."""
    if not (workspace.is_editable and len(rows := _rows(workspace))):
        return
    document = workspace.document
    table = edited(document.table, document.edits)
    X = np.column_stack([table.columns[index].numbers[rows] for index in document.choices.features])
    moved = document.with_coordinates(rows, shifted(X, step))
    workspace.change(f"Move {counted(len(rows), 'point')}", moved, gesture)


def keep_two_features(workspace: Workspace) -> None:
    """The two that weigh most, or the first two if there is no answer."""
    machine, document = workspace.figure.analysis.machine, workspace.document
    if workspace.is_editable:
        places = (0, 1) if machine is None else sorted(machine.by_influence[:2])
        choices = replace(
            document.choices, features=tuple(document.choices.features[j] for j in places)
        )
        workspace.change("Choose two features", replace(document, choices=choices))


def shifted(X: Floats, step: Floats) -> Floats:
    """X + step, keeping short decimals short: 0.1 + 0.2 is 0.3."""
    result = X + step
    for column in step.nonzero()[0]:
        largest = max(np.abs(result[:, column]).max(), np.abs(X[:, column]).max())
        result[:, column] = result[:, column].round(14 - int(np.ceil(np.log10(largest))))
    return result + 0.0


def _rows(workspace: Workspace) -> Indices:
    return np.setdiff1d(
        workspace.selected_rows, workspace.document.edits.removed, assume_unique=True
    )
