"""The Edit menu, whose commands change the points, and the Tools menu."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from svmdesk.view.commands.menu_builder import SEPARATOR, DynamicMenu, Menu
from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace


def edit_menu(
    workspace: Workspace,
    copy_rule_menu: Menu,
    class_entries: Sequence[Command | DynamicMenu],
    copy: Callable[[], object],
    paste: Callable[[], object],
) -> Menu:
    history = workspace.history

    def has_selection() -> bool:
        return len(workspace.selected_rows) > 0

    def select_all() -> None:
        workspace.select(np.arange(len(workspace.figure.cloud.coordinates)))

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
            SEPARATOR,
            Command("copy", "&Copy", copy, StandardKey.Copy),
            Command("paste", "&Paste a table", paste, StandardKey.Paste),
            copy_rule_menu,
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
            *class_entries,
        ],
    )


def tools_menu(workspace: Workspace, canvas: Canvas) -> Menu:
    def has_several_classes() -> bool:
        return workspace.document.plan.has_several_classes

    def has_two_classes() -> bool:
        return not has_several_classes()

    def tool_command(
        tool: Tool, title: str, key: str, visible: Callable[[], bool] | None = None
    ) -> Command:
        name = tool.name.lower()
        return Command(
            f"tool.{name}",
            title,
            partial(canvas.set_tool, tool),
            key,
            icon="" if visible else name,  # tools that add points show their class's marker
            visible=visible,
            checked=lambda: canvas.tool is tool,
            group="tool",
        )

    return Menu(
        "&Tools",
        [
            tool_command(Tool.SELECT, "Select", "V"),
            tool_command(Tool.PAN, "Pan", "H"),
            tool_command(Tool.CIRCLE, "Circle", "C", has_two_classes),
            tool_command(Tool.SQUARE, "Square", "S", has_two_classes),
            tool_command(Tool.ADD, "Add a point", "A", has_several_classes),
            tool_command(Tool.LINE, "Your line", "L"),
            tool_command(Tool.PROBE, "Probe", "P"),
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


def _lower_first(title: str) -> str:
    return title[:1].lower() + title[1:]
