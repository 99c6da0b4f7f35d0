"""The curve of the prediction against a column of the user's choice."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.analysis.curves import curve_columns, dependence_on
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.drawing.charts.dependence import dependence_charts
from svmdesk.model.evaluation.dependence import Dependence
from svmdesk.phrasing.evaluations.dependence import dependence_sentence
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.widgets.plain import combo_box, fill_layout, label, row, set_combo_items
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.jobs import Runner

_MOST_COLUMNS = 1000  # that are offered, the most important first


class DependencePane(QWidget):
    """It shows the most important column until the user chooses one."""

    changed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.runner = Runner("Drawing the curve", self)
        self.column = combo_box(
            "The curve's column", lambda _: self.choose(self.column.currentData())
        )
        self.chart = ChartView("Effect of a column", theme)
        self.sentence = ""  # what the curve shows, or why there is none
        self._evaluation: Evaluation | None = None
        self._chosen: str | None = None
        self.runner.failed.connect(self._say)
        layout = fill_layout(QVBoxLayout(self), row(label("Curve for"), self.column), self.chart)
        layout.setContentsMargins(0, 0, 0, 0)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._evaluation = evaluation
        names = curve_columns(evaluation, _MOST_COLUMNS) if evaluation else []
        set_combo_items(self.column, [(name, name) for name in names], self._chosen)
        self.setVisible(bool(names))
        self._start()

    def choose(self, column: str) -> None:
        if (index := self.column.findData(column)) >= 0:
            self._chosen = column
            self.column.setCurrentIndex(index)
            self._start()

    def _start(self) -> None:
        evaluation, column = self._evaluation, self.column.currentData()
        self.chart.show_chart(None)
        if evaluation is None or column is None:
            self.runner.cancel()
            self._say("")
            return

        def show(dependence: Dependence) -> None:
            self.chart.show_chart(*dependence_charts(evaluation, [dependence]).values())
            self._say(dependence_sentence(evaluation, dependence))

        self._say("Drawing the curve…")
        self.runner.start(lambda progress: dependence_on(evaluation, column, progress), show)

    def _say(self, sentence: str) -> None:
        self.sentence = sentence
        self.changed.emit()
