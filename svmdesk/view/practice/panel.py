"""The practice panel. It alone reads the hidden solution, and only to say right or wrong."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.document import UserLine
from svmdesk.homework.marking.judge import Outcome, judge
from svmdesk.homework.marking.typed import TypedAnswers, read_answers
from svmdesk.homework.practice import HINTS, hint, typed_line
from svmdesk.homework.sheets.solution import solution
from svmdesk.view.practice.form import QuestionForm
from svmdesk.view.practice.sheet_text import SolutionDialog, html_of, sheet_label
from svmdesk.view.shell import dialogs
from svmdesk.view.widgets.columns import stack
from svmdesk.view.widgets.plain import button, fill_layout, label, row, scroll_area, show_text
from svmdesk.view.widgets.segmented_control import make_prominent
from svmdesk.view.widgets.surfaces import GAP, MARGIN, Card, Link, divider
from svmdesk.workspace.workspace import Workspace

_CHECKED_LINE = "Yours"


class PracticePanel(QWidget):
    def __init__(self, workspace: Workspace, another: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self._solved: Analysis | None = None  # that of the question on show
        self._checked = TypedAnswers()
        self._solution: SolutionDialog | None = None
        self.form: QuestionForm | None = None
        self.hints = [sheet_label(title) for title in HINTS]
        self._cards = [
            Card(label(f"Hint {number}: {title.lower()}", bold=True), text)
            for number, (title, text) in enumerate(zip(HINTS, self.hints, strict=True), 1)
        ]
        self._hints_given = 0
        content = QWidget()
        self._content = fill_layout(QVBoxLayout(content), *self._cards, None)
        self._content.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self._area = scroll_area(content)
        self.score = label(name="How many answers are right", bold=True)
        self.check = button("Check", self._check, "Say which of your answers are right")
        make_prominent(self.check)
        self.hint = button("Hint", self._give_hint)
        self.solution = button("Solution…", self.ask_for_solution, "Show the worked solution")
        self.another = Link("New exercise", another)
        self.explore = Link("Leave practice", self._leave)
        self.explore.setToolTip("Keep these points, and change them or the model")
        self._footer = QWidget()
        buttons = row(self.check, self.hint, self.solution)
        links = row(self.another, None, self.explore)
        footer = fill_layout(QVBoxLayout(self._footer), self.score, buttons, links)
        footer.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        stack(self, self._area, divider(), self._footer, stretching=self._area)
        for signal in (workspace.figure_changed, workspace.document_changed):
            signal.connect(self._refresh)
        self._refresh()

    def ask_for_solution(self) -> None:
        solved, workspace = self._solved, self._workspace
        if solved is None or solved.document.practice is None:
            return
        if workspace.is_practising:
            question = "Show the answer to this exercise, and its worked solution?"
            if not dialogs.confirm(self, question, "Show the solution"):
                return
            workspace.reveal_solution()
        if self._solution is None:
            self._solution = SolutionDialog(self, solution(solved, solved.document.practice))
        self._solution.show()
        self._solution.raise_()

    def _refresh(self) -> None:
        document, trainer = self._workspace.document, self._workspace.trainer
        self.explore.setVisible(not self._workspace.is_practising)
        if document.practice is None:  # Undo may bring it back, so what was typed is kept
            return
        if self._solved and self._solved.document.training_inputs == document.training_inputs:
            return
        self._clear()
        analysis = trainer.figure.analysis
        if not trainer.is_current:
            return
        if analysis.machine is None or not analysis.has_classes or analysis.points.X.shape[1] != 2:
            show_text(self.score, "This exercise is damaged: its points make no problem to solve.")
            return
        self._solved, self.form = analysis, QuestionForm(analysis, document.practice)
        self.form.entered.connect(self._check)
        self._content.insertWidget(0, self.form)
        self.check.setEnabled(bool(self.form.boxes))
        self.solution.setEnabled(True)
        self._show_hints()

    def _clear(self) -> None:
        for old in (self.form, self._solution):
            if old is not None:
                old.hide()
                old.deleteLater()
        self._solved = self.form = self._solution = None
        self._checked, self._hints_given = TypedAnswers(), 0
        for widget in (self.score, *self._cards):
            widget.hide()
        for control in (self.check, self.hint, self.solution):
            control.setEnabled(False)
        self._area.verticalScrollBar().setValue(0)

    def _check(self) -> None:
        if self.form is None or self._solved is None:
            return
        typed = self._checked = read_answers(self.form.cells, self._solved)
        outcomes = judge(self._solved, typed, list(self.form.boxes))
        self.form.show_verdicts(outcomes, typed.unreadable)
        right = sum(outcome is Outcome.RIGHT for outcome in outcomes.values())
        is_done = right == len(outcomes)
        text = "Every answer is right." if is_done else f"{right} of {len(outcomes)} right."
        is_empty = set(outcomes.values()) == {Outcome.BLANK}
        show_text(self.score, "Type an answer under a task first." if is_empty else text)
        self._show_hints()
        if box := next((each for each in self.form.boxes.values() if each.hasFocus()), None):
            # The verdicts above it push the box down, once they are laid out.
            QTimer.singleShot(30, box, lambda: self._area.ensureWidgetVisible(box))
        if line := typed_line(typed):
            document = self._workspace.document
            own = UserLine(_CHECKED_LINE, self._solved.features, tuple(line[0].tolist()), line[1])
            if own not in document.lines:
                self._workspace.change("Check your line", document.with_line(own))

    def _give_hint(self) -> None:
        self._hints_given += 1
        if self._hints_given == len(HINTS) and QApplication.focusWidget() is self.hint:
            self.check.setFocus()  # or it would pass to Solution, one more press away
        self._show_hints()
        bar = self._area.verticalScrollBar()
        QTimer.singleShot(30, self, lambda: bar.setValue(bar.maximum()))  # once it is laid out

    def _show_hints(self) -> None:
        assert self._solved is not None
        for index, (card, text) in enumerate(zip(self._cards, self.hints, strict=True)):
            is_given = index < self._hints_given
            text.setText(html_of(hint(index, self._solved, self._checked)) if is_given else "")
            card.setVisible(is_given)
        remaining = HINTS[self._hints_given :]
        self.hint.setEnabled(bool(remaining))
        self.hint.setText("Next hint" if self._hints_given else "Hint")
        self.hint.setToolTip(remaining[0] if remaining else "")

    def _leave(self) -> None:
        self._workspace.change("Leave practice", replace(self._workspace.document, practice=None))
