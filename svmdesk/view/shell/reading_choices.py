"""The ways in which the open table can be read again, by the titles that the user sees."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from svmdesk.model.errors import Setting
from svmdesk.workspace.choosing import settle_doubt
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace

ENCODINGS = {
    "Western European (Windows-1252)": "cp1252",
    "Western European (Mac Roman)": "mac_roman",
    "Western European (DOS 850)": "cp850",
    "Central European (Windows-1250)": "cp1250",
    "Central European (ISO 8859-2)": "iso8859-2",
    "Cyrillic (Windows-1251)": "cp1251",
    "Cyrillic (KOI8-R)": "koi8-r",
    "Greek (Windows-1253)": "cp1253",
    "Turkish (Windows-1254)": "cp1254",
    "Hebrew (Windows-1255)": "cp1255",
    "Arabic (Windows-1256)": "cp1256",
    "Baltic (Windows-1257)": "cp1257",
    "Vietnamese (Windows-1258)": "cp1258",
    "Thai (Windows-874)": "cp874",
    "Chinese, simplified (GB 18030)": "gb18030",
    "Chinese, traditional (Big5)": "cp950",
    "Japanese (Shift JIS)": "cp932",
    "Korean (EUC-KR)": "cp949",
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16, little-endian)": "utf-16-le",
    "Unicode (UTF-16, big-endian)": "utf-16-be",
}
_HEADERS = {"Names in the first row": True, "Data in the first row": False}
_DECIMAL_MARKS = {"Decimal point: 1.5": ".", "Decimal comma: 1,5": ","}
_ORIENTATIONS = {"A point in each row": False, "A point in each column": True}


class ReadingChoice(NamedTuple):
    """The values that a field of ReadOptions can take."""

    answers: Mapping[str, Any]  # by title
    in_use: Any
    applies: bool  # whether it is of use for this kind of file


def reading_choices(workspace: Workspace) -> dict[Setting, ReadingChoice]:
    """A project cannot be read again, so it has only the answers that are in use."""
    table, source = workspace.document.table, workspace.source
    encoding = source.options.encoding if source else None
    is_grid = table.transposed or any(each.position is not None for each in table.columns[:2])
    sheets = {f"Sheet: {name}": name for name in table.sheets}
    choices: dict[Setting, ReadingChoice] = {
        "sheet": ReadingChoice(sheets, table.sheet, len(sheets) > 1),
        "header": ReadingChoice(_HEADERS, table.has_header, is_grid),
        "decimal": ReadingChoice(_DECIMAL_MARKS, table.decimal, is_grid),
        "encoding": ReadingChoice(
            ENCODINGS, encoding or "cp1252", bool(table.encoding or encoding)
        ),
        "transpose": ReadingChoice(_ORIENTATIONS, table.transposed, is_grid),
    }
    if source is not None:
        return choices
    return {
        setting: ReadingChoice({t: v for t, v in answers.items() if v == in_use}, in_use, False)
        for setting, (answers, in_use, _) in choices.items()
    }


def choose_reading(
    workspace: Workspace, setting: Setting, title: str, read_again: Callable[[Source], object]
) -> None:
    """Read the table in the way with this title. Choosing the way in use confirms it."""
    choice, source = reading_choices(workspace)[setting], workspace.source
    option: dict[str, Any] = {setting: choice.answers[title]}
    if source is not None:
        source = replace(source, options=replace(source.options, **option))
    if option[setting] == choice.in_use:
        settle_doubt(workspace, setting, source)
    elif source is not None:
        read_again(Source(source.content, source.options))  # the request's columns may be gone
