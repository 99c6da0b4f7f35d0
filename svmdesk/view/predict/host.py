"""Connects the Predict page to the window."""

from functools import cached_property, partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.view.pages import PageHost, Pages
from svmdesk.view.widgets.plain import button, fill_layout, row
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


class PredictHost(PageHost):
    exports = ("export.scored", "export.explained", "export.report", "export.model")

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, pages: Pages, theme: Theme
    ) -> None:
        super().__init__(pages)

    @cached_property
    def page(self) -> QWidget:
        page = QWidget()
        choose = button("Choose a table to predict…", partial(self.chosen.emit, "predict.file"))
        fill_layout(QVBoxLayout(page), row(None, choose, None))
        return page

    def widget(self) -> QWidget:
        return self.page
