"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from svmdesk.model.errors import InputError

_DRAFTS = ".svmdesk-" + "[0-9a-f]" * 12 + ".part"
_ABANDONED_SECONDS = 3600  # a draft that is being written is touched far more often


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the path's place only if all of it was written."""
    target = path.resolve()
    draft = target.with_name(f".svmdesk-{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"{path.name} is read-only or not a file. Choose another name.")
        clear_old_drafts(target.parent)
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            _sync(stream)
        with suppress(OSError):  # the target may be new, and many shares refuse chmod
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{path.name} could not be written to {target.parent}: {error.strerror or error}. "
            "Nothing was changed. Choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def clear_old_drafts(folder: Path) -> None:
    """Remove what writes that were killed have left behind."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()


def _sync(stream: BinaryIO) -> None:
    try:
        os.fsync(stream.fileno())
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOSYS):  # the share has no fsync
            raise


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def protect_sources(target: Path, table_name: str, *sources: Path | None) -> None:
    """Refuse to write over a file that data came from. A project knows only its table's name."""
    for source in filter(None, (target.parent / table_name, *sources)):
        with suppress(OSError):
            if target.samefile(source):
                raise InputError(
                    f"{target.name} is a file that the data came from, and is never written to. "
                    "Choose another name."
                )
