"""Keeps a copy of unsaved work, and finds the copies that a crash left behind."""

import time
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmdesk.formats.project import SUFFIX, load_project, save_project
from svmdesk.model.progress import Watch
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.workspace import Workspace

_DELAY_MS = 300


class Backup:
    """One window's copy. Its lock shows whether that window's process still lives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # age alone says nothing: a window may be open for weeks

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def read(self, watch: Watch) -> Opened:
        return Opened(*load_project(self.path, watch))

    def set_aside(self) -> None:
        """Keep a copy that could not be read, but stop offering it."""
        with suppress(OSError):
            self.path.rename(self.path.with_suffix(".unread"))

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def abandoned_backups(folder: Path) -> list[Backup]:
    """Newest first, each claimed so that no other window offers it too."""
    dated = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):  # its window may have removed it just now
            dated.append((path.stat().st_mtime, path))
    backups = [Backup(path) for _, path in sorted(dated, reverse=True)]
    return [backup for backup in backups if backup.claim()]


class Autosaver(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace)
        self.runner = Runner("Keeping a copy", self)
        self._workspace = workspace
        self._backup = Backup(folder / f"{uuid.uuid4().hex}{SUFFIX}")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._save)
        workspace.history.indexChanged.connect(self._schedule)
        workspace.history.cleanChanged.connect(self._schedule)
        workspace.view_changed.connect(self._schedule)

    def adopt(self, backup: Backup) -> None:
        """Go on with recovered work in its own file, so that it is never without a copy."""
        self._discard()
        self._backup = backup

    def close(self) -> None:
        self._workspace.history.blockSignals(True)
        self._timer.stop()
        self.runner.close()
        self._backup.discard()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _discard(self) -> None:
        self.runner.drain()
        self._backup.discard()

    def _save(self) -> None:
        workspace, path = self._workspace, self._backup.path
        if self.runner.busy:
            self._timer.start()
        elif not workspace.has_unsaved_work:
            self._discard()
        else:
            with suppress(OSError):  # then the save fails, and says why
                path.parent.mkdir(parents=True, exist_ok=True)
            self._backup.claim()
            document, view = workspace.document, workspace.view

            def work(watch: Watch) -> float:
                started = time.monotonic()
                save_project(path, document, view, watch)
                return time.monotonic() - started

            self.runner.start(work, self._pace)

    def _pace(self, seconds: float) -> None:
        """A large table is written less often."""
        self._timer.setInterval(max(_DELAY_MS, round(20_000 * seconds) if seconds > 0.05 else 0))
