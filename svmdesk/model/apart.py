"""Runs a generator in another process, one item at a time as the caller asks for them.

A search is a great many short NumPy calls. Two threads of those take turns at Python's lock, and
are slower than one. Two processes are kept for later work, and end with this one.
"""

import atexit
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, TypeVar

from svmdesk.model.child import (
    KILLED_FOR_MEMORY,
    SECONDS_BETWEEN_WATCHES,
    reply_pipe,
    send,
    start_child,
    throttled,
)
from svmdesk.model.progress import Watch

_T = TypeVar("_T")

_SECONDS_TO_END = 2.0  # once its pipes have closed
_NO_ROOM_FOR_WORK = 12  # an exit status
_MOST_IDLE = 2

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
        self._process = start_child(__name__, subprocess.DEVNULL)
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
        while not wait([answer], SECONDS_BETWEEN_WATCHES).done:
            watch(self._fraction)
        try:
            reply = answer.result()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_END)
            if (status := self._process.returncode) in (KILLED_FOR_MEMORY, _NO_ROOM_FOR_WORK):
                raise MemoryError from error
            raise ChildProcessError(f"A worker process ended with status {status}.") from error
        self._is_ready = True
        return reply

    def dismiss(self) -> None:
        """Have it free what its work held, and keep it; or end it, if it is busy or a spare."""
        if self._is_ready and len(_idle) < _MOST_IDLE:
            with suppress(OSError):
                send("drop", self._pipes[0])
                self._courier.shutdown()  # so that no thread outlives the work
                self._courier = ThreadPoolExecutor(1, "svmdesk")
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
        send(request, requests)
        while True:
            kind, value = pickle.load(replies)
            if kind != "progress":
                return kind, value
            self._fraction = value


def serve() -> None:
    """The other process's side. It ends when its pipes are closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the caller's to answer
    replies, items = reply_pipe(), iter(())
    watch = throttled(lambda fraction: send(("progress", fraction), replies))
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except MemoryError:
            sys.exit(_NO_ROOM_FOR_WORK)  # the caller is still sending, so hears no reply
        if request == "drop":
            items = iter(())
            continue
        try:
            items = items if request == "next" else request(watch)
            send(("item", next(items)), replies)
        except StopIteration:
            send(("end", None), replies)
        except Exception as error:
            send(("error", error), replies)
