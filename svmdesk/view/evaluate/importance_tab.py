"""Which columns matter to the model."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QHeaderView, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.registry import EVALUATIONS
from svmdesk.drawing.charts.evaluation import what_matters
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.telling_words import WORDS_HEADING, words_by_side
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_MOST_WEIGHTS = 20
_CAUTION = (
    "Columns that say the same thing share their credit, and none of this shows a cause. "
    "For one row, select it and see the Point panel."
)


class ImportanceTab(EvaluationTab[Evaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, Evaluation)  # type: ignore[type-abstract]
        self.chart = ChartView("What matters", theme)
        self.weights = label(name="Learned weights")
        self.words = TextTable(WORDS_HEADING, stretching=0)
        self.words.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._telling = QWidget()
        heading = label(f"{WORDS_HEADING}, strongest first", bold=True)
        fill_layout(QVBoxLayout(self._telling), heading, self.words).setContentsMargins(0, 0, 0, 0)
        beside = QHBoxLayout()
        beside.addWidget(self.chart, 1)
        beside.addWidget(self._telling, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(beside, 1)
        fill_layout(layout, self.weights, label(_CAUTION, FAINT, name="Caution"))

    def applies_to(self, analysis: Analysis) -> bool:
        return EVALUATIONS[type(analysis.dataset.task)].HAS_IMPORTANCE

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self.chart.show_chart(what_matters(evaluation) if evaluation else None)
        model = evaluation.analysis.required_model() if evaluation else None
        self.weights.setText(weights_sentence(model.encoder, _MOST_WEIGHTS) if model else "")
        self.weights.setVisible(bool(self.weights.text()))
        self._show_words(words_by_side(model) if model else {})

    def _show_words(self, words: dict[str, list[str]]) -> None:
        """A list for each class, in columns of one width that scroll if they are many."""
        self.words.show_all(list(words), list(zip_longest(*words.values(), fillvalue="")))
        header = self.words.horizontalHeader()
        header.setMinimumSectionSize(6 * self.fontMetrics().height())
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._telling.setVisible(bool(words))
