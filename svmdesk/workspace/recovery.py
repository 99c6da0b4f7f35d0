"""Autosaves unsaved work to a recovery copy, which can be restored after a crash."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from svmdesk.data.table import Table
from svmdesk.formats.saved.project import SUFFIX
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.recovery_copy import HEARTBEAT_SECONDS, Backup
from svmdesk.workspace.workspace import Workspace

DELAY_MS = 300
RETRY_MS = 5000
# After a save that takes longer than QUICK_SECONDS, the delay is DELAY_FACTOR times its duration.
QUICK_SECONDS = 0.05
DELAY_FACTOR = 20


class Autosaver(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace)
        self.runner = Runner("Keeping a copy", self)
        self._workspace = workspace
        self._backup = Backup(folder / f"{uuid.uuid4().hex}{SUFFIX}")
        self._saved_table: Table | None = None  # the table that was last saved, or is being saved
        self._delay_ms = DELAY_MS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        self._heartbeat = QTimer(self, interval=1000 * HEARTBEAT_SECONDS)
        self._heartbeat.timeout.connect(self.heartbeat)
        self._heartbeat.start()
        self.runner.failed.connect(lambda: self._timer.start(RETRY_MS))
        workspace.history.indexChanged.connect(self._schedule_save)
        workspace.history.cleanChanged.connect(self._schedule_save)
        workspace.view_changed.connect(self._schedule_save)

    def adopt(self, backup: Backup) -> None:
        """Keep autosaving restored work to the file it came from, so that a copy always exists."""
        self._discard()
        self._backup, self._saved_table = backup, self._workspace.document.table

    def heartbeat(self) -> None:
        self._backup.touch_lock()
        # While this computer slept, another host may have taken the copy for an abandoned one.
        if not self._backup.path.exists():
            self._schedule_save()

    def close(self) -> None:
        self._workspace.history.blockSignals(True)
        self._timer.stop()
        self._heartbeat.stop()
        self.runner.close()
        self._backup.discard()

    def _schedule_save(self) -> None:
        if not self._workspace.has_unsaved_work:
            self._discard()
            return
        if (
            self._saved_table is not None
            and self._saved_table is not self._workspace.document.table
        ):
            self._reset_schedule()
        if not self._timer.isActive():
            self._timer.start(self._delay_ms)

    def _reset_schedule(self) -> None:
        """Drop the pending save and its delay, which may be long because of an earlier table."""
        self.runner.cancel()
        self._timer.stop()
        self._delay_ms = DELAY_MS

    def _discard(self) -> None:
        self._reset_schedule()
        if self._saved_table is not None:
            self._backup.discard()
            self._saved_table = None

    def _save(self) -> None:
        workspace, backup = self._workspace, self._backup
        if self.runner.busy:
            self._timer.start(self._delay_ms)
            return
        with suppress(OSError):  # the save will then fail and report the cause
            backup.path.parent.mkdir(parents=True, exist_ok=True)
        backup.claim()
        now = Opened(
            workspace.document,
            workspace.view,
            workspace.lesson,
            workspace.source,
            workspace.project_file,
        )
        self._saved_table = now.document.table

        def work(progress: Progress) -> float:
            started = time.monotonic()
            backup.write(now, progress)
            return time.monotonic() - started

        self.runner.start(work, self._adapt_delay)

    def _adapt_delay(self, seconds: float) -> None:
        is_quick = seconds <= QUICK_SECONDS
        self._delay_ms = DELAY_MS if is_quick else round(1000 * DELAY_FACTOR * seconds)
