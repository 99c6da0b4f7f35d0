"""Runs independent tasks in two threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from svmdesk.runtime.blas_threads import one_thread
from svmdesk.runtime.progress import Progress

_T = TypeVar("_T")

_THREADS = 2  # each may take nearly 1 GB for a kernel, and all of them must stay under 2 GB


def in_threads(tasks: Sequence[Callable[[Progress], _T]], progress: Progress) -> Iterator[_T]:
    """Yield the results in order. If a task fails or the caller stops, the rest are cancelled."""
    fractions, is_over = [0.0] * len(tasks), Event()

    def run(number: int) -> _T:
        def task_progress(fraction: float | None) -> None:
            if is_over.is_set():
                raise CancelledError
            fractions[number] = fraction or fractions[number]
            progress(sum(fractions) / len(tasks))

        task_progress(None)
        result = tasks[number](task_progress)
        fractions[number] = 1.0
        return result

    with one_thread(), ThreadPoolExecutor(_THREADS, "svmdesk") as pool:
        try:
            yield from pool.map(run, range(len(tasks)))
        finally:
            is_over.set()
