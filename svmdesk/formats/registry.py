"""Reads a table from a file or from pasted text. Content decides the format, not the name.

To add a format, write a module that recognises and reads it, and list it here. A module imports
its library only when it reads, so that the formats which are not used cost nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import clear_frames
from typing import Generic, TypeVar

from svmdesk.data.limits import check_size
from svmdesk.data.table import Doubt, ReadOptions, Table
from svmdesk.data.wording import first_few
from svmdesk.formats.arff import is_arff, read_arff
from svmdesk.formats.delimited.reader import read_delimited
from svmdesk.formats.files import read_bytes
from svmdesk.formats.grid.transposed import as_grid, read_transposed
from svmdesk.formats.libsvm import is_libsvm, read_libsvm
from svmdesk.formats.lines import check_line_lengths
from svmdesk.formats.matlab import is_matlab, read_matlab
from svmdesk.formats.orange import is_orange, read_orange
from svmdesk.formats.packed import Unpacked, unpack
from svmdesk.formats.parquet import is_parquet, read_parquet
from svmdesk.formats.reading import Reading, steadied
from svmdesk.formats.spss_stata import is_spss, is_stata, read_spss, read_stata
from svmdesk.formats.text import decode, tidy
from svmdesk.formats.unread import refuse_by_signature
from svmdesk.formats.workbook.reader import is_workbook, read_workbook
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.progress import Watch, unwatched

Content = TypeVar("Content", bytes, str)


@dataclass(frozen=True)
class Format(Generic[Content]):
    recognises: Callable[[Content], bool]
    read: Callable[[Content, Reading], Table]
    has_sheets: bool = False
    can_transpose: bool = False  # otherwise the finished table is turned


# The first format that recognises the content reads it.
BINARY_FORMATS: tuple[Format[bytes], ...] = (
    Format(is_workbook, read_workbook, has_sheets=True, can_transpose=True),
    Format(is_parquet, read_parquet),
    Format(is_spss, read_spss),
    Format(is_stata, read_stata),
    Format(is_matlab, read_matlab, has_sheets=True, can_transpose=True),
)
TEXT_FORMATS: tuple[Format[str], ...] = (
    Format(is_arff, read_arff),
    Format(is_orange, read_orange),
    Format(is_libsvm, read_libsvm),
    Format(lambda text: True, read_delimited, can_transpose=True),
)
# For a dialog's filter only.
ENDINGS = (
    *("csv", "tsv", "txt", "data", "arff", "tab"),
    *("xlsx", "xls", "ods", "mat", "parquet", "sav", "zsav", "dta"),
    *("gz", "bz2", "xz", "zip"),
)

_DETECT = ReadOptions()
_MOST_WRAPPINGS = 3  # an archive can be made to hold itself


def read_table(
    path: Path, options: ReadOptions = _DETECT, watch: Watch = unwatched, *, verbatim: bool = False
) -> Table:
    """`verbatim` keeps the spelling of every cell. Raises InputError, or what `watch` raises."""
    with _naming(path.name or str(path)):
        reading = Reading(path.name, options, steadied(watch), verbatim, path)
        return _read_bytes(read_bytes(path), reading)


def read_text(
    text: str, name: str, options: ReadOptions = _DETECT, watch: Watch = unwatched
) -> Table:
    """Read text that was pasted or dropped, and call the table `name`."""
    with _naming(name):
        check_size(len(text))
        watch(0.0)
        return _read_text(tidy(text, watch), Reading(name, options, steadied(watch)))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _release_content(error)
        raise error.about(name) from None
    except MemoryError as error:
        _release_content(error)
        raise InputError(
            f"{name}: it is too large to read in the memory that there is. Keep fewer rows or "
            "columns, and delete very long texts and stray cells far from the table."
        ) from None


def _release_content(error: BaseException | None) -> None:
    """The window keeps a refusal for a while, and its traceback would keep the whole file."""
    while error is not None:
        clear_frames(error.__traceback__)
        error = error.__context__


def _read_bytes(data: bytes, reading: Reading, wrappings: int = 0) -> Table:
    reading.watch(0.0)
    if unpacked := unpack(data, reading):
        if wrappings == _MOST_WRAPPINGS:
            raise InputError("it is packed again and again. Unpack it, and choose the table in it.")
        return _read_unpacked(unpacked, replace(reading, path=None), wrappings + 1)
    refuse_by_signature(data)
    for binary_format in BINARY_FORMATS:
        if binary_format.recognises(data):
            return _read_as(binary_format, data, reading)
    text, encoding = decode(data, reading.options.encoding)
    del data  # it may be large
    text = tidy(text, reading.watch)
    is_assumed = encoding is not None and reading.options.encoding is None
    return replace(_read_text(text, reading), encoding=encoding, is_encoding_assumed=is_assumed)


def _read_unpacked(unpacked: Unpacked, reading: Reading, wrappings: int) -> Table:
    """Where an archive has several tables, they are chosen as sheets are."""
    data, members, member = unpacked
    if member is None:
        return _read_bytes(data, reading, wrappings)
    remedy = Remedy("sheet", members)
    inner = replace(reading, options=replace(reading.options, sheet=None))
    try:
        table = _read_bytes(data, inner, wrappings)
    except InputError as error:
        raise InputError(f"{member}: {error}", error.remedy or remedy) from None
    doubts = table.doubts
    if reading.options.sheet is None:
        doubts = (Doubt(f"The archive holds several files: {first_few(members)}.", remedy), *doubts)
    notes = (f"Read {member}, one of {len(members)} files in the archive.", *table.notes)
    return replace(table, sheets=members, sheet=member, notes=notes, doubts=doubts)


def _read_text(text: str, reading: Reading) -> Table:
    check_line_lengths(text, transposed=reading.options.transpose)
    text_format = next(each for each in TEXT_FORMATS if each.recognises(text))
    return _read_as(text_format, text, reading)


def _read_as(found: Format[Content], content: Content, reading: Reading) -> Table:
    options = reading.options
    if options.decimal not in (None, ".", ","):
        raise InputError("the decimal mark must be a point or a comma.")
    if options.sheet is not None and not found.has_sheets:
        raise InputError("it is not a workbook, so it has no sheet to choose.")
    if options.transpose and not found.can_transpose:
        table = found.read(content, replace(reading, verbatim=True))
        return read_transposed(as_grid(table), reading, trust_points=True)
    return found.read(content, reading)
