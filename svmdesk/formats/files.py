"""Reads a file's bytes, or says why it cannot."""

import errno
import stat
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from svmdesk.data import limits
from svmdesk.model.errors import InputError

CLOSE_IT = "If it is open in Excel or another program, close it there and try again."

_CHUNK_SIZE = 1 << 20


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("it is a folder. Choose a file in it.")
        is_pipe = stat.S_ISFIFO(status.st_mode)
        if not (is_pipe or stat.S_ISREG(status.st_mode)):
            raise InputError("it is a device, not a file. Choose a file that holds a table.")
        limits.check_size(status.st_size)
        with path.open("rb") as file:
            return _read_pipe(file) if is_pipe else file.read()
    except FileNotFoundError:
        folder = path.absolute().parent
        raise InputError(f"there is no such file in {folder}. Check the name.") from None
    except OSError as error:
        raise InputError(why_unreadable(error)) from None


def may_be_locked(error: OSError) -> bool:
    """Whether the cause may be that another program has the file open.

    Windows reports that as a denied permission, and a network share as a busy file.
    """
    return isinstance(error, PermissionError) or error.errno in (errno.EBUSY, errno.ETXTBSY)


def why_unreadable(error: OSError) -> str:
    """The cause and the advice, worded to follow the file's name."""
    if may_be_locked(error):
        return f"it is locked, or there is no permission to read it. {CLOSE_IT}"
    return f"it cannot be read ({error.strerror or error}). Check the path."


def _read_pipe(pipe: BinaryIO) -> bytes:
    """A pipe has no known size and may never end, so the limit is checked as it is read."""
    content = BytesIO()
    while chunk := pipe.read(_CHUNK_SIZE):
        content.write(chunk)
        limits.check_size(content.tell())
    return content.getvalue()
