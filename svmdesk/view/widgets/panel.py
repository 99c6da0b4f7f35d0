"""The base class of the panels, which refresh from the workspace only while they are visible."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmdesk.workspace.workspace import Workspace


class Panel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.figure_changed.connect(self.refresh_if_visible)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
