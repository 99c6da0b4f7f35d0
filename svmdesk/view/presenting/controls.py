"""The few controls that stand under the picture while the side panel is out of sight."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from svmdesk.data.lesson import usual_controls
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.lesson import held_out_lines, readout
from svmdesk.phrasing.notation import number, parse_cost, parse_gamma
from svmdesk.view.painting.painter import font_of
from svmdesk.view.panels.panel import Panel
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.log_slider import LogSlider
from svmdesk.view.widgets.plain import FAINT, fill, label
from svmdesk.view.widgets.segments import Segments
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_COST_ENDS = 1e-3, 1e3
_GAMMA_REACH = 300  # times its default, either way
_MESSAGE_MS = 4000
_STALE_AFTER_MS = 300


class SceneControls(Panel):
    """Those that the scene names, and the answer's main figures beside them."""

    entered = Signal()  # a value was typed, so the keys can go back to the picture

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self._theme = theme
        self._evaluator: Evaluator | None = None
        change = workspace.change_settings
        self.kernels = Segments([KERNEL_TITLES[name] for name in KERNELS], theme)
        self.kernels.chosen.connect(lambda place: workspace.choose_kernel(KERNELS[place]))
        self.modes = Segments(["Hard", "Soft"], theme)
        self.modes.chosen.connect(lambda place: change("Change the margin", hard=place == 0))
        self.cost = LogSlider("C", "wide  ↔  strict", parse_cost)
        self.cost.chosen.connect(lambda C, movement: change("Change C", movement, C=C))
        self.gamma = LogSlider(
            "γ", "smooth  ↔  wiggly", lambda t: parse_gamma(t) if t.strip() else None
        )
        self.gamma.chosen.connect(lambda gamma, movement: change("Change γ", movement, gamma=gamma))
        self.degree = QSpinBox(minimum=1, maximum=HIGHEST_DEGREE, prefix="degree ")
        self.degree.setKeyboardTracking(False)
        self.degree.setAccessibleName("Degree")
        self.degree.valueChanged.connect(lambda degree: change("Change the degree", degree=degree))
        self.readout = label(name="Main figures")
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.readout.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._offered: dict[str, QWidget] = {
            "kernel": self.kernels,
            "margin": self.modes,
            "C": self.cost,
            "gamma": self.gamma,
            "degree": self.degree,
        }
        layout = fill(QHBoxLayout(self), *self._offered.values(), self.readout)
        self._layout = layout
        layout.setStretchFactor(self.readout, 3)
        for slider in (self.cost, self.gamma):
            layout.setStretchFactor(slider, 2)
            slider.box.returnPressed.connect(self.entered, Qt.ConnectionType.QueuedConnection)
        self._message = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message.timeout.connect(self._show_figures)
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale.timeout.connect(self._show_figures)
        workspace.document_changed.connect(self._follow_document)
        theme.changed.connect(self._resize_text)
        self._resize_text()

    def follow(self, evaluator: Evaluator) -> None:
        """For the scenes that show the held-out score."""
        self._evaluator = evaluator
        evaluator.changed.connect(self._show_figures)

    def say(self, text: str) -> None:
        """In place of the figures for a while, as full screen has no status bar."""
        if text:
            self.readout.setText(text)
            self._message.start()
        else:
            self._message.stop()
            self._show_figures()

    def refresh(self) -> None:
        workspace, document = self.workspace, self.workspace.document
        settings, scene = document.settings, document.lesson.current
        wanted = set(usual_controls(settings) if scene is None else scene.script.controls)
        if settings.is_linear:
            wanted.discard("gamma")
        if settings.kernel != "poly":
            wanted.discard("degree")
        for name, control in self._offered.items():
            control.setVisible(name in wanted)
        self.kernels.show_chosen(KERNELS.index(settings.kernel))
        self.modes.show_chosen(0 if settings.hard else 1)
        self.cost.setEnabled(not settings.hard)
        self.cost.show_value(settings.C, number(settings.C, 15), _COST_ENDS)
        if "gamma" in wanted:
            self._show_gamma(settings.gamma, workspace.figure.analysis.default_gamma)
        self.degree.blockSignals(True)
        self.degree.setValue(settings.degree)
        self.degree.blockSignals(False)
        self._show_figures()

    def _show_figures(self) -> None:
        if self._message.isActive() or not self.isVisible():
            return
        workspace, evaluator = self.workspace, self._evaluator
        analysis, scene = workspace.figure.analysis, workspace.document.lesson.current
        text = readout(analysis, is_hidden=workspace.view.answer_hidden)
        if not (workspace.trainer.is_current or self._stale.isActive()):
            text = "Solving…" if workspace.trainer.runner.busy else "Solving was stopped."
        elif evaluator and analysis.classifier and scene and "held_out" in scene.script.controls:
            is_coming = evaluator.refusal is None and not evaluator.needs_asking
            missing = "…" if is_coming else "see the Evaluate page"
            text = "\n".join(held_out_lines(analysis, evaluator.evaluation, missing))
        self.readout.setText(text)
        self.readout.setForegroundRole(QPalette.ColorRole.WindowText if analysis.outcome else FAINT)

    def _resize_text(self) -> None:
        font, style = self._theme.font(), self._theme.style
        self.setFont(font)
        for button in (*self.kernels.buttons, *self.modes.buttons):
            button.setFont(font)  # a style sheet keeps them from inheriting it
            metrics = button.fontMetrics()
            button.setMinimumWidth(metrics.horizontalAdvance(button.text()) + 2 * metrics.height())
        self.readout.setFont(font_of(style.font))
        gap = round(13 * style.zoom)
        self._layout.setSpacing(gap)
        self._layout.setContentsMargins(gap, gap // 3, gap, gap // 3)
        for slider in (self.cost, self.gamma):
            slider.setMaximumWidth(round(340 * style.zoom))
        # As high in every scene, so that the plot keeps its size.
        self.setMinimumHeight(round(2.5 * self.fontMetrics().height()) + gap)

    def _show_gamma(self, gamma: float | None, default: float) -> None:
        self.gamma.box.setPlaceholderText(number(default, 3).replace("−", "-"))
        ends = max(default / _GAMMA_REACH, 1e-300), min(default * _GAMMA_REACH, 1e300)
        self.gamma.show_value(gamma or default, "" if gamma is None else number(gamma, 15), ends)

    def _follow_document(self) -> None:
        self._message.stop()
        self._stale.start()
        self.refresh_if_visible()
