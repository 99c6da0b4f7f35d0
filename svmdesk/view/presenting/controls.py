"""The few controls that are shown under the picture while the side panel is hidden."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from svmdesk.data.lesson import default_controls
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.lesson import held_out_lines, readout
from svmdesk.phrasing.notation import number, parse_cost, parse_gamma
from svmdesk.view.painting.painter import font_of
from svmdesk.view.widgets.log_slider import LogSlider
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_COST_RANGE = 1e-3, 1e3
_GAMMA_RANGE_FACTOR = 300  # γ's slider runs from its default ÷ this to its default × this
_MESSAGE_MS = 4000
_STALE_AFTER_MS = 300


class SceneControls(Panel):
    """The controls that the scene lists, beside a readout of the result's main numbers."""

    value_entered = Signal()  # a value was typed, so the focus can return to the canvas

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self._theme = theme
        self._evaluator: Evaluator | None = None
        change = workspace.change_settings
        self.kernels = SegmentedControl([KERNEL_TITLES[name] for name in KERNELS], theme)
        self.kernels.chosen.connect(lambda index: workspace.choose_kernel(KERNELS[index]))
        self.modes = SegmentedControl(["Hard", "Soft"], theme)
        self.modes.chosen.connect(lambda index: change("Change the margin", hard=index == 0))
        self.cost = LogSlider("C", "wide  ↔  strict", parse_cost)
        self.cost.chosen.connect(lambda C, undo_token: change("Change C", undo_token, C=C))
        self.gamma = LogSlider(
            "γ", "smooth  ↔  wiggly", lambda t: parse_gamma(t) if t.strip() else None
        )
        self.gamma.chosen.connect(
            lambda gamma, undo_token: change("Change γ", undo_token, gamma=gamma)
        )
        self.degree = QSpinBox(minimum=1, maximum=HIGHEST_DEGREE, prefix="degree ")
        self.degree.setKeyboardTracking(False)
        self.degree.setAccessibleName("Degree")
        self.degree.valueChanged.connect(lambda degree: change("Change the degree", degree=degree))
        self.readout = label(name="Main figures")
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.readout.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._controls: dict[str, QWidget] = {
            "kernel": self.kernels,
            "margin": self.modes,
            "C": self.cost,
            "gamma": self.gamma,
            "degree": self.degree,
        }
        layout = fill_layout(QHBoxLayout(self), *self._controls.values(), self.readout)
        self._layout = layout
        layout.setStretchFactor(self.readout, 3)
        for slider in (self.cost, self.gamma):
            layout.setStretchFactor(slider, 2)
            slider.box.returnPressed.connect(self.value_entered, Qt.ConnectionType.QueuedConnection)
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._update_readout)
        self._stale_timer = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale_timer.timeout.connect(self._update_readout)
        workspace.document_changed.connect(self._document_changed)
        theme.changed.connect(self._resize_text)
        self._resize_text()

    def connect_evaluator(self, evaluator: Evaluator) -> None:
        """Connect the evaluator, for scenes that show the held-out score."""
        self._evaluator = evaluator
        evaluator.changed.connect(self._update_readout)

    def show_message(self, text: str) -> None:
        """Show a message in the readout for a few seconds, as full screen has no status bar."""
        if text:
            self.readout.setText(text)
            self._message_timer.start()
        else:
            self._message_timer.stop()
            self._update_readout()

    def refresh(self) -> None:
        workspace, document = self.workspace, self.workspace.document
        settings, scene = document.settings, self.workspace.lesson.current
        wanted = set(default_controls(settings) if scene is None else scene.script.controls)
        wanted -= {name for name in ("gamma", "degree") if not settings.uses(name)}
        for name, control in self._controls.items():
            control.setVisible(name in wanted)
        self.kernels.show_chosen(KERNELS.index(settings.kernel))
        self.modes.show_chosen(0 if settings.hard else 1)
        self.cost.setEnabled(not settings.hard)
        self.cost.show_value(settings.given_cost, number(settings.given_cost, 15), _COST_RANGE)
        if "gamma" in wanted:
            self._show_gamma(settings.gamma, workspace.figure.analysis.default_gamma)
        self.degree.blockSignals(True)
        self.degree.setValue(settings.degree)
        self.degree.blockSignals(False)
        self._update_readout()

    def _update_readout(self) -> None:
        if self._message_timer.isActive() or not self.isVisible():
            return
        workspace, evaluator = self.workspace, self._evaluator
        analysis, scene = workspace.figure.analysis, workspace.lesson.current
        text = readout(analysis, is_hidden=workspace.view.answer_hidden)
        if not (workspace.trainer.is_current or self._stale_timer.isActive()):
            text = "Solving…" if workspace.trainer.runner.busy else "Solving was stopped."
        elif evaluator and analysis.classifier and scene and "held_out" in scene.script.controls:
            is_pending = evaluator.refusal is None and not evaluator.needs_asking
            missing = "…" if is_pending else "see the Evaluate page"
            text = "\n".join(held_out_lines(analysis, evaluator.evaluation, missing))
        self.readout.setText(text)
        self.readout.setForegroundRole(QPalette.ColorRole.WindowText if analysis.outcome else FAINT)

    def _resize_text(self) -> None:
        font, style = self._theme.font(), self._theme.style
        self.setFont(font)
        for button in (*self.kernels.buttons, *self.modes.buttons):
            button.setFont(font)  # their style sheet stops them from inheriting the font
            metrics = button.fontMetrics()
            button.setMinimumWidth(metrics.horizontalAdvance(button.text()) + 2 * metrics.height())
        self.readout.setFont(font_of(style.font))
        gap = round(13 * style.zoom)
        self._layout.setSpacing(gap)
        self._layout.setContentsMargins(gap, gap // 3, gap, gap // 3)
        for slider in (self.cost, self.gamma):
            slider.setMaximumWidth(round(340 * style.zoom))
        # Use the same height in every scene, so that the plot keeps its size.
        self.setMinimumHeight(round(2.5 * self.fontMetrics().height()) + gap)

    def _show_gamma(self, gamma: float | None, default: float) -> None:
        self.gamma.box.setPlaceholderText(number(default, 3).replace("−", "-"))
        ends = max(default / _GAMMA_RANGE_FACTOR, 1e-300), min(default * _GAMMA_RANGE_FACTOR, 1e300)
        self.gamma.show_value(gamma or default, "" if gamma is None else number(gamma, 15), ends)

    def _document_changed(self) -> None:
        self._message_timer.stop()
        self._stale_timer.start()
        self.refresh_if_visible()
