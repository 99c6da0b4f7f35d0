"""The commands that add, rename and assign classes."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from svmdesk.data.class_editing import with_class_renamed, with_new_class
from svmdesk.data.classes import sorted_classes
from svmdesk.data.wording import shortened
from svmdesk.drawing.shapes.looks import looks_of
from svmdesk.model.errors import InputError
from svmdesk.view.commands.registry import Command
from svmdesk.view.pages import Pages
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.shell.chooser import Choice, choose_from
from svmdesk.view.shell.dialogs import ask_for_text, show_message
from svmdesk.view.widgets.icons import class_icon
from svmdesk.view.widgets.plain import escape_mnemonics
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

_NEW_CLASS = "&New class…"
_MAX_BUTTON_NAME_LENGTH = 14  # characters of a class's name on the Add button


class ClassCommands:
    """The class entries of the Edit menu, and the class icons of the toolbar."""

    def __init__(self, window: QWidget, workspace: Workspace, canvas: Canvas, pages: Pages) -> None:
        self._window, self._workspace, self._canvas, self._pages = window, workspace, canvas, pages
        self._icons_key: object = None

    def commands(self) -> list[Command]:
        return [
            Command(
                "set_class",
                "&Set class to…",
                self._choose_class,
                enabled=lambda: self._pages.shows_points and len(self._workspace.selected_rows) > 0,
                visible=self._has_classes,
            ),
            Command("new_class", _NEW_CLASS, self._add_class, visible=self._has_classes),
            Command(
                "rename_class", "Rena&me class…", self._choose_to_rename, visible=self._has_classes
            ),
        ]

    def attach_class_menu(self, add_button: QToolButton) -> None:
        """Give the Add tool's button its menu of classes."""
        menu = QMenu(add_button)
        menu.aboutToShow.connect(partial(self._fill_class_menu, menu))
        add_button.setMenu(menu)
        add_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)

    def update_tool_icons(self, circle: QAction, square: QAction, add: QAction) -> None:
        """Set the icon of each tool that adds points to the marker of the class that it adds."""
        if not self._has_classes():
            return
        names, style, class_to_add = (
            self._workspace.document.class_names,
            self._canvas.current_style(),
            self._canvas.class_to_add,
        )
        if self._icons_key == (names, style.palette, class_to_add):
            return
        self._icons_key, looks = (names, style.palette, class_to_add), looks_of(names)
        for action, name in ((circle, names[0]), (square, names[1]), (add, class_to_add)):
            action.setIcon(class_icon(looks[name], style))
        short_name = shortened(class_to_add, _MAX_BUTTON_NAME_LENGTH)
        add.setIconText(f"Add {escape_mnemonics(short_name)}")

    def _has_classes(self) -> bool:
        return self._workspace.document.plan.classifies

    def _fill_class_menu(self, menu: QMenu) -> None:
        menu.clear()
        for name, look in looks_of(self._workspace.document.class_names).items():
            action = menu.addAction(
                class_icon(look, self._canvas.current_style()), escape_mnemonics(name)
            )
            action.triggered.connect(
                lambda _checked=False, name=name: self._canvas.set_class_to_add(name)
            )
        menu.addSeparator()
        menu.addAction(_NEW_CLASS).triggered.connect(self._add_class)

    def _choose_class(self) -> None:
        workspace = self._workspace
        choices = [
            Choice(name, partial(editing.relabel_selected, workspace, name))
            for name in workspace.document.class_names
        ]
        choose_from(self._window, "Set class to", "Set", choices)

    def _choose_to_rename(self) -> None:
        names = self._workspace.document.plan.classes
        choices = [Choice(name, partial(self._rename, name)) for name in names]
        choose_from(self._window, "Rename class", "Rename…", choices)

    def _add_class(self) -> None:
        if (typed := ask_for_text(self._window, "The new class is called:")) is None:
            return
        try:
            document = with_new_class(self._workspace.document, typed)
        except InputError as error:
            show_message(self._window, str(error))
            return
        self._workspace.change("Add a class", document)
        self._canvas.set_class_to_add(document.plan.classes[-1])

    def _rename(self, name: str) -> None:
        if (typed := ask_for_text(self._window, "The class is now called:")) is None:
            return
        try:
            document = with_class_renamed(self._workspace.document, name, typed)
        except InputError as error:
            show_message(self._window, str(error))
            return
        before, pair = self._workspace.document.plan.classes, self._workspace.view.pair
        self._workspace.change("Rename a class", document)
        new_names = [each for each in document.plan.classes if each not in before]
        if pair and name in pair and new_names:
            other = pair[1 - pair.index(name)]
            first, second = sorted_classes([other, new_names[0]])
            self._workspace.look_at((first, second))
