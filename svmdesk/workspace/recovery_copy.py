"""Recovery copies of unsaved work.

A copy is three files: a project, a lock, and a JSON note of the paths that the work came from.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from svmdesk.data.project import Project
from svmdesk.data.table import ReadOptions
from svmdesk.formats.atomic import clear_old_drafts, write_bytes
from svmdesk.formats.saved.project import SUFFIX, load_project, save_project
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.opening import Opened, Source
from svmdesk.workspace.project_file import ProjectFile

HEARTBEAT_SECONDS = 60  # a running window touches its lock file this often
_STALE_SECONDS = 10 * HEARTBEAT_SECONDS
_STALE_SECONDS_IF_EMPTY = 5  # a lock file is empty only briefly, unless its owner crashed


class Backup:
    """One window's recovery copy. Its lock shows whether that window's process is still running."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._note, self._lock_path = path.with_suffix(".json"), path.with_suffix(".lock")
        self._lock = QLockFile(str(self._lock_path))
        # Qt then checks only whether the process exists. `_is_lock_stale` checks the age.
        self._lock.setStaleLockTime(0)

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def write(self, work: Opened, progress: Progress) -> None:
        note = _note_of(work)
        # Remove an outdated note first, or a crash could link this work to another work's file.
        with suppress(OSError):
            if self._note.read_bytes() != note:
                self._note.unlink()
        save_project(self.path, Project(work.document, work.view, work.lesson), progress)
        if not self._note.exists():
            write_bytes(self._note, note)

    def read(self, progress: Progress) -> Opened:
        opened = Opened.of(load_project(self.path, progress))
        try:
            return _with_note(opened, self._note.read_bytes())
        except (OSError, ValueError, TypeError, KeyError):
            return opened  # without the note, the work can still be recovered

    def mark_unreadable(self) -> None:
        """Keep a copy that could not be read, but stop offering it."""
        with suppress(OSError):
            self.path.rename(self.path.with_suffix(".unread"))
            self._note.unlink()

    def claim(self) -> bool:
        """Take the lock. Returns False if a running window holds it."""
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt refuses to remove a lock that the system says is still held.
        return self._is_lock_stale() and self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def touch_lock(self) -> None:
        """Touch the lock file. Another host that shares the folder cannot see this process."""
        if self._lock.isLocked():
            with suppress(OSError):
                os.utime(self._lock_path)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        for path in (self.path, self._note):
            with suppress(OSError):
                path.unlink()
        self.release()

    def _is_lock_stale(self) -> bool:
        try:
            status = self._lock_path.stat()
        except OSError:
            return False
        limit = _STALE_SECONDS if status.st_size else _STALE_SECONDS_IF_EMPTY
        return time.time() - status.st_mtime > limit


def abandoned_backups(folder: Path) -> list[Backup]:
    """The copies that crashes left, newest first. Each is locked, so only one window offers it."""
    clear_old_drafts(folder)
    dated = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):  # its window may have removed it just now
            dated.append((path.stat().st_mtime, path))
    backups = [Backup(path) for _, path in sorted(dated, reverse=True)]
    return [backup for backup in backups if backup.claim()]


def _note_of(work: Opened) -> bytes:
    note: dict[str, object] = {}
    if work.project_file is not None:
        note |= {"project": str(work.project_file.path), "version": work.project_file.version}
    if work.source is not None and isinstance(path := work.source.content, Path):
        note |= {"source": str(path.absolute()), "options": asdict(work.source.options)}
    return json.dumps(note).encode()


def _with_note(work: Opened, content: bytes) -> Opened:
    note = json.loads(content)
    if "project" in note:
        version = note["version"] and tuple(note["version"])
        work = replace(work, project_file=ProjectFile(Path(note["project"]), version))
    if "source" in note:
        work = replace(work, source=Source(Path(note["source"]), ReadOptions(**note["options"])))
    return work
