"""Runs a generator in another process, one item at a time as the caller asks for them.

A search is a great many short NumPy calls. Two threads of those take turns at Python's lock, and
are slower than one. The processes are kept for later work, and end with this one.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, TypeVar

from svmdesk.model.progress import Watch

_T = TypeVar("_T")

_SECONDS_BETWEEN_WATCHES = 0.03
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_idle: "list[_Worker]" = []


def apart(work: Callable[[Watch], Iterator[_T]], watch: Watch) -> Iterator[_T]:
    """The same as work(watch), which must survive pickling. If the watch raises, it is ended."""
    worker = _free_worker()
    try:
        kind, value = worker.ask(work, watch)
        while kind == "item":
            yield value
            kind, value = worker.ask("next", watch)
    finally:
        worker.dismiss()
    if kind == "error":
        raise value


def _free_worker() -> "_Worker":
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive:
            worker.end()
        return worker
    return _Worker()


@atexit.register
def _end_idle_workers() -> None:
    while _idle:
        _idle.pop().end()


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I" if sys.flags.isolated else "-P", "-B", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=_NO_CONSOLE,
        )
        self._courier = ThreadPoolExecutor(1, "svmdesk")  # a pipe cannot be waited on briefly
        self._fraction: float | None = None
        self._is_ready = False

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: object, watch: Watch) -> tuple[str, Any]:
        self._is_ready, self._fraction = False, None
        answer = self._courier.submit(self._exchange, request)
        watch(None)
        while not wait([answer], _SECONDS_BETWEEN_WATCHES).done:
            watch(self._fraction)
        try:
            reply = answer.result()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise MemoryError from error  # for which a system ends a process
        self._is_ready = True
        return reply

    def dismiss(self) -> None:
        """Have it free what its work held, and keep it; or end it, if it is still at that work."""
        if self._is_ready:
            with suppress(OSError):
                _send("drop", self._pipes[0])
                _idle.append(self)
                return
        self.end()

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._courier.shutdown()
        for pipe in self._pipes:
            with suppress(OSError):
                pipe.close()

    @property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        assert self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout

    def _exchange(self, request: object) -> tuple[str, Any]:
        requests, replies = self._pipes
        _send(request, requests)
        while True:
            kind, value = pickle.load(replies)
            if kind != "progress":
                return kind, value
            self._fraction = value


def serve() -> None:
    """The other process's side. It ends when its pipes are closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the caller's to answer
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # in case a library prints
    last_sent, items = 0.0, iter(())

    def watch(fraction: float | None) -> None:
        nonlocal last_sent
        if time.monotonic() - last_sent > _SECONDS_BETWEEN_WATCHES:
            last_sent = time.monotonic()
            _send(("progress", fraction), replies)

    while True:
        request = pickle.load(sys.stdin.buffer)
        if request == "drop":
            items = iter(())
            continue
        try:
            items = items if request == "next" else request(watch)
            _send(("item", next(items)), replies)
        except StopIteration:
            _send(("end", None), replies)
        except Exception as error:
            _send(("error", error), replies)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
