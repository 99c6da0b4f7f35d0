"""Tells the panels when their numbers have been out of date for long enough to say so."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.workspace.workspace import Workspace

# Too short to read the numbers, but long enough that a quick solve does not flicker.
_STALE_AFTER_MS = 60


class Staleness(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._trainer, self.is_stale = workspace.trainer, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._check)
        workspace.figure_changed.connect(self._check)
        workspace.document_changed.connect(self._start_waiting)
        workspace.trainer.runner.busy_changed.connect(self._start_waiting)

    def _start_waiting(self) -> None:
        if not self._trainer.is_current and not self._timer.isActive():
            self._timer.start(_STALE_AFTER_MS)

    def _check(self) -> None:
        remaining_ms = round(_STALE_AFTER_MS - 1000 * self._trainer.seconds_behind)
        self._timer.stop()
        if remaining_ms > 0 and not self._trainer.is_current:  # as in a drag, which lags one step
            self._timer.start(remaining_ms)
        if self.is_stale != (remaining_ms <= 0):
            self.is_stale = not self.is_stale
            self.changed.emit()
