"""Connects the Evaluate page to the window: its commands and its search."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmdesk.data.stage import EVALUATE_TABS
from svmdesk.view.commands.registry import Command
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.pages import Page, PageHost, Pages
from svmdesk.view.shell.chooser import Choice, choose_from
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.searcher import Searcher
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.evaluate.page import EvaluatePage


class EvaluateHost(PageHost):
    has_side_panel = has_points_table = True
    exports = ("export.report", "export.chart", "|", "export.model", "export.libsvm", "copy_code")

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, pages: Pages, theme: Theme
    ) -> None:
        super().__init__(pages)
        self._workspace, self._pages, self._theme = workspace, pages, theme
        self.evaluator, self.searcher = evaluator, Searcher(workspace)

    @property
    def is_shown(self) -> bool:
        return self._pages.current is Page.EVALUATE

    @cached_property
    def page(self) -> "EvaluatePage":
        from svmdesk.view.evaluate.page import EvaluatePage  # the window starts sooner without it

        page = EvaluatePage(self._workspace, self.evaluator, self.searcher, self._theme)
        page.chosen.connect(self.chosen)
        page.setFocusProxy(page.tabs)
        return page

    def widget(self) -> QWidget:
        return self.page

    @property
    def tab(self) -> str:
        shown = self.page.tabs.currentWidget()
        return next((name for name in EVALUATE_TABS if getattr(self.page, name) is shown), "")

    def show_tab(self, name: str) -> None:
        if name in EVALUATE_TABS:
            tabs, tab = self.page.tabs, getattr(self.page, name)
            self.page.refresh_if_visible()  # it settles which tabs there are
            if tabs.isTabVisible(tabs.indexOf(tab)):
                tabs.setCurrentWidget(tab)

    def take_drop(self, source: Source, open_it: Callable[[], object]) -> None:
        """A table that is dropped on the page is a test file."""
        if isinstance(source.content, Path):
            self.page.method_bar.use_test_file(source, ("Open it instead", open_it))
        else:
            open_it()

    def commands(self) -> list[Command]:
        workspace, theme = self._workspace, self._theme
        return [
            Command("export.chart", "C&hart…", self._export_chart),
            Command(
                "find_best",
                "Find &best model",
                self._find_best,
                "Ctrl+B",
                enabled=lambda: not (theme.presenting or workspace.view.answer_hidden),
                visible=lambda: workspace.document.plan.task_type.uses("C"),
            ),
        ]

    def _find_best(self) -> None:
        self._pages.show(Page.EVALUATE)
        self.page.tabs.setCurrentWidget(self.page.best)
        if not self.searcher.runner.busy:
            self.searcher.start()

    def _export_chart(self) -> None:
        views = self.page.findChildren(ChartView)
        charts = [view for view in views if view.isVisible() and view.isEnabled() and view.chart]
        if len(charts) == 1:
            charts[0].export()
        elif charts:
            choices = [Choice(view.accessibleName(), view.export) for view in charts]
            choose_from(self.page, "Export a chart", "Export…", choices)
        else:
            self._workspace.said.emit("No chart is shown here. Choose a tab that has one.")
