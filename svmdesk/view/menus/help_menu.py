"""The commands of the Help menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from svmdesk.view.commands.registry import Command, Commands
from svmdesk.view.shell.help_pages import about_page, shortcuts_page, show_page
from svmdesk.view.widgets.theme import Theme


def help_commands(commands: Commands, window: QWidget, theme: Theme) -> list[Command]:
    def show_theory() -> None:
        from svmdesk.view.presenting.theory import TheoryDialog  # so that the window opens sooner

        dialog = window.findChild(TheoryDialog) or TheoryDialog(window, theme)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()

    return [
        Command("theory", "The &theory", show_theory, "F1"),
        Command(
            "shortcuts",
            "&Shortcuts",
            lambda: show_page(window, "Shortcuts", shortcuts_page(commands.actions.values())),
        ),
        Command(
            "about",
            "&About svmdesk",
            lambda: show_page(window, "About svmdesk", about_page()),
            role=QAction.MenuRole.AboutRole,
        ),
    ]
