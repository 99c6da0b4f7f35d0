"""The commands of the tools in the picture's bar."""

from functools import partial

from svmdesk.drawing.picture.assessed_lines import has_lines
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.view.commands.registry import Command
from svmdesk.view.pages import Page, Pages
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.gestures import ADDING_TOOLS, Tool, tool_applies
from svmdesk.workspace.workspace import Workspace

_TOOLS = (
    (Tool.SELECT, "Select", "V"),
    (Tool.PAN, "Pan", "H"),
    (Tool.CIRCLE, "Circle", "C"),
    (Tool.SQUARE, "Square", "S"),
    (Tool.ADD, "Add a point", "A"),
    (Tool.POINT, "Add a point", "A"),
    (Tool.LINE, "Your line", "L"),
    (Tool.PROBE, "Probe", "P"),
)
_CLASS_TOOLS = Tool.CIRCLE, Tool.SQUARE, Tool.ADD  # their icon is their class's marker


def tool_commands(workspace: Workspace, canvas: Canvas, pages: Pages) -> list[Command]:
    def is_offered(tool: Tool) -> bool:
        if workspace.is_practising and tool in (*ADDING_TOOLS, Tool.PROBE):
            return False
        return tool_applies(workspace.document.plan, tool) and _works_on(workspace.figure, tool)

    def take(tool: Tool) -> None:
        pages.show(Page.PICTURE)
        canvas.set_tool(tool)

    def drop_useless_tool() -> None:
        if workspace.trainer.is_current and not is_offered(canvas.tool):
            canvas.set_tool(Tool.SELECT)

    def command(tool: Tool, title: str, key: str) -> Command:
        name = tool.name.lower()
        return Command(
            f"tool.{name}",
            title,
            partial(take, tool),
            key,
            icon="" if tool in _CLASS_TOOLS else name,
            short_title="Add" if tool is Tool.POINT else "",
            visible=partial(is_offered, tool),
            checked=lambda: canvas.tool is tool,
            group="tool",
        )

    workspace.figure_changed.connect(drop_useless_tool)
    return [command(*each) for each in _TOOLS]


def _works_on(figure: Figure, tool: Tool) -> bool:
    if tool in ADDING_TOOLS:
        return figure.can_move_points
    if tool is Tool.LINE:
        return has_lines(figure.analysis) and figure.plane.kind is PlaneKind.PLAIN
    return tool is not Tool.PROBE or figure.plane.is_invertible
