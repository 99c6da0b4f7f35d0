"""The Predict page: a table of new rows above, and one row with its explanation below."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from svmdesk.model.errors import Remedy
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.predict.case_cards import CaseCards
from svmdesk.view.predict.list_card import ListCard
from svmdesk.view.shell.remedies import button_title
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, heading, label, row
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.view.widgets.segmented_control import make_prominent
from svmdesk.view.widgets.surfaces import GAP, MARGIN, Card
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.predicting import Predicting
from svmdesk.workspace.workspace import Workspace

_Notice = tuple[str, str, Callable[[], object] | None]
"""A sentence, and the title and the action of a button that helps."""

_PROGRESS_DELAY = 0.8  # seconds
_QUICK_SETTINGS = "balanced", "zero_threshold", "smaller_epsilon"


class PredictPage(QWidget):
    chosen = Signal(object)  # a command's id, or a Remedy
    reread_wanted = Signal()  # the user wants to settle a doubt on how the table was read

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, predicting: Predicting, theme: Theme
    ) -> None:
        super().__init__()
        self._workspace, self._evaluator, self._predicting = workspace, evaluator, predicting
        self._remedy: Callable[[], object] | None = None
        self.notice = label(name="Notice")
        self.remedy = button("", lambda: self._remedy and self._remedy())
        self._notice_card = Card(notice := row(self.notice, self.remedy))
        notice.setStretch(0, 1)
        self.open = button("Open a table…", partial(self.chosen.emit, "predict.file"))
        make_prominent(self.open)
        how = "Drop a file on this page, or paste cells. For a single row, change the cells below."
        words = fill_layout(
            QVBoxLayout(), heading("Predict new rows"), label(how, FAINT, name="Hint")
        )
        self._invitation = Card(invitation := row(words, self.open))
        invitation.setStretch(0, 1)
        self.list = ListCard(predicting, self.chosen.emit)
        self.case = CaseCards(predicting, theme)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.setHandleWidth(GAP)
        for part in (self.list, self.case):
            self._splitter.addWidget(part)
        self._splitter.setSizes([5300, 4700])  # only their ratio counts
        strips = [ProgressStrip(stage.runner, _PROGRESS_DELAY) for stage in predicting.stages]
        layout = QVBoxLayout(self)
        fill_layout(layout, self._notice_card, self._invitation, self._splitter, row(None, *strips))
        layout.setStretchFactor(self._splitter, 1)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        layout.setSpacing(GAP)
        predicting.changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._predicting.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._predicting.set_active(False)

    def _refresh(self) -> None:
        predicting, had_focus = self._predicting, self.focusWidget()
        has_table, has_model = predicting.table is not None, predicting.basis.latest is not None
        text, title, self._remedy = self._notice()
        self.notice.setText(text)
        self.remedy.setText(title)
        self.remedy.setVisible(self._remedy is not None)
        self._notice_card.setVisible(bool(text))
        self._invitation.setVisible(not has_table and has_model)
        self.list.setVisible(has_table)
        self.case.setVisible(has_model)
        self.setFocusProxy(self.list.table if has_table else self.open)
        self.list.refresh(has_problem=bool(self._table_problem))
        self.case.refresh()
        if had_focus in (self, self.open, self.list.remove) and not had_focus.isVisible():
            self.setFocus()

    @property
    def _table_problem(self) -> str:
        workspace = self._workspace
        return workspace.figure.prediction_problem or "" if workspace.trainer.is_current else ""

    def _quick_remedy(self) -> Remedy | None:
        """The one setting that may mend a constant model, as the other pages offer it."""
        offered = (remedy for note in self._workspace.figure.remarks for remedy in note.remedies)
        return next((each for each in offered if each.setting in _QUICK_SETTINGS), None)

    def _notice(self) -> _Notice:
        """The one thing, if any, that keeps the predictions from being current or of use."""
        workspace, predicting = self._workspace, self._predicting
        basis, table = predicting.basis.latest, predicting.table

        def command(text: str, title: str, name: str) -> _Notice:
            return text, title, partial(self.chosen.emit, name)

        if workspace.view.answer_hidden:
            return "The answer is hidden, and so are the predictions.", "", None
        if predicting.is_stopped:
            return "The work was stopped, so this page is not complete.", "Go on", predicting.resume
        if workspace.trainer.is_current and predicting.analysis is None:
            text = "There is no model to predict with. The picture says why."
            return command(text, "Show the picture", "picture")
        if basis is None:
            return predicting.basis.problem or "Waiting for the model…", "", None
        if problem := self._table_problem or predicting.listing.problem:
            return problem, "", None
        if table is not None and table.doubts:
            return table.doubts[0].problem, "Choose…", self.reread_wanted.emit
        if basis.is_constant and predicting.basis.value:
            text = "This model predicts the same for every row that it was trained on."
            if quick := self._quick_remedy():
                return text, button_title(quick, workspace), partial(self.chosen.emit, quick)
            return command(
                f"{text} A search may find a useful one.", "Find best model", "find_best"
            )
        evaluation = self._evaluator.evaluation
        if evaluation is not None and (lead := phrasing_of(evaluation).lead).is_doubtful:
            return command(f"{lead.sentence} {lead.verdict}".strip(), "Evaluate", "evaluate")
        if problem := predicting.held_out.problem:
            return f"There are no probabilities or intervals. {problem}", "", None
        return "", "", None
