"""Changes that the canvas, the panels and the menus share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.data.choices import Choices
from svmdesk.data.classes import places_among
from svmdesk.data.edits import edited
from svmdesk.data.selection import numbers_of
from svmdesk.data.wording import counted
from svmdesk.model.arrays import Floats, Indices
from svmdesk.workspace.workspace import Workspace


def add_point(
    workspace: Workspace, cells: Sequence[float | str] | Floats, name: str, gesture: object = None
) -> Indices:
    """Returns the new point's row."""
    rows = np.array([workspace.document.row_count])
    workspace.change("Add a point", workspace.document.with_point(cells, name), gesture)
    if workspace.view.pair and name not in workspace.view.pair:
        workspace.said.emit(f"Added a point of “{name}”, which is not in this pair. Esc shows all.")
    return rows


def class_on_show(workspace: Workspace, place: int) -> str:
    """What a point must be called to join this one of the figure's classes."""
    document = workspace.document
    if document.choices.has_several_classes:
        return workspace.figure.analysis.points.classes[place]
    positive, negative = document.class_names
    return positive if place else negative


def delete_selected(workspace: Workspace) -> None:
    if workspace.is_editable and len(rows := _rows(workspace)):
        workspace.change(
            f"Delete {counted(len(rows), 'point')}", workspace.document.without_rows(rows)
        )
        workspace.select_rows(rows[:0])


def flip_selected(workspace: Workspace) -> None:
    """Each selected point takes the next of the classes on show."""
    if not (workspace.is_editable and len(rows := _rows(workspace))):
        return
    document, count = workspace.document, len(workspace.figure.class_names)
    names = [class_on_show(workspace, place) for place in range(count)]
    # Read from the document, as the figure may not have caught up with the last flip.
    label = edited(document.table, document.edits).columns[document.choices.label]
    places = places_among(label, names)[rows].clip(0)  # any of “all the rest” is the −1 class
    for place in np.unique(places).tolist():
        document = document.with_class(rows[places == place], names[(place + 1) % count])
    workspace.change(f"Flip {counted(len(rows), 'point')}", document)


def relabel_selected(workspace: Workspace, name: str) -> None:
    if workspace.is_editable and len(rows := _rows(workspace)):
        document = workspace.document.with_class(rows, name)
        workspace.change(f"Relabel {counted(len(rows), 'point')}", document)


def nudge_selected(workspace: Workspace, step: Floats, gesture: object) -> None:
    """Move by a step in each feature."""
    if not (workspace.is_editable and len(rows := _rows(workspace))):
        return
    document = workspace.document
    table = edited(document.table, document.edits)
    X = np.column_stack(
        [
            numbers_of(table.columns[index], index, document.choices, table.decimal)[rows]
            for index in document.choices.features
        ]
    )
    analysis = workspace.figure.analysis
    X = analysis.encoder.encode(X, analysis.dataset.values)  # a gap moves on from where it is drawn
    moved = document.with_coordinates(rows, shifted(X, step))
    workspace.change(f"Move {counted(len(rows), 'point')}", moved, gesture)


def keep_two_features(workspace: Workspace) -> None:
    """The two columns that weigh most, or the first two if there is no answer."""
    if not workspace.is_editable:
        return
    analysis, document = workspace.figure.analysis, workspace.document
    encoder, choices = analysis.encoder, document.choices
    influence = np.zeros(len(encoder.sources))
    for machine in analysis.rule.linear_machines if analysis.rule else ():
        influence += np.abs(machine.w * machine.everyone.spreads)
    by_column = np.bincount(encoder.sources, influence, len(choices.features))
    strongest = np.sort(np.argsort(-by_column, kind="stable")[:2])
    if len(strongest):
        features = tuple(choices.features[place] for place in strongest)
        revise_choices(
            workspace, "Choose two features", choices.with_features(document.table, features)
        )


def revise_choices(workspace: Workspace, title: str, choices: Choices) -> None:
    """Settling the label answers the question about it."""
    document = workspace.document
    doubts = document.doubts
    if choices.label != document.choices.label or choices == document.choices:
        doubts = tuple(doubt for doubt in doubts if doubt.topic != "label")
    if (choices.label, choices.classes) != (document.choices.label, document.choices.classes):
        document = document.without_threshold()  # it weighed other errors
    if choices != document.choices or doubts != document.doubts:
        workspace.change(title, replace(document, choices=choices, doubts=doubts))


def shifted(X: Floats, step: Floats) -> Floats:
    """X + step, keeping short decimals short: 0.1 + 0.2 is 0.3."""
    result = X + step
    for column in step.nonzero()[0]:
        largest = max(np.abs(result[:, column]).max(), np.abs(X[:, column]).max())
        result[:, column] = result[:, column].round(14 - int(np.ceil(np.log10(largest))))
    return result + 0.0


def _rows(workspace: Workspace) -> Indices:
    rows = workspace.selected_rows
    if workspace.view.pair is not None:  # a relabelled point may have left the pair on show
        rows = workspace.figure.analysis.points.rows[workspace.selected_points]
    return np.setdiff1d(rows, workspace.document.edits.removed, assume_unique=True)
