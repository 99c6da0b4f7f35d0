"""Menus declared as plain values, and the code that builds QMenus from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QMenu, QMenuBar

from svmdesk.view.commands.registry import Commands

SEPARATOR = "|"


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence["str | Menu"]  # commands' ids, separators and submenus
    id: str = ""  # only needed if the menu also appears in the toolbar
    icon: str = ""


def add_menu(parent: QMenu | QMenuBar, declared: Menu, commands: Commands) -> None:
    menu = parent.addMenu(declared.title)
    if declared.id:
        commands.add_action(declared.id, menu.menuAction(), declared.icon)
        commands.menus[declared.id] = menu
    fill_menu(menu, declared.entries, commands)


def fill_menu(menu: QMenu, entries: Sequence[str | Menu], commands: Commands) -> None:
    menu.clear()
    for entry in entries:
        if isinstance(entry, Menu):
            add_menu(menu, entry, commands)
        elif entry == SEPARATOR:
            menu.addSeparator()
        else:
            menu.addAction(commands[entry])
