"""The card at the top of the side panel, with the answer in large figures."""

from PySide6.QtGui import QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmdesk.phrasing.answer import Answer, answer_of
from svmdesk.phrasing.companions import HIDDEN
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.picture.panels.staleness import Staleness
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    button,
    elided,
    escape_tool_tip,
    label,
    large_figure,
)
from svmdesk.view.widgets.surfaces import MARGIN, Sheet
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_PADDING = 8  # pixels, above and below


class AnswerCard(Sheet):
    """Its height is fixed, so that no slider below it jumps.

    It has no QLayout, since each new text would then make Qt measure the whole window again.
    """

    def __init__(self, workspace: Workspace, evaluator: Evaluator, staleness: Staleness) -> None:
        super().__init__()
        self._workspace, self._evaluator, self._staleness = workspace, evaluator, staleness
        self.caption, self.aside, self.remark = (label(role=FAINT) for _ in range(3))
        self.figure, self.line = large_figure("The answer"), label()
        self.ask = button("Work it out", evaluator.start, "It takes a few more fits")
        self._labels = self.caption, self.figure, self.aside, self.line, self.remark
        parts: tuple[QWidget, ...] = (*self._labels, self.ask)
        for part in parts:
            part.setParent(self)
        for part in self._labels:  # an opaque label is repainted without all that lies behind it
            part.setBackgroundRole(QPalette.ColorRole.Base)
            part.setAutoFillBackground(True)
        self.figure.setForegroundRole(QPalette.ColorRole.WindowText)
        self.ask.hide()
        self.answer = Answer("")
        self._subject: object = None
        self._shown: dict[QWidget, tuple[str, int]] = {}  # each label's whole text and its width
        stacked = self.caption, self.figure, self.line, self.remark
        self.setFixedHeight(sum(each.fontMetrics().height() for each in stacked) + 2 * _PADDING + 2)
        evaluator.changed.connect(self._refresh)  # it also follows each new figure
        workspace.view_changed.connect(self._refresh)
        staleness.changed.connect(self._grey_if_stale)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        top, width = _PADDING, self.width() - 2 * MARGIN
        for part in (self.caption, self.figure, self.line, self.remark):
            part.setGeometry(MARGIN, top, width, part.fontMetrics().height())
            top += part.height() + 2 * (part is self.figure)
        self.ask.adjustSize()
        self.ask.move(MARGIN + width - self.ask.width(), self.line.y() + 3)
        self._show_texts()

    def _explanation(self) -> str:
        if (evaluation := self._evaluator.evaluation) is None:
            return str(self._evaluator.refusal or "")
        wording = phrasing_of(evaluation)
        return f"{wording.lead.sentence} {wording.lead.headline} {wording.method}"

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        workspace, evaluator, missing = self._workspace, self._evaluator, ""
        evaluation = evaluator.evaluation
        needs_asking = evaluation is None and evaluator.needs_asking
        if evaluator.refusal is not None:
            missing = "No held-out score. Evaluate says why."
        elif needs_asking:
            missing = "Not held out yet"
        subject = workspace.figure, evaluation, missing, workspace.view.answer_hidden
        if subject == self._subject:
            return
        self._subject = subject
        self.ask.setVisible(needs_asking)
        if workspace.view.answer_hidden:
            self.answer = Answer("Result", "?", line=HIDDEN)
        else:
            self.answer = answer_of(workspace.figure.analysis, evaluation, missing)
        explanation = self._explanation()
        self.setToolTip(escape_tool_tip(explanation) if explanation else "")
        self._show_texts()

    def _show_texts(self) -> None:
        answer, width = self.answer, self.width() - 2 * MARGIN
        large, small = self.figure.fontMetrics(), self.fontMetrics()
        indent = large.horizontalAdvance(answer.figure) + MARGIN
        top = self.figure.y() + large.ascent() - small.ascent()
        self.aside.setGeometry(MARGIN + indent, top, max(0, width - indent), small.height())
        texts = answer.caption, answer.figure, answer.aside, answer.line, answer.remark
        for part, text in zip(self._labels, texts, strict=True):
            if self._shown.get(part) != (shown := (text, part.width())):
                self._shown[part] = shown
                part.setText(elided(text, part.fontMetrics(), part.width()))
        has_score = self._evaluator.evaluation is not None
        for part, role in (
            (self.line, QPalette.ColorRole.WindowText if has_score else FAINT),
            (self.remark, ALARM if answer.is_alarming else FAINT),
        ):
            if role != part.foregroundRole():  # setting even the same role repaints
                part.setForegroundRole(role)

    def _grey_if_stale(self) -> None:
        self.setEnabled(not self._staleness.is_stale)
