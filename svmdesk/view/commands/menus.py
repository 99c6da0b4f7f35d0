"""Turns menus that are declared as values into Qt's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu, QMenuBar

from svmdesk.view.commands.registry import Command, Commands

SEPARATOR = None


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence["Command | Menu | ChangingMenu | None"]
    id: str = ""  # needed only to stand in the toolbar
    icon: str = ""


@dataclass(frozen=True)
class ChangingMenu:
    """A submenu that is listed afresh, as titles and what they do, whenever its parent opens."""

    title: str
    entries: Callable[[], Sequence[tuple[str, Callable[[], object]]]]


def add_menu(parent: QMenu | QMenuBar, declared: Menu, commands: Commands) -> None:
    menu = parent.addMenu(declared.title)
    if declared.id:
        commands.adopt(declared.id, menu.menuAction(), declared.icon)
    for entry in declared.entries:
        if isinstance(entry, Command):
            menu.addAction(commands.add(entry))
        elif isinstance(entry, Menu):
            add_menu(menu, entry, commands)
        elif isinstance(entry, ChangingMenu):
            menu.aboutToShow.connect(partial(list_afresh, menu.addMenu(entry.title), entry))
        else:
            menu.addSeparator()


def list_afresh(menu: QMenu, declared: ChangingMenu) -> None:
    menu.clear()
    for title, run in declared.entries():
        menu.addAction(title).triggered.connect(lambda _checked=False, run=run: run())
    menu.setEnabled(not menu.isEmpty())
