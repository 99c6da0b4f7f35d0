"""Takes a file's bytes, or says why it cannot."""

import stat
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from svmdesk.data import limits
from svmdesk.model.errors import InputError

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
    except PermissionError:
        raise InputError(
            "there is no permission to read it. Change its permissions, or close the program "
            "that has locked it."
        ) from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}). Check the path.") from None


def _read_pipe(pipe: BinaryIO) -> bytes:
    """It states no size, and may never end."""
    content = BytesIO()
    while chunk := pipe.read(_CHUNK_SIZE):
        content.write(chunk)
        limits.check_size(content.tell())
    return content.getvalue()
