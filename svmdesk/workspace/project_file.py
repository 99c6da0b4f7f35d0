"""The project file that a piece of work belongs to, and whether it is still as it was left."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    version: tuple[int, ...] | None  # its time and size when it was last read or written here

    @staticmethod
    def as_it_is(path: Path) -> "ProjectFile":
        return ProjectFile(path.absolute(), _version(path))

    @property
    def has_changed(self) -> bool:
        """Whether saving would overwrite what something else wrote."""
        return _version(self.path) not in (None, self.version)


def _version(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
