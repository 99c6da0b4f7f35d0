"""Menus declared as plain values, and the code that builds QMenus from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu, QMenuBar

from svmdesk.view.commands.registry import Command, Commands

SEPARATOR = None


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence["Command | Menu | DynamicMenu | None"]
    id: str = ""  # only needed if the menu also appears in the toolbar
    icon: str = ""


@dataclass(frozen=True)
class DynamicMenu:
    """A submenu whose (title, callback) entries are rebuilt whenever its parent opens."""

    title: str
    entries: Callable[[], Sequence[tuple[str, Callable[[], object]]]]
    visible: Callable[[], bool] = lambda: True


def add_menu(parent: QMenu | QMenuBar, declared: Menu, commands: Commands) -> None:
    """Build the declared menu under `parent`, and register its commands."""
    menu = parent.addMenu(declared.title)
    if declared.id:
        commands.add_action(declared.id, menu.menuAction(), declared.icon)
    for entry in declared.entries:
        if isinstance(entry, Command):
            menu.addAction(commands.add(entry))
        elif isinstance(entry, Menu):
            add_menu(menu, entry, commands)
        elif isinstance(entry, DynamicMenu):
            menu.aboutToShow.connect(partial(rebuild_menu, menu.addMenu(entry.title), entry))
        else:
            menu.addSeparator()


def rebuild_menu(menu: QMenu, declared: DynamicMenu) -> None:
    menu.clear()
    menu.menuAction().setVisible(declared.visible())
    if not declared.visible():
        return
    for title, run in declared.entries():
        menu.addAction(title).triggered.connect(lambda _checked=False, run=run: run())
    menu.setEnabled(not menu.isEmpty())
