"""Finds formulas without saved values in an xls file, which python-calamine shows as empty.

The format has no way to omit a result, so xlwt saves empty text for every formula. The records
are read straight from the file's bytes. That works only if the workbook stream is in one piece,
as xlwt writes it; in any other file, nothing is found.
"""

import struct
from collections.abc import Iterator

from svmdesk.formats.tables.workbook.ranges import CellRange

_START_OF_STREAM = b"\x09\x08\x10\x00\x00\x06\x05\x00"  # the BOF record of a BIFF8 workbook
_EMPTY_TEXT = b"\x03\0\0\0\0\0\xff\xff"  # as a formula's result
_FORMULA, _END, _SHEET, _CALCULATION_ENGINE = 0x0006, 0x000A, 0x0085, 0x01C1  # record types


def uncalculated_xls_formulas(data: bytes, sheet: str) -> list[CellRange]:
    """The cells of the sheet's formulas, if they were never calculated; otherwise an empty list.

    They count as never calculated if every result is empty and no spreadsheet program saved the
    file.
    """
    start = data.find(_START_OF_STREAM)
    if start < 0 or _EMPTY_TEXT not in data:
        return []
    book = list(_records(data, start))
    offsets = [body[:4] for kind, body in book if kind == _SHEET and _sheet_name(body) == sheet]
    if not offsets or any(kind == _CALCULATION_ENGINE for kind, _ in book):
        return []
    formulas = []
    for kind, body in _records(data, start + int.from_bytes(offsets[0], "little")):
        if kind == _FORMULA:
            if body[6:14] != _EMPTY_TEXT:
                return []
            row, column = struct.unpack_from("<HH", body)
            formulas.append(CellRange(row, column, row, column))
    return formulas


def _records(data: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """Yield each record's type and content, up to the end of the workbook's header or a sheet."""
    while offset + 4 <= len(data):
        kind, size = struct.unpack_from("<HH", data, offset)
        if kind == _END:
            return
        yield kind, data[offset + 4 : offset + 4 + size]
        offset += 4 + size


def _sheet_name(record: bytes) -> str:
    is_wide = record[7:8] == b"\x01"
    return record[8:].decode("utf-16-le" if is_wide else "latin-1", errors="replace")
