"""The collapsible area under the canvas or the Evaluate page, which holds the Points table."""

from functools import cached_property

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from svmdesk.view.picture.points.points_panel import PointsPanel
from svmdesk.workspace.workspace import Workspace

_PAGE_KEYS = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Drawer(QStackedWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.is_open = False
        self.setMinimumHeight(150)
        self.hide()

    @cached_property
    def points(self) -> PointsPanel:
        """The Points panel, built on first use."""
        self.addWidget(panel := PointsPanel(self._workspace))
        return panel

    def event(self, event: QEvent) -> bool:
        """Override the scene shortcuts, so that Page Up and Page Down scroll the table."""
        is_shortcut_override = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut_override and isinstance(event, QKeyEvent) and event.key() in _PAGE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def toggle(self) -> None:
        self.is_open = not self.is_open
        self.setVisible(self.is_open)
        if self.is_open:
            self.points.table.setFocus()
        self.changed.emit()
