"""The commands that change the points, and the tools of the canvas."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.canvas.gestures import Tool
from svmdesk.view.commands.menus import SEPARATOR, ChangingMenu, Menu
from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace


def edit_menu(
    workspace: Workspace,
    rule: Menu,
    classes: Sequence[Command | ChangingMenu],
    copy: Callable[[], object],
    paste: Callable[[], object],
) -> Menu:
    history = workspace.history

    def has_selection() -> bool:
        return len(workspace.selected_rows) > 0

    def select_all() -> None:
        workspace.select(np.arange(len(workspace.figure.cloud.places)))

    return Menu(
        "&Edit",
        [
            Command(
                "undo",
                "&Undo",
                history.undo,
                StandardKey.Undo,
                "undo",
                enabled=history.canUndo,
                detail=lambda: _in_mid_sentence(history.undoText()),
            ),
            Command(
                "redo",
                "&Redo",
                history.redo,
                "Ctrl+Shift+Z Ctrl+Y",
                "redo",
                enabled=history.canRedo,
                detail=lambda: _in_mid_sentence(history.redoText()),
            ),
            SEPARATOR,
            Command("copy", "&Copy", copy, StandardKey.Copy),
            Command("paste", "&Paste a table", paste, StandardKey.Paste),
            rule,
            SEPARATOR,
            Command("select_all", "Select &all", select_all, StandardKey.SelectAll),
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
            ),
            *classes,
        ],
    )


def tools_menu(workspace: Workspace, canvas: Canvas) -> Menu:
    def has_several() -> bool:
        return workspace.document.choices.has_several_classes

    def has_two() -> bool:
        return not has_several()

    def use(tool: Tool, title: str, key: str, visible: Callable[[], bool] | None = None) -> Command:
        name = tool.name.lower()
        return Command(
            f"tool.{name}",
            title,
            partial(canvas.set_tool, tool),
            key,
            icon="" if visible else name,  # a tool that adds points has their class's mark
            visible=visible,
            checked=lambda: canvas.tool is tool,
            group="tool",
        )

    return Menu(
        "&Tools",
        [
            use(Tool.SELECT, "Select", "V"),
            use(Tool.PAN, "Pan", "H"),
            use(Tool.CIRCLE, "Circle", "C", has_two),
            use(Tool.SQUARE, "Square", "S", has_two),
            use(Tool.ADD, "Add a point", "A", has_several),
            use(Tool.LINE, "Your line", "L"),
            use(Tool.PROBE, "Probe", "P"),
            SEPARATOR,
            Command(
                "snap",
                "Snap to grid",
                lambda: workspace.change_view(snap=not workspace.view.snap),
                "G",
                "snap",
                short_title="Snap",
                checked=lambda: workspace.view.snap,
            ),
        ],
    )


def _in_mid_sentence(title: str) -> str:
    return title[:1].lower() + title[1:]
