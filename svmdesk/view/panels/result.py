"""The answer in numbers, its proof in words, and what to know about it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.learning.machine import Machine, State
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.remarks import certificate_sentence, overlap_sentence
from svmdesk.phrasing.summary import equation, figures
from svmdesk.view.panels.panel import Panel
from svmdesk.view.panels.weights import MOST_BARS, WeightsChart
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import ALARM, FAINT, GOOD, button, fill, label, show_text
from svmdesk.workspace.editing import keep_two_features
from svmdesk.workspace.workspace import Workspace

_MOST_TERMS = 4
_STALE_AFTER_MS = 60  # too soon to read anything, yet late enough that a quick solve won't flicker


class ResultPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.headline = label(name="Boundary", bold=True)
        self.certificate = label(role=GOOD, name="Certificate")
        self.notes = label(name="Notes")
        self.values: dict[str, QLabel] = {}
        self.numbers = QWidget()
        self._grid = QGridLayout(self.numbers)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self.chart = WeightsChart(theme)
        self._chart_title = label(role=FAINT)
        self.pick_two = button(
            "Use only the two strongest features", lambda: keep_two_features(workspace)
        )
        self._weights = QWidget()
        weights = fill(QVBoxLayout(self._weights), self._chart_title, self.chart, self.pick_two)
        weights.setContentsMargins(0, 0, 0, 0)
        parts = self.headline, self.certificate, self.numbers, self._weights, self.notes, None
        fill(QVBoxLayout(self), *parts).setSpacing(9)
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale.timeout.connect(self._show_freshness)
        workspace.document_changed.connect(self._await_answer)
        workspace.trainer.runner.busy_changed.connect(self._await_answer)
        theme.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        analysis = self.workspace.figure.analysis
        machine = analysis.machine
        self.numbers.setVisible(machine is not None)
        self._weights.setVisible(machine is not None and machine.has_line and len(machine.w) > 2)
        if machine is not None:
            self._show_fit(machine, analysis)
        elif analysis.overlap is not None:
            self.headline.setText("No hard margin exists")
            sentence = overlap_sentence(analysis.points, analysis.overlap)
            show_text(self.notes, sentence.partition(": ")[2])
        else:
            self.headline.setText("No answer yet")
            show_text(self.notes, str(analysis.outcome or ""))
        self._show_freshness()

    def _await_answer(self) -> None:
        if not self.workspace.trainer.is_current and not self._stale.isActive():
            self._stale.start()

    def _show_freshness(self) -> None:
        trainer, analysis = self.workspace.trainer, self.workspace.figure.analysis
        self._stale.stop()
        for part in (self.headline, self.numbers, self.notes):
            part.setEnabled(trainer.is_current)
        self.certificate.setForegroundRole(GOOD if trainer.is_current else ALARM)
        if analysis.outcome is None:
            show_text(self.certificate, "")
        elif not trainer.is_current:
            show_text(
                self.certificate,
                "Not current: these numbers belong to an earlier state of the work.",
            )
        else:
            machine = analysis.machine
            show_text(
                self.certificate,
                f"✓ {certificate_sentence(machine, analysis.exact)}" if machine else "",
            )

    def _show_fit(self, machine: Machine, analysis: Analysis) -> None:
        text = equation(machine, analysis.exact, _MOST_TERMS)
        self.headline.setText(text.replace(" = 0", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}0"))
        texts = figures(machine, analysis.exact, _MOST_TERMS)
        texts |= {state.condition: f"{machine.counts[state]:,} {state.title}" for state in State}
        texts["training accuracy"] = percent(machine.confusion.accuracy)
        for place, (title, text) in enumerate(texts.items()):
            if title not in self.values:
                self.values[title] = label(name=title)
                self._grid.addWidget(label(title, FAINT), place, 0, Qt.AlignmentFlag.AlignTop)
                self._grid.addWidget(self.values[title], place, 1)
            self.values[title].setText(text)
        if len(machine.w) > 2:
            more = f", the largest {MOST_BARS}" * (len(machine.w) > MOST_BARS)
            self._chart_title.setText(f"weight × spread{more}")
            self.chart.show_fit(machine)
        remarks = self.workspace.figure.remarks
        show_text(self.notes, "\n\n".join(remark.text for remark in remarks))
