"""The commands that change what is shown but never the document."""

from functools import partial

from svmdesk.drawing.shapes.style import Layer
from svmdesk.view.commands.registry import Command
from svmdesk.view.frame import Frame
from svmdesk.view.pages import Page, Pages
from svmdesk.view.picture.canvas import layers
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.widgets.theme import APPEARANCES, Theme
from svmdesk.workspace.workspace import Workspace

_ZOOM_STEP = 1.4


def view_commands(
    workspace: Workspace,
    canvas: Canvas,
    frame: Frame,
    theme: Theme,
    pages: Pages,
) -> list[Command]:
    def is_on_picture() -> bool:
        return pages.current is Page.PICTURE

    return [
        Command("fit", "Fit to dat&a", canvas.fit_to_data, "Ctrl+0", "fit", enabled=is_on_picture),
        Command(
            "zoom_in",
            "&Zoom in",
            partial(canvas.zoom, _ZOOM_STEP),
            "Ctrl++ Ctrl+=",
            enabled=is_on_picture,
        ),
        Command(
            "zoom_out",
            "Zoom &out",
            partial(canvas.zoom, 1 / _ZOOM_STEP),
            "Ctrl+-",
            enabled=is_on_picture,
        ),
        Command(
            "equal_axes",
            "&Equal axes",
            lambda: workspace.change_view(equal_axes=not workspace.view.equal_axes),
            checked=lambda: workspace.view.equal_axes,
        ),
        Command(
            "all_classes",
            "All classes",
            partial(workspace.look_at, None),
            visible=lambda: workspace.figure.others is not None,
        ),
        Command(
            "snap",
            "Snap to &grid",
            lambda: workspace.change_view(snap=not workspace.view.snap),
            "G",
            checked=lambda: workspace.view.snap,
        ),
        *(_layer_command(workspace, layer) for layer in Layer),
        Command(
            "pin",
            "Pi&n the boundary",
            partial(layers.toggle_pin, workspace),
            "K",
            enabled=partial(layers.can_pin, workspace),
            visible=lambda: not workspace.document.plan.predicts_numbers,
            checked=lambda: workspace.view.pin is not None,
        ),
        _companion_command(
            workspace, "dual", "&Dual", "Ctrl+5", "Each point's multiplier, and primal = dual"
        ),
        _companion_command(workspace, "loss", "Lo&ss", "Ctrl+6", "Each point on the loss curve"),
        _companion_command(
            workspace, "lift", "Li&ft", "Ctrl+7", "The points raised until the boundary is flat"
        ),
        Command(
            "drawer.points",
            "Points &table",
            frame.toggle_points_table,
            "Ctrl+T",
            enabled=lambda: not theme.presenting,
            hint="Each point's numbers, to read or to edit",
            checked=lambda: frame.shows_points_table,
        ),
        Command(
            "side_panel",
            "&Side panel",
            lambda: frame.show_side_panel(not frame.shows_side_panel),
            "F9",
            enabled=lambda: not theme.presenting,
            checked=lambda: frame.shows_side_panel,
        ),
        *(_appearance_command(theme, name) for name in APPEARANCES),
    ]


def _layer_command(workspace: Workspace, layer: Layer) -> Command:
    return Command(
        f"layer.{layer.name.lower()}",
        layer.value,
        partial(layers.toggle_layer, workspace, layer),
        visible=lambda: layers.layer_applies(workspace.figure, layer),
        checked=lambda: layers.shows_layer(workspace.view, layer),
        current_title=lambda: layers.layer_title(workspace.figure, layer),
    )


def _companion_command(
    workspace: Workspace, name: str, title: str, keys: str, hint: str
) -> Command:
    def is_open() -> bool:
        return workspace.view.beside == name

    def toggle() -> None:
        """Open or close the view. The α rings are switched on and off with the Dual view."""
        before = workspace.view.beside
        workspace.change_view(beside=None if before == name else name)
        if "dual" in (before, name):
            layers.set_layer(workspace, Layer.ALPHA_RINGS, workspace.view.beside == "dual")

    return Command(
        f"beside.{name}",
        title,
        toggle,
        keys,
        hint=hint,
        # An open Lift keeps its command, so that it can be closed after a change of task.
        visible=lambda: name != "lift" or workspace.document.plan.classifies or is_open(),
        checked=is_open,
    )


def _appearance_command(theme: Theme, name: str) -> Command:
    return Command(
        f"appearance.{name.lower()}",
        f"&{name}",
        partial(theme.set_appearance, name),
        checked=lambda: theme.appearance == name,
        group="appearance",
    )
