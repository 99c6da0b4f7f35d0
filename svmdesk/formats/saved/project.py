"""The .svmdesk project: a zip archive of one JSON object and plain little-endian arrays."""

import json
import zlib
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from svmdesk.data.limits import check_archive, check_unpacked_size
from svmdesk.data.project import Project
from svmdesk.formats.atomic import replacing
from svmdesk.formats.saved.project_loader import Loader, check_cells_of_all, dtype_of
from svmdesk.formats.saved.project_upgrades import upgrade
from svmdesk.formats.saved.project_writer import Writer
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

SUFFIX = ".svmdesk"
VERSION = 3

_MANIFEST = "project.json"
MAX_MANIFEST_BYTES = 250_000_000
MAX_MANIFEST_VALUES = 12_000_000
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OverflowError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


def is_project(path: Path) -> bool:
    """Whether the file has a project's suffix, or is a zip that starts with the manifest."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use up its content
            return False
        with path.open("rb") as file:
            head = file.read(30 + len(_MANIFEST))
    except OSError:
        return False
    return head.startswith(b"PK") and head.endswith(_MANIFEST.encode())


def save_project(path: Path, project: Project, progress: Progress = no_progress) -> None:
    """Write the project atomically. Raises InputError on failure. It is thread-safe."""
    with replacing(path) as stream:
        write_project(stream, project, path.name, progress)


def write_project(
    stream: BinaryIO, project: Project, name: str, progress: Progress = no_progress
) -> None:
    """Write the project to an open file, which messages call `name`."""
    writer = Writer()
    described = {"format": "svmdesk", "version": VERSION} | writer.describe(project)
    manifest = json.dumps(described, indent=1).encode()
    try:  # what is saved must open again
        check_cells_of_all(writer.tables)
        check_unpacked_size(len(manifest) + sum(array.nbytes for array in writer.arrays.values()))
        _check_manifest(manifest)
    except InputError as error:
        raise error.about(name) from None
    with ZipFile(stream, "w") as archive:
        archive.writestr(ZipInfo(_MANIFEST), manifest)
        for done, (member, array) in enumerate(writer.arrays.items()):
            progress(done / len(writer.arrays))
            archive.writestr(ZipInfo(member), array.astype(dtype_of(member), copy=False).tobytes())


def load_project(path: Path, progress: Progress = no_progress) -> Project:
    """Read a project file. Raises InputError if it is unreadable, damaged or too new."""
    try:
        with ZipFile(path) as archive:
            check_archive(archive)
            return Loader(archive, progress).load(_manifest(archive))
    except InputError as error:
        raise error.about(path.name) from None
    except OSError as error:
        raise InputError(f"{path.name}: it cannot be read ({error.strerror or error}).") from None
    except MemoryError:
        raise InputError(f"{path.name}: there is not enough memory to open it.") from None
    except _DAMAGE as error:
        raise InputError(
            f"{path.name}: it is damaged, or is not an svmdesk project. Open a copy or a backup."
        ) from error


def _manifest(archive: ZipFile) -> Any:
    """Read the manifest, and upgrade it to the newest format."""
    if archive.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise _too_much_text()
    content = archive.read(_MANIFEST)
    _check_manifest(content)
    manifest = json.loads(content)
    if manifest["format"] != "svmdesk" or manifest["version"] < 1:
        raise ValueError("not a project")
    if manifest["version"] > VERSION:
        raise InputError(
            f"it was saved by a newer svmdesk (format {manifest['version']}; this one reads "
            f"up to {VERSION}). Update svmdesk to open it."
        )
    upgrade(manifest)
    return manifest


def _check_manifest(content: bytes) -> None:
    """Limit the bytes, and also the values, which take far more memory once parsed."""
    values = sum(content.count(mark) for mark in b",:[{")
    if len(content) > MAX_MANIFEST_BYTES or values > MAX_MANIFEST_VALUES:
        raise _too_much_text()


def _too_much_text() -> InputError:
    return InputError(
        f"its text is past a project's limit of {MAX_MANIFEST_BYTES // 10**6} MB or "
        f"{MAX_MANIFEST_VALUES:,} values. Keep fewer rows, or fewer columns of free text."
    )
