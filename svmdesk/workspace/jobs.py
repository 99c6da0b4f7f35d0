"""Work on a background thread, whose results come back on the main one."""

import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from svmdesk.model.errors import OUT_OF_MEMORY, InputError, NotCertified
from svmdesk.model.progress import Watch

_T = TypeVar("_T")


class _Cancelled(BaseException):
    """No `except Exception` on the way may swallow it."""


@dataclass(eq=False)
class _Job:
    work: Callable[[Watch], Any]
    done: Callable[[Any], None]
    refused: Callable[[InputError], None] | None
    started: float = field(default_factory=time.monotonic)
    fraction: float | None = None
    cancelled: bool = False
    error: BaseException | None = None


class Runner(QObject):
    """Runs one job at a time. Starting another cancels the last, whose result is dropped.

    Only the main thread may call it.
    """

    busy_changed = Signal()
    failed = Signal(str)  # a message for the user
    _finished = Signal(object, object)
    _progressed = Signal(object, object)

    def __init__(self, title: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.title = title
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="svmdesk")
        self._job: _Job | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._progressed.connect(self._deliver_part, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._job.started if self._job else 0.0

    @property
    def fraction(self) -> float | None:
        return self._job.fraction if self._job else None

    def start(
        self,
        work: Callable[[Watch], _T],
        done: Callable[[_T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """`refused` takes an InputError, with its remedy, in place of the signal `failed`."""
        if self._job is not None:
            self._job.cancelled = True
        self._job = _Job(work, done, refused)
        self._executor.submit(self._run, self._job)
        self.busy_changed.emit()

    def follow(
        self,
        work: Callable[[Watch], Iterable[_T]],
        show: Callable[[_T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """As `start`, for work that yields one result after another."""

        def run(watch: Watch) -> None:
            for result in work(watch):
                self._progressed.emit(run, partial(show, result))

        self.start(run, lambda _: None, refused)

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancelled, self._job = True, None
            self.busy_changed.emit()

    def drain(self) -> None:
        """Cancel, and wait until the thread is idle."""
        self.cancel()
        self._executor.submit(int).result()

    def close(self) -> None:
        self.cancel()
        self._executor.shutdown()

    def _run(self, job: _Job) -> None:
        def watch(fraction: float | None) -> None:
            if job.cancelled:
                raise _Cancelled
            job.fraction = fraction

        try:
            watch(None)
            result = job.work(watch)
        except _Cancelled:
            return
        except BaseException as error:  # a panic in a Rust library is no Exception
            result, job.error = None, error
        self._finished.emit(job, result)

    def _deliver_part(self, work: object, show: Callable[[], None]) -> None:
        if self._job is not None and self._job.work is work:
            show()

    def _deliver(self, job: _Job, result: object) -> None:
        if job is not self._job:
            return
        self._job = None
        error = job.error
        try:
            if error is None:
                job.done(result)
            elif isinstance(error, InputError) and job.refused:
                job.refused(error)
            elif isinstance(error, InputError | NotCertified):
                self.failed.emit(str(error))
            elif isinstance(error, MemoryError):
                self.failed.emit(OUT_OF_MEMORY)
            else:  # raising it could end the process, as SystemExit would
                sys.excepthook(type(error), error, error.__traceback__)
        finally:
            self.busy_changed.emit()
