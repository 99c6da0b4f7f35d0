"""The learning curve, which is worked out while its tab is open."""

from PySide6.QtGui import QHideEvent

from svmdesk.analysis.curves import learning_curve_of
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.drawing.charts.learning_curve import learning_chart
from svmdesk.model.evaluation.learning_curve import LearningCurve
from svmdesk.phrasing.evaluations.learning_curve import evidence, method_sentence, outlook_sentence
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row, show_text
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.workspace import Workspace

_QUESTION = "Would more rows help?"


class LearningTab(EvaluationTab[Evaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, Evaluation)  # type: ignore[type-abstract]
        self.runner = Runner("Training on fewer rows", self)
        self.curve: LearningCurve | None = None
        self._subject: object = None  # what the curve, or the work on it, is about
        self._refusal = ""
        self.answer = label(name="Whether more rows would help", bold=True)
        self.evidence = label(name="The figures behind that")
        self.method = label(role=FAINT, name="How the curve is made")
        self.chart = ChartView("Learning curve", theme)
        self.again = button("Work it out", self._start)
        self.progress = ProgressStrip(self.runner)
        top = row(self.answer, self.again, self.progress)
        top.setStretch(0, 1)
        fill_layout(self.stack, top, self.evidence, self.chart, self.method).setStretch(2, 1)
        self.runner.busy_changed.connect(self._draw)
        self.runner.failed.connect(self._refuse)

    def refresh(self) -> None:
        super().refresh()
        if self.shown is None or not self.isEnabled():
            self._interrupt()
            return
        document = self.shown.analysis.document
        subject = document.training_inputs, document.plan.validation, document.settings.threshold
        if subject != self._subject:
            self._subject = subject
            self._start()
        self._draw()

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        """The curve outlasts a new evaluation of the same model, so `refresh` decides."""

    def hideEvent(self, event: QHideEvent) -> None:
        self._interrupt()

    def _interrupt(self) -> None:
        """Unlike after Cancel, the work starts again as soon as it can be shown."""
        if self.runner.busy:
            self._subject = self.curve = None
            self.runner.cancel()

    def _start(self) -> None:
        assert self.shown is not None
        analysis, self.curve, self._refusal = self.shown.analysis, None, ""
        self.runner.follow(lambda progress: learning_curve_of(analysis, progress), self._show)

    def _show(self, curve: LearningCurve) -> None:
        self.curve = curve
        self._draw()

    def _refuse(self, text: str) -> None:
        self.curve, self._refusal = None, text

    def _draw(self) -> None:
        if (evaluation := self.shown) is None:
            return
        curve = self.curve
        whole = curve if curve and curve.is_whole else None
        self.answer.setText(outlook_sentence(evaluation, whole) if whole else _QUESTION)
        show_text(self.evidence, evidence(evaluation, whole) if whole else self._refusal)
        self.method.setText(method_sentence(evaluation, curve) if curve else "")
        self.chart.show_chart(learning_chart(evaluation, curve) if curve else None)
        self.again.setVisible(not (whole or self._refusal or self.runner.busy))
