"""Finds named columns in a table that a form or a spreadsheet has exported."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from svmdesk.data.wording import quoted
from svmdesk.formats.tables.cells import Cells, read_cells
from svmdesk.formats.tables.grid.shape import Row
from svmdesk.homework.sets.roster import name_words
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress

Spellings = Mapping[str, Sequence[str]]
"""Each column's name, and its headings in lower case without spaces, the most certain first."""

_MAX_ROWS_ABOVE = 30
# What a form's author adds to a heading: “3. Your margin (a decimal)”.
_DECORATION = re.compile(
    r"^\s*(?:q(?:uestion)?\s*)?\d+[.):]\s*|^\s*\([a-z]\)\s+(?=\w)|\byour\b|(?<=\S)\s*[(\[].*[)\]]",
    re.IGNORECASE | re.DOTALL,
)


class Record(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name


@dataclass(frozen=True)
class NamedTable:
    columns: list[str]
    unused: list[str]  # the other headings, as typed
    records: list[Record]


def read_named(path: Path, spellings: Spellings, progress: Progress) -> NamedTable:
    """The table below the row that has most of these headings. Raises InputError."""

    def fit(row: Row) -> int:
        return len(_positions(row, spellings))

    def header_of(cells: Cells) -> Row:
        return max(cells.rows[:_MAX_ROWS_ABOVE], key=fit)

    cells = read_cells(path, lambda each: fit(header_of(each)), progress)
    header = header_of(cells)
    positions = _positions(header, spellings)
    for name, (first, *others) in positions.items():
        if others:
            both = " and ".join(quoted(header.cells[index]) for index in (first, others[0]))
            raise InputError(f"{path.name}: both {both} could be {name}. Rename or delete one.")
    taken = {indices[0]: name for name, indices in positions.items()}
    records = []
    for row in cells.rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        # Which cell was split cannot be known, so every answer after it would be in doubt.
        if taken and cells.delimiter and len(row.cells) > cells.widths[header.line]:
            raise InputError(
                f"{path.name}: line {row.line} has {len(row.cells)} cells, but the header has "
                f"{len(header.cells)}. Give every column a heading, and put quotes around a cell "
                "that contains the separator."
            )
        texts = {name: "".join(row.cells[index : index + 1]) for index, name in taken.items()}
        if any(texts.values()):
            records.append(Record(row.line, texts))
    unused = [cell for index, cell in enumerate(header.cells) if cell and index not in taken]
    return NamedTable(list(positions), unused, records)


def _positions(row: Row, spellings: Spellings) -> dict[str, list[int]]:
    """For each column that the row names, the cells that have its most certain heading."""
    headings = ["".join(name_words(_DECORATION.sub("", cell))) for cell in row.cells]
    found = {}
    for name, known in spellings.items():
        if spelling := next((each for each in known if each in headings), None):
            found[name] = [index for index, heading in enumerate(headings) if heading == spelling]
    return found
