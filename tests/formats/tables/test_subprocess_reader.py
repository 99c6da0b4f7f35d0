"""Reading in a process of its own."""

import io
import os

import numpy as np
import pytest
from scipy.io import savemat
from tables import cells

from svmdesk.formats.tables import subprocess_reader
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.model.errors import InputError, Remedy

POSIX_ONLY = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX's signals")


def run(code, **fields):
    """Read with a reader that runs this code."""
    return read_in_subprocess(Script(code), b"", Reading("f", **fields), "test file")


class Script:
    """Unpickles as a function, since the other process cannot import one from a test."""

    def __init__(self, code):
        self.code = code

    def __reduce__(self):
        return eval, (f"lambda data, reading: exec({self.code!r})",)


def test_a_table_and_a_refusal_come_back(read):
    content = io.BytesIO()
    savemat(content, {"X": np.eye(2)})
    assert cells(read(content.getvalue())) == [["1", "0"], ["0", "1"]]
    with pytest.raises(InputError, match="no matrix") as refusal:
        read(content.getvalue(), sheet="Z")
    assert refusal.value.remedy == Remedy("sheet", ("X",))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"PAR1\x15\0\x15", "Parquet"),
        (b"<stata_dta><header>", "Stata"),
        (b"$FL2@(#) SPSS DATA FILE".ljust(64) + b"\x02\0\0\0", "SPSS"),
        (b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\x01IM\x0e\0\0\0\x60", "MATLAB"),
    ],
)
def test_a_file_that_was_cut_short(content, kind, read):
    with pytest.raises(InputError, match=f"^f: it is a damaged or incomplete {kind} file"):
        read(content)


def test_a_crash_is_a_refusal():
    with pytest.raises(InputError, match="damaged or incomplete test file"):
        run("print('noise', flush=True); import os; os._exit(139)")


def test_a_hang_is_a_refusal(monkeypatch):
    monkeypatch.setattr(subprocess_reader, "MAX_SILENT_SECONDS", 0.1)
    with pytest.raises(InputError, match="damaged"):
        run("import time; time.sleep(600)")


@pytest.mark.parametrize(
    "code",
    [
        "raise MemoryError",
        "import os; os.write(2, b'memory allocation of 9 bytes failed'); os._exit(134)",
        pytest.param("import os; os.kill(os.getpid(), 9)", marks=POSIX_ONLY),
    ],
)
def test_a_lack_of_memory_is_not_damage(code):
    with pytest.raises(MemoryError):
        run(code)


def test_a_reader_that_grows_too_big_is_ended(monkeypatch):
    monkeypatch.setattr(subprocess_reader, "MAX_MEMORY", 120_000_000)
    with pytest.raises(MemoryError):
        run("import time; kept = b'x' * 150_000_000; time.sleep(600)")


def test_a_talkative_library_does_not_stall():
    with pytest.raises(ImportError, match="at last"):
        run("print('x\\n' * 10**5); raise ImportError('at last')")


@POSIX_ONLY
def test_progress_arrives_and_cancelling_ends_the_process():
    def progress(fraction):
        if fraction:
            raise TimeoutError(fraction)

    with pytest.raises(TimeoutError) as cancelled:
        run("import os, time; reading.progress(os.getpid()); time.sleep(600)", progress=progress)
    with pytest.raises(ProcessLookupError):
        os.kill(cancelled.value.args[0], 0)
