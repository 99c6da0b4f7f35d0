"""Tells a scene which page and tabs are on show, and shows them again when the scene begins."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QTabWidget

from svmdesk.data.stage import Stage
from svmdesk.view.frame import Frame
from svmdesk.view.pages import Page, Pages
from svmdesk.workspace.workspace import Workspace


class Staging(QObject):
    def __init__(self, workspace: Workspace, pages: Pages, frame: Frame, side: QTabWidget) -> None:
        super().__init__(frame)
        self._workspace, self._pages, self._frame, self._side = workspace, pages, frame, side
        self._awaited: Stage | None = None
        workspace.window_stage = self._stage
        workspace.staged.connect(self._show)
        workspace.opened.connect(self._forget)
        workspace.figure_changed.connect(self._show_awaited_tabs)

    def _stage(self) -> Stage:
        pages, has_table = self._pages, self._frame.drawer.is_open
        return Stage(pages.current.id, pages.host.tab, self._side.currentIndex(), has_table)

    def _show(self, stage: Stage) -> None:
        if stage.has_points_table != self._frame.drawer.is_open:
            self._frame.drawer.toggle()
        self._pages.show(Page[stage.page.upper()])
        self._pages.host.widget().setFocus()  # the table would keep Page Down to itself
        self._awaited = stage
        self._show_awaited_tabs()

    def _forget(self) -> None:
        self._awaited = None

    def _show_awaited_tabs(self) -> None:
        """Which tabs there are depends on the figure, so they are set again once it has come."""
        if (stage := self._awaited) is None:
            return
        if self._side.isTabVisible(stage.panel):
            self._side.setCurrentIndex(stage.panel)
        if self._pages.current.id == stage.page:
            self._pages.host.show_tab(stage.tab)
        if self._workspace.trainer.is_current:
            self._awaited = None
