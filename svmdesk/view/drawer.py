"""The space under the canvas: closed, or showing the Points table or Choose C."""

from functools import cached_property

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from svmdesk.view.panels.points import PointsPanel
from svmdesk.view.panels.sweep import SweepPanel
from svmdesk.view.theme import Theme
from svmdesk.workspace.workspace import Workspace

POINTS_PAGE, SWEEP_PAGE = 0, 1

_PAGE_KEYS = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Drawer(QStackedWidget):
    """Each page is built when it is first asked for."""

    changed = Signal()

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self.page: int | None = None
        self.setMinimumHeight(150)
        self.hide()

    @cached_property
    def points(self) -> PointsPanel:
        return PointsPanel(self._workspace)

    @cached_property
    def sweep(self) -> SweepPanel:
        return SweepPanel(self._workspace, self._theme)

    def event(self, event: QEvent) -> bool:
        """In a table, Page Down scrolls, and does not go to the next scene."""
        is_asking = event.type() == QEvent.Type.ShortcutOverride
        if is_asking and isinstance(event, QKeyEvent) and event.key() in _PAGE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def toggle(self, page: int) -> None:
        self.page = None if page == self.page else page
        if self.page is not None:
            panel = self.sweep if page == SWEEP_PAGE else self.points
            if self.indexOf(panel) < 0:
                self.addWidget(panel)
            self.setCurrentWidget(panel)
        self.setVisible(self.page is not None)
        if self.page == POINTS_PAGE:
            self.points.table.setFocus()
        self.changed.emit()
