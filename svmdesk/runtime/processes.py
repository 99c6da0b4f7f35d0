"""Runs a generator in a child process, and keeps up to two such processes for later jobs.

A search makes a great many short NumPy calls. Two threads of those contend for the GIL and are
slower than one, so the work goes to processes.
"""

import atexit
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from svmdesk.runtime.progress import Progress
from svmdesk.runtime.worker import Worker

_T = TypeVar("_T")

_MAX_IDLE = 2

_idle: list[Worker] = []


def in_subprocess(job: Callable[[Progress], Iterator[_T]], progress: Progress) -> Iterator[_T]:
    """Yield what the job yields, computed in a child process. The job must be picklable."""
    worker = _take_worker()
    try:
        yield from worker.run(job, progress)
    finally:
        if worker.is_alive and len(_idle) < _MAX_IDLE:
            worker.drop_job()
            _idle.append(worker)
        else:
            worker.close()


def _take_worker() -> Worker:
    with suppress(IndexError):  # no idle worker is left
        while not (worker := _idle.pop()).is_alive:
            worker.close()
        return worker
    return Worker()


@atexit.register
def _close_idle_workers() -> None:
    while _idle:
        _idle.pop().close()
