"""A progress bar with Cancel, which appears only once a job has kept the user waiting."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from svmdesk.phrasing.time_left import time_left
from svmdesk.view.widgets.plain import button, fill_layout, label
from svmdesk.workspace.jobs import Runner

_DELAY_SECONDS = 0.25
_STEPS = 1000


class ProgressStrip(QWidget):
    def __init__(
        self,
        runner: Runner,
        delay_seconds: float = _DELAY_SECONDS,
        *,
        shows_time_left: bool = False,
    ) -> None:
        super().__init__()
        self._runner, self._delay_seconds = runner, delay_seconds
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(runner.title)
        self.bar.setMaximumSize(180, 12)
        self.cancel = button("Cancel", runner.cancel)
        self.time_left = label(name="Time left")
        self.time_left.setWordWrap(False)
        if not shows_time_left:  # showing a widget that has no parent yet would open a window
            self.time_left.hide()
        fill_layout(
            QHBoxLayout(self), label(f"{runner.title}…"), self.bar, self.time_left, self.cancel
        ).setContentsMargins(0, 0, 0, 0)
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._refresh)
        runner.busy_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        runner = self._runner
        self.setVisible(runner.seconds > self._delay_seconds)
        if not runner.busy:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        elif self.isVisible():
            fraction = runner.fraction
            self.bar.setMaximum(0 if fraction is None else _STEPS)
            self.bar.setValue(round(_STEPS * (fraction or 0)))
            self.time_left.setText(time_left(runner.seconds, fraction))
