"""Unpacks gzip, bzip2, xz and zip. Unpacking respects the size limit and can be cancelled."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import PurePosixPath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from svmdesk.data.limits import check_unpacked_size
from svmdesk.formats.tables.npz import NPZ_MEMBERS
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sheets import find_sheet
from svmdesk.formats.tables.unsupported import refuse_by_members
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress

Opener = Callable[[BytesIO], BufferedIOBase]

_STREAMS: tuple[tuple[bytes, str, Opener], ...] = (
    (rb"\x1f\x8b", "gzip", lambda packed: gzip.GzipFile(fileobj=packed)),
    (rb"BZh[1-9](?:1AY&SY|\x17rE8P)", "bzip2", bz2.BZ2File),
    (rb"\xfd7zXZ\0", "xz", lzma.LZMAFile),
)
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_WORKBOOK_MEMBER = re.compile(r"xl[/\\]workbook\.(?:xml|bin)|content\.xml", re.IGNORECASE)
_HIDDEN_MEMBER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|Thumbs\.db$|desktop\.ini$)|/$")
_DESCRIPTION = re.compile(
    r"(?:read_?me|licen[cs]e|citation).*|index|.*\.(?:names|info|md|pdf|docx?|html?|png|jpe?g)",
    re.IGNORECASE,
)
_CORRUPTION_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    zlib.error,
    lzma.LZMAError,
    BadZipFile,
)
_ENCRYPTED_FLAG = 1
_CHUNK_SIZE = 1 << 20
# Tables seldom compress by more than this ratio. A stream that does is unpacked twice: first only
# to check its size, so that a decompression bomb never fills the memory.
_MAX_USUAL_RATIO = 20
ALWAYS_BUFFERED_BYTES = 1 << 26


class Unpacked(NamedTuple):
    data: bytes
    members: tuple[str, ...] = ()  # the candidates, if a zip archive holds several tables
    member: str | None = None


def unpack(data: bytes, reading: Reading) -> Unpacked | None:
    """The unpacked content, or None if the data are not packed. Workbooks and matrices are not."""
    for signature, kind, open_stream in _STREAMS:
        if re.match(signature, data):
            with _as_input_errors(kind):
                return Unpacked(_unpack_stream(data, open_stream, reading.progress))
    if data.startswith(_ZIP_SIGNATURES):
        with _as_input_errors("zip"), ZipFile(BytesIO(data)) as archive:
            return _unpack_archive(archive, reading)
    return None


@contextmanager
def _as_input_errors(kind: str) -> Iterator[None]:
    """Turn the decompression libraries' exceptions into InputError."""
    try:
        yield
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(
            "it is packed by a method that is not read. Unpack it, and choose the table in it."
        ) from None
    except _CORRUPTION_ERRORS as error:
        what = "workbook or zip archive" if kind == "zip" else f"{kind} file"
        raise InputError(
            f"it is a damaged or incomplete {what}. Download or save it again."
        ) from error


def _unpack_stream(data: bytes, open_stream: Opener, progress: Progress) -> bytes:
    max_buffered = max(ALWAYS_BUFFERED_BYTES, _MAX_USUAL_RATIO * len(data))
    packed, content = BytesIO(data), BytesIO()
    size = 0
    with open_stream(packed) as stream:
        while chunk := stream.read(_CHUNK_SIZE):
            progress(None)
            size += len(chunk)
            check_unpacked_size(size)
            if size <= max_buffered:
                content.write(chunk)
    if size <= max_buffered:
        return content.getvalue()
    content.close()
    with open_stream(BytesIO(data)) as stream:
        return _read_all(stream, progress)


def _read_all(stream: BufferedIOBase | IO[bytes], progress: Progress) -> bytes:
    content = BytesIO()
    while chunk := stream.read(_CHUNK_SIZE):
        progress(None)
        content.write(chunk)
    return content.getvalue()


def _unpack_archive(archive: ZipFile, reading: Reading) -> Unpacked | None:
    members = archive.namelist()
    if any(map(_WORKBOOK_MEMBER.fullmatch, members)) or set(members) >= NPZ_MEMBERS:
        return None
    refuse_by_members(members)
    files = [name for name in members if not _HIDDEN_MEMBER.search(name)]
    likely = [name for name in files if not _DESCRIPTION.fullmatch(PurePosixPath(name).name)]
    tables = tuple(likely or files)
    if not tables:
        raise InputError("it is an empty zip archive. Choose a file that holds a table.")
    name = tables[0]
    if len(tables) > 1 and reading.options.sheet is not None:
        name = find_sheet(tables, reading.options.sheet, "file")
    member = archive.getinfo(name)
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise InputError("it is protected by a password. Unpack it, and choose the table in it.")
    check_unpacked_size(member.file_size)  # zipfile never yields more than is declared
    with archive.open(member) as stream:
        data = _read_all(stream, reading.progress)
    return Unpacked(data, tables, name) if len(tables) > 1 else Unpacked(data)
