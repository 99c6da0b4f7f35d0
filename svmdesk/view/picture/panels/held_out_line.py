"""The held-out score beside the baseline, in two lines of the side panel."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.wording import counted
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.widgets.plain import ALARM, FAINT, button, escape_tool_tip, fill_layout, label
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_FEWEST_ROWS = 16  # with fewer, it is a textbook exercise and is not meant to generalise
_INK = QPalette.ColorRole.WindowText


class HeldOutLine(QWidget):
    """Shows the held-out score. Its height is fixed, so that nothing below it jumps."""

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__()
        self._workspace, self._evaluator = workspace, evaluator
        self.score, self.remark = label(), label(role=FAINT)
        self.score.setAccessibleDescription("Held-out score")
        for line in (self.score, self.remark):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.ask = button("Work it out", evaluator.start, "It takes a few more fits")
        lines = fill_layout(QVBoxLayout(), self.score, self.remark)
        lines.setSpacing(1)
        layout = fill_layout(QHBoxLayout(self), lines, self.ask)
        layout.setContentsMargins(9, 0, 9, 6)
        layout.setStretch(0, 1)
        self._shown: object = self
        evaluator.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        evaluator, workspace = self._evaluator, self._workspace
        has_model = workspace.figure.analysis.model is not None
        state = evaluator.evaluation, evaluator.refusal, evaluator.needs_asking, has_model
        if state == self._shown:  # true at every step of a drag, which must stay fast
            return
        self._shown, hint, is_alarming = state, "", False
        score, remark = "Held out: …" if has_model else "", ""
        if (evaluation := evaluator.evaluation) is not None:
            score, (remark, is_alarming) = _score(evaluation), _remark(evaluation)
            wording = phrasing_of(evaluation)
            hint = f"{wording.headline}. {wording.method}"
        elif evaluator.refusal is not None and has_model:
            score, remark, hint = (
                "Held out: none",
                "The Evaluate page says why.",
                str(evaluator.refusal),
            )
        elif evaluator.needs_asking:
            score = "Held out: not worked out"
        self.score.setText(score)
        self.score.setForegroundRole(FAINT if evaluation is None else _INK)
        self.remark.setText(remark)
        self.remark.setForegroundRole(ALARM if is_alarming else FAINT)
        self.ask.setVisible(evaluation is None and evaluator.needs_asking)
        self.setToolTip(escape_tool_tip(hint) if hint else "")


def _score(evaluation: Evaluation) -> str:
    kind = "Held out" if evaluation.test is None else "Test file"
    return f"{kind}: {phrasing_of(evaluation).brief}"


def _remark(evaluation: Evaluation) -> tuple[str, bool]:
    wording = phrasing_of(evaluation)
    if verdict := wording.verdict:
        if evaluation.held_out.rows.count < _FEWEST_ROWS:
            return "Too few rows to tell it from guessing.", False
        return verdict, True
    if warnings := sum(note.urgent for note in wording.notes):
        return f"{counted(warnings, 'warning')} on the Evaluate page.", True
    return wording.remark, False
