"""Keeps the window's shortcuts working from inside a text box."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from svmdesk.view.commands.registry import Commands, StandardKey

_TEXT_EDITING_KEYS = (StandardKey.Copy, StandardKey.Paste, StandardKey.SelectAll)


class TextBoxShortcuts(QObject):
    """An event filter that lets shortcuts through which a text box would otherwise swallow.

    On Linux a text box takes Ctrl+E and Ctrl+K for line editing, as a terminal does. A QSpinBox
    also takes letters, although it cannot use them. Undo and Redo belong to the box only while it
    holds typing that has not been entered.
    """

    def __init__(self, window: QWidget, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._commands = window, commands
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._filter_focused_widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        is_unusable_letter = isinstance(watched, QSpinBox) and event.text().isalpha()
        if not (has_control or is_unusable_letter) or any(map(event.matches, _TEXT_EDITING_KEYS)):
            return False
        is_redo = event.matches(StandardKey.Redo)
        if (is_redo or event.matches(StandardKey.Undo)) and _is_being_edited(watched, is_redo):
            return False
        keys = QKeySequence(event.keyCombination())
        return any(keys in action.shortcuts() for action in self._commands.actions.values())

    def _filter_focused_widget(self, _old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit | QAbstractSpinBox) and new.window() is self._window:
            new.installEventFilter(self)


def _is_being_edited(box: QObject, is_redo: bool) -> bool:
    """A line edit that enters a value into the document must then call `mark_entered`."""
    if isinstance(box, QSpinBox):
        return box.cleanText() != box.textFromValue(box.value())
    if not isinstance(box, QLineEdit):
        return True
    holder = box.parentWidget()
    is_cell_editor = holder is not None and isinstance(holder.parent(), QAbstractItemView)
    return is_cell_editor or box.isModified() or (is_redo and box.isRedoAvailable())
