"""The Evaluate page: what the model does in one sentence, then tabs with the details."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.evaluate.best_tab import BestTab
from svmdesk.view.evaluate.errors_tab import ErrorsTab
from svmdesk.view.evaluate.importance_tab import ImportanceTab
from svmdesk.view.evaluate.learning_tab import LearningTab
from svmdesk.view.evaluate.method_bar import MethodBar
from svmdesk.view.evaluate.notes import NoteList
from svmdesk.view.evaluate.outliers_tab import OutliersTab
from svmdesk.view.evaluate.residuals_tab import ResidualsTab
from svmdesk.view.evaluate.roc_tab import RocTab
from svmdesk.view.evaluate.sweep_tab import SweepTab
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.threshold_tab import ThresholdTab
from svmdesk.view.picture.banner import NoticeQueue
from svmdesk.view.picture.notices import Notice, Offer, label_question, obstacle_to, offers_of
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    button,
    fill_layout,
    label,
    row,
    show_text,
)
from svmdesk.view.widgets.segmented_control import make_prominent
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.view.widgets.tabs import tab_widget
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.searcher import Searcher
from svmdesk.workspace.workspace import Workspace

_SENTENCE_SIZE = 1.38  # in the size of the page's other text
_SENTENCE_LINES, _OTHER_LINES = 2, 3.3  # that the top has room for: the headline, and a decision
_GO_ON = "go on"
_USES_MORE = ("text", "fill")  # the remedies that would give the model more to learn from


class EvaluatePage(Panel):
    chosen = Signal(object)  # a remedy, or a command's id

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, searcher: Searcher, theme: Theme
    ) -> None:
        super().__init__(workspace)
        self._evaluator, self._searcher, self._theme = evaluator, searcher, theme
        self._subject: object = None  # what the height of the top was chosen for
        self._displaced: int | None = None  # the tab to return to once there is an evaluation
        self.sentence = label(name="What the model does")
        self.headline = label(name="Held-out score")
        self.report = button(
            "Save report…", lambda: self.chosen.emit("export.report"), "As PDF or as a web page"
        )
        make_prominent(self.report)
        self.find_best = button("", self._find_or_stop, "Try kernels and settings for you")
        self.method = label(role=FAINT, name="How it was evaluated")
        self.warnings = label(role=ALARM, name="Warnings")
        self.decisions = NoticeQueue()
        self.errors = ErrorsTab(workspace, evaluator, theme)
        self.residuals = ResidualsTab(workspace, evaluator, theme)
        self.outliers = OutliersTab(workspace, evaluator, theme)
        self.importance = ImportanceTab(workspace, evaluator, theme)
        self.threshold = ThresholdTab(workspace, evaluator, theme)
        self.roc = RocTab(workspace, evaluator, theme)
        self.learning = LearningTab(workspace, evaluator, theme)
        self.sweep = SweepTab(workspace, theme)
        self.best = BestTab(workspace, searcher)
        self.tabs = tab_widget("Evaluation")
        for tab, title in (
            (self.errors, "Errors"),
            (self.residuals, "Errors"),
            (self.outliers, "Unusual rows"),
            (self.importance, "What matters"),
            (self.threshold, "Threshold"),
            (self.roc, "ROC"),
            (self.learning, "More rows?"),
            (self.sweep, "Choose C"),
            (self.best, "Best model"),
        ):
            self.tabs.addTab(tab, title)
        self.method_bar = MethodBar(workspace, evaluator)
        self.notes = NoteList()
        self._lay_out()
        for signal in (self.decisions.chosen, self.notes.list.chosen):
            signal.connect(self._act)
        self.decisions.next.clicked.connect(lambda: self._fit_top(self._top.minimumHeight()))
        for signal in (evaluator.changed, searcher.changed):
            signal.connect(self.refresh_if_visible)
        theme.changed.connect(self._follow_theme)
        self._follow_theme()

    def showEvent(self, event: QShowEvent) -> None:
        self._evaluator.set_in_depth(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._evaluator.set_in_depth(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_top(0)

    def refresh(self) -> None:
        analysis, evaluator = self.workspace.figure.analysis, self._evaluator
        is_hidden, has_model = self.workspace.view.answer_hidden, analysis.model is not None
        is_searching, task = self._searcher.runner.busy, analysis.dataset.task
        can_learn = analysis.dataset.count > 0 and task.constant_score is None and not is_hidden
        self.find_best.setText("Stop the search" if is_searching else "Find best model")
        is_at_desk = not self._theme.presenting
        self.find_best.setVisible(is_searching or (task.uses("C") and can_learn and is_at_desk))
        self.report.setVisible(has_model and evaluator.refusal is None and is_at_desk)
        self._foot.setVisible(not is_hidden and is_at_desk)
        self._show_lead()
        self._show_notes()
        self._show_tabs(analysis)
        subject = analysis.document.table, analysis.document.plan.task
        self._fit_top(self._top.minimumHeight() if subject == self._subject else 0)
        self._subject = subject

    def _follow_theme(self) -> None:
        """Full screen has larger text, and none of the buttons that are no part of a lecture."""
        font = self._theme.font()
        self.setFont(font)
        font.setPointSizeF(_SENTENCE_SIZE * font.pointSizeF())
        font.setBold(True)
        self.sentence.setFont(font)
        self._subject = None  # so that the top is measured again
        self.refresh_if_visible()

    def _show_lead(self) -> None:
        evaluator, has_model = self._evaluator, self.workspace.figure.analysis.model is not None
        shown = evaluator.latest if has_model else None
        is_current = shown is not None and evaluator.is_current
        if shown is not None:
            wording = phrasing_of(shown)
            lead, prefix = wording.lead, "" if is_current else "Before the last change: "
            texts = lead.sentence, prefix + lead.headline, wording.method
            self.headline.setToolTip(wording.BASELINE)
        elif self.workspace.view.answer_hidden:
            texts = "The answer is hidden.", "", ""
        else:
            is_coming = has_model and not (evaluator.refusal or evaluator.needs_asking)
            texts = "Holding rows out…" if is_coming else "No held-out score", "", ""
        for widget, text in zip((self.sentence, self.headline, self.method), texts, strict=True):
            widget.setText(text)
        for widget in self.sentence, self.headline:
            widget.setForegroundRole(QPalette.ColorRole.WindowText if is_current else FAINT)

    def _show_notes(self) -> None:
        """A decision or a warning takes the place of the method, which then joins the facts."""
        evaluator, notices = self._evaluator, list(self._notices())
        facts, urgent = ([each for each in notices if each.quiet is q] for q in (True, False))
        self.decisions.show_notices([each for each in urgent if each.offers])
        self.decisions.setVisible(bool(self.decisions.notices))
        show_text(self.warnings, " ".join(each.text for each in urgent if not each.offers))
        self.method.setVisible(not urgent)
        if urgent and self.method.text():
            facts.insert(0, Notice(self.method.text(), quiet=True))
        self.notes.show_notices(facts)
        is_stale = bool(self.headline.text()) and not evaluator.is_current
        for widget in self.decisions, self.warnings, self.notes:
            widget.setEnabled(not is_stale or evaluator.needs_asking)

    def _show_tabs(self, analysis: Analysis) -> None:
        """Show those that apply. The grid and the search need a C to vary."""
        tabs = list(map(self.tabs.widget, range(self.tabs.count())))
        has_failed = analysis.model is None and analysis.overall_outcome is not None
        can_evaluate = not (has_failed or self._evaluator.refusal)
        has_cost = analysis.dataset.task.uses("C")
        wanted = [
            can_evaluate and tab.applies_to(analysis)
            if isinstance(tab, EvaluationTab)
            else has_cost
            for tab in tabs
        ]
        self.tabs.setVisible(any(wanted) and not self.workspace.view.answer_hidden)
        if not any(wanted):
            return
        current = self.tabs.currentIndex()
        if can_evaluate and self._displaced is not None:
            current = self._displaced if tabs[current] is self.best else current
            self._displaced = None
        if not (can_evaluate or wanted[current]):  # unlike the grid, this tab starts no work
            current, self._displaced = tabs.index(self.best), current
        current = current if wanted[current] else wanted.index(True)
        self.tabs.setTabVisible(current, True)
        self.tabs.setCurrentIndex(current)  # first, or else Qt would pick a neighbour
        for index, is_wanted in enumerate(wanted):
            self.tabs.setTabVisible(index, is_wanted)
        sweep_title = "Choose C" if analysis.document.settings.is_linear else "Choose C and γ"
        self.tabs.setTabText(self.tabs.indexOf(self.sweep), sweep_title)

    def _lay_out(self) -> None:
        self.setAutoFillBackground(True)  # so that the charts' paper has no edges
        self.setBackgroundRole(QPalette.ColorRole.Base)
        words = fill_layout(QVBoxLayout(), self.sentence, self.headline)
        words.setSpacing(GAP // 2)
        buttons = fill_layout(QVBoxLayout(), self.report, self.find_best)
        buttons.setSpacing(GAP - 2)
        lead = row(words, buttons)
        lead.setStretch(0, 1)
        for each in words, buttons:
            lead.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        lead.setSpacing(2 * GAP)
        self._top, self._foot = QWidget(), QWidget()
        top = fill_layout(
            QVBoxLayout(self._top), lead, self.method, self.warnings, self.decisions, None
        )
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        top.setSpacing(GAP - 2)
        held_out = fill_layout(QHBoxLayout(), label("Judged on", FAINT), self.method_bar, None)
        held_out.setStretch(1, 3)
        foot = fill_layout(QVBoxLayout(self._foot), self.notes, held_out)
        foot.setContentsMargins(MARGIN, GAP - 2, MARGIN, GAP - 2)
        foot.setSpacing(GAP // 2)
        layout = fill_layout(QVBoxLayout(self), self._top, self.tabs, self._foot, None)
        layout.setStretch(1, 1000)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def _fit_top(self, least: int) -> None:
        """The top has room to spare and gives none back to an edit, so that the tabs stay put."""
        usual = (
            _SENTENCE_LINES * self.sentence.fontMetrics().lineSpacing()
            + round(_OTHER_LINES * self.fontMetrics().lineSpacing())
            + MARGIN
            + 3 * GAP
        )
        self._top.setFixedHeight(max(least, usual, self._top.heightForWidth(self.width())))

    def _notices(self) -> Iterator[Notice]:
        workspace, evaluator, figure = self.workspace, self._evaluator, self.workspace.figure
        if workspace.view.answer_hidden:
            return
        for doubt in workspace.document.doubts:
            if doubt.topic == "label":
                yield label_question(doubt, figure.analysis)
        if figure.analysis.model is None:
            if (obstacle := obstacle_to(figure.analysis.with_pair(None))) is not None:
                yield Notice(obstacle.text, offers_of(obstacle.remedies, workspace))
            return
        if (refusal := evaluator.refusal) is not None:
            yield Notice(str(refusal), offers_of(filter(None, [refusal.remedy]), workspace))
        elif evaluator.needs_asking:
            yield Notice("The evaluation was stopped.", (Offer("Go on", _GO_ON),))
        for note in phrasing_of(evaluator.latest).notes if evaluator.latest else []:
            yield Notice(note.text, offers_of(note.remedies, workspace), quiet=not note.urgent)
        for note in figure.table_notes:
            if note.remedy is not None and note.remedy.setting in _USES_MORE:
                yield Notice(note.brief, offers_of(note.remedies, workspace), quiet=True)

    def _act(self, action: object) -> None:
        if action == _GO_ON:
            self._evaluator.start()
        else:
            self.chosen.emit(action)

    def _find_or_stop(self) -> None:
        if self._searcher.runner.busy:
            self._searcher.runner.cancel()
        else:
            self.chosen.emit("find_best")
