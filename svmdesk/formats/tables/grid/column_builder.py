"""Collects one column's cells, block by block, and detects its decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.booleans import with_one_boolean_spelling
from svmdesk.data.spelling import has_leading_zero, read_number, with_unlike_units
from svmdesk.data.table import Column, Declared
from svmdesk.model.arrays import Floats
from svmdesk.runtime.progress import Progress

_VOTES_NEEDED = 25
_PROBES = 16
_TEXTS_PER_PROGRESS_CALL = 2048
_PLAIN_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]*[1-9]0*")
_PADDED_NUMBER = re.compile(r"\0 *0[0-9]+ *\0")
_OTHER_MARK = {".": ",", ",": "."}

Codes = NDArray[np.int32]


class ColumnBuilder:
    """Builds a Column. Plain numbers are converted at once, and other texts in `finish`.

    Each distinct text is stored and parsed only once. `decimal` is the decimal mark, or None to
    detect it. `verbatim` keeps the spelling of every cell. With `trust_points`, 1.200 means 1.2
    unless other cells show a decimal comma.
    """

    def __init__(self, decimal: str | None, *, verbatim: bool, trust_points: bool) -> None:
        self.decimal = decimal
        # The first text, such as 1,234, whose value depends on the decimal mark, and its row.
        self.ambiguous: tuple[str, int] | None = None
        # Whether most, or all, cells of the latest block were plain numbers.
        self._mostly_plain = self.all_plain = False
        self.has_percentages = False
        self.verbatim = verbatim
        self.declared: Declared = None
        self._has_leading_zeros = False
        self._trust_points = trust_points
        self._rows = 0
        self._numbers: list[Floats] = []
        self._codes: list[tuple[int, Codes]] = []  # (first row, codes) of each block that has texts
        self.texts: dict[str, int] = {}

    def takes_floats(self, *, has_points: bool) -> bool:
        """Whether the caller may parse the next block as float() does, and call `add_numbers`."""
        if self._has_leading_zeros:
            return False
        if self.decimal is None:
            return self._mostly_plain and (self._trust_points or not has_points)
        return self._mostly_plain and self.decimal == "."

    def add_numbers(self, numbers: Floats) -> None:
        self._numbers.append(numbers)
        self._rows += len(numbers)

    def add_texts(self, cells: Sequence[str]) -> None:
        if self.decimal is None and cells:
            self._detect_decimal(cells)
        self._has_leading_zeros = self._has_leading_zeros or _has_padded_number(cells)
        if self.verbatim or self._has_leading_zeros or self._look_like_text(cells):
            self._add(np.full(len(cells), np.nan), cells)
        else:
            self._add(self._plain_numbers(cells), cells)

    def add_mixed(self, cells: Sequence[str | float]) -> None:
        """Append a workbook's cells.

        Only those stored as text are evidence for the decimal mark.
        """
        texts = [cell if isinstance(cell, str) else "" for cell in cells]
        if all(isinstance(cell, str) for cell in cells):
            self.add_texts(texts)
            return
        if self.decimal is None:
            self._detect_decimal(texts)
        self._has_leading_zeros = self._has_leading_zeros or _has_padded_number(texts)
        numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
        self._add(numbers, texts)

    def is_blank(self) -> bool:
        return not any(map(str.strip, self.texts)) and not self._has_plain_numbers()

    def has_bare_integers(self) -> bool:
        """Whether any number has neither a point nor a comma. Valid while `decimal` is unknown."""
        return self._has_plain_numbers() or any(text.strip().isdecimal() for text in self.texts)

    def _has_plain_numbers(self) -> bool:
        return any(np.isfinite(block).any() for block in self._numbers)

    def finish(self, name: str, header: str, decimal: str, progress: Progress) -> Column:
        numbers = np.concatenate([np.empty(0), *self._numbers])
        if not self.texts:
            return Column(name, header, numbers)
        codes = np.full(len(numbers), -1, np.int32)
        for start, block in self._codes:
            codes[start : start + len(block)] = block
        values = self._read_texts(decimal, progress)
        numbers = np.where(codes >= 0, values[codes], numbers)
        if self.verbatim:
            return Column(name, header, numbers, codes, tuple(self.texts))
        is_word = np.isnan(values)
        if self._has_leading_zeros:  # such a number keeps its text
            is_word |= np.array([has_leading_zero(text.strip()) for text in self.texts])
        if self.has_percentages:  # and so does one that serves as a code
            is_word[[self.texts[text] for text in with_unlike_units(self.texts)]] = True
        if not is_word.any():
            return Column(name, header, numbers)
        new_codes = np.append(np.where(is_word, np.cumsum(is_word) - 1, -1), -1).astype(np.int32)
        words = (text.strip() for text, kept in zip(self.texts, is_word, strict=True) if kept)
        column = Column(name, header, numbers, new_codes[codes], tuple(words))
        return with_one_boolean_spelling(column)

    def _look_like_text(self, cells: Sequence[str]) -> bool:
        """Whether sampled cells of a long block are all text, so converting can be skipped."""
        if len(cells) <= 2 * _PROBES:
            return False
        return bool(np.isnan(self._plain_numbers(cells[:: len(cells) // _PROBES + 1])).all())

    def _add(self, numbers: Floats, cells: Sequence[str]) -> None:
        unread = np.flatnonzero(~np.isfinite(numbers))
        self._mostly_plain = 2 * len(unread) < len(cells)
        self.all_plain = not len(unread)
        if len(unread):
            if len(unread) < len(cells):
                cells = [cells[row] for row in unread.tolist()]
            for text in dict.fromkeys(cells):
                self.texts.setdefault(text, len(self.texts))
            codes = np.full(len(numbers), -1, np.int32)
            codes[unread] = np.fromiter(map(self.texts.__getitem__, cells), np.int32, len(cells))
            self._codes.append((self._rows, codes))
        self.add_numbers(numbers)

    def _detect_decimal(self, cells: Sequence[str]) -> None:
        joined = "".join(cells)
        if "." not in joined and "," not in joined:
            return
        if self._trust_points and "," not in joined and _PLAIN_DECIMAL.fullmatch(cells[0]):
            self.decimal = "."  # the vote below would agree, but is slow for thousands of columns
            return
        votes: Counter[str] = Counter()
        for text in dict.fromkeys(cells):
            if text in self.texts or ("." not in text and "," not in text):
                continue
            with_point, with_comma = read_number(text, "."), read_number(text, ",")
            if with_point == with_comma:
                continue
            if with_comma is None or (self._trust_points and "," not in text):
                votes["."] += 1
            elif with_point is None:
                votes[","] += 1
            elif self.ambiguous is None:
                self.ambiguous = text, self._rows + cells.index(text)
            if votes.total() >= _VOTES_NEEDED:
                break
        if votes:
            self.decimal = "," if votes[","] > votes["."] else "."

    def _plain_numbers(self, cells: Sequence[str]) -> Floats:
        """Convert the cells that float() reads correctly. The others become NaN."""
        joined = "\0".join(cells)
        # float() would take 1_2 for 12, and 1.200 for 1.2 where it means 1200.
        safe = joined.replace("_", "?")
        if self.decimal != ".":
            safe = safe.replace(".", "?")
        if self.decimal == ",":
            safe = safe.replace(",", ".")
        converted = map(float, cells if safe == joined else safe.split("\0"))
        numbers: list[float] = []
        while len(numbers) < len(cells):
            try:
                numbers.extend(converted)  # after a ValueError, this resumes at the next cell
            except ValueError:
                numbers.append(np.nan)
        return np.array(numbers, np.float64)

    def _read_texts(self, decimal: str, progress: Progress) -> Floats:
        values = np.full(len(self.texts), np.nan)
        other_mark = _OTHER_MARK[decimal]
        in_other_style: dict[int, float] = {}
        has_thousands_separators = False
        for code, text in enumerate(self.texts):
            if code % _TEXTS_PER_PROGRESS_CALL == _TEXTS_PER_PROGRESS_CALL - 1:
                progress(None)
            if (number := read_number(text, decimal)) is not None:
                values[code] = number
                self.has_percentages |= "%" in text
                has_thousands_separators = has_thousands_separators or other_mark in text
            elif other_mark in text and (number := read_number(text, other_mark)) is not None:
                in_other_style[code] = number
        # Among 2.5 and 3.5, the cell 1,5 must mean 1.5. Among 1,500 and 2,500 it may be a typo, so
        # it stays unread.
        if not has_thousands_separators:
            values[list(in_other_style)] = list(in_other_style.values())
        return values


def _has_padded_number(cells: Sequence[str]) -> bool:
    return bool(_PADDED_NUMBER.search("\0".join(["", *cells, ""])))
