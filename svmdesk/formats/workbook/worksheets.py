"""Opens a workbook's sheet with python-calamine, within the limits and under a watch."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import TypeVar
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from svmdesk.data.limits import check_archive, check_shape, too_many_cells
from svmdesk.data.wording import quoted
from svmdesk.formats.workbook.xlsx_extent import check_extent
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.progress import Watch

SheetRow = tuple[int, list[str | float]]
Result = TypeVar("Result")

_SECONDS_BETWEEN_WATCHES = 0.03
_DAMAGED = "it is damaged, locked or not a workbook. Unpack it, or save it as xlsx or CSV."


@dataclass(frozen=True)
class Worksheet:
    names: tuple[str, ...]  # of all the workbook's sheets
    name: str
    width: int
    last_line: int
    rows: Iterator[SheetRow]


def open_sheet(path: Path, wanted: str | None, watch: Watch) -> Worksheet:
    """The sheet with this name or 1-based position; by default the first that is not hidden."""
    book = _watched(lambda: _open_book(path), watch)
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in sheets)
    if not names:
        raise InputError("it has no sheet of cells. Choose a workbook that holds a table.")
    if wanted is None:
        name = next((s.name for s in sheets if s.visible == SheetVisibleEnum.Visible), names[0])
    else:
        name = _find_sheet(names, wanted)
    _watched(lambda: _check_sheet(path, name), watch)
    sheet = _watched(lambda: book.get_sheet_by_name(name), watch)
    if sheet.end is None:
        others = tuple(other for other in names if other != name)
        if others:
            raise InputError(f"the sheet {quoted(name)} is empty.", Remedy("sheet", others))
        raise InputError(f"the sheet {quoted(name)} is empty. Add a row per point.")
    check_shape(sheet.height, sheet.width)
    # iter_rows starts at the sheet's first row, but at the first column that is in use.
    rows = (
        [cell if type(cell) is float and cell - cell == 0 else _plain(cell) for cell in row]
        for row in sheet.iter_rows()
    )
    return Worksheet(names, name, sheet.width, sheet.end[0] + 1, enumerate(rows, 1))


def _plain(cell: object) -> str | float:
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int) else str(cell).replace("\0", "")


def _find_sheet(names: tuple[str, ...], wanted: str) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    found = wanted if wanted in names else (by_position | by_name).get(wanted.strip().casefold())
    if found is None:
        raise InputError(f"it has no sheet {quoted(wanted)}.", Remedy("sheet", names))
    return found


def _open_book(path: Path) -> CalamineWorkbook:
    with path.open("rb") as file:
        if file.peek(2).startswith(b"PK"):
            with ZipFile(file) as archive:
                check_archive(archive)
                # Only by path does calamine say why it refuses; it then trusts the ending.
                if path.suffix == ".ods" and "content.xml" in archive.namelist():
                    return CalamineWorkbook.from_path(path)
        elif path.suffix == ".xlsx" and _is_locked(path):  # encrypted, it is no zip archive
            raise InputError("it is protected by a password. Save a copy without one.")
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)


def _is_locked(path: Path) -> bool:
    try:
        CalamineWorkbook.from_path(path).close()
    except CalamineError as error:
        return isinstance(error, PasswordError)
    return False


def _check_sheet(path: Path, name: str) -> None:
    with path.open("rb") as file:
        if file.peek(2).startswith(b"PK"):
            with ZipFile(file) as archive:
                check_extent(archive, name)


def _watched(work: Callable[[], Result], watch: Watch) -> Result:
    """Call `watch` while a thread does work that cannot. A cancelled thread is left to end."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # a panic in Rust is no Exception
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([future], _SECONDS_BETWEEN_WATCHES).done:
        watch(None)
    failure = future.exception()
    if failure is None:
        return future.result()
    if isinstance(failure, InputError):
        raise failure
    if "Cell limit exceeded" in str(failure):
        raise too_many_cells()
    raise InputError(_DAMAGED) from failure
