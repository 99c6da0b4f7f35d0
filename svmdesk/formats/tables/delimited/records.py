"""Splits text into rows of cells."""

import csv
import re
from collections.abc import Iterator
from copy import copy
from itertools import chain

from svmdesk.data.spelling import is_number
from svmdesk.formats.tables.delimited.quotes import MAX_LINES_COMPARED, StrayQuotes
from svmdesk.formats.tables.grid.shape import Layout, Row
from svmdesk.model.errors import InputError

SPACES = " "  # as a delimiter, it stands for any run of spaces and tabs
ONE_COLUMN = "\0"  # a delimiter that never occurs in text, so that lines are not split
QUOTED_CELL = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]++|"")*+"(?![^\n\t;|, ])')

_ROWS_THAT_SHOW_WIDTH = 5
_START_SIZE = 1 << 13  # characters
_TRAILING_COMMENT = re.compile(r"(?<=\S)[ \t]+# [^\"]*$")


class Cursor:
    """A reading position in a text whose lines all end in a line feed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.line = 1

    @property
    def at_end(self) -> bool:
        return self.offset >= len(self.text)

    def take(self, size: int) -> tuple[str, list[str]]:
        """Advance by whole lines, about `size` characters.

        Returns them as one text and as a list.
        """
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


def split_rows(
    lines: list[str], delimiter: str, cursor: Cursor, layout: Layout | None = None
) -> list[Row]:
    """Parse the rows that start in `lines`, which were just taken from the cursor.

    If the last row has a quoted cell that continues on later lines, the cursor advances past those.
    """
    first_line = cursor.line - len(lines)
    ran_out = False
    done = 0  # lines that belong to finished rows
    # A file's last block may be too short to show what the columns hold, so its start is added.
    start = cursor.text[:_START_SIZE].split("\n")[: first_line - 1]
    blocks = ((_normalised(line, delimiter) for line in block) for block in (start, lines))
    quotes = StrayQuotes(delimiter, blocks)

    def without_stray_quote(line: str) -> str:
        if layout is None:
            widths = {len(row.cells) for row in rows[-_ROWS_THAT_SHOW_WIDTH:]}
        else:
            widths = {layout.width, layout.filled_width}
        following = chain(
            lines[done + 1 : done + 1 + MAX_LINES_COMPARED], copy(cursor).single_lines()
        )
        return quotes.repaired(line, (_normalised(other, delimiter) for other in following), widths)

    def feed() -> Iterator[str]:
        nonlocal ran_out
        for line in chain(lines, cursor.single_lines()):
            line = _normalised(line, delimiter)
            starts_row = reader.line_num == done
            if starts_row and "# " in line:
                line = _without_comment(line, delimiter)
            if starts_row and quotes.leaves_open(line):
                line = without_stray_quote(line)
            yield line + "\n"
        ran_out = True

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    try:
        for cells in reader:
            if ran_out or (reader.line_num > done + 1 and _swallowed_rows(cells, delimiter)):
                raise _open_quote_error(first_line + done)
            rows.append(Row(first_line + done, cells))
            done = reader.line_num
            if done >= len(lines):
                break
    except csv.Error:
        if reader.line_num > done + 1:
            raise _open_quote_error(first_line + done) from None
        raise InputError(
            f"line {first_line + done} has a cell too long for a table. "
            "Choose a file with one row per point."
        ) from None
    return rows


def _normalised(line: str, delimiter: str) -> str:
    if delimiter == SPACES:
        return line.replace("\t", " ").replace("\u00a0", " ").strip()
    return line


def _without_comment(line: str, delimiter: str) -> str:
    """Remove a `# comment` that follows a number, and unbalanced quotes from a comment line."""
    if line.startswith("# "):
        leaves_quote_open = '"' in QUOTED_CELL.sub("", line)
        return line.replace('"', "") if leaves_quote_open else line
    match = _TRAILING_COMMENT.search(line)
    if match and is_number(line[: match.start()].rpartition(delimiter)[2]):
        return line[: match.start()]
    return line


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a multi-line cell contains lines that look like whole rows of numbers."""
    if delimiter == SPACES:
        return False
    for cell in cells:
        _, *inner_lines = cell.split("\n")
        # An address may contain “NY, 10001”, but not as many separators per line as a row has.
        is_as_wide = cell.count(delimiter) >= len(inner_lines) * (len(cells) - 1)
        if is_as_wide and any(_is_mostly_numbers(line.split(delimiter)) for line in inner_lines):
            return True
    return False


def _is_mostly_numbers(parts: list[str]) -> bool:
    return len(parts) > 1 and 2 * sum(map(is_number, parts)) >= len(parts)


def _open_quote_error(line: int) -> InputError:
    return InputError(f'line {line} opens a quote (") that it never closes. Close or remove it.')
