"""The commands that change what is shown, and never the work."""

from collections.abc import Callable, Sequence
from functools import partial

from svmdesk.drawing.style import Layer
from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.commands.menus import SEPARATOR, Menu
from svmdesk.view.commands.registry import Command
from svmdesk.view.drawer import POINTS_PAGE, SWEEP_PAGE, Drawer
from svmdesk.view.theme import APPEARANCES, Theme
from svmdesk.workspace.workspace import Workspace

_ZOOM_STEP = 1.4


def view_menu(
    workspace: Workspace,
    canvas: Canvas,
    drawer: Drawer,
    theme: Theme,
    tab_titles: Sequence[str],
    show_tab: Callable[[int], object],
) -> Menu:
    tabs = [
        Command(f"tab.{page}", f"{title} panel", partial(show_tab, page), f"Ctrl+{page + 1}")
        for page, title in enumerate(tab_titles)
    ]
    return Menu(
        "&View",
        [
            Command("fit", "&Fit to data", canvas.fit_to_data, "Ctrl+0", "fit", short_title="Fit"),
            Command("zoom_in", "Zoom &in", partial(canvas.zoom, _ZOOM_STEP), "Ctrl++ Ctrl+="),
            Command("zoom_out", "Zoom &out", partial(canvas.zoom, 1 / _ZOOM_STEP), "Ctrl+-"),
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
                enabled=lambda: workspace.figure.others is not None,
                visible=lambda: workspace.figure.analysis.has_several_classes,
            ),
            Menu("&Layers", [_layer(workspace, layer) for layer in Layer]),
            SEPARATOR,
            Command(
                "drawer.points",
                "Points &table",
                partial(drawer.toggle, POINTS_PAGE),
                "Ctrl+T",
                "table",
                short_title="Points",
                checked=lambda: drawer.page == POINTS_PAGE,
            ),
            Command(
                "drawer.sweep",
                "&Choose C",
                partial(drawer.toggle, SWEEP_PAGE),
                "Ctrl+K",
                "curve",
                checked=lambda: drawer.page == SWEEP_PAGE,
            ),
            *tabs,
            Command("focus_plot", "Go to the plot", canvas.setFocus, "F6"),
            SEPARATOR,
            Command(
                "present",
                "&Presentation mode",
                lambda: theme.set_presenting(not theme.presenting),
                "F5",
                checked=lambda: theme.presenting,
            ),
            Menu("&Appearance", [_appearance(theme, name) for name in APPEARANCES]),
        ],
    )


def _layer(workspace: Workspace, layer: Layer) -> Command:
    return Command(
        f"layer.{layer.name.lower()}",
        layer.value,
        lambda: workspace.change_view(hidden_layers=workspace.view.hidden_layers ^ {layer.name}),
        visible=lambda: (
            layer is not Layer.OTHER_CLASSES or workspace.figure.analysis.has_several_classes
        ),
        checked=lambda: layer.name not in workspace.view.hidden_layers,
    )


def _appearance(theme: Theme, name: str) -> Command:
    return Command(
        f"appearance.{name.lower()}",
        name,
        partial(theme.set_appearance, name),
        checked=lambda: theme.appearance == name,
        group="appearance",
    )
