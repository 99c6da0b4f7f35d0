"""Which columns matter to the model, and how its prediction follows one of them."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QHeaderView, QVBoxLayout, QWidget

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.drawing.charts.evaluation import what_matters
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.evaluations.dependence import METHOD, NOTHING_MATTERS, caution_about
from svmdesk.phrasing.telling_words import WORDS_HEADING, words_by_side
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.dependence_pane import DependencePane
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.plain import FAINT, fill_layout, label, show_text
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_MOST_WEIGHTS = 20
_FEW_BARS = 6


class ImportanceTab(EvaluationTab[Evaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, Evaluation)  # type: ignore[type-abstract]
        self.chart = ChartView("What matters", theme, is_clickable=True)
        self.chart.picked.connect(lambda _, up, __: self._pick(round(up)))
        self.curve = DependencePane(theme)
        self.sentence = label(name="What the curve shows")
        self.curve.changed.connect(lambda: show_text(self.sentence, self.curve.sentence))
        self.weights = label(role=FAINT, name="Learned weights")
        self.caution = label(role=FAINT, name="Caution")
        self.words = TextTable(WORDS_HEADING, stretching=0)
        self.words.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._telling = QWidget()
        heading = label(f"{WORDS_HEADING}, strongest first", bold=True)
        fill_layout(QVBoxLayout(self._telling), heading, self.words).setContentsMargins(0, 0, 0, 0)
        self._left, self._right, beside = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        self._left.addWidget(self.chart, 1)
        self._right.addWidget(self.curve, 2)
        self._right.addWidget(self._telling, 1)
        beside.addLayout(self._left, 1)
        beside.addLayout(self._right, 1)
        fill_layout(self.stack, beside, self.sentence, self.weights, self.caution).setStretch(0, 1)

    def refresh(self) -> None:
        super().refresh()
        if not self.isEnabled():  # the curve would be that of an earlier model
            self.curve.runner.cancel()

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        explained = evaluation if evaluation and evaluation.is_explained else None
        self.chart.show_chart(what_matters(explained) if explained else None)
        self.curve.show_evaluation(explained)
        model = explained.analysis.required_model() if explained else None
        show_text(self.weights, weights_sentence(model.encoder, _MOST_WEIGHTS) if model else "")
        caution = caution_about(explained.importance if explained else None)
        caution = caution if self.curve.isHidden() else f"{METHOD} {caution}"
        if explained and explained.importance and explained.importance.is_of_a_constant:
            caution = NOTHING_MATTERS
        self.caution.setText(caution if explained else "The columns are not ranked yet.")
        self._show_words(words_by_side(model) if model else {})
        # A curve needs its height more than a few bars do.
        bars = len(explained.importance.columns) if explained and explained.importance else 0
        side = self._left if bars <= _FEW_BARS and not self.curve.isHidden() else self._right
        if side.indexOf(self._telling) < 0:
            (self._right if side is self._left else self._left).removeWidget(self._telling)
            side.addWidget(self._telling, 1)

    def _pick(self, place: int) -> None:
        columns = self.shown.importance.columns if self.shown and self.shown.importance else ()
        if 0 <= place < len(columns):
            self.curve.choose(columns[place])

    def _show_words(self, words: dict[str, list[str]]) -> None:
        """A list for each class, in columns of one width that scroll if they are many."""
        self.words.show_all(list(words), list(zip_longest(*words.values(), fillvalue="")))
        header = self.words.horizontalHeader()
        header.setMinimumSectionSize(4 * self.fontMetrics().height())
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._telling.setVisible(bool(words))
