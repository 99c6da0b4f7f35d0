"""Finds the separator that splits a sample of text best."""

import re
from typing import NamedTuple

from svmdesk.data.spelling import is_comment, is_number
from svmdesk.formats.delimited.records import ONE_COLUMN, QUOTED_CELL, SPACES, Cursor, split_rows
from svmdesk.formats.grid.shape import usual_width
from svmdesk.model.errors import InputError

_CANDIDATES = ("\t", ";", "|", ",", SPACES)  # of equally good ones, the first wins
_FEWEST_LINES = 4
_MOST_LINES = 60
_CHARACTERS_JUDGED = 8_000
_CELLS_JUDGED = 4_000  # in each line
_MOST = 0.6  # of the lines; the rest may be titles and footnotes
_LAST_LINES = 3
_DECIMAL_COMMA = re.compile(r"(?:^|\s)[-+]?\d+,\d+(?:\s|$)")


class _Trial(NamedTuple):
    """What a separator makes of the lines."""

    delimiter: str
    digits: int = -1  # in the numbers of the regular rows; −1 if it splits nothing
    regular: int = 0  # rows of the usual length
    numbered: int = 0  # those of them that hold a number
    fits_end: bool = False  # whether one of the last lines is among them

    @property
    def merit(self) -> tuple[int, int]:
        is_text = self.digits == 0 and self.delimiter != ONE_COLUMN
        return self.digits, self.regular if is_text else 0


def find_delimiter(sample: str, decimal: str | None) -> str:
    """The separator that leaves the most digits in numbers, in rows of equal length."""
    lines = _spread(sample)
    lines = [line for line in lines if not is_comment(line.split(",")[0])] or lines
    candidates = [mark for mark in _CANDIDATES if any(mark in line for line in lines)]
    if SPACES not in candidates and "\t" in candidates:
        candidates.append(SPACES)
    candidates.insert(0 if decimal == "," else len(candidates), ONE_COLUMN)
    trials = [_try(lines, delimiter) for delimiter in candidates]
    best = max(trials, key=lambda trial: trial.merit)
    evenest = _evenest(trials, len(lines))
    if evenest is None:
        return best.delimiter
    # Among text, digits mislead: commas find a title's year, and spaces the 2 in “Type 2”.
    has_few_numbers = 2 * best.numbered < evenest.regular
    splits_phrases = (
        best.delimiter == SPACES
        and best.regular < evenest.regular
        # “1,170 cm” looks like a decimal comma, but then commas would not split the header too.
        and (evenest.regular == len(lines) or not any(map(_DECIMAL_COMMA.search, lines)))
    )
    return (evenest if has_few_numbers or splits_phrases else best).delimiter


def _evenest(trials: list[_Trial], lines: int) -> _Trial | None:
    """The separator that splits most lines alike, down to the end. Spaces come last."""
    even = [trial for trial in trials if trial.fits_end and trial.regular >= _MOST * lines]
    even = [trial for trial in even if trial.delimiter != ONE_COLUMN]
    return max(even, key=lambda t: (t.delimiter != SPACES, t.regular, t.digits), default=None)


def _spread(sample: str) -> list[str]:
    """A few rows from all over the sample, each on one line, and the last one first."""
    if '"' in sample:
        sample = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), sample)
    lines = sample.split("\n")
    affordable = _CHARACTERS_JUDGED * len(lines) // (len(sample) + 1)
    wanted = max(_FEWEST_LINES, min(_MOST_LINES, affordable))
    filled = [line for line in lines if line.strip()]
    return filled[:: -max(1, len(filled) // wanted)]


def _try(lines: list[str], delimiter: str) -> _Trial:
    rows = []
    for line in lines:
        try:
            rows.append(split_rows([line], delimiter, Cursor(""))[0].cells)
        except InputError:
            continue  # a quote that is left open
    if not rows:
        return _Trial(delimiter, 0)
    digits = [_digits_in_numbers(cells[:_CELLS_JUDGED]) for cells in rows]
    numbered = [cells for cells, count in zip(rows, digits, strict=True) if count]
    width = usual_width(rows)
    is_even = width > 1 and sum(len(cells) == width for cells in rows) >= _MOST * len(rows)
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
    return sum(map(str.isdigit, "".join(filter(is_number, cells))))
