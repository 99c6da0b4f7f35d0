"""Reads a roster: any table whose first column names the students."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from svmdesk.data.wording import first_few, listed, quoted
from svmdesk.formats.tables.cells import Cells, read_cells
from svmdesk.formats.tables.grid.shape import Row, usual_width
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

_MAX_NAME_LENGTH = 200
_MAX_FILE_NAME_PART = 40
_MAX_ROWS_ABOVE = 10
# A cell is a heading if it has only such words, of which one at least is of the first kind.
_HEADING_NOUNS = re.compile(
    r"(sur|first|last|full|user|fore|family|given|nick|vor|nach|student)?names?|students?|pupils?"
    r"|participants?|candidates?|learners?|(student|user)?id|e?mail|login|matric\w*|matrikel\w*"
    r"|studierende\w*|teilnehme\w+|noms?|prenom|etudiante?s?|nombres?|apellidos?|alumn[oa]s?"
    r"|estudiantes?|nome|cognome|studente|naam|nazwisko|имя|фио|студент|姓名|学号|氏名|이름"
)
_HEADING_WORDS = re.compile(
    r"first|last|full|family|given|display|user|number|no|nr|code|address|of|the|and|s|e|de|y|et|in"
)
_TOTAL = re.compile(  # Canvas puts a row of possible points above the students
    r"(totals?|sum|count)\b[\s:\d]*(students?)?|\d+ students|points possible", re.IGNORECASE
)
_TITLE_WORDS = re.compile(  # none is a likely name, as Autumn or List would be
    r"\b(class(list)?|rosters?|course|module|semester|term|week|lecture|tutorial|seminar|homework"
    r"|learning|students|student list|participants|enrolled|report|export(ed)?|printed|generated)"
    r"\b|:$",
    re.IGNORECASE,
)
_COUNTER_HEADING = re.compile(r"#|№|n[or°º]\.?|s/n|s(l|r)?\.? ?no\.?|row", re.IGNORECASE)
_NAME_PARTS = (
    re.compile(r"(first|given|fore|vor)names?|prenom"),
    re.compile(r"(last|family|sur|nach)names?|nom"),
)


@dataclass(frozen=True)
class Roster:
    students: tuple[str, ...]
    notes: tuple[str, ...] = ()  # sentences on how it was read, where that is not obvious


def read_roster(path: Path, progress: Progress = no_progress) -> Roster:
    """Raises InputError."""
    cells = read_cells(path, _share_of_even_rows, progress)
    rows = _as_meant(cells)
    start = _first_student(rows)
    notes = [_passed_over(row) for row in rows[:start] if not _is_header(row)]
    header = rows[start - 1].cells if start else [""]
    body = [row for row in rows[start:] if row.cells != header]  # joined lists repeat the header
    columns = _naming_columns(header, body)
    students = []
    for row in body:
        name = one_line(" ".join("".join(row.cells[index : index + 1]) for index in columns))
        if not name or _TOTAL.fullmatch(name) or name.startswith("# "):
            notes.append(_passed_over(row))
        elif len(name) > _MAX_NAME_LENGTH:
            raise InputError(
                f"{path.name}: {quoted(name)} on line {row.line} is too long for a name. "
                "Put the students in the first column."
            )
        else:
            students.append(name)
    if not students:
        raise InputError(f"{path.name}: it names no student. Put them in the first column.")
    counts = Counter(map(name_key, students))
    if twice := list(
        {name_key(s): quoted(s) for s in students if counts[name_key(s)] > 1}.values()
    ):
        notes.append(
            f"The roster repeats {first_few(twice)}. Each has an exercise, so those students must "
            "give its number with their answers."
        )
    if columns != [0]:
        notes.append(f"Students are named by {listed([quoted(header[i]) for i in columns])}.")
    elif _parts_of_name(header):
        notes.append(
            f"Students are named by the first column, {quoted(header[0])}. Those who answer under "
            "their full name must give their exercise's number too."
        )
    elif not _is_heading(header[0]) and (other := next(filter(_is_heading, header), None)):
        notes.append(f"Students are named by the first column, and not by {quoted(other)}.")
    if cells.assumed_encoding:
        notes.append(
            f"The roster was read as {cells.assumed_encoding}. If a name looks wrong, save it as "
            "CSV (UTF-8)."
        )
    return Roster(tuple(students), tuple(notes))


def one_line(text: str) -> str:
    """The text with single spaces and composed accents, and without control characters."""
    spaced = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    return "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cs", "Cn"))


def name_key(name: str) -> str:
    """What two spellings of a name share, if they differ only in letter case and spaces."""
    return one_line(name).removeprefix("'").casefold()


def name_words(text: str) -> list[str]:
    """The text's words in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return re.findall(r"[^\W_]+", bare)


def file_name_part(name: str) -> str:
    """The name's letters and digits, joined by hyphens, which every file system accepts."""
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in name)
    return "-".join(kept.split())[:_MAX_FILE_NAME_PART].rstrip("-")


def _share_of_even_rows(cells: Cells) -> float:
    """How well a delimiter fits: the share of the rows that it splits, if that is most of them."""
    if not cells.delimiter:
        return 1.0
    split = [row for row in cells.rows if cells.widths[row.line] > 1]
    if len(split) * 2 > len(cells.rows) or any(map(_is_header, split)):
        # A comma may be part of a name, which the other delimiters never are.
        return len(split) / len(cells.rows) + (cells.delimiter != ",")
    return 0.0


def _as_meant(cells: Cells) -> list[Row]:
    """The rows, less any empty columns in front. “Family, Given” on every line is one column."""
    rows = cells.rows
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    rows = [Row(line, texts[indent:]) for line, texts in rows]
    if cells.delimiter != "," or not cells.is_spaced:
        return rows
    has_other_columns = any(
        len(row.cells) > 1 and (_is_header(row) or _has_code("".join(row.cells[1:])))
        for row in rows
    )
    return rows if has_other_columns else [Row(line, [", ".join(texts)]) for line, texts in rows]


def _first_student(rows: list[Row]) -> int:
    """The index of the first row below the titles and the header, if there are any."""
    top = rows[:_MAX_ROWS_ABOVE]
    headers = [index for index, row in enumerate(top) if _is_header(row)]
    if headers:
        widest = max(headers, key=lambda index: len(top[index].cells))
        return widest + 1
    if usual_width([row.cells for row in rows]) == 1:
        return _count_titles([row.cells[0] for row in rows])
    # Titles fill one cell. A header in words that we do not know stands above a column of codes.
    start = next(index for index, row in enumerate(rows) if len(row.cells) > 1)
    first, *below = rows[start:]
    is_header = len(below) > 1 and any(
        cell and not _has_code(cell) and all(_has_code("".join(r.cells[i : i + 1])) for r in below)
        for i, cell in enumerate(first.cells)
    )
    return start + is_header


def _count_titles(lines: list[str]) -> int:
    """How many lines at the top of a bare list have a title's words, or a year or a course's code.

    What the lines further down have too is part of how this list names its students.
    """
    below = lines[max(1, min(_MAX_ROWS_ABOVE, (len(lines) + 1) // 2)) :]
    marks = [_TITLE_WORDS, re.compile(r"^(?=.*[^\W\d])(?!.*@).*\d{3}")]
    telling = [mark for mark in marks if below and not any(map(mark.search, below))]
    return next(i for i, line in enumerate(lines) if not any(m.search(line) for m in telling))


def _naming_columns(header: list[str], body: list[Row]) -> list[int]:
    """The first column, unless it only counts the rows, or is half of a name that some share."""
    is_counter = (
        len(header) > 1
        and _COUNTER_HEADING.fullmatch(header[0])
        and all(row.cells[0].rstrip(".") == str(n) for n, row in enumerate(body[:2], 1))
    )
    if is_counter:
        return [index + 1 for index in _parts_of_name(header[1:]) or [0]]
    is_shared = len({name_key(row.cells[0]) for row in body}) < len(body)
    return (is_shared and _parts_of_name(header)) or [0]


def _parts_of_name(header: list[str]) -> list[int]:
    """The columns of the given and the family name, if the first column is one of them."""
    spellings = ["".join(name_words(cell)) for cell in header]
    columns = [
        i for part in _NAME_PARTS for i, each in enumerate(spellings) if part.fullmatch(each)
    ]
    return columns if len(columns) == len(_NAME_PARTS) and 0 in columns else []


def _is_header(row: Row) -> bool:
    """Whether its first cell, or two others, are headings. One other may be a student's role."""
    headings = list(map(_is_heading, row.cells))
    is_counted = _COUNTER_HEADING.fullmatch(row.cells[0]) is not None
    return headings[0] or sum(headings) + is_counted > 1


def _is_heading(cell: str) -> bool:
    words = name_words(cell)
    is_noun = [bool(_HEADING_NOUNS.fullmatch(word)) for word in words]
    return any(is_noun) and all(
        noun or _HEADING_WORDS.fullmatch(word) for noun, word in zip(is_noun, words, strict=True)
    )


def _has_code(text: str) -> bool:
    return bool(re.search(r"[\d@]", text))


def _passed_over(row: Row) -> str:
    text = quoted(", ".join(filter(None, row.cells)))
    return f"Line {row.line} of the roster, {text}, was not taken for a student."
