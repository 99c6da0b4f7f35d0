"""Reads a table from a file or from pasted text. Content decides the format, not the name."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svmdesk.data.limits import check_size
from svmdesk.data.table import ReadOptions, Table
from svmdesk.formats.delimited.reader import read_delimited
from svmdesk.formats.libsvm import is_libsvm, read_libsvm
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch, unwatched

_DETECT = ReadOptions()
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_MARKUP = re.compile(r'\s*(?:<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf|(?:\[\s*)?\{\s*")', re.I)
_NOT_TEXT = (
    "it is a binary file, or text in an unknown encoding, and not a table. "
    "Save it as CSV (UTF-8) or as an xlsx workbook."
)


def read_table(
    path: Path, options: ReadOptions = _DETECT, watch: Watch = unwatched, *, verbatim: bool = False
) -> Table:
    """`verbatim` keeps the spelling of every cell. Raises InputError, or what `watch` raises."""
    with _naming(path.name or str(path)):
        data = _text_bytes(path)
        watch(0.0)
        if data is None:
            from svmdesk.formats.workbook.reader import read_workbook

            return read_workbook(path, options, watch, verbatim=verbatim)
        if options.sheet is not None:
            raise InputError("it is not a workbook, so it has no sheet to choose.")
        text = _decoded(data)
        del data
        return _parsed(text, path.name, options, watch, verbatim)


def read_text(
    text: str, name: str, options: ReadOptions = _DETECT, watch: Watch = unwatched
) -> Table:
    """Read text that was pasted or dropped, and call the table `name`."""
    with _naming(name):
        check_size(len(text))
        watch(0.0)
        return _parsed(text, name, options, watch, False)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.about(name) from None


def _text_bytes(path: Path) -> bytes | None:
    """The file's content, or None if it is a workbook."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("it is a folder. Choose a file in it.")
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)):
            raise InputError("it is a device, not a file. Choose a file that holds a table.")
        check_size(status.st_size)
        with path.open("rb") as file:
            if file.peek(4).startswith(_WORKBOOK_SIGNATURES):
                return None
            data = file.read()
    except FileNotFoundError:
        raise InputError(f"there is no such file in {path.parent}. Check the name.") from None
    except PermissionError:
        raise InputError(
            "there is no permission to read it. Change its permissions, or close the program "
            "that has locked it."
        ) from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}). Check the path.") from None
    check_size(len(data))
    return data


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A table is mostly punctuation, which the default threshold takes for a wrong encoding,
    # and has too little prose to rank those that fit; bytes are seldom UTF-8 by accident.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10.0, preemptive_behaviour=False)
    if not matches:
        raise InputError(_NOT_TEXT)
    return str(min(matches, key=lambda match: match.encoding != "utf_8"))


def _parsed(text: str, name: str, options: ReadOptions, watch: Watch, verbatim: bool) -> Table:
    if options.decimal not in (None, ".", ","):
        raise InputError("the decimal mark must be a point or a comma.")
    if "\0" in text or _CONTROL_CHARACTER.search(text, 0, 1 << 16):
        raise InputError(_NOT_TEXT)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if _MARKUP.match(text):
        raise InputError("it is a web page, a document or JSON, not a table. Save it as CSV.")
    if "\r" in text:
        # Python's csv module ends lines in \r\r\n when it is used carelessly on Windows.
        for ending in ("\r\r\n", "\r\n", "\r"):
            watch(0.0)
            text = text.replace(ending, "\n")
    if not text.endswith("\n"):
        text += "\n"
    if is_libsvm(text):
        return read_libsvm(text, name, watch, verbatim=verbatim)
    return read_delimited(text, name, options, watch, verbatim=verbatim)
