"""Distinguishes a stray quote from one that opens a multi-line cell.

People type quotes for inches, as ditto marks and by mistake, and many programs write them
unescaped. Under RFC 4180, such a quote would swallow all rows up to the next quote.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from svmdesk.data.spelling import is_missing, is_number

MAX_LINES_COMPARED = 20

_QUOTED_TEXT = r'(?:[^"]++|"")*+'
_CLOSING_QUOTE = re.compile(_QUOTED_TEXT + '"')
_MAX_LINES_SAMPLED = 200


class StrayQuotes:
    """Repairs stray quotes in a block of lines. The block also shows each column's usual values."""

    def __init__(self, block: Sequence[str], delimiter: str) -> None:
        self._block, self._delimiter = block, delimiter
        mark = re.escape(delimiter)
        cell = rf' *+(?:"{_QUOTED_TEXT}"|(?!"))[^{mark}]*+'
        self._before_open_quote = re.compile(rf'(?:{cell}{mark})*+ *+(?="{_QUOTED_TEXT}$)')
        self._cell = re.compile(rf' *+(?:"({_QUOTED_TEXT})" *+|([^{mark}]*+)){mark}')

    def leaves_open(self, line: str) -> bool:
        return '"' in line and bool(self._before_open_quote.match(line))

    def repaired(self, line: str, following: Iterable[str], widths: Collection[int]) -> str:
        """Requote a line that leaves a quote open, if most lines inside the quote look like rows.

        Otherwise the line is returned unchanged. `widths` are the numbers of cells that a row may
        have, or empty if that is not yet known.
        """
        before = self._before_open_quote.match(line)
        assert before is not None
        cells, column = self._split(line), len(self._split(before[0])) - 1
        if len(cells) < 2 or (widths and len(cells) not in widths):
            return line
        inside = [self._split(other) for other in _up_to_closing_quote(following)]
        if 2 * sum(self._is_row_like(other, cells, column) for other in inside) <= len(inside):
            return line
        bare = cells[column][1:]
        if is_number(bare) or (bare and (column, bare) in self._known_values):
            cells[column] = bare  # a quoted value that has lost its closing quote
        return self._delimiter.join('"' + cell.replace('"', '""') + '"' for cell in cells)

    def _is_row_like(self, cells: list[str], first: list[str], quote_column: int) -> bool:
        """Whether a line inside the quote resembles `first`, the row in which the quote opens.

        Prose may hold the right number of commas by chance, so the cells must also fit: numbers
        under the numbers or, if there are none, a value that the column holds elsewhere.
        """
        if len(cells) != len(first):
            return False
        if self._delimiter == "\t":
            return True
        others = [(i, cell) for i, cell in enumerate(cells) if i != quote_column]
        others = [(i, cell) for i, cell in others if not is_missing(cell)]
        if under_numbers := [cell for i, cell in others if is_number(first[i])]:
            return 2 * sum(map(is_number, under_numbers)) > len(under_numbers)
        return any(self._known_values[entry] > 1 for entry in others)

    @cached_property
    def _known_values(self) -> Counter[tuple[int, str]]:
        """How often each (column, value) occurs in a sample of the block."""
        sample = self._block[:_MAX_LINES_SAMPLED]
        return Counter(entry for line in sample for entry in enumerate(self._split(line)))

    def _split(self, line: str) -> list[str]:
        """The cells of one line. A quote that does not enclose a whole cell is ordinary text."""
        matches = self._cell.findall(line + self._delimiter)
        return [quoted.replace('""', '"') or plain for quoted, plain in matches]


def _up_to_closing_quote(lines: Iterable[str]) -> Iterator[str]:
    """The first few non-empty lines that an open quote spans."""
    for line in islice(lines, MAX_LINES_COMPARED):
        if line.strip():
            yield line
        if _CLOSING_QUOTE.match(line):
            return
