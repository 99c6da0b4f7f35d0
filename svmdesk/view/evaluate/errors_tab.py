"""The confusion matrix, each class's precision and recall, and the rows that it gets wrong."""

import math

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.wording import counted, quoted
from svmdesk.drawing.charts.confusion import confusion_chart, confusion_size
from svmdesk.phrasing.evaluations.base import RowList
from svmdesk.phrasing.evaluations.classification import ClassPhrasing, class_rows
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, fill_layout, label, row
from svmdesk.view.widgets.surfaces import GAP, Link
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_TABLE_WIDTHS = 15, 23  # the least and the most that the classes ask for, in line heights
_LEAST_LIST = 7  # the line heights that a large matrix leaves to the rows and their caption

Cell = tuple[int, int]  # the predicted and the true class


class ErrorsTab(EvaluationTab[ClassEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, ClassEvaluation)
        self._theme = theme
        self.matrix = ChartView("Confusion matrix", theme, is_clickable=True, takes_arrows=True)
        self.matrix.setMinimumSize(120, 80)
        self.matrix.setToolTip("Click a cell, or use the arrow keys, to list and select its rows")
        self.matrix.picked.connect(lambda across, up, _: self._pick((round(across), round(up))))
        self.matrix.stepped.connect(self._step)
        self.matrix.pointed.connect(self._point_at)
        self.classes = TextTable("Precision and recall of each class", 0, range(1, 4))
        self.figures = label(role=FAINT, name="Held-out figures")
        self.caption = label(name="What is listed", bold=True)
        self.all_mistakes = Link("Show all mistakes", lambda: self._list(None))
        self.rows = TextTable("The listed rows", 2)
        self.rows.setMinimumHeight(4 * self.fontMetrics().height())
        self.rows.selectionModel().currentRowChanged.connect(self._select_one)
        beside = fill_layout(QVBoxLayout(), self.classes, self.figures, None)
        beside.setStretch(0, 100)
        beside.setContentsMargins(GAP, GAP, 0, 0)
        top = QHBoxLayout()
        top.addWidget(self.matrix, 1000)
        top.addLayout(beside, 1)
        heading = row(self.caption, self.all_mistakes)
        heading.setStretch(0, 1)
        fill_layout(self.stack, top, heading, self.rows, None).setStretch(2, 1000)
        self._picked: Cell | None = None
        self._listed: RowList | None = None
        theme.changed.connect(self._fit_matrix)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_matrix()

    def show_evaluation(self, evaluation: ClassEvaluation | None) -> None:
        self._list(None)
        rows = class_rows(evaluation.held_out) if evaluation else []
        self.classes.show_all(("class", "rows", "precision", "recall"), rows)
        self.classes.fit_rows(len(rows))
        least, most = (lines * self.fontMetrics().height() for lines in _TABLE_WIDTHS)
        self.classes.setMinimumWidth(min(max(self.classes.full_width(), least), most))
        self.classes.setMinimumHeight(0)  # with many classes, it scrolls
        self.figures.setText(ClassPhrasing(evaluation).figures if evaluation else "")
        self._fit_matrix()

    def _fit_matrix(self) -> None:
        """It is as large as its numbers need, if there is room."""
        if self.shown is None:
            return
        held_out, style = self.shown.held_out, self._theme.reduced_style
        classes, line = held_out.rows.classification.classes, self.fontMetrics().height()
        width, height = map(math.ceil, confusion_size(held_out.confusion, classes, style))
        height = max(self.matrix.minimumHeight(), min(height, self.height() - _LEAST_LIST * line))
        self.matrix.setMaximumSize(width, height)
        self.matrix.wanted_height = height
        self.matrix.updateGeometry()

    def _list(self, cell: Cell | None) -> None:
        """List the rows of a cell, or else all the mistakes."""
        self._picked, self._listed = cell, None
        if (evaluation := self.shown) is None:
            self.matrix.show_chart(None)
        else:
            held_out, wording = evaluation.held_out, ClassPhrasing(evaluation)
            task = held_out.rows.classification
            self.matrix.show_chart(confusion_chart(held_out.confusion, task.classes, cell))
            self._listed = wording.row_list
            if cell is not None:
                points = np.flatnonzero((held_out.predicted == cell[0]) & (task.truth == cell[1]))
                self._listed = wording.listed("", wording.surest_first(points))
        self.rows.show_list(self._listed)
        self.rows.setVisible(self._listed is not None and len(self._listed.table_rows) > 0)
        self.all_mistakes.setVisible(cell is not None)
        self._point_at(None)

    def _pick(self, cell: Cell) -> None:
        if self.shown is not None and cell != self._picked:
            self._list(cell)
            self._select(slice(None))

    def _step(self, right: int, down: int) -> None:
        if self.shown is not None:
            last = len(self.shown.held_out.confusion.counts) - 1
            moved = (0, 0) if self._picked is None else np.add(self._picked, (right, down))
            predicted, truth = np.clip(moved, 0, last).tolist()
            self._pick((predicted, truth))

    def _select_one(self, current: QModelIndex) -> None:
        if current.isValid():
            self._select(slice(current.row(), current.row() + 1))

    def _select(self, places: slice) -> None:
        if self._listed and self.shown and self.shown.test is None:  # test rows are not in the plot
            self.workspace.select_rows(np.sort(self._listed.table_rows[places]))

    def _point_at(self, values: tuple[float, float] | None) -> None:
        cell = self._picked if values is None else (round(values[0]), round(values[1]))
        if self.shown is None:
            return
        held_out = self.shown.held_out
        if cell is None:
            errors = held_out.confusion.errors
            order = ", the surest first" if errors > 1 else ""
            self.caption.setText(counted(errors, "mistake") + order if errors else "No mistakes")
            return
        (predicted, truth), names = cell, held_out.rows.classification.classes
        rows = int(held_out.confusion.counts[truth, predicted])
        fate = "got right" if truth == predicted else f"taken for {quoted(names[predicted])}"
        is_selected = cell == self._picked and rows and self.shown.test is None
        ending = ", now selected" if is_selected else ""
        self.caption.setText(f"{counted(rows, 'row')} of {quoted(names[truth])} {fate}{ending}")
