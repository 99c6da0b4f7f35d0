"""Connects the Evaluate page to the window: the page switch, its commands and its search."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from svmdesk.formats.saved.project import is_project
from svmdesk.view.commands.menu_builder import DynamicMenu
from svmdesk.view.commands.registry import Command
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.menus.file_menu import GetExporter
from svmdesk.view.picture.page import PicturePage
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.searcher import Searcher
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.evaluate.page import EvaluatePage


class EvaluateHost(QObject):
    """Switches to the Evaluate page on request, and back after a change seen only in the plot."""

    switched = Signal()
    chosen = Signal(object)  # the user clicked a remedy, or a command (by its id)

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, picture: PicturePage, theme: Theme
    ) -> None:
        super().__init__(picture)
        self._workspace, self._picture, self._theme = workspace, picture, theme
        self.evaluator, self.searcher = evaluator, Searcher(workspace)
        self.is_shown = False
        self.switch = SegmentedControl(["Picture", "Evaluate"], theme)
        self.switch.show_chosen(0)
        for button in self.switch.buttons:  # or the chosen one would be the narrower
            button.setFixedWidth(6 * button.fontMetrics().height())
        self.switch.chosen.connect(lambda index: self.show(index == 1))
        self.switch.buttons[1].setToolTip("How good the model is, and a better one (Ctrl+K)")
        self._last_picture_state = self._picture_state()
        for signal in (workspace.view_changed, workspace.figure_changed, theme.changed):
            signal.connect(self._follow_picture)
        for signal in (workspace.opened, picture.canvas.tool_changed):
            signal.connect(partial(self.show, False))

    @cached_property
    def page(self) -> "EvaluatePage":
        from svmdesk.view.evaluate.page import EvaluatePage  # the window starts sooner without it

        page = EvaluatePage(self._workspace, self.evaluator, self.searcher, self._theme)
        page.chosen.connect(self.chosen)
        return page

    def show(self, is_wanted: bool) -> None:
        if is_wanted == self.is_shown:
            return
        self.is_shown = is_wanted
        self.switch.show_chosen(1 if is_wanted else 0)
        self._picture.replace_picture(self.page if is_wanted else None)
        (self.page.tabs if is_wanted else self._picture.canvas).setFocus()
        self.switched.emit()

    def take_drop(self, source: Source, open_it: Callable[[Source], object]) -> None:
        """A table that is dropped on the page is a test file."""
        if self.is_shown and isinstance(source.content, Path) and not is_project(source.content):
            self.page.method_bar.use_test_file(
                source, ("Open it instead", partial(open_it, source))
            )
        else:
            open_it(source)

    def view_commands(self) -> list[Command]:
        workspace, theme = self._workspace, self._theme
        return [
            Command(
                "evaluate",
                "E&valuate",
                lambda: self.show(not self.is_shown),
                "Ctrl+K",
                enabled=lambda: not theme.presenting,
                checked=lambda: self.is_shown,
            ),
            Command(
                "find_best",
                "Find &best model",
                self._find_best,
                "Ctrl+B",
                enabled=lambda: not (theme.presenting or workspace.view.answer_hidden),
            ),
        ]

    def export_commands(self, exporter: GetExporter) -> list[Command | DynamicMenu]:
        def is_solved() -> bool:
            return self._workspace.figure.analysis.classifier is not None

        return [
            Command(
                "export.report",
                "Rep&ort…",
                lambda: exporter().export_report(self.evaluator),
                enabled=is_solved,
            ),
            DynamicMenu("C&hart", self._charts),
            Command(
                "export.model",
                "Mo&del file…",
                lambda: exporter().export("model"),
                enabled=is_solved,
            ),
        ]

    def _find_best(self) -> None:
        self.show(True)
        self.page.tabs.setCurrentWidget(self.page.best)
        if not self.searcher.runner.busy:
            self.searcher.start()

    def _charts(self) -> list[tuple[str, Callable[[], object]]]:
        views = self.page.findChildren(ChartView) if self.is_shown else []
        current = [view for view in views if view.isVisible() and view.isEnabled() and view.chart]
        return [(f"{view.accessibleName()}…", view.export) for view in current]

    def _picture_state(self) -> object:
        return self._workspace.view.beside, self._workspace.new_table, self._theme.presenting

    def _follow_picture(self) -> None:
        if self._last_picture_state != self._picture_state():
            self._last_picture_state = self._picture_state()
            self.show(False)
