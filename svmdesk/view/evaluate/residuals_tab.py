"""The errors of a predicted number: actual against predicted, residuals, and the worst rows."""

from functools import partial

import numpy as np

from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.drawing.charts.residuals import Scatter, actual_scatter, residual_scatter
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.row_list_tab import RowListTab
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


class ResidualsTab(RowListTab[RegressionEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, RegressionEvaluation)
        self.actual = ChartView("Actual against predicted", theme, is_clickable=True)
        self.residuals = ChartView("Residuals", theme, is_clickable=True)
        for view in self.actual, self.residuals:
            view.picked.connect(partial(self._pick, view))
        self._scatters: dict[ChartView, Scatter] = {}
        self.lay_out((self.actual, self.residuals), 2, 1)

    def show_evaluation(self, evaluation: RegressionEvaluation | None) -> None:
        super().show_evaluation(evaluation)
        self._scatters = {}
        if evaluation is not None:
            self._scatters[self.actual] = actual_scatter(evaluation)
            self._scatters[self.residuals] = residual_scatter(evaluation)
        self._draw(None)

    def select_listed(self, place: int) -> None:
        super().select_listed(place)
        if self.shown is not None:
            self._draw(int(self.shown.worst_first[place]))

    def _draw(self, picked: int | None) -> None:
        for view in self.actual, self.residuals:
            view.show_chart(self._scatters[view].chart(picked) if self._scatters else None)

    def _pick(self, view: ChartView, x: float, y: float, _: object) -> None:
        if self.shown is not None:
            point = self._scatters[view].nearest(x, y)
            self.rows.selectRow(int(np.argmax(self.shown.worst_first == point)))
