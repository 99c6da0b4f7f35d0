"""Wraps a panel, and replaces it with a Reveal button while the answer is hidden."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.phrasing.companions import HIDDEN
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row
from svmdesk.workspace.workspace import Workspace


class Curtain(QWidget):
    def __init__(self, workspace: Workspace, panel: QWidget) -> None:
        super().__init__()
        self._workspace, self._panel, self._placeholder = workspace, panel, QWidget()
        reveal = button("Reveal it", partial(workspace.hide_answer, False), "Or press R")
        fill_layout(QVBoxLayout(self._placeholder), row(label(HIDDEN, FAINT), None, reveal), None)
        fill_layout(QVBoxLayout(self), self._placeholder, panel).setContentsMargins(0, 0, 0, 0)
        self._placeholder.hide()
        workspace.view_changed.connect(self._update_visibility)

    def _update_visibility(self) -> None:
        self._placeholder.setVisible(self._workspace.view.answer_hidden)
        self._panel.setVisible(not self._workspace.view.answer_hidden)
