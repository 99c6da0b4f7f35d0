"""Reads from a sheet's XML what python-calamine does not report.

That is formulas without saved values, in xlsx and ods, and merged cells in ods. Parsing XML in
Python is slow, so a search of the bytes first shows whether there can be anything to find.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

from svmdesk.formats.tables.workbook.ranges import CellRange
from svmdesk.runtime.progress import Progress

_FORMULA_END = rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^<>]*/>)"
_XLSX_FORMULA = re.compile(_FORMULA_END)
_XLSX_FORMULA_WITHOUT_VALUE = re.compile(_FORMULA_END + rb"(?!\s*<(?:\w+:)?v>[^<])")
_ODS_MERGE_OR_BARE_FORMULA = re.compile(rb"""-spanned=|:formula=(?![^<]*:value-type=)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class SheetRanges(NamedTuple):
    merges: list[CellRange]
    uncalculated: list[CellRange]


def read_ranges(data: bytes, sheet: str, progress: Progress) -> SheetRanges:
    """Find the sheet's uncalculated formulas and, in ods, its merges. Neither in xls or xlsb."""
    if data.startswith(b"PK"):
        # python-calamine has read the cells, so XML that it tolerates is no reason to refuse them.
        with suppress(ParseError, LookupError, ValueError), ZipFile(BytesIO(data)) as archive:
            parts = {_part_name(member): member for member in archive.namelist()}
            if "content.xml" in parts:
                return _ods_ranges(archive.read(parts["content.xml"]), sheet, progress)
            if "xl/workbook.xml" in parts:
                return SheetRanges([], _xlsx_uncalculated(archive, parts, sheet, progress))
    return SheetRanges([], [])


def _part_name(path: str) -> str:
    return path.replace("\\", "/").lower()


def _local_name(name: str) -> str:
    """The XML name without its namespace, which differs between transitional and strict xlsx."""
    return name.rpartition("}")[2]


def _xlsx_uncalculated(
    archive: ZipFile, parts: dict[str, str], sheet: str, progress: Progress
) -> list[CellRange]:
    book = fromstring(archive.read(parts["xl/workbook.xml"]))
    links = fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    entry = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[sheet]
    link_id = {_local_name(key): value for key, value in entry.items()}["id"]
    target = {link.get("Id"): link for link in links}[link_id].attrib["Target"]
    xml = archive.read(parts["xl/" + _part_name(target).removeprefix("/").removeprefix("xl/")])
    # XlsxWriter saves 0 for every formula, and asks for a calculation when the file is opened.
    may_have_placeholders = any(
        each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
    )
    if not (_XLSX_FORMULA if may_have_placeholders else _XLSX_FORMULA_WITHOUT_VALUE).search(xml):
        return []
    absent, zeros = [], []
    for cell, value in _xlsx_formulas(xml, progress):
        if value is None:
            absent.append(cell)
        elif value != "0":
            may_have_placeholders = False
        elif may_have_placeholders:
            zeros.append(cell)
    return absent + zeros if may_have_placeholders else absent


def _xlsx_formulas(xml: bytes, progress: Progress) -> Iterator[tuple[CellRange, str | None]]:
    """Yield each formula's cell and its saved value, or None if it has none.

    A row or cell without an `r` attribute comes directly after the previous one.
    """
    row = -1
    for _, element in iterparse(BytesIO(xml)):
        if _local_name(element.tag) != "row":
            continue
        progress(None)
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            column = _column_index(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if cell.find("{*}f") is not None:
                value = cell.findtext("{*}v")
                is_text = cell.get("t") in ("str", "inlineStr")  # a text result may really be empty
                yield CellRange(row, column, row, column), value if is_text else value or None
        element.clear()


def _column_index(reference: str) -> int:
    """0 for A7, and 26 for AA7."""
    number = 0
    for letter in reference.upper().rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _ods_ranges(xml: bytes, sheet: str, progress: Progress) -> SheetRanges:
    found = SheetRanges([], [])
    if not _ODS_MERGE_OR_BARE_FORMULA.search(xml):
        return found
    row = 0
    for element in _ods_rows(xml, sheet, progress):
        height, column = _count(element, "rows-repeated"), 0
        for cell in element:
            width = _count(cell, "columns-repeated")
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down > 1 or across > 1:
                found.merges.append(CellRange(row, column, row + down - 1, column + across - 1))
            if _TABLE + "formula" in cell.attrib and not (cell.get(_VALUE_TYPE) or len(cell)):
                area = CellRange(row, column, row + height - 1, column + width - 1)
                found.uncalculated.append(area)
            column += width
        row += height
    return found


def _ods_rows(xml: bytes, sheet: str, progress: Progress) -> Iterator[Element]:
    is_wanted = False
    for event, element in iterparse(BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == _TABLE + "table":
            is_wanted = element.get(_TABLE + "name") == sheet
        elif event == "end" and element.tag == _TABLE + "table-row":
            progress(None)
            if is_wanted:
                yield element
            element.clear()


def _count(element: Element, attribute: str) -> int:
    return int(element.get(f"{_TABLE}number-{attribute}", 1))
