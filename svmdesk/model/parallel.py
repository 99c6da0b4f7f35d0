"""Independent pieces of work, on two cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from svmdesk.model.progress import Watch
from svmdesk.model.solver.threads import one_thread

_T = TypeVar("_T")

_THREADS = 2  # each may take nearly 1 GB for a kernel, and all of them must stay under 2 GB


def side_by_side(tasks: Sequence[Callable[[Watch], _T]], watch: Watch) -> Iterator[_T]:
    """Their results in order. At a failure, or if the caller leaves off, the rest are stopped."""
    fractions, is_over = [0.0] * len(tasks), Event()

    def run(number: int) -> _T:
        def own_watch(fraction: float | None) -> None:
            if is_over.is_set():
                raise CancelledError
            fractions[number] = fraction or fractions[number]
            watch(sum(fractions) / len(tasks))

        own_watch(None)
        result = tasks[number](own_watch)
        fractions[number] = 1.0
        return result

    with one_thread(), ThreadPoolExecutor(_THREADS, "svmdesk") as pool:
        try:
            yield from pool.map(run, range(len(tasks)))
        finally:
            is_over.set()
