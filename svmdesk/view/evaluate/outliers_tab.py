"""The rows from the most unusual down, the distribution of the scores, and their ROC curve."""

from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.drawing.charts.evaluation import ROC, SCORES, outlier_charts
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.row_list_tab import RowListTab
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


class OutliersTab(RowListTab[OutlierEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, OutlierEvaluation)
        self.charts = {name: ChartView(name, theme) for name in (SCORES, ROC)}
        self.lay_out(self.charts.values(), 1, 1)
        self.charts[ROC].hide()

    def show_evaluation(self, evaluation: OutlierEvaluation | None) -> None:
        super().show_evaluation(evaluation)
        drawn = outlier_charts(evaluation) if evaluation else {}
        for name, view in self.charts.items():
            view.show_chart(drawn.get(name))
        self.charts[ROC].setVisible(ROC in drawn)
