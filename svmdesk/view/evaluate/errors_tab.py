"""The confusion matrix, each class's precision and recall, and the rows behind a cell."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QGridLayout, QVBoxLayout

from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.wording import counted, quoted
from svmdesk.drawing.charts.confusion import confusion_chart
from svmdesk.model.arrays import Indices, dense_row
from svmdesk.phrasing.evaluations.classification import ClassPhrasing, class_rows
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.reasons import reasons
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_HINT = "Click a cell to select its rows."
_TABLE_WIDTHS = 17, 23  # the least and the most that the classes ask for, in line heights


class ErrorsTab(EvaluationTab[ClassEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, ClassEvaluation)
        self.matrix = ChartView("Confusion matrix", theme, is_clickable=True)
        self.matrix.picked.connect(lambda across, up, _: self._pick((round(across), round(up))))
        self.matrix.pointed.connect(self._point_at)
        self.classes = TextTable("Precision and recall of each class", 0, range(1, 4))
        self.figures = label(name="Held-out figures")
        self.caption = label(_HINT, FAINT, name="The rows of the cell")
        self.rows = TextTable("The rows of the cell", 2)
        self.rows.selectionModel().currentRowChanged.connect(self._select_one)
        self.rows.hide()
        grid = QGridLayout(self)
        beside = fill_layout(QVBoxLayout(), self.classes, self.figures, None)
        beside.setStretch(0, 100)
        grid.addWidget(self.matrix, 0, 0)
        grid.addLayout(beside, 0, 1)
        grid.addWidget(self.caption, 1, 0, 1, 2)
        grid.addWidget(self.rows, 2, 0, 1, 2)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self._picked: tuple[int, int] | None = None
        self._indices: Indices = np.empty(0, np.intp)  # the picked cell's rows in `held_out`

    def show_evaluation(self, evaluation: ClassEvaluation | None) -> None:
        self._picked = None
        self.rows.hide()
        self._point_at(None)
        self._draw()
        rows = class_rows(evaluation.held_out) if evaluation else []
        self.classes.show_all(("class", "rows", "precision", "recall"), rows)
        self.classes.fit_rows(len(rows))
        least, most = (lines * self.fontMetrics().height() for lines in _TABLE_WIDTHS)
        if rows:  # an empty table keeps its width, so that the matrix does not jump
            self.classes.setMinimumWidth(min(max(self.classes.full_width(), least), most))
        self.classes.setMinimumHeight(0)  # with many classes, it scrolls
        self.figures.setText(ClassPhrasing(evaluation).figures if evaluation else "")

    def _draw(self) -> None:
        held_out = self.shown and self.shown.held_out
        self.matrix.show_chart(
            confusion_chart(held_out.confusion, held_out.rows.classification.classes, self._picked)
            if held_out
            else None
        )

    def _pick(self, cell: tuple[int, int]) -> None:
        if (evaluation := self.shown) is None or cell == self._picked:
            return
        held_out, model = evaluation.held_out, evaluation.analysis.trained
        self._picked = predicted, truth = cell
        is_in_cell = (held_out.rows.classification.membership == truth) & (
            held_out.predicted == predicted
        )
        indices = self._indices = np.flatnonzero(is_in_cell)

        def cells(point: int) -> tuple[str, str]:
            why = reasons(model.predictor, model.means, dense_row(evaluation.X, point))
            return number(float(held_out.scores[point])), why

        header = "score", "what moves it most in the final model"
        self.rows.show_list(
            ClassPhrasing(evaluation).named_rows("", held_out.rows, indices, header, cells)
        )
        self.rows.fit_rows(5)
        self.rows.setVisible(len(indices) > 0)
        self._select(indices)
        self._point_at(None)
        self._draw()

    def _select_one(self, current: QModelIndex) -> None:
        if current.isValid():
            self._select(self._indices[[current.row()]])

    def _select(self, indices: Indices) -> None:
        if self.shown is not None and self.shown.test is None:  # test rows are not in the plot
            self.workspace.select_rows(self.shown.held_out.rows.rows[indices])

    def _point_at(self, values: tuple[float, float] | None) -> None:
        cell = self._picked if values is None else (round(values[0]), round(values[1]))
        if cell is None or self.shown is None:
            self.caption.setText(_HINT)
            return
        held_out, (predicted, truth) = self.shown.held_out, cell
        rows, names = (
            int(held_out.confusion.counts[truth, predicted]),
            held_out.rows.classification.classes,
        )
        text = (
            f"{counted(rows, 'row')} of {quoted(names[truth])} taken for {quoted(names[predicted])}"
        )
        if truth == predicted:
            text = f"{counted(rows, 'row')} of {quoted(names[truth])} got right"
        is_selected = cell == self._picked and rows and self.shown.test is None
        self.caption.setText(text + (", now selected." if is_selected else "."))
