"""What a command is, and the actions of a window's commands by id."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from svmdesk.drawing.style import Palette
from svmdesk.view.icons import icon
from svmdesk.view.widgets.plain import literal

StandardKey = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """All there is to say about one thing that the user can do."""

    id: str
    title: str  # as in its menu: “&” marks the mnemonic
    run: Callable[[], object]
    keys: str | StandardKey = ""  # shortcuts, with spaces between them
    icon: str = ""
    short_title: str = ""  # for the toolbar
    hint: str = ""  # for the tool tip, where the title says too little
    enabled: Callable[[], bool] | None = None
    visible: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str] | None = None  # follows the title: Undo “add a point”
    group: str = ""  # one command of a group is checked at a time
    role: QAction.MenuRole = QAction.MenuRole.TextHeuristicRole


class Commands(QObject):
    """Makes an action of each command, and keeps it enabled and checked as the command says."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.actions: dict[str, QAction] = {}
        self._commands: dict[str, Command] = {}
        self._groups: dict[str, QActionGroup] = {}
        self._icons: dict[str, str] = {}

    def __getitem__(self, command_id: str) -> QAction:
        return self.actions[command_id]

    def add(self, command: Command) -> QAction:
        """A command may be added again, to stand in a second menu."""
        if self._commands.get(command.id) is command:
            return self[command.id]
        action = QAction(command.title, self)
        self.adopt(command.id, action, command.icon)
        self._commands[command.id] = command
        action.setShortcuts(_shortcuts(command.keys))
        action.setToolTip(_tool_tip(action, command.hint))
        action.setIconText(command.short_title)
        action.setCheckable(command.checked is not None)
        action.setMenuRole(command.role)
        if command.group:
            if command.group not in self._groups:
                self._groups[command.group] = QActionGroup(self)
            self._groups[command.group].addAction(action)
        action.triggered.connect(lambda: command.run())
        return action

    def adopt(self, command_id: str, action: QAction, icon_name: str = "") -> None:
        """Give an id to an action that exists already, such as a submenu's."""
        if command_id in self.actions:
            raise ValueError(f"Two commands have the id {command_id}.")
        self.actions[command_id] = action
        action.setIconVisibleInMenu(False)
        if icon_name:
            self._icons[command_id] = icon_name

    def refresh(self, *only: str) -> None:
        """All of them, unless some are named."""
        for command in map(self._commands.__getitem__, only or self._commands):
            action = self[command.id]
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.visible:
                action.setVisible(command.visible())
            if command.checked:
                action.setChecked(command.checked())
            if command.detail:
                action.setText(f"{command.title} {literal(command.detail())}".strip())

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
