"""Reads a table from a file or from pasted text. The content decides the format, not the name.

To add a format, write a module that recognises and reads it, and list it here. The module should
import its library only when it reads, so that unused formats do not slow the start.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import clear_frames
from typing import Generic, TypeVar

from svmdesk.data.limits import check_shape, check_size
from svmdesk.data.table import Doubt, ReadOptions, Table
from svmdesk.data.wording import first_few
from svmdesk.formats.files import read_bytes
from svmdesk.formats.tables.archives import Unpacked, unpack
from svmdesk.formats.tables.arff import is_arff, read_arff
from svmdesk.formats.tables.decoding import decode, normalise_text
from svmdesk.formats.tables.delimited.reader import read_delimited
from svmdesk.formats.tables.grid.transposed import as_grid, read_transposed
from svmdesk.formats.tables.libsvm import is_libsvm, read_libsvm
from svmdesk.formats.tables.line_limits import check_line_lengths
from svmdesk.formats.tables.matlab.reader import is_matlab, read_matlab
from svmdesk.formats.tables.npz import is_sparse_npz, read_sparse_npz
from svmdesk.formats.tables.orange import is_orange, read_orange
from svmdesk.formats.tables.parquet import is_parquet, read_parquet
from svmdesk.formats.tables.reading import Reading, keeping_last_fraction
from svmdesk.formats.tables.spss_stata import is_spss, is_stata, read_spss, read_stata
from svmdesk.formats.tables.text_lines import is_text_lines, read_text_lines
from svmdesk.formats.tables.unsupported import refuse_by_signature
from svmdesk.formats.tables.workbook.reader import is_workbook, read_workbook
from svmdesk.model.errors import InputError, Remedy
from svmdesk.runtime.progress import Progress, no_progress

Content = TypeVar("Content", bytes, str)


@dataclass(frozen=True)
class Format(Generic[Content]):
    recognises: Callable[[Content], bool]
    read: Callable[[Content, Reading], Table]
    has_sheets: bool = False
    can_transpose: bool = False  # if False, the table is transposed after it has been read


# The first format that recognises the content reads it.
BINARY_FORMATS: tuple[Format[bytes], ...] = (
    Format(is_sparse_npz, read_sparse_npz, can_transpose=True),  # any other zip is a workbook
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
# File extensions, used only for the filter of the Open dialog and for suggested names.
_ARCHIVES = "gz", "bz2", "xz", "zip"
EXTENSIONS = (
    *("csv", "tsv", "txt", "data", "arff", "tab"),
    *("xlsx", "xls", "ods", "mat", "npz", "parquet", "sav", "zsav", "dta"),
    *_ARCHIVES,
)

_DETECT = ReadOptions()
_MAX_NESTING = 3  # archives within archives; a crafted one can contain itself


def file_stem(name: str) -> str:
    """The stem for files that are made from a table of this name: sales for sales.csv.gz."""
    path = Path(name.replace(": ", " "))
    inner = Path(path.stem)
    is_packed = path.suffix[1:].lower() in _ARCHIVES and inner.suffix[1:].lower() in EXTENSIONS
    return inner.stem if is_packed else path.stem


def read_table(
    path: Path,
    options: ReadOptions = _DETECT,
    progress: Progress = no_progress,
    *,
    verbatim: bool = False,
    lone_text: str | None = None,
) -> Table:
    """Read the table in a file. With `verbatim`, every cell keeps its original spelling.

    `lone_text` names a column of free text, which the file may hold as plain lines.
    Raises InputError, or whatever the progress callback raises.
    """
    with _errors_about(path.name or str(path)):
        reading = Reading(path.name, options, keeping_last_fraction(progress), verbatim, path)
        return _read_bytes(read_bytes(path), replace(reading, lone_text=lone_text))


def read_text(
    text: str,
    name: str,
    options: ReadOptions = _DETECT,
    progress: Progress = no_progress,
    *,
    verbatim: bool = False,
    lone_text: str | None = None,
) -> Table:
    """Like `read_table`, for text that was pasted or dropped. The table is called `name`."""
    with _errors_about(name):
        check_size(len(text))
        progress(0.0)
        reading = Reading(name, options, keeping_last_fraction(progress), verbatim, None, lone_text)
        return _read_text(normalise_text(text, progress), reading)


@contextmanager
def _errors_about(name: str) -> Iterator[None]:
    """Prefix errors with the source's name, and report a MemoryError as an InputError."""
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
    """Clear the traceback's variables, which would keep the file in memory with the error."""
    while error is not None:
        clear_frames(error.__traceback__)
        error = error.__context__


def _read_bytes(data: bytes, reading: Reading, nesting: int = 0) -> Table:
    reading.progress(0.0)
    if unpacked := unpack(data, reading):
        if nesting == _MAX_NESTING:
            raise InputError("it is packed again and again. Unpack it, and choose the table in it.")
        return _read_unpacked(unpacked, replace(reading, path=None), nesting + 1)
    refuse_by_signature(data)
    for binary_format in BINARY_FORMATS:
        if binary_format.recognises(data):
            return _read_as(binary_format, data, reading)
    text, encoding = decode(data, reading.options.encoding)
    del data  # it may be large
    text = normalise_text(text, reading.progress)
    is_assumed = encoding is not None and reading.options.encoding is None
    return replace(_read_text(text, reading), encoding=encoding, is_encoding_assumed=is_assumed)


def _read_unpacked(unpacked: Unpacked, reading: Reading, nesting: int) -> Table:
    """Read unpacked content. The `sheet` option chooses among an archive's several tables."""
    data, members, member = unpacked
    if member is None:
        return _read_bytes(data, reading, nesting)
    remedy = Remedy("sheet", members)
    inner = replace(reading, options=replace(reading.options, sheet=None))
    try:
        table = _read_bytes(data, inner, nesting)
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
    name = reading.lone_text
    if name and text_format.read is read_delimited and is_text_lines(text, name):
        return read_text_lines(text, name, reading)
    return _read_as(text_format, text, reading)


def _read_as(found: Format[Content], content: Content, reading: Reading) -> Table:
    options = reading.options
    if options.decimal not in (None, ".", ","):
        raise InputError("the decimal mark must be a point or a comma.")
    if options.sheet is not None and not found.has_sheets:
        raise InputError("it is not a workbook, so it has no sheet to choose.")
    if options.transpose and not found.can_transpose:
        table = found.read(content, replace(reading, verbatim=True))
        check_shape(len(table.columns), len(table.lines))  # a sparse table becomes dense
        return read_transposed(as_grid(table), reading, trust_points=True)
    return found.read(content, reading)
