"""The lower part of the Predict page: one row's cells, and its prediction with the waterfall."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from svmdesk.analysis.listing import Case
from svmdesk.data.wording import shortened
from svmdesk.drawing.charts.waterfall import waterfall_chart
from svmdesk.phrasing.prediction import row_warnings
from svmdesk.phrasing.waterfall import answer, waterfall_of
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.predict.row_form import MOST_FIELDS, RowForm
from svmdesk.view.widgets.plain import ALARM, FAINT, heading, label, large_figure, row, show_text
from svmdesk.view.widgets.surfaces import GAP, Card, Link
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.predicting import Predicting

_LONGEST_TITLE, _LONGEST_WARNING = 22, 200
_READ_STEPS = 8  # how many parts a screen reader is told


class CaseCards(QWidget):
    def __init__(self, predicting: Predicting, theme: Theme) -> None:
        super().__init__()
        self._predicting = predicting
        self._case: Case | None = None
        self._leading: list[int] = []
        self._leading_for: object = None
        self.title = heading()
        self.restore = Link("Reset", predicting.restore_row)
        self.type_a_row = Link("Type a row", self._type_a_row)
        self.form = RowForm()
        self.form.edited.connect(predicting.set_cell)
        self.answer, self.detail = large_figure("Prediction"), label(role=FAINT, name="Certainty")
        self.warning = label(role=ALARM, name="Warning")
        self.chart = ChartView("Waterfall", theme)
        for part in (self.title, self.answer):  # a long name must not widen the window
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(self.title, self.restore, self.type_a_row)
        top.setStretch(0, 1)
        result = Card(self.answer, self.detail, self.warning, self.chart)
        result.stack.setSpacing(4)
        result.stack.setStretchFactor(self.chart, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        for card, stretch in ((Card(top, self.form), 2), (result, 3)):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.addWidget(card, stretch)
        self._show_case(None)

    def refresh(self) -> None:
        predicting = self._predicting
        basis, case, index = predicting.basis.latest, predicting.case, predicting.row
        if case.latest is not self._case:
            self._show_case(case.latest)
        if case.problem:
            show_text(self.warning, case.problem)
        for part in (self.answer, self.detail, self.chart):
            part.setEnabled(case.value is not None)
        self.warning.setEnabled(case.value is not None or bool(case.problem))
        self.title.setText(self._title())
        self.restore.setVisible(predicting.is_row_changed)
        self.type_a_row.setVisible(index is not None)
        # The fields keep their places while the row is being changed.
        if basis and case.value and (subject := (basis.fields, index)) != self._leading_for:
            self._leading, self._leading_for = _leading_columns(case.value), subject
        fits = basis is not None and max(self._leading, default=0) < len(basis.fields)
        leading = self._leading if fits else []
        self.form.show_fields(basis.fields if basis else None, leading, predicting.cell)

    def _title(self) -> str:
        worded, index = self._predicting.listing.latest, self._predicting.row
        if index is None:
            return "A new row"
        if worded is None:
            return ""
        if worded.listing.prediction.model.lone_text:
            return f"Line {worded.listing.prediction.table.lines[index]}"
        name = " ".join(worded.listing.name(index).split())
        return shortened(f"{worded.columns[0].title} {name}", _LONGEST_TITLE)

    def _show_case(self, case: Case | None) -> None:
        self._case = case
        headline, detail = answer(case) if case else ("", "")
        waterfall = waterfall_of(case) if case else None
        warning = row_warnings(case.prediction, np.array([case.row]))[0] if case else ""
        self.answer.setText(headline)
        self.detail.setText(detail)
        show_text(self.warning, shortened(warning, _LONGEST_WARNING))
        self.chart.show_chart(waterfall_chart(waterfall) if waterfall else None)
        steps = waterfall.steps(_READ_STEPS) if waterfall else []
        self.chart.setAccessibleDescription("; ".join(f"{s.name} {s.text}" for s in steps))

    def _type_a_row(self) -> None:
        self._predicting.select(None)
        next(iter(self.form.editors.values()), self.form).setFocus()


def _leading_columns(case: Case) -> list[int]:
    """The positions of the columns with the largest parts."""
    if case.explanation is None:
        return []
    encoder = case.prediction.model.predictor.encoder
    features = encoder.terms.searchsorted(case.explanation.terms[:MOST_FIELDS])
    return list(dict.fromkeys(encoder.sources[features].tolist()))
