"""The ROC curves of three or more classes, each against the rest."""

from PySide6.QtWidgets import QGridLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.drawing.charts.evaluation import class_roc_chart
from svmdesk.phrasing.evaluations.classification import auc_text
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, label
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_METHOD = (
    "Each curve shows how well the held-out scores tell one class from all the others. "
    "An AUC of 1 is perfect, and 0.5 is guessing."
)


class RocTab(EvaluationTab[ClassEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, ClassEvaluation)
        self.chart = ChartView("ROC of each class", theme)
        self.classes = TextTable("AUC of each class", 0, range(1, 2))
        self.stack.addLayout(grid := QGridLayout())
        grid.addWidget(self.chart, 0, 0)
        grid.addWidget(self.classes, 0, 1)
        grid.addWidget(label(_METHOD, FAINT, name="How the rows are ranked"), 1, 0, 1, 2)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 1)

    def applies_to(self, analysis: Analysis) -> bool:
        return analysis.has_several_classes

    def show_evaluation(self, evaluation: ClassEvaluation | None) -> None:
        self.chart.show_chart(class_roc_chart(evaluation) if evaluation else None)
        rankings = evaluation.class_rankings if evaluation else {}
        rows = [(name, auc_text(ranking)) for name, ranking in rankings.items()]
        self.classes.show_all(("class", "AUC"), rows)
