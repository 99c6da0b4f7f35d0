"""Distinguishes a stray quote from one that opens a multi-line cell.

People type quotes for inches, as ditto marks and by mistake, and many programs write them
unescaped. Under RFC 4180, such a quote would swallow all rows up to the next quote.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from svmdesk.formats.tables.delimited.usual_cells import UsualCells

MAX_LINES_COMPARED = 20

_QUOTED_TEXT = r'(?:[^"]++|"")*+'
_CLOSING_QUOTE = re.compile(_QUOTED_TEXT + '"')


class StrayQuotes:
    """Repairs stray quotes. The `blocks` of lines, which each start a row, show the usual cells."""

    def __init__(self, delimiter: str, blocks: Iterable[Iterable[str]] = ()) -> None:
        self._blocks, self._delimiter = blocks, delimiter
        mark = re.escape(delimiter)
        cell = rf' *+(?:"{_QUOTED_TEXT}"|(?!"))[^{mark}]*+'
        self._before_open_quote = re.compile(rf'(?:{cell}{mark})*+ *+(?="{_QUOTED_TEXT}$)')
        self._cell = re.compile(rf' *+(?:"({_QUOTED_TEXT})" *+|([^{mark}]*+)){mark}')

    def leaves_open(self, line: str) -> bool:
        return '"' in line and bool(self._before_open_quote.match(line))

    def repaired(self, line: str, following: Iterable[str], widths: Collection[int]) -> str:
        """Requote a line that leaves a quote open, if most lines of the quote look like rows.

        Otherwise the line is returned unchanged. `widths` are the numbers of cells that a row is
        known to have, if any.
        """
        widths = {*widths, *self._usual.widths}
        if line.count(self._delimiter) + 1 < min(widths, default=0):
            return line  # a shortcut for tables with many multi-line cells
        before = self._before_open_quote.match(line)
        assert before is not None
        cells, column = self._split(line), len(self._split(before[0])) - 1
        if len(cells) < 2 or (widths and len(cells) not in widths):
            return line
        others = [other for other in islice(following, MAX_LINES_COMPARED) if other.strip()]
        votes = list(self._votes(cells, column, others, widths or {len(cells)}))
        if not others or 2 * sum(votes) <= len(votes):
            return line
        bare = cells[column][1:]
        if self._usual.is_value(column, bare):
            cells[column] = bare  # a quoted value that has lost its closing quote
        return self._delimiter.join('"' + cell.replace('"', '""') + '"' for cell in cells)

    def _votes(
        self, first: list[str], column: int, following: Iterable[str], widths: set[int]
    ) -> Iterator[bool]:
        """Whether each line of the quote is a row, starting with `first`, where the quote opens.

        Only the cells inside the quote are evidence, since those outside it fit their columns
        under either reading. So the first and the last line may have no vote.
        """
        if (vote := self._fits(list(enumerate(first))[column + 1 :], [])) is not None:
            yield vote
        for line in following:
            cells, closing = self._split(line), _CLOSING_QUOTE.match(line)
            inside = list(enumerate(cells))
            ends_cell = closing is not None and self._ends_cell(closing, column)
            if ends_cell:
                inside = inside[:column]
            if len(cells) in widths:
                vote = self._fits(inside, first)
                if vote is not None or not ends_cell:
                    yield bool(vote)
            else:  # it may be a row whose last cells are empty and were left out
                fitting, foreign = self._usual.tally(inside, first)
                yield len(cells) < max(widths) and fitting >= 2 and not foreign
            if closing:
                return

    def _ends_cell(self, closing: re.Match[str], column: int) -> bool:
        """Whether the quote closes at the end of a cell, and in the column where it opened."""
        rest = closing.string[closing.end() :]
        is_at_end = rest.startswith(self._delimiter) or not rest.strip()
        return is_at_end and closing[0].count(self._delimiter) == column

    def _fits(self, cells: list[tuple[int, str]], first: list[str]) -> bool | None:
        """Whether these cells, each with its column, belong there. None if nothing shows it.

        Prose may hold the right number of commas by chance, but hardly the right number of tabs.
        """
        fitting, foreign = self._usual.tally(cells, first)
        if fitting or foreign:
            return fitting > foreign
        return True if cells and self._delimiter == "\t" else None

    @cached_property
    def _usual(self) -> UsualCells:
        return UsualCells([list(block) for block in self._blocks], self._delimiter, self._split)

    def _split(self, line: str) -> list[str]:
        """The cells of one line. A quote that does not enclose a whole cell is ordinary text."""
        matches = self._cell.findall(line + self._delimiter)
        return [quoted.replace('""', '"') or plain for quoted, plain in matches]
