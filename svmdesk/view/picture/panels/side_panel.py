"""The side panel: the model's settings above the tabs Result, Your answer and Point."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QTabWidget, QVBoxLayout, QWidget

from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.panels.answer_panel import LinesPanel
from svmdesk.view.picture.panels.held_out_line import HeldOutLine
from svmdesk.view.picture.panels.model_panel import ModelPanel
from svmdesk.view.picture.panels.point_panel import PointPanel
from svmdesk.view.picture.panels.result_panel import ResultPanel
from svmdesk.view.presenting.curtain import Curtain
from svmdesk.view.widgets.plain import fill_layout, scroll_area
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

RESULT_TAB, LINES_TAB, POINT_TAB = range(3)


class SidePanel(QWidget):
    tabs_changed = Signal()  # a tab has come or gone

    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__()
        self._workspace = workspace
        self.model = ModelPanel(workspace, theme)
        self.result = ResultPanel(workspace, theme)
        self.lines = LinesPanel(workspace)
        self.point = PointPanel(workspace)
        self.held_out = HeldOutLine(workspace, evaluator)
        self.tabs = QTabWidget(documentMode=True)
        for title, panel in (
            ("Result", Curtain(workspace, self.result)),
            ("Your answer", self.lines),
            ("Point", self.point),
        ):
            self.tabs.addTab(scroll_area(panel), title)
        self.tabs.setAccessibleName("Panels")
        self.tabs.tabBar().setExpanding(True)
        layout = fill_layout(QVBoxLayout(self), self.model, self.held_out, self.tabs)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setStretchFactor(self.tabs, 1)
        workspace.document_changed.connect(self._follow_task)
        workspace.opened.connect(lambda: self.tabs.setCurrentIndex(RESULT_TAB))

    def show_tab(self, tab: int) -> None:
        """Show a tab. If it is meant for typing, give the focus to its first field."""
        self.tabs.setCurrentIndex(tab)
        self.tabs.setFocus()
        fields = self.tabs.currentWidget().findChildren(QLineEdit)
        if tab != RESULT_TAB and (
            field := next((each for each in fields if each.isVisible() and each.isEnabled()), None)
        ):
            field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def follow_tool(self, tool: Tool) -> None:
        if tab := {Tool.LINE: LINES_TAB, Tool.PROBE: POINT_TAB}.get(tool):
            self.tabs.setCurrentIndex(tab)

    def follow_page(self, *, is_picture: bool) -> None:
        """Told of each change of page, as the mathematics is folded away on all but the Picture."""
        self._is_on_picture = is_picture

    def _follow_task(self) -> None:
        has_classes = self._workspace.document.plan.classifies
        if has_classes != self.tabs.isTabVisible(LINES_TAB):
            self.tabs.setTabVisible(LINES_TAB, has_classes)
            self.tabs_changed.emit()
