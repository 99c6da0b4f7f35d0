"""Slow values, such as a table's cells, worked out in the background when somebody asks."""

from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")

PENDING = "…"  # stands in a cell until its text arrives

_MOST_WAITING = 100  # more than a screen holds; earlier requests have scrolled out of view


class OnDemand(Generic[_K, _V]):
    """`arrived` is called for each value. What was asked for last is worked out first."""

    def __init__(self, title: str, parent: QObject, arrived: Callable[[], object]) -> None:
        self._runner, self._arrived = Runner(title, parent), arrived
        self._work: Callable[[_K], _V] | None = None
        self._known: dict[_K, _V] = {}
        self._asked: dict[_K, None] = {}  # since the running job began, in the order of asking
        self._running: list[_K] = []
        self._soon = QTimer(parent, singleShot=True, interval=0)  # one repaint makes one job
        self._soon.timeout.connect(self._start)

    @property
    def is_busy(self) -> bool:
        return self._runner.busy or bool(self._asked)

    def start_over(self, work: Callable[[_K], _V] | None) -> None:
        """Forget all values. `work` runs on another thread, so it must not read what may change."""
        self._work, self._known, self._asked = work, {}, {}
        self._runner.cancel()

    def get(self, key: _K) -> _V | None:
        """The value, or None until it has arrived."""
        if key not in self._known and not (self._runner.busy and key in self._running):
            self._asked[key] = None
            self._soon.start()
        return self._known.get(key)

    def _start(self) -> None:
        work, asked, self._asked = self._work, list(self._asked)[-_MOST_WAITING:], {}
        if work is None or not asked:
            return
        waiting = dict.fromkeys(asked + (self._running if self._runner.busy else []))
        keys = self._running = [key for key in waiting if key not in self._known][:_MOST_WAITING]

        def values(progress: Progress) -> Iterator[tuple[_K, _V]]:
            for key in keys:
                progress(None)
                yield key, work(key)

        self._runner.follow(values, self._keep)

    def _keep(self, found: tuple[_K, _V]) -> None:
        self._known[found[0]] = found[1]
        self._arrived()
