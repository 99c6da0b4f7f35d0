"""Opens a workbook's sheets with python-calamine, and enforces the size limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import count
from math import isfinite
from pathlib import Path
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from svmdesk.data.formulas import RECALCULATE
from svmdesk.data.limits import check_archive, check_shape, too_many_cells
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.grid.rows import Grid, GridRow
from svmdesk.formats.tables.grid.shape import EmptyTable
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.unsupported import unsupported_format_error
from svmdesk.formats.tables.workbook.ranges import (
    CellRange,
    with_formulas_marked,
    with_merges_filled_across,
    with_merges_filled_down,
)
from svmdesk.formats.tables.workbook.sheet_xml import read_ranges
from svmdesk.formats.tables.workbook.xls_formulas import uncalculated_xls_formulas
from svmdesk.model.errors import InputError

_DAMAGED = "it is damaged, locked or not a workbook. Unpack it, or save it as xlsx or CSV."
_OPEN_DOCUMENT_TEXT = b"application/vnd.oasis.opendocument.text"


class Workbook:
    def __init__(self, data: bytes, path: Path | None) -> None:
        self._data = data
        with _as_input_errors():
            self._book = _open_book(data, path)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if not sheets:
            raise InputError("it has no sheet of cells. Choose a workbook that holds a table.")
        self.names = tuple(sheet.name for sheet in sheets)
        visible = tuple(s.name for s in sheets if s.visible == SheetVisibleEnum.Visible)
        self.visible_names = visible or self.names

    def open_sheet(self, name: str, reading: Reading) -> Grid:
        """The sheet's cells, with merged cells filled in. Raises EmptyTable if it has no values."""
        with _as_input_errors():
            sheet, merges = self._sheet_and_merges(name)
        ods_merges, uncalculated = read_ranges(self._data, name, reading.progress)
        uncalculated += uncalculated_xls_formulas(self._data, name)
        if sheet.start is None or sheet.end is None:
            if uncalculated:
                raise EmptyTable(
                    f"the formulas in the sheet {quoted(name)} have no saved values. {RECALCULATE}"
                )
            raise EmptyTable(f"the sheet {quoted(name)} is empty. Add a row per point.")
        # The table may be transposed, so its reader checks the exact limits.
        check_shape(max(sheet.height, sheet.width), min(sheet.height, sheet.width))

        rows = partial(_read_rows, sheet)
        grid = Grid(rows, sheet.width, last_line=sheet.end[0] + 1, first_position=sheet.start[1])
        fill = with_merges_filled_across if reading.options.transpose else with_merges_filled_down
        return fill(with_formulas_marked(grid, uncalculated), merges + ods_merges)

    def _sheet_and_merges(self, name: str) -> tuple[CalamineSheet, list[CellRange]]:
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # ods, whose merges `read_ranges` finds
            return self._book.get_sheet_by_name(name, load_merged_cells=False), []
        return sheet, [CellRange(*first, *last) for first, last in sheet.merged_cell_ranges]


def _read_rows(sheet: CalamineSheet) -> Iterator[GridRow]:
    """Yield (line, cells) from row 1 on. The cells start at the first column in use."""
    rows = sheet.iter_rows()
    for line in count(1):
        try:
            row = next(rows)
        except StopIteration:
            return
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException:  # an OverflowError, or a Rust panic, which is not an Exception
            raise InputError(
                f"row {line} has a date or duration that is out of range. "
                "Format its cell as a plain number."
            ) from None
        yield line, [_text_or_number(cell) for cell in row]


def _text_or_number(cell: object) -> str | float:
    if type(cell) is float and isfinite(cell):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int) else str(cell).replace("\0", "")


def _open_book(data: bytes, path: Path | None) -> CalamineWorkbook:
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as archive:
            check_archive(archive)
            members = archive.namelist()
            if "mimetype" in members and archive.read("mimetype") == _OPEN_DOCUMENT_TEXT:
                raise unsupported_format_error("an OpenDocument text (.odt)")
        # python-calamine gives its reason for refusing a file only when it opens it by path. It
        # then goes by the extension, so the content must match that.
        if path and path.suffix == ".ods" and path.is_file() and "content.xml" in members:
            return CalamineWorkbook.from_path(path)
    elif not _has_stream(data, "Workbook"):
        if _has_stream(data, "EncryptedPackage"):
            raise InputError("it is protected by a password. Save a copy without one.")
        if _has_stream(data, "WordDocument"):
            raise unsupported_format_error("a Word document (.doc)")
    return CalamineWorkbook.from_filelike(BytesIO(data))


def _has_stream(data: bytes, name: str) -> bool:
    """Whether the OLE container, as used by xls and doc, has a stream of this name."""
    return f"{name}\0".encode("utf-16-le") in data


@contextmanager
def _as_input_errors() -> Iterator[None]:
    """Turn python-calamine's exceptions into InputError."""
    try:
        yield
    except CalamineError as error:
        if "Cell limit exceeded" in str(error):
            raise too_many_cells() from None
        raise InputError(_DAMAGED) from None
