"""The controls for the model's settings, which the side panel and full screen both lay out."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from svmdesk.data import slider_ranges
from svmdesk.data.lesson import control_applies
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS
from svmdesk.model.tasks.regression import Regression
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.notation import number, parse_cost, parse_gamma, parse_nu
from svmdesk.view.widgets.log_slider import LogSlider
from svmdesk.view.widgets.plain import combo_box, set_combo_items
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.workspace.workspace import Workspace

_MARGIN_TIPS = "No point may enter the margin", "A point may enter the margin, at the cost C"


class SettingSlider(LogSlider):
    """Sets one field of Settings. Where the task has a default for it, an empty box means that."""

    def __init__(
        self,
        workspace: Workspace,
        field: str,
        symbol: str,
        hint: str,
        parse: Callable[[str], float],
        *,
        starts_at_zero: bool = False,
    ) -> None:
        super().__init__(
            symbol,
            hint,
            lambda text: None if self._may_be_empty and not text.strip() else parse(text),
            starts_at_zero=starts_at_zero,
        )
        self._workspace, self._field = workspace, field
        self._ends: Sequence[float] = (1.0,)
        self._default = 1.0
        self.chosen.connect(
            lambda value, undo_token: workspace.change_settings(
                f"Change {symbol}", undo_token, **{field: value}
            )
        )

    @property
    def _may_be_empty(self) -> bool:
        return getattr(self._workspace.document.plan.task_type.DEFAULTS, self._field) is None

    def show_setting(self, ends: Sequence[float], default: float = 1.0) -> None:
        self._ends, self._default = ends, default
        placeholder = number(default, 3).replace("−", "-") if self._may_be_empty else ""
        self.box.setPlaceholderText(placeholder)
        self.box.setToolTip("Leave it empty for the default" if placeholder else "")
        self.follow_setting()

    def follow_setting(self) -> None:
        """Show the document's value, with the range and the default that were last given."""
        if (given := getattr(self._workspace.document.settings, self._field)) is None:
            self.show_value(self._default, "", self._ends)
        else:
            self.show_value(given, number(given, 15), self._ends)


class SettingControls:
    """Creates the controls, and keeps them in step with the document. Its owner lays them out."""

    def __init__(self, workspace: Workspace, *, is_brief: bool) -> None:
        self._workspace, self._is_brief = workspace, is_brief
        change = workspace.change_settings
        self.kernels = combo_box("Kernel", lambda _: self._choose_kernel())
        self.kernels.setToolTip("The kernel, which decides what shape the boundary can take")
        self._offered_kernels: Sequence[str] = ()
        modes = ["Hard", "Soft"] if is_brief else ["Hard margin", "Soft margin"]
        self.modes = SegmentedControl(modes)
        for button, tip in zip(self.modes.buttons, _MARGIN_TIPS, strict=True):
            button.setToolTip(tip)
        self.modes.chosen.connect(lambda index: change("Change the margin", hard=index == 0))
        self.cost = SettingSlider(workspace, "C", "C", "", parse_cost)
        self.epsilon = SettingSlider(
            workspace,
            "epsilon",
            "ε",
            "narrow tube  ↔  wide tube",
            lambda text: parse_cost(text, "ε"),
            starts_at_zero=True,
        )
        self.nu = SettingSlider(workspace, "nu", "ν", "about what share is unusual", parse_nu)
        self.gamma = SettingSlider(workspace, "gamma", "γ", "smooth  ↔  wiggly", parse_gamma)
        self.degree = QSpinBox(minimum=1, maximum=HIGHEST_DEGREE)
        self.degree.setKeyboardTracking(False)
        self.degree.setAccessibleName("Degree")
        self.degree.valueChanged.connect(lambda degree: change("Change the degree", degree=degree))
        self.sliders = self.cost, self.epsilon, self.nu, self.gamma
        self.by_name: dict[str, QWidget] = {  # by the names that a scene stores
            "kernel": self.kernels,
            "margin": self.modes,
            "C": self.cost,
            "epsilon": self.epsilon,
            "nu": self.nu,
            "gamma": self.gamma,
            "degree": self.degree,
        }

    def refresh(self, wanted: frozenset[str], costs: Sequence[float], gamma_factor: float) -> None:
        """Show those of the wanted controls that apply.

        C's slider spans `costs` for classes, and γ's its default times or over `gamma_factor`.
        """
        document, analysis = self._workspace.document, self._workspace.figure.analysis
        settings, task = document.settings, document.plan.task_type
        if settings.hard:
            wanted -= {"C"}
        for name, control in self.by_name.items():
            has_parameter = name not in ("gamma", "degree") or settings.uses(name)
            control.setVisible(name in wanted and has_parameter and control_applies(name, document))
        self._show_kernel([name for name in KERNELS if name in task.KERNELS], settings.kernel)
        self.modes.show_chosen(0 if settings.hard else 1)
        if document.plan.predicts_numbers:
            self._show_regression()
        elif task.uses("C"):
            hint = "wide  ↔  strict" if self._is_brief else "wider margin  ↔  fewer violations"
            self.cost.caption.setText(hint)
            self.cost.show_setting(costs)
        else:
            self.nu.show_setting(slider_ranges.NU)
        if not self.gamma.isHidden():
            default = analysis.default_gamma
            ends = max(default / gamma_factor, 1e-300), min(default * gamma_factor, 1e300)
            self.gamma.show_setting(ends, default)
        self.degree.blockSignals(True)
        self.degree.setValue(settings.degree)
        self.degree.blockSignals(False)

    def _show_kernel(self, offered: list[str], chosen: str) -> None:
        if offered != self._offered_kernels:
            self._offered_kernels = offered
            set_combo_items(self.kernels, [(KERNEL_TITLES[name], name) for name in offered], chosen)
            for index, name in enumerate(offered):
                kernel = KERNEL_CLASSES.get(name)
                tip = kernel.description if kernel else "A straight boundary"
                self.kernels.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
        self.kernels.setCurrentIndex(offered.index(chosen))

    def _choose_kernel(self) -> None:
        if (name := self.kernels.currentData()) != self._workspace.document.settings.kernel:
            self._workspace.choose_kernel(name)

    def _show_regression(self) -> None:
        """The defaults follow the label's spread, which is known once the new figure has come."""
        task = self._workspace.figure.analysis.all_points.task
        settings = Regression.with_defaults(self._workspace.document.settings, ("C", "epsilon"))
        cost, epsilon = 1.0, 0.1
        if isinstance(task, Regression):
            cost, epsilon = task.cost(settings), task.epsilon(settings)
        self.cost.caption.setText("flatter  ↔  closer fit")
        self.cost.show_setting([cost * factor for factor in slider_ranges.COST], cost)
        ends = [(epsilon or 0.1) * factor for factor in slider_ranges.EPSILON]
        self.epsilon.show_setting(ends, epsilon)
