"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from svmdesk.model.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the path's place only if all of it was written."""
    target = path.resolve()
    draft = target.with_name(f".svmdesk-{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"{path.name} is read-only or not a file. Choose another name.")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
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
