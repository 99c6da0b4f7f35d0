"""A child process as its parent sees it. `child.py` describes the protocol.

The child is a plain Python on pipes. With `multiprocessing` it would import the user's main module
again, and a script that calls svmdesk would need a `__main__` guard.
"""

import os
import pickle
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Thread
from typing import IO, Any

from svmdesk.runtime.child import POLL_SECONDS, Instruction, Job, Reply, send, serve
from svmdesk.runtime.progress import Progress

_SECONDS_TO_EXIT = 2.0  # for a child that has closed its pipes
_KILLED_FOR_MEMORY = -9  # the exit status when Linux or macOS ends a process to free memory
# What Rust, Arrow, ReadStat and Python print when memory runs out.
_OUT_OF_MEMORY = re.compile(rb"memory allocation of|capacity overflow|to allocate|MemoryError")


class Worker:
    """Runs one job at a time in a process of its own, which has this process's import path."""

    def __init__(self) -> None:
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {serve.__module__} as m; m.serve()"
        self._process = subprocess.Popen(
            [sys.executable, "-I" if sys.flags.isolated else "-P", "-B", "-c", code, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each BLAS thread reserves memory
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        # The child reports its own id, since in a venv on Windows we start only its launcher.
        self._pid: int | None = None
        self._fraction: float | None = None
        self._last_reply = time.monotonic()
        self._reported_no_memory = False
        self._stderr_reader = Thread(target=self._scan, args=[self._process.stderr], daemon=True)
        self._stderr_reader.start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def seconds_silent(self) -> float:
        return time.monotonic() - self._last_reply

    def resident_bytes(self) -> int:
        import psutil  # imported late, because most runs never measure a child

        if self._pid is not None:
            with suppress(psutil.Error):  # the child has just ended
                return psutil.Process(self._pid).memory_info().rss
        return 0

    def run(self, job: Job, progress: Progress) -> Iterator[Any]:
        """Yield the job's items. The child computes each one only when it is asked for.

        If the callback raises, the child is killed. If the child dies, this raises MemoryError
        when memory was the cause, and otherwise ChildProcessError.
        """
        kind, value = self._ask(job, progress)
        while kind is Reply.ITEM:
            yield value
            kind, value = self._ask(Instruction.NEXT, progress)
        if kind is Reply.ERROR:
            raise value

    def drop_job(self) -> None:
        """Free the memory that the last job holds in the child."""
        with suppress(OSError):  # the child has died, which `is_alive` tells
            send(Instruction.DROP, self._requests)

    def close(self) -> None:
        self._kill()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _ask(self, request: Job | Instruction, progress: Progress) -> tuple[Reply, Any]:
        self._fraction = None
        # Windows cannot wait on a pipe with a timeout, so a thread waits while this one polls.
        with ThreadPoolExecutor(1, "svmdesk") as thread:
            exchange = thread.submit(self._exchange, request)
            try:
                progress(None)
                while not wait([exchange], POLL_SECONDS).done:
                    progress(self._fraction)
            except BaseException:
                self._kill()
                raise
        try:
            return exchange.result()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise self._cause_of_death() from error
        except BaseException:
            self._kill()  # half a message is left in a pipe, so the child cannot serve again
            raise

    def _exchange(self, request: Job | Instruction) -> tuple[Reply, Any]:
        send(request, self._requests)
        if self._pid is None:
            self._pid = pickle.load(self._replies)
        while True:
            kind, value = pickle.load(self._replies)
            self._last_reply = time.monotonic()
            if kind is not Reply.PROGRESS:
                return kind, value
            self._fraction = value

    def _scan(self, stderr: IO[bytes]) -> None:
        """Read the child's standard error to its end, because a full pipe would stall it."""
        with stderr:
            for line in stderr:
                self._reported_no_memory |= bool(_OUT_OF_MEMORY.search(line))

    def _cause_of_death(self) -> Exception:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)
        status = self._process.returncode
        self._kill()
        self._stderr_reader.join(_SECONDS_TO_EXIT)
        if self._reported_no_memory or status == _KILLED_FOR_MEMORY:
            return MemoryError()
        return ChildProcessError(f"A worker process ended with status {status}.")
