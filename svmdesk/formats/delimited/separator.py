"""Finds the separator that splits a sample of text best."""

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
_NEARLY_ALL = 0.8


class _Trial(NamedTuple):
    """What a separator makes of the lines."""

    delimiter: str
    digits: int = -1  # in the numbers of the regular rows; −1 if it splits nothing
    regular: int = 0  # rows of the usual length
    fits_last: bool = False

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
    rivals = [trial for trial in trials if _overrules(trial, best, len(lines))]
    return max(rivals or [best], key=lambda trial: trial.merit).delimiter


def _overrules(rival: _Trial, best: _Trial, lines: int) -> bool:
    """Among text, digits mislead: spaces find the 2 in “Type 2”, and commas a title's year."""
    if rival.delimiter == ONE_COLUMN or not rival.fits_last:
        return False
    if rival.regular < _NEARLY_ALL * lines or rival.regular <= best.regular:
        return False
    if rival.delimiter == SPACES:
        return best.regular <= (1 - _NEARLY_ALL) * lines
    return rival.digits == 0 or best.regular < _NEARLY_ALL * lines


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
    width = usual_width(numbered or rows)
    usual = usual_width(rows)
    is_usual = [len(cells) == usual for cells in rows]
    if usual > 1 and sum(is_usual) >= _NEARLY_ALL * len(rows):
        width = usual  # any other row with a number is a title, above a table of text
    if width < 2 and delimiter != ONE_COLUMN:
        return _Trial(delimiter)
    regular = [count for cells, count in zip(rows, digits, strict=True) if len(cells) == width]
    count = len(numbered) if delimiter == ONE_COLUMN else len(regular)
    return _Trial(delimiter, sum(regular), count, fits_last=len(rows[0]) == width)


def _digits_in_numbers(cells: list[str]) -> int:
    return sum(map(str.isdigit, "".join(filter(is_number, cells))))
