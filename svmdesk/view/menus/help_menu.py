"""The commands of the Help menu."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from svmdesk.view.commands.registry import Command, Commands
from svmdesk.view.shell.help_pages import about_page, shortcuts_page, theory_page


def help_commands(commands: Commands, show_page: Callable[[str, str], object]) -> list[Command]:
    """`show_page` takes a page's title and its HTML."""
    return [
        Command("theory", "The &theory", lambda: show_page("The theory", theory_page()), "F1"),
        Command(
            "shortcuts",
            "&Shortcuts",
            lambda: show_page("Shortcuts", shortcuts_page(commands.actions.values())),
        ),
        Command(
            "about",
            "&About svmdesk",
            lambda: show_page("About svmdesk", about_page()),
            role=QAction.MenuRole.AboutRole,
        ),
    ]
