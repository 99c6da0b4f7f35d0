"""Keeps a copy of unsaved work, for after a crash."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from svmdesk.data.table import Table
from svmdesk.formats.project import SUFFIX
from svmdesk.model.progress import Watch
from svmdesk.workspace.backups import HEARTBEAT_SECONDS, Backup
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.workspace import Workspace

_DELAY_MS = 300
_RETRY_MS = 5000
_QUICK_SECONDS = 0.05  # a copy that takes longer is made less often:
_REST_PER_WORK = 20  # it waits so many times as long as it took


class Autosaver(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace)
        self.runner = Runner("Keeping a copy", self)
        self._workspace = workspace
        self._backup = Backup(folder / f"{uuid.uuid4().hex}{SUFFIX}")
        self._copied: Table | None = None  # the table of the copy that exists or is under way
        self._delay_ms = _DELAY_MS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        self._heartbeat = QTimer(self, interval=1000 * HEARTBEAT_SECONDS)
        self._heartbeat.timeout.connect(self.show_life)
        self._heartbeat.start()
        self.runner.failed.connect(lambda: self._timer.start(_RETRY_MS))
        workspace.history.indexChanged.connect(self._follow)
        workspace.history.cleanChanged.connect(self._follow)
        workspace.view_changed.connect(self._follow)

    def adopt(self, backup: Backup) -> None:
        """Go on with recovered work in its own file, so that it is never without a copy."""
        self._discard()
        self._backup, self._copied = backup, self._workspace.document.table

    def show_life(self) -> None:
        self._backup.show_life()
        if not self._backup.path.exists():  # another host may have taken it while this one slept
            self._follow()

    def close(self) -> None:
        self._workspace.history.blockSignals(True)
        self._timer.stop()
        self._heartbeat.stop()
        self.runner.close()
        self._backup.discard()

    def _follow(self) -> None:
        if not self._workspace.has_unsaved_work:
            self._discard()
            return
        if self._copied is not None and self._copied is not self._workspace.document.table:
            self._forget_pace()
        if not self._timer.isActive():
            self._timer.start(self._delay_ms)

    def _forget_pace(self) -> None:
        """New work must not wait its turn behind a large table that is gone."""
        self.runner.cancel()
        self._timer.stop()
        self._delay_ms = _DELAY_MS

    def _discard(self) -> None:
        self._forget_pace()
        if self._copied is not None:
            self._backup.discard()
            self._copied = None

    def _save(self) -> None:
        workspace, backup = self._workspace, self._backup
        if self.runner.busy:
            self._timer.start(self._delay_ms)
            return
        with suppress(OSError):  # then the save fails, and says why
            backup.path.parent.mkdir(parents=True, exist_ok=True)
        backup.claim()
        now = Opened(workspace.document, workspace.view, workspace.source, workspace.project)
        self._copied = now.document.table

        def work(watch: Watch) -> float:
            started = time.monotonic()
            backup.write(now, watch)
            return time.monotonic() - started

        self.runner.start(work, self._pace)

    def _pace(self, seconds: float) -> None:
        is_quick = seconds <= _QUICK_SECONDS
        self._delay_ms = _DELAY_MS if is_quick else round(1000 * _REST_PER_WORK * seconds)
