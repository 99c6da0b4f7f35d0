"""Connects the Data page to the window."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmdesk.view.pages import PageHost, Pages
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.data.page import DataPage


class DataHost(PageHost):
    exports = ("export.report", "export.points", "export.model")

    def __init__(self, workspace: Workspace, evaluator: Evaluator, pages: Pages) -> None:
        super().__init__(pages)
        self._workspace, self._evaluator = workspace, evaluator

    @cached_property
    def page(self) -> "DataPage":
        from svmdesk.view.data.page import DataPage  # the window starts sooner without it

        page = DataPage(self._workspace, self._evaluator)
        page.chosen.connect(self.chosen)
        return page

    def widget(self) -> QWidget:
        return self.page
