"""A button that opens a sheet of check boxes, one for each of some commands."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFrame, QLayout, QToolButton, QVBoxLayout, QWidget

from svmdesk.view.commands.tab_order import BY_KEYBOARD, move_focus
from svmdesk.view.widgets.plain import FAINT, fill_layout, label, row
from svmdesk.view.widgets.surfaces import MARGIN, divider

_NOTE_INDENT = 21  # pixels, which bring a note under its box's text


class SwitchesButton(QToolButton):
    """A line separates the `groups`. A command's status tip is shown as a note under its box."""

    def __init__(
        self, title: str, hint: str, groups: Sequence[Sequence[QAction]], *, stays_open: bool
    ) -> None:
        super().__init__(autoRaise=True)
        self._groups, self._stays_open = groups, stays_open
        self.setText(f"{title} ▾")
        self.setAccessibleName(title)
        self.setToolTip(hint)
        self.clicked.connect(self._open)

    def _open(self) -> None:
        sheet = _Sheet(self, Qt.WindowType.Popup)
        sheet.setFrameShape(QFrame.Shape.StyledPanel)
        sheet.setBackgroundRole(sheet.palette().ColorRole.Base)
        sheet.setAccessibleName(self.accessibleName())
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # a click on the button closes it
        layout = QVBoxLayout(sheet)
        layout.setSpacing(4)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        for group in self._groups:
            parts = [
                part for each in group if each.isVisible() for part in self._parts(each, sheet)
            ]
            fill_layout(layout, *([divider()] if parts and layout.count() else []), *parts)
        sheet.adjustSize()
        # It opens to the right, over the side panel, so that its effect on the picture can be seen.
        window = self.window()
        room = window.width() - self.mapTo(window, QPoint(0, 0)).x()
        sheet.move(self.mapToGlobal(QPoint(min(0, room - sheet.width()), self.height())))
        sheet.show()
        sheet.setAttribute(BY_KEYBOARD, self.hasFocus())
        move_focus(sheet, is_forward=True)

    def _parts(self, action: QAction, sheet: QWidget) -> list[QWidget | QLayout]:
        box = _CommandBox(action)
        if not self._stays_open:
            box.clicked.connect(sheet.close)
        box.clicked.connect(action.trigger)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        line = row(box, None, label(keys, FAINT))
        if not action.statusTip():
            return [line]
        note = label(action.statusTip(), FAINT)
        note.setIndent(_NOTE_INDENT)
        return [line, note]


class _Sheet(QFrame):
    def focusNextPrevChild(self, is_forward: bool) -> bool:
        self.setAttribute(BY_KEYBOARD)
        return move_focus(self, is_forward=is_forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if isinstance(box := self.focusWidget(), QCheckBox):
                box.click()
        else:
            super().keyPressEvent(event)


class _CommandBox(QCheckBox):
    def __init__(self, action: QAction) -> None:
        super().__init__(action.text())
        self._action = action
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setChecked(self._action.isChecked())
        self.setEnabled(self._action.isEnabled())
