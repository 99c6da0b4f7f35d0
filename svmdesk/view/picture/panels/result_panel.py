"""The Result panel: the rule, a mark for its proof, and the details in a fold."""

from PySide6.QtWidgets import QVBoxLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import capitalised
from svmdesk.model.errors import NotCertified
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.answer import rule_of
from svmdesk.phrasing.remarks import overlap_reason, unproved_note
from svmdesk.view.picture.panels.details import Details
from svmdesk.view.picture.panels.pair_table import PairTable
from svmdesk.view.picture.panels.staleness import Staleness
from svmdesk.view.picture.panels.weights_chart import Weights
from svmdesk.view.widgets.fold import Fold
from svmdesk.view.widgets.label_rows import LabelRows
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import ALARM, FAINT, fill_layout, label, show_text
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_PROVED = "✓ Proved optimal for these settings"
_NOT_CURRENT = "Not current: these numbers belong to an earlier state of the work."


class ResultPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme, staleness: Staleness) -> None:
        super().__init__(workspace)
        self._theme, self._staleness = theme, staleness
        self.headline = label(name="Rule", bold=True)
        self.certificate = label(role=FAINT, name="Certificate")
        self.certificate.setToolTip(
            "No other model fits these rows better at these settings.\n"
            "Whether it is of use on new rows is for the held-out score to say."
        )
        self.notes = label(name="Notes")
        rule = LabelRows(spacing=3)
        rule.show_rows([(None, self.headline), (None, self.certificate)])
        self.pairs = PairTable(workspace)
        self._weights = Weights(theme)
        self.chart = self._weights.chart
        self.details = Details(workspace)
        self.fold = Fold("Details", self.details)
        self._is_on_picture = True
        # Whether Details is open beside the picture of a plane (True), and anywhere else (False).
        self._is_unfolded = {True: True, False: False}
        self.fold.title.clicked.connect(self._remember_fold)
        parts = self.pairs, rule, self.notes, self._weights, self.fold, None
        layout = fill_layout(QVBoxLayout(self), *parts)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        layout.setSpacing(GAP)
        staleness.changed.connect(self._show_staleness)
        theme.changed.connect(self.refresh_if_visible)

    def follow_page(self, *, is_picture: bool) -> None:
        self._is_on_picture = is_picture
        self.refresh_if_visible()

    def refresh(self) -> None:
        figure = self.workspace.figure
        analysis, model = figure.analysis, figure.model
        # A chosen pair needs its way back to all classes on any page.
        has_pairs = len(analysis.results) > 1 and (self._is_on_picture or analysis.pair is not None)
        self.pairs.setVisible(has_pairs)
        if has_pairs:
            self.pairs.refresh()
        self._show_weights(model.linear_machines if model else [])
        self.fold.set_open(self._is_unfolded[self._is_beside_a_plane])
        self.fold.setVisible(model is not None)
        if model is None:
            headline, notes = _why_no_model(analysis)
        else:
            # A remark with a remedy is offered above the plot, and one with no brief is a detail.
            plain = (note.text for note in figure.remarks if note.brief and not note.remedies)
            headline, notes = rule_of(model, analysis), "\n\n".join(plain)
        self.headline.setText(headline)
        show_text(self.notes, notes)
        self._show_certificate()

    @property
    def _is_beside_a_plane(self) -> bool:
        return self._is_on_picture and self.workspace.figure.analysis.document.plan.is_a_plane

    def _remember_fold(self, is_open: bool) -> None:
        self._is_unfolded[self._is_beside_a_plane] = is_open

    def _show_weights(self, machines: list[LinearMachine]) -> None:
        """Show the chart if there are more than two weights."""
        has_weights = any(machine.has_boundary and len(machine.w) > 2 for machine in machines)
        self._weights.setVisible(has_weights)
        if has_weights:
            figure, style = self.workspace.figure, self._theme.reduced_style
            self._weights.show_machines(
                machines, figure.styled(style) if figure.class_names else style
            )

    def _show_staleness(self) -> None:
        """Grey the numbers and replace the certificate while they are out of date."""
        is_fresh = not self._staleness.is_stale
        for part in (self.headline, self.details, self.notes, self._weights.title):
            part.setEnabled(is_fresh)
        self.pairs.set_up_to_date(is_fresh)
        self.certificate.setForegroundRole(FAINT if is_fresh else ALARM)
        self._show_certificate()

    def _show_certificate(self) -> None:
        figure, text = self.workspace.figure, ""
        if self._staleness.is_stale and figure.analysis.outcome is not None:
            text = _NOT_CURRENT
        elif figure.model is not None:
            text = _PROVED
        show_text(self.certificate, text)


def _why_no_model(analysis: Analysis) -> tuple[str, str]:
    """A headline and the reason."""
    if analysis.overlap is not None:
        reason = overlap_reason(analysis.points, analysis.overlap, analysis.document.settings)
        return "No hard margin exists", capitalised(reason)
    if isinstance(analysis.outcome, NotCertified):
        return "No proved answer", unproved_note(analysis.document).text
    return "No answer yet", str(analysis.outcome or "")
