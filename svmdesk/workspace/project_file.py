"""Tracks the open project's file, to detect when another program changes it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    version: tuple[int, ...] | None  # its mtime and size when this window last read or wrote it

    @staticmethod
    def snapshot(path: Path) -> "ProjectFile":
        return ProjectFile(path.absolute(), _version(path))

    @property
    def has_changed(self) -> bool:
        """Whether saving would overwrite changes by another window or program."""
        return _version(self.path) not in (None, self.version)


def _version(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
