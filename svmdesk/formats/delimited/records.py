"""Splits text into rows of cells, and finds the separator that does it best."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.grid.shape import Row, usual_width
from svmdesk.model.errors import InputError

SPACES = " "  # any run of spaces and tabs
ONE_COLUMN = "\0"  # never occurs in text

_CANDIDATES = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)
_TRAILING_COMMENT = re.compile(r"(?<=\S)[ \t]+# [^\"]*$")


class Cursor:
    """A place in a text whose lines all end in a line feed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.line = 1

    @property
    def at_end(self) -> bool:
        return self.offset >= len(self.text)

    def take(self, size: int) -> tuple[str, list[str]]:
        """The next whole lines, about `size` characters of them, joined and apart."""
        end = self.text.find("\n", self.offset + size)
        if end < 0:
            end = len(self.text) - 1
        block = self.text[self.offset : end]
        lines = block.split("\n")
        self.offset = end + 1
        self.line += len(lines)
        return block, lines

    def single_lines(self) -> Iterator[str]:
        while not self.at_end:
            yield self.take(0)[0]


def split_rows(lines: list[str], delimiter: str, cursor: Cursor) -> list[Row]:
    """The rows that start in `lines`, just taken from the cursor; a quoted cell may run on."""
    first_line = cursor.line - len(lines)
    ran_out = False

    def feed() -> Iterator[str]:
        nonlocal ran_out
        for line in chain(lines, cursor.single_lines()):
            if delimiter == SPACES:
                line = line.replace("\t", " ").replace("\u00a0", " ").strip()
            if "# " in line:
                line = _without_comment(line, delimiter)
            yield line + "\n"
        ran_out = True

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    done = 0
    try:
        for cells in reader:
            if ran_out or (reader.line_num > done + 1 and _swallowed_rows(cells, delimiter)):
                raise _open_quote(first_line + done)
            rows.append(Row(first_line + done, cells))
            done = reader.line_num
            if done >= len(lines):
                break
    except csv.Error:
        if reader.line_num > done + 1:
            raise _open_quote(first_line + done) from None
        raise InputError(
            f"line {first_line + done} has a cell too long for a table. "
            "Choose a file with one row per point."
        ) from None
    return rows


def find_delimiter(lines: list[str], decimal: str | None) -> str:
    """The separator that leaves the most digits in numbers, in rows of equal length."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment(line.split(",")[0])] or lines
    candidates = [mark for mark in _CANDIDATES if any(mark in line for line in lines)]
    if SPACES not in candidates and "\t" in candidates:
        candidates.append(SPACES)
    candidates.insert(0 if decimal == "," else len(candidates), ONE_COLUMN)
    return max(candidates, key=lambda delimiter: _merit(lines, delimiter))


def _merit(lines: list[str], delimiter: str) -> tuple[int, int]:
    rows = []
    for line in lines:
        try:
            rows.append(split_rows([line], delimiter, Cursor(""))[0].cells)
        except InputError:
            continue  # part of a cell that spans lines
    digits: list[int] = [
        sum(sum(map(str.isdigit, cell)) for cell in cells if is_number(cell)) for cells in rows
    ]
    if not rows:
        return 0, 0
    width = usual_width([cells for cells, count in zip(rows, digits, strict=True) if count] or rows)
    if width < 2 and delimiter != ONE_COLUMN:
        return -1, 0
    regular = [count for cells, count in zip(rows, digits, strict=True) if len(cells) == width]
    total: int = sum(regular)
    return (total, 0) if total or delimiter == ONE_COLUMN else (0, len(regular))


def _without_comment(line: str, delimiter: str) -> str:
    """Drop a remark after a row's last number, and quotes that would open a cell in a comment."""
    if line.startswith("# "):
        return line.replace('"', "")
    match = _TRAILING_COMMENT.search(line)
    if match and is_number(line[: match.start()].rpartition(delimiter)[2]):
        return line[: match.start()]
    return line


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell that spans lines holds what look like rows of numbers."""
    inner_lines = (line for cell in cells for line in cell.split("\n")[1:])
    return delimiter != SPACES and any(
        len(parts) > 1 and 2 * sum(map(is_number, parts)) >= len(parts)
        for parts in (line.split(delimiter) for line in inner_lines)
    )


def _open_quote(line: int) -> InputError:
    return InputError(f'line {line} opens a quote (") that it never closes. Close or remove it.')
