"""Keeps the linear algebra to one thread while any solver is at work.

NumPy and SciPy each bring a pool of threads that spin after a call. Used in turn, the pools take
the cores from each other, and a fit is several times slower than with none.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import RLock
from typing import Any

# The limit is the whole process's, so the first to come sets it and the last to go lifts it.
_lock = RLock()  # collecting an abandoned search can bring a thread here twice
_limit = ExitStack()
_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    global _users
    libraries = _libraries()
    with _lock:
        if not _users:
            _limit.enter_context(libraries.limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (only what is loaded can be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
