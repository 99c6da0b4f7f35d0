"""The commands that open and save work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.shell.chooser import Choice, choose_from
from svmdesk.view.shell.project_files import ProjectFiles, recent_files
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.opening import Source, open_example


def file_commands(
    window: QWidget, files: ProjectFiles, theme: Theme, new_document: Callable[[], object]
) -> list[Command]:
    def choose_recent() -> None:
        choices = [
            Choice(path.name, partial(files.open, Source(path)), str(path.parent))
            for path in recent_files()
        ]
        nothing = Choice("No file has been opened yet.", None)
        choose_from(window, "Recent files", "Open", choices or [nothing])

    def choose_example() -> None:
        from svmdesk.view.shell.gallery import show_gallery  # the window starts sooner without it

        show_gallery(window, theme.style, lambda example: files.replace_with(open_example(example)))

    return [
        Command("new", "&New", new_document, StandardKey.New),
        Command("open", "&Open…", files.choose_and_open, StandardKey.Open, "open"),
        Command("open_recent", "Open &recent…", choose_recent, "Ctrl+Shift+O"),
        Command("examples", "E&xamples…", choose_example),
        Command("save", "&Save", files.save, StandardKey.Save, "save"),
        Command("save_as", "Save &as…", files.save_as, "Ctrl+Shift+S"),
        Command("quit", "&Quit", window.close, "Ctrl+Q Ctrl+W", role=QAction.MenuRole.QuitRole),
    ]
