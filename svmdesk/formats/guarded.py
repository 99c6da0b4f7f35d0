"""Runs a reader in a process of its own, where its crash does no harm.

The libraries for binary formats are native code. A damaged file can make them end their process
or never return, and a small one can make them ask for any amount of memory. So they run in
another Python, which sends back its progress and then the table, and is ended if it grows too big.
"""

import os
import pickle
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

from svmdesk.data.table import Table
from svmdesk.formats.reading import Reading
from svmdesk.model.child import (
    KILLED_FOR_MEMORY,
    SECONDS_BETWEEN_WATCHES,
    reply_pipe,
    send,
    start_child,
    throttled,
)
from svmdesk.model.errors import InputError
from svmdesk.model.progress import unwatched

Reader = Callable[[bytes, Reading], Table]

MOST_MEMORY = 4_000_000_000  # bytes; a sheet at the limit of cells needs most of them
LONGEST_SILENCE = 60.0  # seconds, for a small file
_BYTES_FOR_ANOTHER_SECOND = 1_000_000
# What Rust, Arrow, ReadStat and Python say when memory runs out.
_NO_MEMORY = re.compile(rb"memory allocation of|capacity overflow|to allocate|MemoryError")


def read_apart(read: Reader, data: bytes, reading: Reading, kind: str) -> Table:
    """Call `read` in another process. `kind`, such as “SPSS file”, is for a refusal."""
    damaged = InputError(
        f"it is a damaged or incomplete {kind}. Download or save it again, or save it as CSV."
    )
    patience = LONGEST_SILENCE + len(data) / _BYTES_FOR_ANOTHER_SECOND
    child = _Child()
    with ThreadPoolExecutor() as threads:
        try:
            lacked_memory = threads.submit(child.complains_of_memory)
            answer = threads.submit(child.ask, (read, data, replace(reading, watch=unwatched)))
            while not wait([answer], SECONDS_BETWEEN_WATCHES).done:
                reading.watch(child.fraction)
                if child.measure_memory() > MOST_MEMORY:
                    raise MemoryError
                if time.monotonic() - child.last_heard > patience:
                    raise damaged
        finally:
            status = child.end()
    outcome = answer.result()
    if isinstance(outcome, Table):
        return outcome
    if outcome is not None:
        raise outcome
    if lacked_memory.result() or status == KILLED_FOR_MEMORY:
        raise MemoryError
    raise damaged


class _Child:
    def __init__(self) -> None:
        self._process = start_child(__name__, subprocess.PIPE)
        self._reader_id: int | None = None  # in a venv on Windows, we start only its launcher
        self.fraction: float | None = None
        self.last_heard = time.monotonic()

    def ask(self, request: tuple[Reader, bytes, Reading]) -> Table | Exception | None:
        """The table or the refusal; None if the process ends without either."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError, EOFError, pickle.UnpicklingError), replies:
            with requests:
                pickle.dump(request, requests, pickle.HIGHEST_PROTOCOL)
            self._reader_id = pickle.load(replies)
            while True:
                reply = pickle.load(replies)
                if isinstance(reply, Table | Exception):
                    return reply
                self.fraction, self.last_heard = reply, time.monotonic()
        return None

    def complains_of_memory(self) -> bool:
        """Reads its standard error to the end, as a full pipe would stall it."""
        assert self._process.stderr
        with self._process.stderr as complaints:
            return sum(bool(_NO_MEMORY.search(line)) for line in complaints) > 0

    def measure_memory(self) -> int:
        import psutil

        if self._reader_id is not None:
            with suppress(psutil.Error):  # it has just ended
                return psutil.Process(self._reader_id).memory_info().rss
        return 0

    def end(self) -> int:
        """Returns its exit status, which is its own if it had ended already."""
        self._process.kill()
        return self._process.wait()


def serve() -> None:
    """The other process's side. Any unexpected failure ends it."""
    replies = reply_pipe()
    watch = throttled(lambda fraction: send(fraction, replies))
    send(os.getpid(), replies)
    try:
        read, data, reading = pickle.load(sys.stdin.buffer)
        send(read(data, replace(reading, watch=watch)), replies)
    except (InputError, ImportError) as error:
        send(error, replies)
