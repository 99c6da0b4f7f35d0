"""The Evaluate page: the held-out score, tabs with the details, and the warnings."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.view.evaluate.best_tab import BestTab
from svmdesk.view.evaluate.errors_tab import ErrorsTab
from svmdesk.view.evaluate.importance_tab import ImportanceTab
from svmdesk.view.evaluate.method_bar import MethodBar
from svmdesk.view.evaluate.outliers_tab import OutliersTab
from svmdesk.view.evaluate.residuals_tab import ResidualsTab
from svmdesk.view.evaluate.roc_tab import RocTab
from svmdesk.view.evaluate.sweep_tab import SweepTab
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.evaluate.threshold_tab import ThresholdTab
from svmdesk.view.picture.banner import NoticeLine
from svmdesk.view.picture.notices import Notice, Offer, label_question, obstacle_to, offers_of
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.searcher import Searcher
from svmdesk.workspace.workspace import Workspace

_MOST_NOTICES = 6
_SCORE_LINES = 4  # the headline, and three for the method
_LEFT, _RIGHT = 12, 8  # the margins of the score
_GO_ON = "go on"
_USES_MORE = ("text", "fill")  # the remedies that would give the model more to learn from


class EvaluatePage(Panel):
    chosen = Signal(object)  # a remedy, or a command's id

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, searcher: Searcher, theme: Theme
    ) -> None:
        super().__init__(workspace)
        self._evaluator, self._searcher = evaluator, searcher
        self.method_bar = MethodBar(workspace, evaluator)
        self.find_best = button("", self._find_or_stop)
        self.report = button("Report…", lambda: self.chosen.emit("export.report"))
        self.headline = label(name="Held-out score", bold=True)
        self.method = label(role=FAINT, name="How it was evaluated")
        self.lines = [NoticeLine(wraps=True) for _ in range(_MOST_NOTICES)]
        for line in self.lines:
            line.chosen.connect(self._act)
        self.errors = ErrorsTab(workspace, evaluator, theme)
        self.residuals = ResidualsTab(workspace, evaluator, theme)
        self.outliers = OutliersTab(workspace, evaluator, theme)
        self.threshold = ThresholdTab(workspace, evaluator, theme)
        self.roc = RocTab(workspace, evaluator, theme)
        self.sweep = SweepTab(workspace, theme)
        self.importance = ImportanceTab(workspace, evaluator, theme)
        self.best = BestTab(workspace, searcher)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Evaluation")
        for tab, title in (
            (self.errors, "Errors"),
            (self.residuals, "Errors"),
            (self.outliers, "Unusual rows"),
            (self.threshold, "Threshold"),
            (self.roc, "ROC"),
            (self.sweep, "Choose C"),
            (self.importance, "What matters"),
            (self.best, "Best model"),
        ):
            self.tabs.addTab(tab, title)
        self._lay_out()
        for signal in (evaluator.changed, searcher.changed):
            signal.connect(self.refresh_if_visible)

    def showEvent(self, event: QShowEvent) -> None:
        self._evaluator.set_in_depth(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._evaluator.set_in_depth(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_score(0)

    def _fit_score(self, least: int) -> None:
        usual = _SCORE_LINES * self.fontMetrics().lineSpacing() + 8
        self._score.setFixedHeight(
            max(least, usual, self._score.heightForWidth(self.width() - _LEFT - _RIGHT))
        )

    def refresh(self) -> None:
        analysis, evaluator = self.workspace.figure.analysis, self._evaluator
        is_hidden, has_model = self.workspace.view.answer_hidden, analysis.model is not None
        shown = evaluator.latest if has_model else None
        waiting = (
            "Holding rows out…" if has_model and not evaluator.refusal else "No held-out score"
        )
        is_current = shown is not None and evaluator.is_current
        prefix = "" if is_current else "Before the last change: "
        self.headline.setText(prefix + phrasing_of(shown).headline if shown else waiting)
        self.headline.setForegroundRole(QPalette.ColorRole.WindowText if is_current else FAINT)
        self.method.setText(phrasing_of(shown).method if shown else "")
        self._fit_score(self._score.minimumHeight())
        notices = list(self._notices())
        for index, line in enumerate(self.lines):
            line.setVisible(index < len(notices))
            line.setEnabled(shown is None or is_current or evaluator.needs_asking)
            if index < len(notices):
                line.show_notice(notices[index])
        is_searching = self._searcher.runner.busy
        self.find_best.setText("Stop the search" if is_searching else "Find best model")
        task = analysis.dataset.task
        can_learn = analysis.dataset.count > 0 and task.constant_score is None
        self.find_best.setVisible(task.uses("C"))
        self.find_best.setEnabled(is_searching or (can_learn and not is_hidden))
        self.report.setEnabled(has_model and evaluator.refusal is None)
        self.tabs.setVisible(not is_hidden)
        self._show_tabs(analysis)

    def _show_tabs(self, analysis: Analysis) -> None:
        """Show those that apply. The grid and the search need a C to vary."""
        tabs = map(self.tabs.widget, range(self.tabs.count()))
        has_cost = analysis.dataset.task.uses("C")
        wanted = [
            tab.applies_to(analysis) if isinstance(tab, EvaluationTab) else has_cost for tab in tabs
        ]
        if not wanted[self.tabs.currentIndex()]:  # or else Qt would pick a neighbour
            self.tabs.setTabVisible(wanted.index(True), True)
            self.tabs.setCurrentIndex(wanted.index(True))
        for index, is_wanted in enumerate(wanted):
            self.tabs.setTabVisible(index, is_wanted)
        sweep_title = "Choose C" if analysis.document.settings.is_linear else "Choose C and γ"
        self.tabs.setTabText(self.tabs.indexOf(self.sweep), sweep_title)

    def _lay_out(self) -> None:
        """The score has room to spare and never gives any back, so that the tabs stay put."""
        controls = row(self.method_bar, None, self.find_best, self.report)
        controls.setStretch(0, 3)
        self._score = QWidget()
        texts = fill_layout(QVBoxLayout(self._score), self.headline, self.method, None)
        texts.setContentsMargins(0, 0, 0, 0)
        texts.setSpacing(4)
        top = fill_layout(QVBoxLayout(), controls, self._score)
        top.setContentsMargins(_LEFT, 8, _RIGHT, 2)
        top.setSpacing(4)
        layout = fill_layout(QVBoxLayout(self), top)
        layout.addWidget(self.tabs, 100)
        fill_layout(layout, *self.lines)
        layout.addStretch(1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def _notices(self) -> Iterator[Notice]:
        workspace, evaluator, figure = self.workspace, self._evaluator, self.workspace.figure
        if workspace.view.answer_hidden:
            yield Notice("The answer is hidden.", quiet=True)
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
        evaluation = evaluator.latest
        notes = phrasing_of(evaluation).notes if evaluation else []
        if evaluation and (wording := phrasing_of(evaluation)).verdict:
            yield Notice(f"{wording.verdict} {wording.BASELINE}")
        for note in sorted(notes, key=lambda note: not note.urgent):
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
