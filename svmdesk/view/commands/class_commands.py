"""The commands that add, name and hand out classes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from svmdesk.data.class_editing import with_class_renamed, with_new_class
from svmdesk.data.classes import in_order
from svmdesk.drawing.looks import looks_of
from svmdesk.model.errors import InputError
from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.commands.menus import ChangingMenu
from svmdesk.view.commands.registry import Command
from svmdesk.view.icons import class_icon
from svmdesk.view.widgets.plain import literal
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

Entries = list[tuple[str, Callable[[], object]]]

_LONGEST_NAME = 14  # on the Add button


class ClassCommands:
    """`ask` takes a prompt and gives the typed text, or None. `tell` shows a refusal."""

    def __init__(
        self,
        workspace: Workspace,
        canvas: Canvas,
        ask: Callable[[str], str | None],
        tell: Callable[[str], object],
    ) -> None:
        self._workspace, self._canvas, self._ask, self._tell = workspace, canvas, ask, tell
        self._shown: object = None
        self._new = Command("new_class", "&New class…", self._add_class)

    def entries(self) -> list[Command | ChangingMenu]:
        """For the Edit menu."""
        return [
            ChangingMenu("&Set class to", self._relabellings),
            self._new,
            ChangingMenu("Rena&me class", self._renamings),
        ]

    def equip(self, add_button: QToolButton) -> None:
        """Give the Add tool's button its menu of classes."""
        menu = QMenu(add_button)
        menu.aboutToShow.connect(partial(self._list_brushes, menu))
        add_button.setMenu(menu)
        add_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)

    def show_marks(self, circle: QAction, square: QAction, add: QAction) -> None:
        """Give the tools that add points the marks of their classes."""
        names, style, brush = (
            self._workspace.document.class_names,
            self._canvas.look(),
            self._canvas.brush,
        )
        if self._shown == (names, style.palette, brush):
            return
        self._shown, looks = (names, style.palette, brush), looks_of(names)
        for action, name in ((circle, names[0]), (square, names[1]), (add, brush)):
            action.setIcon(class_icon(looks[name], style))
        brief = brush if len(brush) <= _LONGEST_NAME else brush[: _LONGEST_NAME - 1] + "…"
        add.setIconText(f"Add {literal(brief)}")

    def _list_brushes(self, menu: QMenu) -> None:
        menu.clear()
        for name, look in looks_of(self._workspace.document.class_names).items():
            action = menu.addAction(class_icon(look, self._canvas.look()), literal(name))
            action.triggered.connect(lambda _checked=False, name=name: self._canvas.set_brush(name))
        menu.addSeparator()
        menu.addAction(self._new.title).triggered.connect(self._add_class)

    def _relabellings(self) -> Entries:
        workspace = self._workspace
        names = workspace.document.class_names if len(workspace.selected_rows) else ()
        return [(literal(n), partial(editing.relabel_selected, workspace, n)) for n in names]

    def _renamings(self) -> Entries:
        names = self._workspace.document.choices.classes
        return [(f"{literal(name)}…", partial(self._rename, name)) for name in names]

    def _add_class(self) -> None:
        if (typed := self._ask("The new class is called:")) is None:
            return
        try:
            document = with_new_class(self._workspace.document, typed)
        except InputError as error:
            self._tell(str(error))
            return
        self._workspace.change("Add a class", document)
        self._canvas.set_brush(document.choices.classes[-1])

    def _rename(self, name: str) -> None:
        if (typed := self._ask("The class is now called:")) is None:
            return
        try:
            document = with_class_renamed(self._workspace.document, name, typed)
        except InputError as error:
            self._tell(str(error))
            return
        before, pair = self._workspace.document.choices.classes, self._workspace.view.pair
        self._workspace.change("Rename a class", document)
        new_names = [each for each in document.choices.classes if each not in before]
        if pair and name in pair and new_names:
            other = pair[1 - pair.index(name)]
            first, second = in_order([other, new_names[0]])
            self._workspace.look_at((first, second))
