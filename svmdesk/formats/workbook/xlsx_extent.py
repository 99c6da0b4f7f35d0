"""Measures an xlsx sheet before calamine allocates the whole rectangle that its cells span."""

import re
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from svmdesk.data.limits import MAX_CELLS, too_many_cells

_CHUNK_SIZE = 1 << 18
_OVERLAP = 200
# A cell that only has a style closes itself and takes no room.
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def check_extent(archive: ZipFile, sheet: str) -> None:
    """Refuse a sheet that spans too many cells. The size that it declares is often wrong."""
    member = _member_of(archive, sheet)
    if member is None:
        return
    columns: set[int] = set()
    rows: set[int] = set()
    with archive.open(member) as xml:
        tail = b""
        while chunk := xml.read(_CHUNK_SIZE):
            if cells := _FILLED_CELL.findall(tail + chunk):
                columns.update(map(_column_number, {letters for letters, _ in cells}))
                rows.update((int(cells[0][1]), int(cells[-1][1])))  # rows come in order
                if _span(rows) * _span(columns) > MAX_CELLS:
                    raise too_many_cells()
            tail = chunk[-_OVERLAP:]


def _member_of(archive: ZipFile, sheet: str) -> str | None:
    members = archive.namelist()
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(members):
        return None
    identifiers = [
        value
        for element in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in element.items()
        if element.get("name") == sheet and key.endswith("}id")
    ]
    for relation in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        if relation.get("Id") in identifiers:
            target = relation.get("Target", "")
            member = target[1:] if target.startswith("/") else f"xl/{target}"
            return member if member in members else None
    return None


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _span(numbers: set[int]) -> int:
    return max(numbers) - min(numbers) + 1
