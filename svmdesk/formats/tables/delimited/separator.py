"""Detects the delimiter from a sample of the text."""

import re
from typing import NamedTuple

from svmdesk.data.kinds.date_spelling import is_date
from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.tables.delimited.records import (
    ONE_COLUMN,
    QUOTED_CELL,
    SPACES,
    Cursor,
    split_rows,
)
from svmdesk.formats.tables.grid.shape import usual_width
from svmdesk.model.errors import InputError

_CANDIDATES = ("\t", ";", "|", ",", SPACES)  # in a tie, the first wins
_MIN_LINES = 4
_MAX_LINES = 60
_CHARACTERS_EXAMINED = 8_000
_CELLS_EXAMINED = 4_000  # in each line
_MIN_REGULAR_SHARE = (
    0.6  # share of lines that must have equal width; the rest may be titles and footnotes
)
_LAST_LINES = 3
_DECIMAL_COMMA = re.compile(r"(?:^|\s)[-+]?\d+,\d+(?:\s|$)")


class _Trial(NamedTuple):
    """The result of splitting the sample with one delimiter."""

    delimiter: str
    digits: int = -1  # digits in the numeric cells of regular rows; −1 if no line is split
    regular: int = 0  # how many rows have the commonest number of cells
    numbered: int = 0  # how many regular rows hold a number
    fits_end: bool = False  # whether one of the sample's last lines is a regular row

    @property
    def score(self) -> tuple[int, int]:
        is_text = self.digits == 0 and self.delimiter != ONE_COLUMN
        return self.digits, self.regular if is_text else 0


def find_delimiter(sample: str, decimal: str | None) -> str:
    """The delimiter that gives rows of equal width with the most digits in numeric cells."""
    lines = _sample_lines(sample)
    lines = [line for line in lines if not is_comment(line.split(",")[0])] or lines
    candidates = [mark for mark in _CANDIDATES if any(mark in line for line in lines)]
    if SPACES not in candidates and "\t" in candidates:
        candidates.append(SPACES)
    candidates.insert(0 if decimal == "," else len(candidates), ONE_COLUMN)
    trials = [_try_delimiter(lines, delimiter) for delimiter in candidates]
    best = max(trials, key=lambda trial: trial.score)
    consistent = _most_consistent(trials, len(lines))
    if consistent is None:
        return best.delimiter
    # Digits mislead in a table of text: commas would split off a title's year, and spaces the 2 in
    # “Type 2”. The delimiter that splits the lines most consistently then wins.
    has_few_numbers = 2 * best.numbered < consistent.regular
    splits_phrases = (
        best.delimiter == SPACES
        and best.regular < consistent.regular
        # “1,170 cm” may hold a decimal comma, unless commas split every line, even the header.
        and (consistent.regular == len(lines) or not any(map(_DECIMAL_COMMA.search, lines)))
    )
    return (consistent if has_few_numbers or splits_phrases else best).delimiter


def _most_consistent(trials: list[_Trial], lines: int) -> _Trial | None:
    """The trial that gives the most rows of equal width, including one of the last lines.

    Any other delimiter is preferred to spaces.
    """
    even = [
        trial for trial in trials if trial.fits_end and trial.regular >= _MIN_REGULAR_SHARE * lines
    ]
    even = [trial for trial in even if trial.delimiter != ONE_COLUMN]
    return max(even, key=lambda t: (t.delimiter != SPACES, t.regular, t.digits), default=None)


def _sample_lines(sample: str) -> list[str]:
    """Evenly spaced rows of the sample, in reverse order, with multi-line cells joined."""
    if '"' in sample:
        sample = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), sample)
    lines = sample.split("\n")
    affordable = _CHARACTERS_EXAMINED * len(lines) // (len(sample) + 1)
    wanted = max(_MIN_LINES, min(_MAX_LINES, affordable))
    filled = [line for line in lines if line.strip()]
    return filled[:: -max(1, len(filled) // wanted)]


def _try_delimiter(lines: list[str], delimiter: str) -> _Trial:
    rows = []
    for line in lines:
        try:
            rows.append(split_rows([line], delimiter, Cursor(""))[0].cells)
        except InputError:
            continue  # a quote that is left open
    if not rows:
        return _Trial(delimiter, 0)
    digits = [_digits_in_numbers(cells[:_CELLS_EXAMINED]) for cells in rows]
    numbered = [cells for cells, count in zip(rows, digits, strict=True) if count]
    width = usual_width(rows)
    is_even = width > 1 and sum(len(cells) == width for cells in rows) >= _MIN_REGULAR_SHARE * len(
        rows
    )
    if numbered and not (is_even and _reaches_end(rows, width)):
        width = usual_width(numbered)  # the table may be shorter than the prose around it
    if width < 2 and delimiter != ONE_COLUMN:
        return _Trial(delimiter)
    regular = [count for cells, count in zip(rows, digits, strict=True) if len(cells) == width]
    with_digits = len(regular) - regular.count(0)
    return _Trial(delimiter, sum(regular), len(regular), with_digits, _reaches_end(rows, width))


def _reaches_end(rows: list[list[str]], width: int) -> bool:
    return any(len(cells) == width for cells in rows[:_LAST_LINES])


def _digits_in_numbers(cells: list[str]) -> int:
    """Count the digits in the cells that are numbers or dates.

    Dates count because otherwise spaces would win as the delimiter by splitting 31 Jan 2024.
    """
    values = (cell for cell in cells if is_number(cell) or is_date(cell))
    return sum(map(str.isdigit, "".join(values)))
