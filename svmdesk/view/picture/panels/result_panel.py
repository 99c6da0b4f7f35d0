"""The Result panel: the solution's numbers, its certificate, and notes about it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.errors import NotCertified
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.model import Model
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.remarks import certificate_sentence, overlap_reason, unproved_note
from svmdesk.phrasing.summary import (
    SLACK_FIGURES,
    equation,
    main_numbers,
    multiclass_numbers,
    state_counts,
    task_numbers,
    threshold_suffix,
    vote_headline,
)
from svmdesk.phrasing.task_wording import wording_of
from svmdesk.view.picture.panels.pair_table import PairTable
from svmdesk.view.picture.panels.weights_chart import WeightsChart
from svmdesk.view.widgets.label_rows import LabelRows
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import ALARM, FAINT, GOOD, fill_layout, label, show_text
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_MOST_TERMS = 4
_SPACING = 9
# Out-of-date numbers are greyed after this time: too short to read them, but long enough that a
# quick solve does not flicker.
_STALE_AFTER_MS = 60


class ResultPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.headline = label(name="Boundary", bold=True)
        self.certificate = label(role=GOOD, name="Certificate")
        self.notes = label(name="Notes")
        self.values: dict[str, QLabel] = {}
        self.numbers, verdict = LabelRows(spacing=4), LabelRows(spacing=_SPACING)
        verdict.show_rows([(None, self.headline), (None, self.certificate)])
        self._theme = theme
        self.pairs = PairTable(workspace)
        self.chart = WeightsChart(theme)
        self._chart_title = label(role=FAINT)
        self._weights = QWidget()
        weights = fill_layout(QVBoxLayout(self._weights), self._chart_title, self.chart)
        weights.setContentsMargins(0, 0, 0, 0)
        answer = verdict, self._weights, self.numbers
        fill_layout(QVBoxLayout(self), self.pairs, *answer, self.notes, None).setSpacing(_SPACING)
        self._stale_timer = QTimer(self, singleShot=True)
        self._stale_timer.timeout.connect(self._show_freshness)
        workspace.document_changed.connect(self._start_stale_timer)
        workspace.trainer.runner.busy_changed.connect(self._start_stale_timer)
        theme.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        analysis = self.workspace.figure.analysis
        model, settings = self.workspace.figure.model, analysis.document.settings
        self.pairs.setVisible(len(analysis.results) > 1)
        if len(analysis.results) > 1:
            self.pairs.refresh()
        self.numbers.setVisible(model is not None)
        self._show_weights(model.linear_machines if model else [])
        if model is not None:
            self._show_model(model, analysis)
        elif analysis.overlap is not None:
            self.headline.setText("No hard margin exists")
            reason = overlap_reason(analysis.points, analysis.overlap, settings)
            show_text(self.notes, reason[0].upper() + reason[1:])
        else:
            is_unproved = isinstance(analysis.outcome, NotCertified)
            self.headline.setText("No proved answer" if is_unproved else "No answer yet")
            show_text(
                self.notes,
                unproved_note(analysis.document).text
                if is_unproved
                else str(analysis.outcome or ""),
            )
        self._show_freshness()

    def _show_weights(self, machines: list[LinearMachine]) -> None:
        """Show the chart if there are more than two weights."""
        has_weights = any(machine.has_boundary and len(machine.w) > 2 for machine in machines)
        self._weights.setVisible(has_weights)
        if has_weights:
            title = (
                "weight × spread"
                if len(machines) == 1
                else "|weight| × spread, averaged over pairs"
            )
            self._chart_title.setText(title)
            figure, style = self.workspace.figure, self._theme.reduced_style
            self.chart.show_machines(
                machines, figure.styled(style) if figure.class_names else style
            )

    def _start_stale_timer(self) -> None:
        if not self.workspace.trainer.is_current and not self._stale_timer.isActive():
            self._stale_timer.start(_STALE_AFTER_MS)

    def _show_freshness(self) -> None:
        """Grey the numbers and replace the certificate if they have been out of date too long."""
        trainer, analysis = self.workspace.trainer, self.workspace.figure.analysis
        remaining_ms = round(_STALE_AFTER_MS - 1000 * trainer.seconds_behind)
        is_fresh = remaining_ms > 0
        self._stale_timer.stop()
        if is_fresh and not trainer.is_current:  # as in a drag, where results lag one step
            self._stale_timer.start(remaining_ms)
        for part in (self.headline, self.numbers, self.notes, self._chart_title):
            part.setEnabled(is_fresh)
        if not self.pairs.isHidden():
            self.pairs.set_up_to_date(is_fresh)
        role = GOOD if is_fresh else ALARM
        if role != self.certificate.foregroundRole():  # setting even the same role repaints
            self.certificate.setForegroundRole(role)
        if analysis.outcome is None:
            show_text(self.certificate, "")
        elif not is_fresh:
            show_text(
                self.certificate,
                "Not current: these numbers belong to an earlier state of the work.",
            )
        else:
            model = self.workspace.figure.model
            show_text(
                self.certificate,
                f"✓ {certificate_sentence(model, analysis.exact)}" if model else "",
            )

    def _show_model(self, model: Model, analysis: Analysis) -> None:
        if isinstance(model, Classifier):
            headline, texts = _class_texts(model, analysis)
        else:
            headline = wording_of(model.points.task).equation(model, _MOST_TERMS)
            texts = task_numbers(model, _MOST_TERMS)
        self.headline.setText(headline.replace(" = 0", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}0"))
        self._show_numbers(texts)
        show_text(self.notes, "\n\n".join(note.text for note in self.workspace.figure.remarks))

    def _show_numbers(self, texts: dict[str, str]) -> None:
        if list(texts) != list(self.values):
            self.values = {title: label(name=title) for title in texts}
            self.numbers.show_rows([(label(title, FAINT), v) for title, v in self.values.items()])
        for title, text in texts.items():
            self.values[title].setText(text)


def _class_texts(classifier: Classifier, analysis: Analysis) -> tuple[str, dict[str, str]]:
    """The headline, and the numbers by title."""
    if (machine := analysis.machine) is None:
        headline, texts = vote_headline(classifier), multiclass_numbers(classifier)
    else:
        headline = equation(machine, analysis.exact, _MOST_TERMS)
        texts = main_numbers(machine, analysis.exact, _MOST_TERMS)
        if machine.settings.hard:
            texts = {title: text for title, text in texts.items() if title not in SLACK_FIGURES}
        else:
            texts |= state_counts(machine, classifier.threshold)
    accuracy = percent(classifier.confusion.accuracy)
    return headline, texts | {
        "training accuracy": accuracy + threshold_suffix(classifier.threshold)
    }
