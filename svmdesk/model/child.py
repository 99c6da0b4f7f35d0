"""Another Python with this one's imports, and the pipe by which it answers."""

import copy
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from typing import IO, Any

from svmdesk.model.progress import Watch

SECONDS_BETWEEN_WATCHES = 0.03
KILLED_FOR_MEMORY = -9  # the status with which Linux and macOS end a process when they have none

_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start_child(module: str, stderr: int) -> "subprocess.Popen[bytes]":
    """It runs the module's `serve`."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    return subprocess.Popen(
        [sys.executable, "-I" if sys.flags.isolated else "-P", "-B", "-c", code, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each reserves memory, for nothing
        creationflags=_NO_CONSOLE,
    )


def reply_pipe() -> IO[bytes]:
    """In the child. It stays open to the very end, so that a traceback is written before that."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb", closefd=False)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # in case a library prints
    return replies


def throttled(report: Callable[[float | None], None]) -> Watch:
    last_sent = 0.0

    def watch(fraction: float | None) -> None:
        nonlocal last_sent
        if time.monotonic() - last_sent > SECONDS_BETWEEN_WATCHES:
            last_sent = time.monotonic()
            report(fraction)

    return watch


def send(message: object, pipe: IO[bytes]) -> None:
    _CopyingPickler(pipe, pickle.HIGHEST_PROTOCOL).dump(message)
    pipe.flush()


class _CopyingPickler(pickle.Pickler):
    """While the pipe is full, another thread may add a cached value to an object half sent."""

    def reducer_override(self, value: object) -> Any:
        if type(value).__module__.startswith("svmdesk."):
            return copy.copy(value).__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return NotImplemented
