"""The menu bar, as lists of commands' ids. Each command stands in at most one menu.

The tools, the layers and the changes to a scene are controls beside what they act on.
"""

from PySide6.QtWidgets import QMenuBar

from svmdesk.view.commands.menu_builder import Menu, add_menu, fill_menu
from svmdesk.view.commands.registry import Commands
from svmdesk.view.pages import Pages

_EXPORT = Menu("&Export", [], id="export", icon="export")  # each page lists its own
_APPEARANCE = Menu("Appea&rance", ["appearance.system", "appearance.light", "appearance.dark"])
_MENUS = (
    Menu(
        "&File",
        [
            *("new", "open", "open_recent", "examples", "|"),
            *("save", "save_as", "|"),
            *("predict.file", _EXPORT, "|"),
            "quit",
        ],
    ),
    Menu(
        "&Edit",
        [
            *("undo", "redo", "|"),
            *("copy", "paste", "select_all", "delete", "|"),
            *("flip", "set_class", "new_class", "rename_class"),
        ],
    ),
    Menu(
        "&View",
        [
            *("data", "picture", "evaluate", "predict", "|"),
            *("fit", "zoom_in", "zoom_out", "|"),
            *("drawer.points", "side_panel", _APPEARANCE),
        ],
    ),
    Menu(
        "&Lecture",
        [
            *("unit", "|"),
            *("present", "hide_answer", "play", "|"),
            *("scene.add", "export.slides", "export.lesson", "|"),
            *("export.exercises", "mark_answers", "practice.new"),
        ],
    ),
    Menu("&Help", ["theory", "shortcuts", "about"]),
)


def fill_menu_bar(bar: QMenuBar, commands: Commands, pages: Pages) -> None:
    def list_exports() -> None:
        fill_menu(commands.menus[_EXPORT.id], pages.host.exports, commands)

    for menu in _MENUS:
        add_menu(bar, menu, commands)
    list_exports()
    pages.switched.connect(list_exports)
