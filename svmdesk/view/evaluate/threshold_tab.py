"""The Threshold tab, for two classes: charts of the held-out scores, and the costs of errors."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.wording import quoted
from svmdesk.drawing.charts import evaluation as charts
from svmdesk.drawing.charts.ranking import precision_recall_points, roc_points
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.phrasing.evaluations.classification import implied_costs, probability_sentence
from svmdesk.phrasing.notation import number, parse_cost, parse_number
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.evaluate.tab import EvaluationTab
from svmdesk.view.widgets.plain import (
    FAINT,
    button,
    elided,
    escape_tool_tip,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    row,
)
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.picking import rounded_threshold, set_threshold, threshold_on_curve
from svmdesk.workspace.workspace import Workspace


class ThresholdTab(EvaluationTab[ClassEvaluation]):
    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__(workspace, evaluator, ClassEvaluation)
        names = charts.SCORES, charts.PROBABILITY, charts.ROC, charts.PRECISION
        self.charts = {name: ChartView(name, theme, is_clickable=True) for name in names}
        grid = QGridLayout()
        grid.setSpacing(4)
        for position, view in enumerate(self.charts.values()):
            grid.addWidget(view, *divmod(position, 2))
        for name in (charts.SCORES, charts.PROBABILITY):
            self.charts[name].picked.connect(self._drag_score)
        self.charts[charts.ROC].picked.connect(partial(self._drag_along, roc_points))
        self.charts[charts.PRECISION].picked.connect(
            partial(self._drag_along, precision_recall_points)
        )
        self.threshold = self._number_field("Threshold", 5)
        self.threshold.editingFinished.connect(self._set_typed_threshold)
        self.reset = button(
            "Reset", lambda: set_threshold(workspace, 0.0), "Back to 0, the boundary itself"
        )
        # The cost of missing each class, −1 first. Either class may be the one that matters.
        self.costs = [self._number_field("Cost of missing a class", 3) for _ in range(2)]
        self.cost_labels = [label(), label()]
        self._classes: tuple[str, ...] = ()  # those that the labels name
        self._shown_costs: tuple[float, float] | None = None
        self.from_costs = button("Set", self._set_from_costs, "The threshold that costs least")
        for box in self.costs:
            box.returnPressed.connect(self.from_costs.click)
        costs = self.cost_labels[0], self.costs[0], self.cost_labels[1], self.costs[1]
        controls = row(
            label("Threshold"), self.threshold, self.reset, None, *costs, self.from_costs
        )
        self.remark = label(role=FAINT, name="The threshold's probability")
        fill_layout(self.stack, controls, self.remark, grid).setStretch(2, 1)

    def applies_to(self, analysis: Analysis) -> bool:
        return super().applies_to(analysis) and not analysis.has_several_classes

    def show_evaluation(self, evaluation: ClassEvaluation | None) -> None:
        drawn = charts.threshold_charts(evaluation) if evaluation else {}
        for name, view in self.charts.items():
            view.show_chart(drawn.get(name))
        if evaluation is None:
            self.remark.setText("")
            self._show_costs(None)
            return
        threshold, calibration = (
            evaluation.analysis.document.settings.threshold,
            evaluation.calibration,
        )
        negative, positive, *_ = evaluation.held_out.rows.classification.classes
        self.threshold.setText(number(threshold, 15).replace("−", "-"))
        self.reset.setVisible(threshold != 0)
        for widget in (*self.cost_labels, *self.costs, self.from_costs):
            widget.setVisible(evaluation.has_probabilities)
        self._name_classes(negative, positive)
        costs = implied_costs(calibration, threshold) if calibration else None
        if costs != self._shown_costs:  # otherwise keep what is being typed
            self._show_costs(costs)
        remark = "" if threshold else "To move the threshold, drag in any chart."
        if not drawn:
            remark = "The charts need rows of both classes."
        elif calibration is not None:
            remark = f"{probability_sentence(calibration, threshold, self._classes)} {remark}"
        self.remark.setText(remark.rstrip())

    def _name_classes(self, negative: str, positive: str) -> None:
        if self._classes == (negative, positive):
            return
        self._classes = negative, positive
        self._show_costs(None)  # they were typed for other classes
        font = self.fontMetrics()
        for index, opening in enumerate(("Cost of missing", "of missing")):
            name, other = quoted(self._classes[index]), quoted(self._classes[1 - index])
            short = elided(name, font, 8 * font.height())
            hint = escape_tool_tip(
                f"The cost of predicting {other} for a row that is really {name}. Empty means 1."
            )
            self.cost_labels[index].setText(f"{opening} {short}")
            self.cost_labels[index].setToolTip(hint)
            self.costs[index].setAccessibleName(f"Cost of missing {name}")
            self.costs[index].setToolTip(hint)

    def _number_field(self, name: str, width: int) -> QLineEdit:
        box = line_edit(name)
        box.setMaximumWidth(width * self.fontMetrics().height())
        return box

    def _drag_score(self, score: float, _: float, gesture: object) -> None:
        if self.shown is not None and (ranking := self.shown.ranking) is not None:
            set_threshold(self.workspace, rounded_threshold(ranking, score), gesture)

    def _drag_along(
        self, places_of: Callable[[Ranking], Floats], x: float, y: float, gesture: object
    ) -> None:
        if self.shown is not None and (ranking := self.shown.ranking) is not None:
            threshold = threshold_on_curve(ranking, places_of(ranking), x, y)
            set_threshold(self.workspace, threshold, gesture)

    def _set_typed_threshold(self) -> None:
        if self.threshold.isModified():
            mark_entered(self.threshold)
            try:
                typed = parse_number(self.threshold.text().replace(",", "."))
                set_threshold(self.workspace, typed + 0.0)
            except InputError as error:
                self.remark.setText(str(error))

    def _set_from_costs(self) -> None:
        if self.shown is None or (calibration := self.shown.calibration) is None:
            return
        try:
            negative, positive = (parse_cost(box.text() or "1", "A cost") for box in self.costs)
        except InputError as error:
            self.remark.setText(str(error))
            return
        if not (negative and positive):
            self.remark.setText("Both costs must be more than 0, or one class would always win.")
        elif (threshold := calibration.threshold_for(positive, negative)) is not None:
            for box in self.costs:
                mark_entered(box)
            set_threshold(self.workspace, float(f"{threshold:.4g}"))

    def _show_costs(self, costs: tuple[float, float] | None) -> None:
        """The fields follow the threshold, so they cannot disagree with it."""
        self._shown_costs = costs
        for index, box in enumerate(self.costs):
            box.setText(number(costs[index], 3) if costs else "")
