"""Stands in for a panel while the answer is hidden."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.phrasing.companions import HIDDEN
from svmdesk.view.widgets.plain import FAINT, button, fill, label, row
from svmdesk.workspace.workspace import Workspace


class Curtain(QWidget):
    def __init__(self, workspace: Workspace, panel: QWidget) -> None:
        super().__init__()
        self._workspace, self._panel, self._cover = workspace, panel, QWidget()
        reveal = button("Reveal it", partial(workspace.hide_answer, False), "Or press R")
        fill(QVBoxLayout(self._cover), row(label(HIDDEN, FAINT), None, reveal), None)
        fill(QVBoxLayout(self), self._cover, panel).setContentsMargins(0, 0, 0, 0)
        self._cover.hide()
        workspace.view_changed.connect(self._follow)

    def _follow(self) -> None:
        self._cover.setVisible(self._workspace.view.answer_hidden)
        self._panel.setVisible(not self._workspace.view.answer_hidden)
