"""The panel of model settings: kernel, margin, C, ε or ν, scaling and selecting."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.document import Document
from svmdesk.data.lesson import CONTROLS
from svmdesk.data.plan.checks import why_not_selected
from svmdesk.data.plan.plan import Plan
from svmdesk.data.wording import counted
from svmdesk.model.errors import InputError
from svmdesk.model.learning.column_weights import why_not_weighed
from svmdesk.model.tuning.grids import cost_range
from svmdesk.phrasing.notation import number, parse_cost
from svmdesk.view.widgets.fold import INDENT, Fold
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import fill_layout, label, line_edit, mark_entered, row
from svmdesk.view.widgets.setting_controls import SettingControls
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.workspace.editing import select_columns, use_logarithm
from svmdesk.workspace.workspace import Workspace

# The slider's least range. The data's scale or a typed C widens it.
_COST_RANGE = (0.01, 100.0)
# The lowest C of a search puts the margin far outside the picture, so the slider starts above it.
_LOWEST_COST_FACTOR = 3
_GAMMA_RANGE_FACTOR = 1000  # γ's slider runs from its default ÷ this to its default × this


class ModelPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._controls = controls = SettingControls(workspace, is_brief=False)
        self.kernels, self.degree = controls.kernels, controls.degree
        self.cost, self.epsilon, self.nu, self.gamma = controls.sliders
        self.hard, self.soft = controls.modes.buttons
        self.coef0 = line_edit("The polynomial's constant")
        self.coef0.setMaximumWidth(self.cost.box.maximumWidth())
        self.coef0.editingFinished.connect(self._typed_coef0)
        self._polynomial = QWidget()
        parts = label("degree"), self.degree, None, label("constant c₀"), self.coef0
        fill_layout(QHBoxLayout(self._polynomial), *parts).setContentsMargins(0, 0, 0, 0)
        self.standardize = self._check_box("Standardise", "standardize")
        self.standardize.setToolTip("Solve on (x − mean)/standard deviation")
        self.balanced = self._check_box("Balance classes", "balanced")
        self.balanced.setToolTip("Give all classes the same total cost")
        self.log_target = QCheckBox("Log scale")
        self.log_target.setToolTip("Fit the label's logarithm, so that errors count in proportion")
        self.log_target.clicked.connect(lambda on: use_logarithm(workspace, on))
        self.weighs = self._check_box("Weigh columns", "weigh_columns")
        self.weighs.setToolTip(
            "Learn how much each column should count, again in each fold. This standardises too."
        )
        self.selects = QCheckBox("Keep only the best")
        self.selects.setToolTip("Keep the most useful columns. Each fold chooses them again.")
        self.selects.clicked.connect(self._select)
        self.select = QSpinBox(minimum=1, value=2)
        self.select.setKeyboardTracking(False)
        self.select.setAccessibleName("How many columns to keep")
        self.select.valueChanged.connect(lambda count: select_columns(workspace, count))
        self._selecting, self._of_columns = QWidget(), label()
        self._of_columns.setWordWrap(False)
        selecting = self.selects, self.select, self._of_columns, None
        fill_layout(QHBoxLayout(self._selecting), *selecting).setContentsMargins(0, 0, 0, 0)
        options = QWidget()
        check_boxes = row(self.standardize, self.balanced, self.log_target)
        inside = fill_layout(QVBoxLayout(options), check_boxes, self.weighs, self._selecting)
        inside.setContentsMargins(INDENT, 0, 0, 0)
        self.options = Fold("Options", options)
        choices = row(self.kernels, controls.modes)
        rows = choices, *controls.sliders, self._polynomial, self.options
        layout = fill_layout(QVBoxLayout(self), *rows)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        layout.setSpacing(GAP - 2)
        layout.insertSpacing(1, 2)
        workspace.opened.connect(self._reset_options)
        self._data_cost_range: list[float] = []
        self._cost_range_key: object = None
        self._document, self._solved = workspace.document, workspace.figure.analysis
        workspace.document_changed.connect(self._follow_document)

    def _follow_document(self) -> None:
        if not self.workspace.document.is_a_slide_from(self._document):
            self.refresh()
            return
        self._document = self.workspace.document
        for slider in self._controls.sliders:
            if not slider.isHidden():
                slider.follow_setting()

    def refresh_if_visible(self) -> None:
        """A figure brings the sliders' ranges and defaults, which no step of a slider changes."""
        analysis, earlier = self.workspace.figure.analysis, self._solved
        if earlier.model and analysis.model and analysis.document.is_a_slide_from(earlier.document):
            self._solved = analysis
        else:
            super().refresh_if_visible()

    def refresh(self) -> None:
        document, analysis = self.workspace.document, self.workspace.figure.analysis
        self._document, self._solved = document, analysis
        settings, task = document.settings, document.plan.task_type
        costs = self._costs_to_span(analysis)
        self._controls.refresh(frozenset(CONTROLS), costs, _GAMMA_RANGE_FACTOR)
        self.standardize.setChecked(settings.standardize)
        self.standardize.setVisible(not settings.weigh_columns)
        self.weighs.setChecked(settings.weigh_columns)
        for box, setting in ((self.balanced, "balanced"), (self.log_target, "log_target")):
            box.setChecked(getattr(settings, setting))
            box.setVisible(task.uses(setting))
        self._polynomial.setVisible(settings.uses("degree"))
        if not (self.coef0.hasFocus() and self.coef0.isModified()):
            self.coef0.setText(number(settings.coef0, 15).replace("−", "-"))
        self._show_selection(document.plan, analysis)
        self.options.set_summary(_options_in_use(document))

    def _reset_options(self) -> None:
        """Points in a plane seldom need the options, and any other table often does."""
        self.options.set_open(not self.workspace.document.plan.is_a_plane)

    def _show_selection(self, plan: Plan, analysis: Analysis) -> None:
        count = len(plan.features)
        # Columns are selected and weighed by a label. Points in a plane do without either.
        is_offered = count > 2 and plan.task_type.NEEDS_LABEL
        can_select = is_offered and not why_not_selected(plan)
        can_weigh = is_offered and not why_not_weighed(analysis.encoder, analysis.all_points)
        # A ticked box stays, so that it can be unticked.
        self._selecting.setVisible(can_select or plan.select is not None)
        self.weighs.setVisible(can_weigh or self.weighs.isChecked())
        self.selects.setChecked(plan.select is not None)
        self._of_columns.setText(f"of {counted(count, 'column')}")
        self.select.blockSignals(True)
        self.select.setMaximum(max(count, plan.select or 2))
        self.select.setValue(plan.select or self.select.value())
        self.select.blockSignals(False)

    def _select(self, is_on: bool) -> None:
        select_columns(self.workspace, self.select.value() if is_on else None)

    def _costs_to_span(self, analysis: Analysis) -> list[float]:
        """The values that C's slider must cover: a fixed range, and one from the data's scale.

        The second is not recomputed when points move, as a drag barely changes the scale.
        """
        if (classifier := analysis.classifier) is not None:
            document, settings = analysis.document, classifier.settings
            data_key = document.table, document.plan.for_training, document.row_count
            if self._cost_range_key != (key := (*data_key, replace(settings, C=1.0, gamma=None))):
                self._cost_range_key = key
                costs = cost_range(analysis.encoder, analysis.all_points, settings, None)
                self._data_cost_range = [_LOWEST_COST_FACTOR * costs[0], costs[-1]]
        return [*_COST_RANGE, *self._data_cost_range]

    def _typed_coef0(self) -> None:
        if not self.coef0.isModified():
            return
        mark_entered(self.coef0)
        try:
            self.workspace.change_settings("Change c₀", coef0=parse_cost(self.coef0.text(), "c₀"))
        except InputError as error:
            self.workspace.said.emit(str(error))
        self.refresh()

    def _check_box(self, title: str, setting: str) -> QCheckBox:
        box = QCheckBox(title)
        box.clicked.connect(lambda on: self.workspace.change_settings(title, **{setting: on}))
        return box


def _options_in_use(document: Document) -> str:
    """What the folded options must not hide."""
    settings, select = document.settings, document.plan.select
    in_use = {
        "weighed": settings.weigh_columns,
        "standardised": settings.standardize and not settings.weigh_columns,
        "balanced": settings.balanced,
        "log scale": settings.log_target,
        f"best {select}": select is not None,
    }
    return ", ".join(title for title, is_on in in_use.items() if is_on)
