"""A button that opens a sheet of check boxes, one for each of some commands."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFrame, QToolButton, QVBoxLayout, QWidget

from svmdesk.view.widgets.plain import FAINT, fill_layout, label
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
        sheet = QFrame(self, Qt.WindowType.Popup)
        sheet.setFrameShape(QFrame.Shape.StyledPanel)
        sheet.setBackgroundRole(sheet.palette().ColorRole.Base)
        sheet.setAccessibleName(self.accessibleName())
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # a click on the button closes it
        layout = QVBoxLayout(sheet)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        for group in self._groups:
            parts = [
                part for each in group if each.isVisible() for part in self._parts(each, sheet)
            ]
            fill_layout(layout, *([divider()] if parts and layout.count() else []), *parts)
        sheet.adjustSize()
        sheet.move(self.mapToGlobal(QPoint(self.width() - sheet.width(), self.height())))
        sheet.show()
        sheet.focusNextChild()

    def _parts(self, action: QAction, sheet: QWidget) -> list[QWidget]:
        box = _CommandBox(action)
        if not self._stays_open:
            box.clicked.connect(sheet.close)
        box.clicked.connect(action.trigger)
        if not action.statusTip():
            return [box]
        note = label(action.statusTip(), FAINT)
        note.setIndent(_NOTE_INDENT)
        return [box, note]


class _CommandBox(QCheckBox):
    def __init__(self, action: QAction) -> None:
        super().__init__(action.text())
        self._action = action
        self.setToolTip(action.toolTip() if action.shortcuts() else "")
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setChecked(self._action.isChecked())
        self.setEnabled(self._action.isEnabled())
