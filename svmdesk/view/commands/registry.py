"""Command declarations, and the registry that holds a window's QActions by id."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from svmdesk.drawing.shapes.style import Palette
from svmdesk.view.widgets.icons import icon
from svmdesk.view.widgets.plain import escape_mnemonics

StandardKey = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """One thing that the user can do, with its title, shortcuts and state callbacks."""

    id: str
    title: str  # as in its menu: “&” marks the mnemonic
    run: Callable[[], object]
    keys: str | StandardKey = ""  # shortcuts, separated by spaces
    icon: str = ""
    short_title: str = ""  # for the toolbar
    hint: str = ""  # for the tool tip, where the title says too little
    enabled: Callable[[], bool] | None = None
    visible: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str] | None = None  # text appended to the title, as in Undo “add a point”
    current_title: Callable[[], str] | None = None  # replaces a title that depends on the work
    group: str = ""  # one command of a group is checked at a time
    role: QAction.MenuRole = QAction.MenuRole.TextHeuristicRole


class Commands(QObject):
    """Creates a QAction for each command, and updates its state from the command's callbacks."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        self._groups: dict[str, QActionGroup] = {}
        self._icons: dict[str, str] = {}

    def __getitem__(self, command_id: str) -> QAction:
        return self.actions[command_id]

    def starting_with(self, prefix: str) -> list[QAction]:
        return [action for name, action in self.actions.items() if name.startswith(prefix)]

    def add(self, command: Command) -> QAction:
        action = QAction(command.title, self)
        self.add_action(command.id, action, command.icon)
        self._commands[command.id] = command
        action.setShortcuts(_shortcuts(command.keys))
        action.setToolTip(_tool_tip(action, command.hint))
        action.setStatusTip(command.hint)
        action.setIconText(command.short_title)
        action.setCheckable(command.checked is not None)
        action.setMenuRole(command.role)
        if command.group:
            if command.group not in self._groups:
                self._groups[command.group] = QActionGroup(self)
            self._groups[command.group].addAction(action)
        action.triggered.connect(lambda: command.run())
        return action

    def add_action(self, command_id: str, action: QAction, icon_name: str = "") -> None:
        """Give an id to an action that exists already, such as a submenu's."""
        if command_id in self.actions:
            raise ValueError(f"Two commands have the id {command_id}.")
        self.actions[command_id] = action
        action.setIconVisibleInMenu(False)
        if icon_name:
            self._icons[command_id] = icon_name

    def refresh(self, *command_ids: str) -> None:
        """Update the state of the actions with these ids, or of all actions if none is given."""
        for command in map(self._commands.__getitem__, command_ids or self._commands):
            action = self[command.id]
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.visible:
                action.setVisible(command.visible())
            if command.checked:
                action.setChecked(command.checked())
            if command.current_title:
                action.setText(command.current_title())
            if command.detail:
                action.setText(f"{command.title} {escape_mnemonics(command.detail())}".strip())

    def paint_icons(self, palette: Palette) -> None:
        for command_id, name in self._icons.items():
            self[command_id].setIcon(icon(name, palette))


def _shortcuts(keys: str | StandardKey) -> list[QKeySequence]:
    if isinstance(keys, StandardKey):
        return QKeySequence.keyBindings(keys)
    return [QKeySequence(key) for key in keys.split()]


def _tool_tip(action: QAction, hint: str) -> str:
    name = hint or action.iconText().rstrip("…")
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return f"{name} ({shortcut})" if shortcut else name
