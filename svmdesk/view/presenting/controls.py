"""The few controls that go with the picture while the side panel is hidden."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout

from svmdesk.data import slider_ranges
from svmdesk.data.lesson import default_controls
from svmdesk.phrasing.captions import live_names
from svmdesk.phrasing.lesson import held_out_lines, readout
from svmdesk.view.painting.painter import font_of
from svmdesk.view.presenting.player import PlayButton, Player
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, fill_layout, label
from svmdesk.view.widgets.setting_controls import SettingControls
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_GAP, SLIDER_WIDTH = 12, 360  # pixels, before the zoom
_FULL_SCREEN_SIZE = 1.15  # times the size of the plot's own text
KNOB_SIZE = 1.35  # in full screen, times the zoom
_MESSAGE_MS = 4000
_STALE_AFTER_MS = 300


class SceneControls(Panel):
    """The controls that the scene lists, beside a readout of the result's main numbers."""

    value_entered = Signal()  # a value was typed, so the focus can return to the canvas

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, theme: Theme, player: Player
    ) -> None:
        super().__init__(workspace)
        self._theme, self._evaluator = theme, evaluator
        self._controls = controls = SettingControls(workspace, is_brief=True)
        self.kernels, self.modes, self.degree = controls.kernels, controls.modes, controls.degree
        self.cost, self.epsilon, self.nu, self.gamma = controls.sliders
        self.degree.setPrefix("degree ")
        self.readout = label(name="Main figures")
        self.readout.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._layout = fill_layout(QHBoxLayout(self), *controls.by_name.values(), self.readout)
        self._is_upright = False
        self.setMinimumWidth(1)  # until they are first refreshed, they would widen the window
        self.play_buttons = [PlayButton(each.slider, player, theme) for each in controls.sliders]
        for slider, play in zip(controls.sliders, self.play_buttons, strict=True):
            slider.add_button(play)
            slider.box.returnPressed.connect(self.value_entered, Qt.ConnectionType.QueuedConnection)
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._update_readout)
        self._stale_timer = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale_timer.timeout.connect(self._update_readout)
        workspace.document_changed.connect(self._document_changed)
        evaluator.changed.connect(self._update_readout)
        theme.changed.connect(self._resize_text)
        self._resize_text()

    @property
    def row_height(self) -> int:
        """Their height in a row. It is the same in every scene, so that the plot keeps its size."""
        return round(2.5 * self.fontMetrics().height() + _GAP * self._theme.style.zoom)

    def stand_upright(self, is_upright: bool) -> None:
        """Stack the controls, for a column beside the picture."""
        if is_upright != self._is_upright:
            self._is_upright = is_upright
            self._resize_text()

    def show_message(self, text: str) -> None:
        """Show a message in the readout for a few seconds, as full screen has no status bar."""
        if text:
            self.readout.setText(text)
            self._message_timer.start()
        else:
            self._message_timer.stop()
            self._update_readout()

    def refresh(self) -> None:
        document, scene = self.workspace.document, self.workspace.lesson.current
        wanted = default_controls(document) if scene is None else scene.script.controls
        self._controls.refresh(wanted, slider_ranges.COST, slider_ranges.GAMMA_FACTOR)
        self._update_readout()

    def _update_readout(self) -> None:
        if self._message_timer.isActive() or not self.isVisible():
            return
        workspace, evaluator = self.workspace, self._evaluator
        analysis, scene = workspace.figure.analysis, workspace.lesson.current
        text = readout(analysis, is_hidden=workspace.view.answer_hidden)
        if not (workspace.trainer.is_current or self._stale_timer.isActive()):
            text = "Solving…" if workspace.trainer.runner.busy else "Solving was stopped."
        elif analysis.model and scene and "held_out" in scene.script.controls:
            is_pending = evaluator.refusal is None and not evaluator.needs_asking
            missing = "…" if is_pending else "see the Evaluate page"
            text = "\n".join(held_out_lines(analysis, evaluator.evaluation, missing))
        elif analysis.model and scene and live_names(scene.script.caption):
            text = ""  # the caption quotes the numbers that the scene is about
        elif workspace.figure.trial and workspace.figure.trial.fold:
            text = f"Trained on all the points:\n{text}"
        self.readout.setText(text)
        self.readout.setForegroundRole(QPalette.ColorRole.WindowText if analysis.outcome else FAINT)

    def _resize_text(self) -> None:
        style, is_upright, layout = self._theme.style, self._is_upright, self._layout
        font = self._theme.font()
        if self._theme.presenting:
            font.setPixelSize(round(_FULL_SCREEN_SIZE * style.font))
        self.setFont(font)
        for button in self.modes.buttons:
            button.setFont(font)  # their style sheet stops them from inheriting the font
            metrics = button.fontMetrics()
            button.setMinimumWidth(metrics.horizontalAdvance(button.text()) + 2 * metrics.height())
        direction = QBoxLayout.Direction
        layout.setDirection(direction.TopToBottom if is_upright else direction.LeftToRight)
        gap = round(_GAP * style.zoom)
        layout.setSpacing(gap)
        layout.setContentsMargins(gap, gap // 3, gap // 2 if is_upright else gap, gap // 3)
        for slider in self._controls.sliders:
            slider.setMaximumWidth(round(SLIDER_WIDTH * style.zoom) * (1 + is_upright))
            slider.box.setMaximumWidth(self.fontMetrics().horizontalAdvance("00.0000"))
            slider.slider.set_zoom(KNOB_SIZE * style.zoom if self._theme.presenting else 1.0)
            slider.caption.setFont(self._theme.font())
            layout.setStretchFactor(slider, 0 if is_upright else 3)
        layout.setStretchFactor(self.readout, 0 if is_upright else 3)
        side = Qt.AlignmentFlag.AlignLeft if is_upright else Qt.AlignmentFlag.AlignRight
        self.readout.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        self.readout.setFont(font_of(style.font))
        self.readout.setMinimumHeight(2 * self.readout.fontMetrics().lineSpacing())
        self.setMinimumHeight(0 if is_upright else self.row_height)

    def _document_changed(self) -> None:
        self._message_timer.stop()
        self._stale_timer.start()
        self.refresh_if_visible()
