"""The side panel: the answer, the model's settings, and the tabs Result, Your answer and Point."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.panels.answer_card import AnswerCard
from svmdesk.view.picture.panels.answer_panel import LinesPanel
from svmdesk.view.picture.panels.model_panel import ModelPanel
from svmdesk.view.picture.panels.point_panel import PointPanel
from svmdesk.view.picture.panels.result_panel import ResultPanel
from svmdesk.view.picture.panels.staleness import Staleness
from svmdesk.view.presenting.curtain import Curtain
from svmdesk.view.widgets.plain import fill_layout, row, scroll_area
from svmdesk.view.widgets.surfaces import GAP, MARGIN, divider
from svmdesk.view.widgets.tabs import tab_widget
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

RESULT_TAB, LINES_TAB, POINT_TAB = range(3)

_MOST_FEATURES_BY_HAND = 4


class SidePanel(QWidget):
    tabs_changed = Signal()  # a tab has come or gone

    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_on_picture, self._is_answer_wanted = True, False
        staleness = Staleness(workspace, self)
        self.card = AnswerCard(workspace, evaluator, staleness)
        self.model = ModelPanel(workspace)
        self.result = ResultPanel(workspace, theme, staleness)
        self.lines = LinesPanel(workspace)
        self.point = PointPanel(workspace)
        self.tabs = tab_widget("Panels")
        for title, panel in (
            ("Result", Curtain(workspace, self.result)),
            ("Your answer", self.lines),
            ("Point", self.point),
        ):
            self.tabs.addTab(scroll_area(panel), title)
        self.tabs.tabBar().setExpanding(True)
        self._divider = divider()  # in place of the tab bar
        self._divider.hide()
        top = row(self.card)
        top.setContentsMargins(MARGIN, GAP, MARGIN, 0)
        layout = fill_layout(QVBoxLayout(self), top, self.model, self._divider, self.tabs)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setStretchFactor(self.tabs, 1)
        workspace.document_changed.connect(self._show_tabs)
        workspace.opened.connect(self._reset)

    def offers(self, tab: int) -> bool:
        """Whether a tab suits the task, even if it appears only when it is asked for."""
        document = self._workspace.document
        return document.practice is None and (tab != LINES_TAB or document.plan.classifies)

    def show_tab(self, tab: int) -> None:
        """Show a tab. If it is meant for typing, give the focus to its first field."""
        self._turn_to(tab)
        self.tabs.setFocus()
        fields = self.tabs.currentWidget().findChildren(QLineEdit)
        if tab != RESULT_TAB and (
            field := next((each for each in fields if each.isVisible() and each.isEnabled()), None)
        ):
            field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def follow_tool(self, tool: Tool) -> None:
        if tab := {Tool.LINE: LINES_TAB, Tool.PROBE: POINT_TAB}.get(tool):
            self._turn_to(tab)

    def follow_page(self, *, is_picture: bool, is_evaluate: bool) -> None:
        """Beside other pages only the result is of interest, and Evaluate has the score itself."""
        self.card.setVisible(not is_evaluate)
        self._is_on_picture = is_picture
        self.result.follow_page(is_picture=is_picture)
        if not is_picture:
            self.tabs.setCurrentIndex(RESULT_TAB)
        self._show_tabs()

    def _turn_to(self, tab: int) -> None:
        self._is_answer_wanted |= tab == LINES_TAB
        self._show_tabs()
        self.tabs.setCurrentIndex(tab)
        self._show_tabs()  # the tab bar depends on the current tab

    def _reset(self) -> None:
        self._is_answer_wanted = False
        self._turn_to(RESULT_TAB)

    def _show_tabs(self) -> None:
        plan = self._workspace.document.plan
        is_by_hand = len(plan.features) <= _MOST_FEATURES_BY_HAND and not plan.text
        has_answer = self.offers(LINES_TAB) and (is_by_hand or self._is_answer_wanted)
        if has_answer != self.tabs.isTabVisible(LINES_TAB):
            self.tabs.setTabVisible(LINES_TAB, has_answer)
            self.tabs_changed.emit()
        has_bar = self._is_on_picture or self.tabs.currentIndex() != RESULT_TAB
        self.tabs.tabBar().setVisible(has_bar)
        self._divider.setVisible(not has_bar)
