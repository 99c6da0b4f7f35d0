"""Runs the reader of a binary format in a child process, where a crash does no harm.

The libraries for these formats are native code. A damaged file can make them crash or hang, and a
small one can make them ask for any amount of memory.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from svmdesk.formats.tables.reading import Reading
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress
from svmdesk.runtime.worker import Worker

Result = TypeVar("Result")
Reader = Callable[[bytes, Reading], Result]

MAX_MEMORY = 4_000_000_000  # bytes; a sheet with the maximum number of cells needs most of this
MAX_SILENT_SECONDS = 60.0  # seconds allowed without a progress report; large files get more
_BYTES_PER_EXTRA_SECOND = 1_000_000


def read_in_subprocess(read: Reader[Result], data: bytes, reading: Reading, kind: str) -> Result:
    """Call `read` in a child process. `kind`, such as “SPSS file”, names the format in an error."""
    damaged = InputError(
        f"it is a damaged or incomplete {kind}. Download or save it again, or save it as CSV."
    )
    timeout = MAX_SILENT_SECONDS + len(data) / _BYTES_PER_EXTRA_SECOND
    job = partial(_read, read, data, replace(reading, progress=no_progress))
    with closing(Worker()) as worker:

        def supervise(fraction: float | None) -> None:
            reading.progress(fraction)
            if worker.resident_bytes() > MAX_MEMORY:
                raise MemoryError
            if worker.seconds_silent > timeout:
                raise damaged

        try:
            result: Result = next(worker.run(job, supervise))
        except ChildProcessError:
            raise damaged from None
    return result


def _read(
    read: Reader[Result], data: bytes, reading: Reading, progress: Progress
) -> Iterator[Result]:
    """The job that the child runs."""
    try:
        yield read(data, replace(reading, progress=progress))
    except (InputError, ImportError):
        raise
    except Exception as error:
        # A library's exception may not be picklable. Exit as a crash would, with its message on
        # standard error, where the parent looks for a lack of memory.
        raise SystemExit(f"{type(error).__name__}: {error}") from None
