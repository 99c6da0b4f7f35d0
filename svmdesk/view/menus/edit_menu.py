"""The Edit menu, whose commands change the points, and the Tools menu."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from svmdesk.view.commands.menu_builder import SEPARATOR, DynamicMenu, Menu
from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.gestures import Tool, tool_applies
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

_CLASS_TOOLS = Tool.CIRCLE, Tool.SQUARE, Tool.ADD  # their icon is their class's marker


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
                visible=lambda: workspace.document.plan.classifies,
            ),
            *class_entries,
        ],
    )


def tools_menu(workspace: Workspace, canvas: Canvas) -> Menu:
    def tool_command(tool: Tool, title: str, key: str) -> Command:
        name = tool.name.lower()
        return Command(
            f"tool.{name}",
            title,
            partial(canvas.set_tool, tool),
            key,
            icon="" if tool in _CLASS_TOOLS else name,
            short_title="Add" if tool is Tool.POINT else "",
            visible=lambda: tool_applies(workspace.document.plan, tool),
            checked=lambda: canvas.tool is tool,
            group="tool",
        )

    return Menu(
        "&Tools",
        [
            tool_command(Tool.SELECT, "Select", "V"),
            tool_command(Tool.PAN, "Pan", "H"),
            tool_command(Tool.CIRCLE, "Circle", "C"),
            tool_command(Tool.SQUARE, "Square", "S"),
            tool_command(Tool.ADD, "Add a point", "A"),
            tool_command(Tool.POINT, "Add a point", "A"),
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
