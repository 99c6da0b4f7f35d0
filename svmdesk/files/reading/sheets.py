"""Opens a workbook's sheet with python-calamine."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svmdesk.files.reading.limits import check_shape
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch

SheetRow = tuple[int, list[str | float]]


@dataclass(frozen=True)
class Sheet:
    names: tuple[str, ...]
    name: str
    width: int
    last_line: int
    rows: Iterator[SheetRow]


def open_sheet(path: Path, wanted: str | None, watch: Watch) -> Sheet:
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = tuple(m.name for m in book.sheets_metadata if m.typ == SheetTypeEnum.WorkSheet)
        name = wanted or names[0]
        sheet = book.get_sheet_by_name(name)
    except CalamineError as error:
        raise InputError(f"it cannot be read as a workbook ({error}).") from None
    check_shape(sheet.height, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    cells = ([c if type(c) is float else str(c) for c in row] for row in rows)
    return Sheet(names, name, len(rows[0]), len(rows), enumerate(cells, 1))
