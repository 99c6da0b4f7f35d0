"""Plays a slider: moves it from end to end, as a slow drag would."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSlider, QToolButton, QWidget

from svmdesk.view.widgets.icons import icon
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

SWEEP_MS = 8000  # from end to end, if solving keeps up

_SHORTEST_STEP_MS, _LONGEST_STEP_MS = 30, 500
_HELD_OUT_STRIDE = 6  # held-out results take longer to measure and to read, so steps are fewer
_INTERRUPTIONS = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.KeyPress,
    QEvent.Type.Wheel,
    QEvent.Type.Hide,
    QEvent.Type.EnabledChange,
    QEvent.Type.WindowBlocked,  # a dialog is about what was on show when it opened
)


class Player(QObject):
    """The slider is held down meanwhile, so its changes are one undo step.

    Each step waits for the answer of the one before. Any other change stops the play.
    """

    changed = Signal()

    def __init__(
        self,
        workspace: Workspace,
        evaluator: Evaluator,
        shows_held_out: Callable[[], bool],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._evaluator, self._parent = workspace, evaluator, parent
        self._shows_held_out = shows_held_out
        self.slider: QSlider | None = None
        self._paused_at: tuple[QSlider, int] | None = None
        self._is_stepping, self._ticks = False, 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        workspace.document_changed.connect(self._follow_change)

    def toggle(self, slider: QSlider | None = None) -> None:
        """Stop, or play this slider. By default it is the focused, the paused or the first one."""
        was_playing = self.slider
        self.stop()
        if was_playing is not None and slider in (None, was_playing):
            return
        if (slider := slider or self._default_slider()) is None:
            self._workspace.said.emit("There is no slider to play.")
            return
        self.slider, steps = slider, max(1, slider.maximum() - slider.minimum())
        slider.installEventFilter(self)
        slider.setSliderDown(True)
        if self._paused_at != (slider, slider.value()) or slider.value() == slider.maximum():
            self._move_to(slider, slider.minimum())
        self._timer.start(min(max(SWEEP_MS // steps, _SHORTEST_STEP_MS), _LONGEST_STEP_MS))
        self.changed.emit()

    def stop(self) -> None:
        if (slider := self.slider) is not None:
            self.slider, self._paused_at = None, (slider, slider.value())
            self._timer.stop()
            slider.removeEventFilter(self)
            slider.setSliderDown(False)
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INTERRUPTIONS:
            self.stop()
        return False

    def _default_slider(self) -> QSlider | None:
        window, focus = self._parent.window(), QApplication.focusWidget()
        sliders = [s for s in window.findChildren(QSlider) if s.isVisible() and s.isEnabled()]
        sliders.sort(key=lambda each: each.mapTo(window, each.rect().center()).toTuple()[::-1])
        focused = [each for each in sliders if focus and each.parent() is focus.parent()]
        paused = [each for each in sliders if self._paused_at and each is self._paused_at[0]]
        return next(iter(focused + paused + sliders), None)

    def _step(self) -> None:
        slider, trainer, evaluator = self.slider, self._workspace.trainer, self._evaluator
        if slider is None or trainer.runner.busy or evaluator.runner.busy:
            return
        if not trainer.is_current or slider.value() == slider.maximum():
            self.stop()
            return
        stride = _HELD_OUT_STRIDE if self._shows_held_out() else 1
        if stride > 1 and not (evaluator.is_current or evaluator.needs_asking):
            evaluator.start()  # it would wait for a pause, which never comes
            if evaluator.runner.busy:
                return
        self._ticks += 1
        if self._ticks % stride == 0:
            self._move_to(slider, slider.value() + stride)

    def _move_to(self, slider: QSlider, position: int) -> None:
        self._is_stepping = True
        slider.setValue(position)
        self._is_stepping = False

    def _follow_change(self) -> None:
        if not self._is_stepping:
            self.stop()
            self._paused_at = None


class PlayButton(QToolButton):
    """Plays one slider. It takes no focus, so keys still go to the canvas; M does the same."""

    def __init__(self, slider: QSlider, player: Player, theme: Theme) -> None:
        super().__init__(autoRaise=True)
        self._slider, self._player, self._theme = slider, player, theme
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(f"Play {slider.accessibleName()}")
        self.setToolTip("Play the slider (M)")
        self.clicked.connect(lambda: player.toggle(slider))
        for signal in (player.changed, theme.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        style, is_playing = self._theme.style, self._player.slider is self._slider
        self.setIcon(icon("pause" if is_playing else "play", style.palette))
        self.setIconSize(QSize(20, 20) * style.zoom)
