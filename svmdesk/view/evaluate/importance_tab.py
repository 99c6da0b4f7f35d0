"""Which columns matter to the model."""

from PySide6.QtWidgets import QVBoxLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.registry import EVALUATIONS
from svmdesk.drawing.charts.evaluation import what_matters
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.telling_words import WORDS_HEADING, word_rows
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_MOST_WEIGHTS = 20
_MOST_CLASSES = 10  # whose words leave room for the chart
_CAUTION = (
    "Columns that say the same thing share their credit, and none of this shows a cause. "
    "For one row, select it and see the Point panel."
)


class ImportanceTab(EvaluationTab[Evaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, Evaluation)  # type: ignore[type-abstract]
        self.chart = ChartView("What matters", theme)
        self.weights = label(name="Learned weights")
        self.words = label(name=WORDS_HEADING)
        layout = QVBoxLayout(self)
        layout.addWidget(self.chart, 1)
        fill_layout(layout, self.words, self.weights, label(_CAUTION, FAINT, name="Caution"))

    def applies_to(self, analysis: Analysis) -> bool:
        return EVALUATIONS[type(analysis.dataset.task)].HAS_IMPORTANCE

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self.chart.show_chart(what_matters(evaluation) if evaluation else None)
        model = evaluation.analysis.required_model() if evaluation else None
        self.weights.setText(weights_sentence(model.encoder, _MOST_WEIGHTS) if model else "")
        self.weights.setVisible(bool(self.weights.text()))
        rows = word_rows(model) if model else []
        lines = [f"{side}: {words}" for side, words in rows[:_MOST_CLASSES]]
        if len(rows) > _MOST_CLASSES:
            lines.append("The report has the words of every class.")
        self.words.setText("\n".join(lines))
        self.words.setVisible(bool(lines))
