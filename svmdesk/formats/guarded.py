"""Runs a library's work where it can be watched, and where its crash does no harm.

The libraries for binary formats are native code, and a damaged file can make them end their
process or never return. So they run in a Python of their own, which sends back its progress and
then the table.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import IO, TypeVar

from svmdesk.data.table import Table
from svmdesk.formats.reading import Reading
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch, unwatched

Result = TypeVar("Result")
Reader = Callable[[bytes, Reading], Table]

LONGEST_SILENCE = 60.0  # seconds; no step of reading a table within the limits takes so long
_SECONDS_BETWEEN_WATCHES = 0.03
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def run_watched(work: Callable[[], Result], watch: Watch) -> Future[Result]:
    """Call `watch` until a thread has done work that cannot. A cancelled thread is left to end."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # a panic in Rust is no Exception
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([future], _SECONDS_BETWEEN_WATCHES).done:
        watch(None)
    return future


def read_apart(read: Reader, data: bytes, reading: Reading, kind: str) -> Table:
    """Call `read` in another process. `kind` names the format in a refusal."""
    damaged = InputError(
        f"it is a damaged or incomplete {kind} file. Download or save it again, or save it as CSV."
    )
    child = _Child()

    def watch(_: float | None) -> None:
        reading.watch(child.fraction)
        if time.monotonic() - child.last_heard > LONGEST_SILENCE:
            raise damaged

    request = (read, data, replace(reading, watch=unwatched))
    try:
        outcome = run_watched(lambda: child.ask(request), watch).result()
    finally:
        child.end()
    if isinstance(outcome, Table):
        return outcome
    raise outcome or damaged


class _Child:
    def __init__(self) -> None:
        isolation = "-I" if sys.flags.isolated else "-P"
        self._process = subprocess.Popen(
            [sys.executable, isolation, "-B", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=_NO_CONSOLE,
        )
        self.fraction: float | None = None
        self.last_heard = time.monotonic()

    def ask(self, request: tuple[Reader, bytes, Reading]) -> Table | Exception | None:
        """The table or the refusal; None if the process ends without either."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError, EOFError, pickle.UnpicklingError), replies:
            with requests:
                pickle.dump(request, requests)
            while True:
                reply = pickle.load(replies)
                if isinstance(reply, Table | Exception):
                    return reply
                self.fraction, self.last_heard = reply, time.monotonic()
        return None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()


def serve() -> None:
    """The other process's side. Any unexpected failure ends it, which stands for damage."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # in case a library prints
    last_sent = 0.0

    def watch(fraction: float | None) -> None:
        nonlocal last_sent
        if time.monotonic() - last_sent > _SECONDS_BETWEEN_WATCHES:
            last_sent = time.monotonic()
            _send(fraction, replies)

    try:
        read, data, reading = pickle.load(sys.stdin.buffer)
        _send(read(data, replace(reading, watch=watch)), replies)
    except (InputError, ImportError) as error:
        _send(error, replies)
    except MemoryError:
        _send(MemoryError(), replies)


def _send(reply: object, replies: IO[bytes]) -> None:
    pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
    replies.flush()
