"""Writes a table as an .xlsx workbook, in which text stays text and never becomes a formula."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from svmdesk.data.table import number_text
from svmdesk.data.wording import quoted
from svmdesk.formats.atomic import replacing
from svmdesk.formats.marks import CREATOR
from svmdesk.formats.overwriting import FileKind
from svmdesk.model.errors import InputError

MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767  # Excel's, beside the header
_USE_CSV = "Save it as .csv instead."
_COLUMN_WIDTHS = {"reasons": 50, "warning": 50, "student": 24, "feedback": 90}


def write_workbook(
    path: Path, names: Sequence[str], rows: Iterable[Sequence[str | float]], count: int
) -> None:
    """Write `count` rows under a header. An empty text and NaN are empty cells."""
    from xlsxwriter import Workbook  # the window starts sooner without it
    from xlsxwriter.exceptions import FileCreateError

    for size, most, noun in ((count, MOST_ROWS, "rows"), (len(names), _MOST_COLUMNS, "columns")):
        if size > most:
            raise InputError(
                f"{path.name}: a sheet of Excel holds {most:,} {noun} of data, and this table has "
                f"{size:,}. {_USE_CSV}"
            )
    with replacing(path) as stream, TemporaryDirectory() as folder:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"author": CREATOR})
        sheet = book.add_worksheet()
        try:
            _fill(book, sheet, names, rows)
            book.close()  # only on success, as it takes long to pack all the rows
        except FileCreateError as error:  # it wraps the OSError, which `replacing` puts into words
            raise error.args[0] from None
        except InputError as error:
            raise error.about(path.name) from None
        finally:
            sheet.row_data_fh.close()  # or Windows could not remove the folder


def _fill(
    book: Any, sheet: Any, names: Sequence[str], rows: Iterable[Sequence[str | float]]
) -> None:
    bold = book.add_format({"bold": True})
    as_text = book.add_format({"num_format": "@"})  # or editing the cell would make 007 a number
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.set_column(column, column, _COLUMN_WIDTHS.get(name, min(max(len(name) + 2, 11), 30)))
        sheet.write_string(0, column, name, bold)
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            if not isinstance(cell, str) and math.isfinite(cell):
                sheet.write_number(row, column, cell)
            elif len(text := cell if isinstance(cell, str) else number_text(cell)) > _LONGEST_TEXT:
                raise InputError(
                    f"a cell of Excel holds {_LONGEST_TEXT:,} characters, and row {row:,} has "
                    f"{len(text):,} in {quoted(names[column])}. {_USE_CSV}"
                )
            elif text:
                sheet.write_string(row, column, text, as_text)


def workbook_kind(description: str) -> FileKind:
    return FileKind(
        description, _is_own, own=FileKind("an unedited export of svmdesk's", _is_unedited)
    )


def _is_own(path: Path) -> bool:
    """Whether svmdesk created it. Someone may have worked on it since."""
    return f"<dc:creator>{CREATOR}<" in _properties(path)


def _is_unedited(path: Path) -> bool:
    """A spreadsheet that saves it records who did so, or at least when."""
    properties = _properties(path)
    times = set(re.findall(r"<dcterms:(?:created|modified)[^>]*>([^<]*)", properties))
    return f"<cp:lastModifiedBy>{CREATOR}<" in properties and len(times) == 1


def _properties(path: Path) -> str:
    try:
        with ZipFile(path) as archive, archive.open("docProps/core.xml") as file:
            return file.read(1 << 16).decode(errors="replace")
    except (BadZipFile, KeyError, ValueError, NotImplementedError, RuntimeError):
        return ""
