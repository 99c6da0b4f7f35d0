"""The held-out score at the top of the Data page, which follows every change of the plan."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    button,
    elided,
    escape_tool_tip,
    fill_layout,
    label,
)
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_INK = QPalette.ColorRole.WindowText
_LEAST_WIDTH, _WIDEST_TEXT = 16, 15  # in line heights


class ScoreCard(Panel):
    """While the next score is worked out, the last one stays in grey."""

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._evaluator = evaluator
        self.score, self.measure, self.remark = label(bold=True), label(), label(role=FAINT)
        self.score.setAccessibleDescription("Held-out score")
        font = self.score.font()
        font.setPointSizeF(1.9 * font.pointSizeF())
        self.score.setFont(font)
        self.ask = button("Work it out", evaluator.start, "It takes a few more fits")
        words = fill_layout(QVBoxLayout(), None, self.measure, self.remark, None)
        words.setSpacing(0)
        layout = fill_layout(QHBoxLayout(self), None, self.score, self.ask, words)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        self.setFixedHeight(self.sizeHint().height())
        self.setMinimumWidth(_LEAST_WIDTH * self.fontMetrics().height())
        self._subject: object = None  # what the two scores below are scores of
        self._latest: Evaluation | None = None
        self._earlier: Evaluation | None = None
        evaluator.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        evaluator, document = self._evaluator, self.workspace.document
        if self._subject != (subject := (document.table, document.plan.label, document.plan.task)):
            self._subject, self._latest, self._earlier = subject, None, None
        if (evaluation := evaluator.evaluation) is not None:
            self._show_score(evaluation)
        elif self.workspace.view.answer_hidden:
            self._show_no_score("The answer is hidden")
        elif evaluator.needs_asking:
            self._show_no_score("Held-out score")
        elif not self.workspace.trainer.is_current:
            self._show_no_score("Solving…", is_coming=True)
        elif evaluator.refusal is not None or self.workspace.figure.analysis.model is None:
            self._show_no_score("No held-out score")
        else:
            self._show_no_score("Holding rows out…", is_coming=True)
        self.ask.setVisible(evaluation is None and evaluator.needs_asking)

    def _show_score(self, evaluation: Evaluation) -> None:
        if self._latest is None or self._latest.held_out is not evaluation.held_out:
            self._earlier, self._latest = self._latest, evaluation
        wording, earlier = phrasing_of(evaluation), self._earlier
        remark, measure = wording.comparison, wording.subject
        if earlier is not None and earlier.balanced == evaluation.balanced:
            remark = wording.comparison_with(phrasing_of(earlier).score)
        metrics = self.fontMetrics()
        room = _WIDEST_TEXT * metrics.height()
        self.score.setText(wording.score)
        self.score.setForegroundRole(ALARM if wording.verdict else _INK)
        self.measure.setText(elided(measure, metrics, room))
        self.remark.setText(remark)
        details = f"{wording.headline}. {wording.method}"
        self.setToolTip(escape_tool_tip(details))

    def _show_no_score(self, state: str, *, is_coming: bool = False) -> None:
        stale = self._latest if is_coming else None
        self.score.setText(phrasing_of(stale).score if stale else "")
        self.score.setForegroundRole(FAINT)
        self.measure.setText(state)
        self.remark.setText("before the last change" if stale else "")
        self.setToolTip("")
