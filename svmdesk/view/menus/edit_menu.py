"""The commands that change the points."""

from collections.abc import Callable
from functools import partial

import numpy as np

from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.pages import Pages
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace


def edit_commands(
    workspace: Workspace, pages: Pages, copy: Callable[[], object], paste: Callable[[], object]
) -> list[Command]:
    history = workspace.history

    def has_selection() -> bool:
        return pages.shows_points and len(workspace.selected_rows) > 0

    def select_all() -> None:
        workspace.select(np.arange(len(workspace.figure.cloud.coordinates)))

    return [
        Command(
            "undo",
            "&Undo",
            history.undo,
            StandardKey.Undo,
            "undo",
            enabled=history.canUndo,
            detail=lambda: _lower_first(history.undoText()),
        ),
        Command(
            "redo",
            "&Redo",
            history.redo,
            "Ctrl+Shift+Z Ctrl+Y",
            "redo",
            enabled=history.canRedo,
            detail=lambda: _lower_first(history.redoText()),
        ),
        Command("copy", "&Copy", copy, StandardKey.Copy),
        Command("paste", "&Paste a table", paste, StandardKey.Paste),
        Command(
            "select_all",
            "Select &all",
            select_all,
            StandardKey.SelectAll,
            enabled=lambda: pages.shows_points,
        ),
        Command(
            "delete",
            "&Delete points",
            partial(editing.delete_selected, workspace),
            "Del Backspace",
            enabled=has_selection,
        ),
        Command(
            "flip",
            "&Flip class",
            partial(editing.flip_selected, workspace),
            "F",
            enabled=has_selection,
            visible=lambda: workspace.document.plan.classifies,
        ),
    ]


def _lower_first(title: str) -> str:
    return title[:1].lower() + title[1:]
