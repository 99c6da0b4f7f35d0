"""Connects the Predict page to the window: its commands, and what is dropped or pasted on it."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmdesk.view.commands.registry import Command
from svmdesk.view.pages import Page, PageHost, Pages
from svmdesk.view.shell import dialogs
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.predict.files import PredictionFiles
    from svmdesk.view.predict.page import PredictPage
    from svmdesk.workspace.predicting import Predicting


class PredictHost(PageHost):
    """Its parts are imported on first use, so that the window starts sooner."""

    exports = ("export.scored", "export.report", "export.model")

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, pages: Pages, theme: Theme
    ) -> None:
        super().__init__(pages)
        self._workspace, self._evaluator = workspace, evaluator
        self._pages, self._theme = pages, theme

    @cached_property
    def state(self) -> "Predicting":
        from svmdesk.workspace.predicting import Predicting

        return Predicting(self._workspace, self._evaluator)

    @cached_property
    def page(self) -> "PredictPage":
        from svmdesk.view.predict.page import PredictPage

        page = PredictPage(self._workspace, self._evaluator, self.state, self._theme)
        page.chosen.connect(self.chosen)
        page.reread_wanted.connect(self._files.settle_doubt)
        return page

    def widget(self) -> QWidget:
        return self.page

    def commands(self) -> list[Command]:
        workspace = self._workspace
        return [
            Command(
                "predict.file",
                "&Predict a table…",
                self._choose,
                "Ctrl+R",
                enabled=lambda: workspace.figure.analysis.model is not None,
            ),
            Command(
                "export.scored",
                "Scored &table…",
                lambda: self._files.save(explains=self.page.list.with_reasons.isChecked()),
                enabled=lambda: workspace.figure.prediction is not None,
            ),
        ]

    def take_drop(self, source: Source, open_it: Callable[[], object]) -> None:
        self._files.read(source, ("Open it instead", open_it))

    def take_paste(self, source: Source, paste_it: Callable[[], object]) -> None:
        self._files.read(source)

    @cached_property
    def _files(self) -> "PredictionFiles":
        from svmdesk.view.predict.files import PredictionFiles

        window = self._pages.switch.window()
        return PredictionFiles(window, self._workspace, self._evaluator, self.state)

    def _choose(self) -> None:
        path = dialogs.file_to_open(self._pages.switch.window(), "Choose a table to predict")
        # While presenting there is only the picture, which shows the rows as diamonds.
        if path and self._files.read(Source(path)) and not self._theme.presenting:
            self._pages.show(Page.PREDICT)
            self.page.setFocus()
