"""The base class of the tabs that show charts, the figures in words, and a list of rows."""

from collections.abc import Iterable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHBoxLayout

from svmdesk.phrasing.evaluations.base import RowList
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import E, EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


class RowListTab(EvaluationTab[E]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, kind: type[E]) -> None:
        super().__init__(workspace, evaluator, kind)
        self.figures = label(role=FAINT, name="Held-out figures")
        self.caption = label(name="What is listed", bold=True)
        self.rows = TextTable("The listed rows", 0)
        self.rows.selectionModel().currentRowChanged.connect(self._notice_current)
        self._listed: RowList | None = None

    def lay_out(self, charts: Iterable[ChartView], chart_share: int, list_share: int) -> None:
        beside = fill_layout(QHBoxLayout(), *charts)
        beside.setSpacing(4)
        layout = fill_layout(self.stack, self.figures, beside, self.caption, self.rows)
        layout.setStretch(1, chart_share)
        layout.setStretch(3, list_share)

    def show_evaluation(self, evaluation: E | None) -> None:
        wording = phrasing_of(evaluation) if evaluation else None
        self._listed = wording.row_list if wording else None
        self.figures.setText(wording.figures if wording else "")
        self.caption.setText(f"{self._listed.title} first" if self._listed else "")
        self.rows.show_list(self._listed)

    def select_listed(self, place: int) -> None:
        """Called when the user chooses a row of the list."""
        if self._listed and self.shown and self.shown.test is None:  # test rows are not in the plot
            self.workspace.select_rows(self._listed.table_rows[[place]])

    def _notice_current(self, current: QModelIndex) -> None:
        if current.isValid():
            self.select_listed(current.row())
