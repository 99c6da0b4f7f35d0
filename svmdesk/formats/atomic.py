"""Writes a file, or a set of files, whole or not at all.

The content goes into a hidden draft beside its target, and a rename puts the draft in place.
"""

import errno
import os
import secrets
import shutil
import time
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import BinaryIO

from svmdesk.formats.files import CLOSE_IT, may_be_locked
from svmdesk.model.errors import InputError

_DRAFTS = ".svmdesk-" + "[0-9a-f]" * 12 + ".part"
_ABANDONED_SECONDS = 3600  # a draft that is still being written is modified far more often


class WritePermit:
    """Lets one thread stop another from writing files, without waiting for that thread.

    Once `revoke` has returned, no file that is written under the permit reaches its target.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._is_revoked = False
        self._drafts: list[Path] = []

    def apply_to_this_thread(self) -> None:
        _permit.set(self)

    def revoke(self) -> None:
        with self._lock:
            self._is_revoked = True
        _remove(self._drafts)  # the process may exit before the writer can remove them

    def create(self, draft: Path) -> BinaryIO:
        with self.held():
            self._drafts.append(draft)
            return draft.open("xb")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the permit from being revoked during the block. Raises InputError if it has been."""
        with self._lock:
            if self._is_revoked:
                raise InputError("Writing was cancelled. Nothing was changed.")
            yield


_permit: ContextVar[WritePermit | None] = ContextVar("permit", default=None)


class FileSet:
    """Files that replace their targets together. `replacing_together` makes one."""

    def __init__(self) -> None:
        self._permit = _permit.get() or WritePermit()
        self._drafts: dict[Path, Path] = {}  # by target
        self._cleared_folders: set[Path] = set()

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """A stream for the new content of `path`."""
        target = Path(os.path.realpath(path))
        try:
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"{path.name} is read-only or not a file. Choose another name.")
            if target.parent not in self._cleared_folders:
                self._cleared_folders.add(target.parent)
                clear_old_drafts(target.parent)
            draft = self._drafts[target] = _hidden_beside(target, "part")
            with self._permit.create(draft) as stream:
                yield stream
                stream.flush()
                _sync(stream)
        except OSError as error:
            raise InputError(_failure(target, error)) from error
        with suppress(OSError):  # the target may be new, and many network shares refuse chmod
            shutil.copymode(target, draft)

    def write_bytes(self, path: Path, content: bytes) -> None:
        with self.open(path) as stream:
            stream.write(content)

    def commit(self) -> None:
        """Rename every draft to its target. If one rename fails, undo those before it."""
        originals: dict[Path, Path] = {}  # copies of the files that are replaced, by target
        replaced: list[Path] = []
        with self._permit.held():
            try:
                # The last rename is never undone, so a single file needs no copy.
                for target in filter(Path.exists, list(self._drafts)[:-1]):
                    originals[target] = _hidden_beside(target, "old")
                    shutil.copyfile(target, originals[target])
                    with suppress(OSError):
                        shutil.copystat(target, originals[target])
                for target, draft in self._drafts.items():
                    draft.replace(target)
                    replaced.append(target)
            except BaseException as error:  # Ctrl+C must not leave half a set either
                _roll_back(replaced, originals)
                if isinstance(error, OSError):
                    raise InputError(_failure(target, error, is_rename=True)) from error
                raise
            _remove(list(originals.values()))

    def discard(self) -> None:
        _remove(list(self._drafts.values()))


@contextmanager
def replacing_together() -> Iterator[FileSet]:
    """A set of files that all replace their targets when the block ends, or none of them does."""
    files = FileSet()
    try:
        yield files
        files.commit()
    finally:
        files.discard()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file at `path` only if all of it was written."""
    with replacing_together() as files, files.open(path) as stream:
        yield stream


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def clear_old_drafts(folder: Path) -> None:
    """Remove the drafts that a killed process left in the folder."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()


def _hidden_beside(target: Path, ending: str) -> Path:
    return target.with_name(f".svmdesk-{secrets.token_hex(6)}.{ending}")


def _roll_back(replaced: list[Path], originals: dict[Path, Path]) -> None:
    """Put back the files that were replaced, and remove those that were added."""
    problems = []
    for target in replaced:
        original = originals.pop(target, None)
        try:
            if original is None:
                target.unlink()
            else:
                original.replace(target)
        except OSError:
            kept = f", and its earlier content is in {original.name}" if original else ""
            problems.append(f"{target.name} in {target.parent} is new{kept}.")
    _remove(list(originals.values()))
    if problems:
        raise InputError(" ".join(["Writing failed, and could not be undone in full.", *problems]))


def _failure(target: Path, error: OSError, *, is_rename: bool = False) -> str:
    # Before the rename, a denied permission is about the folder and not about a lock on the file.
    advice = CLOSE_IT if is_rename and may_be_locked(error) else "Choose another place."
    return (
        f"{target.name} could not be written to {target.parent}: {error.strerror or error}. "
        f"Nothing was changed. {advice}"
    )


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _sync(stream: BinaryIO) -> None:
    try:
        os.fsync(stream.fileno())
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOSYS):  # a share without fsync
            raise


def write_text(path: Path, blocks: Iterable[str], *, for_excel: bool = False) -> None:
    """Writes UTF-8. `for_excel` adds the byte-order mark that Excel needs to recognise it."""
    with replacing(path) as stream:
        if for_excel:
            stream.write(BOM_UTF8)
        for block in blocks:
            stream.write(block.encode(errors="replace"))
