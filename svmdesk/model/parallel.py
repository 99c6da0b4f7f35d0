"""Independent pieces of work, on two cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import Any, TypeVar

from svmdesk.model.progress import Watch

_T = TypeVar("_T")

_THREADS = 2  # each may keep 0.8 GB of a kernel, and all of them must stay under 2 GB


def side_by_side(tasks: Sequence[Callable[[Watch], _T]], watch: Watch) -> Iterator[_T]:
    """Their results in order. Once one fails, or the caller leaves off, the others are stopped."""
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

    # With threads of its own, the linear algebra would fight ours for the cores.
    with _libraries().limit(limits=1), ThreadPoolExecutor(_THREADS, "svmdesk") as pool:
        try:
            yield from pool.map(run, range(len(tasks)))
        finally:
            is_over.set()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (only what is loaded can be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
