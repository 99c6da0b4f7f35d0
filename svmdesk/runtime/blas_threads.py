"""Limits BLAS to one thread while any solver is running.

NumPy and SciPy each bring a pool of threads that spin after a call. When calls alternate between
them, the pools compete for the cores, and a fit is several times slower than with one thread.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import RLock
from typing import Any

# The limit applies to the whole process, so its first user sets it and its last user lifts it.
_lock = RLock()  # re-entered when the garbage collector finalises an abandoned search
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
