"""Two classes: the scores, their probabilities and curves, and the threshold among them."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit, QVBoxLayout

from svmdesk.analysis.evaluation import Evaluation
from svmdesk.data.wording import quoted
from svmdesk.drawing.charts import evaluation as charts
from svmdesk.drawing.charts.ranking import precision_places, roc_places
from svmdesk.drawing.viewport import on_grid
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.judging.ranking import Ranking
from svmdesk.phrasing.evaluation import probability_sentence
from svmdesk.phrasing.notation import number, parse_cost, parse_number
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import FAINT, button, entry, fill, label, row, tip
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_DRAG_DIGITS = 2  # beyond those of the scores' range


class ThresholdTab(EvaluationTab):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator)
        names = charts.SCORES, charts.PROBABILITY, charts.ROC, charts.PRECISION
        self.charts = {name: ChartView(name, theme, is_clickable=True) for name in names}
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, view in enumerate(self.charts.values()):
            grid.addWidget(view, *divmod(place, 2))
        for name in (charts.SCORES, charts.PROBABILITY):
            self.charts[name].picked.connect(self._drag_score)
        self.charts[charts.ROC].picked.connect(partial(self._drag_along, roc_places))
        self.charts[charts.PRECISION].picked.connect(partial(self._drag_along, precision_places))
        self.threshold = self._box("Threshold", 5)
        self.threshold.editingFinished.connect(self._typed)
        self.reset = button("Reset", partial(self._set, 0.0), "Back to 0, the boundary itself")
        self.miss = self._box("Cost of a miss", 3)
        self.false_alarm = self._box("Cost of a false alarm", 3)
        self._costed: object = None  # the model and the threshold that the typed costs gave
        self.from_costs = button("Set", self._set_from_costs, "The threshold that costs least")
        for box in (self.miss, self.false_alarm):
            box.setPlaceholderText("1")
            box.returnPressed.connect(self.from_costs.click)
        costs = label("Cost of a miss"), self.miss, label("of a false alarm"), self.false_alarm
        controls = row(
            label("Threshold"), self.threshold, self.reset, None, *costs, self.from_costs
        )
        workspace.document_changed.connect(self._drop_outdated_costs)
        self.remark = label(role=FAINT, name="The threshold's probability")
        fill(QVBoxLayout(self), controls, self.remark, grid).setStretch(2, 1)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        drawn = charts.threshold_charts(evaluation) if evaluation else {}
        for name, view in self.charts.items():
            view.show_chart(drawn.get(name))
        if evaluation is None:
            self.remark.setText("")
            return
        threshold, calibration = (
            evaluation.analysis.document.settings.threshold,
            evaluation.calibration,
        )
        negative, positive, *_ = evaluation.held_out.rows.classes
        self.threshold.setText(number(threshold, 15).replace("−", "-"))
        self.reset.setEnabled(threshold != 0)
        self.from_costs.setEnabled(calibration is not None)
        self.miss.setToolTip(tip(f"{quoted(positive)} taken for {quoted(negative)}"))
        self.false_alarm.setToolTip(tip(f"{quoted(negative)} taken for {quoted(positive)}"))
        remark = "Drag it in any chart."
        if not drawn:
            remark = "The charts need rows of both classes."
        elif calibration is not None:
            remark = f"{probability_sentence(calibration, threshold, positive)} {remark}"
        self.remark.setText(remark)

    def _box(self, name: str, width: int) -> QLineEdit:
        box = entry(name)
        box.setMaximumWidth(width * self.fontMetrics().height())
        return box

    def _set(self, threshold: float, gesture: object = None) -> None:
        self.workspace.change_settings("Change the threshold", gesture, threshold=threshold)

    def _drag_score(self, score: float, _: float, gesture: object) -> None:
        if self.shown is not None and (ranking := self.shown.ranking) is not None:
            span = float(np.ptp(np.quantile(ranking.thresholds, [0.05, 0.95]))) or 1.0
            self._set(
                on_grid(score, 10.0 ** (math.floor(math.log10(span)) - _DRAG_DIGITS)), gesture
            )

    def _drag_along(
        self, places_of: Callable[[Ranking], Floats], across: float, up: float, gesture: object
    ) -> None:
        if self.shown is not None and (ranking := self.shown.ranking) is not None:
            nearest = int(np.square(places_of(ranking) - (across, up)).sum(axis=1).argmin())
            self._set(ranking.threshold_for(nearest), gesture)

    def _typed(self) -> None:
        if self.threshold.isModified():
            self.threshold.setModified(False)
            try:
                self._set(parse_number(self.threshold.text().replace(",", ".")) + 0.0)
            except InputError as error:
                self.remark.setText(str(error))

    def _set_from_costs(self) -> None:
        if self.shown is None or (calibration := self.shown.calibration) is None:
            return
        try:
            costs = [
                parse_cost(box.text() or "1", "A cost") for box in (self.miss, self.false_alarm)
            ]
        except InputError as error:
            self.remark.setText(str(error))
            return
        if not all(costs):
            self.remark.setText("Both costs must be more than 0, or one class would always win.")
        elif (threshold := calibration.threshold_for(*costs)) is not None:
            self._costed = None
            self._set(float(f"{threshold:.4g}"))
            self._costed = self._costed_now()

    def _costed_now(self) -> object:
        return self.workspace.document.subject, self.workspace.document.settings.threshold

    def _drop_outdated_costs(self) -> None:
        if self._costed not in (None, self._costed_now()):
            self._costed = None
            self.miss.clear()
            self.false_alarm.clear()
