"""Runs jobs on background threads, and delivers their results on the main thread.

A cancelled job stops at its next progress report. It may be seconds away from one, for example
inside a LAPACK call, so the main thread never waits for it. From the moment of cancelling, the job
delivers nothing and changes no file.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from svmdesk.formats.atomic import WritePermit
from svmdesk.model.errors import OUT_OF_MEMORY, InputError, NotCertified
from svmdesk.runtime.progress import Progress

_T = TypeVar("_T")

_THREAD_NAME = "svmdesk"


class _Cancelled(BaseException):
    """Not an Exception, so that no `except Exception` inside a job can swallow it."""


@dataclass(eq=False)
class _Job:
    refused: Callable[[InputError], None] | None
    started: float = field(default_factory=time.monotonic)
    fraction: float | None = None
    is_cancelled: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)  # held to cancel, and to post
    permit: WritePermit = field(default_factory=WritePermit)

    def progress(self, fraction: float | None) -> None:
        if self.is_cancelled:
            raise _Cancelled
        self.fraction = fraction

    def cancel(self) -> None:
        with self.lock:
            self.is_cancelled = True
        self.permit.revoke()


class Runner(QObject):
    """Runs one job at a time. Starting a job cancels the previous one, whose result is dropped.

    The new job waits until the cancelled one has stopped, so that a drag cannot pile up solves that
    each hold a large matrix. `abandon` lifts that wait. Only the main thread may call a Runner.
    """

    busy_changed = Signal()
    failed = Signal(str)  # a message for the user
    _posted = Signal(object, object)  # a job, and a function to call for it on the main thread

    def __init__(self, title: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.title = title
        self._executor = ThreadPoolExecutor(1, _THREAD_NAME)
        self._job: _Job | None = None
        self._is_closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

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
        work: Callable[[Progress], _T],
        done: Callable[[_T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """Call `done` with the result of `work`.

        An InputError goes to `refused`, if that is given, and otherwise to the signal `failed`.
        """
        self._submit(_Job(refused), work, done)

    def follow(
        self,
        work: Callable[[Progress], Iterable[_T]],
        show: Callable[[_T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """Like `start`, but call `show` with each of the results that `work` yields."""
        job = _Job(refused)

        def run(progress: Progress) -> None:
            for result in work(progress):
                self._post(job, partial(show, result))

        self._submit(job, run, lambda _: None)

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self.busy_changed.emit()

    def abandon(self) -> None:
        """Cancel, and let the next job start at once, even if this one has not stopped yet."""
        executor, self._executor = self._executor, ThreadPoolExecutor(1, _THREAD_NAME)
        executor.shutdown(wait=False)
        self.cancel()

    def close(self) -> None:
        """Cancel, and let the thread end. This does not wait for it. No job starts afterwards."""
        self._is_closed = True
        self.cancel()
        self._executor.shutdown(wait=False)

    def _submit(
        self, job: _Job, work: Callable[[Progress], _T], done: Callable[[_T], None]
    ) -> None:
        if self._is_closed:  # a timer may still fire while the window closes
            return
        if self._job is not None:
            self._job.cancel()
        self._job = job
        self._executor.submit(self._run, job, work, done)
        self.busy_changed.emit()

    def _run(self, job: _Job, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        job.permit.apply_to_this_thread()
        try:
            job.progress(None)
            report = partial(done, work(job.progress))
        except _Cancelled:
            return
        except BaseException as error:  # a panic in a Rust library is not an Exception
            report = partial(self._report_failure, job, error)
        self._post(job, partial(self._finish, report))

    def _post(self, job: _Job, call: Callable[[], None]) -> None:
        # Once the job is cancelled, the main thread may delete this object at any moment.
        with job.lock:
            if not job.is_cancelled:
                self._posted.emit(job, call)

    def _deliver(self, job: _Job, call: Callable[[], None]) -> None:
        if job is self._job:
            call()

    def _finish(self, report: Callable[[], None]) -> None:
        self._job = None
        try:
            report()
        finally:
            self.busy_changed.emit()

    def _report_failure(self, job: _Job, error: BaseException) -> None:
        if isinstance(error, InputError) and job.refused:
            job.refused(error)
        elif isinstance(error, InputError | NotCertified):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit(OUT_OF_MEMORY)
        else:  # raising it here could end the process, as a SystemExit would
            sys.excepthook(type(error), error, error.__traceback__)


def wait_for_threads(seconds: float) -> bool:
    """After all Runners are closed, wait up to `seconds`. Returns whether their threads ended."""
    deadline = time.monotonic() + seconds
    threads = [each for each in threading.enumerate() if each.name.startswith(_THREAD_NAME)]
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in threads)
