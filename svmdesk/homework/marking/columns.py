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


class Heading(NamedTuple):
    spellings: Sequence[str]  # in lower case without spaces, the most certain first
    keywords: str = ""  # a pattern that finds the column in the words of a form's question
    may_repeat: bool = False  # then the first column counts


Headings = Mapping[str, Heading]

_MAX_ROWS_ABOVE = 30
# What a form's author adds to a heading: “3. Your margin (a decimal)”.
_DECORATION = re.compile(
    r"^\s*(?:q(?:uestion)?\s*)?\d+[.):]\s*|^\s*(?:\(?[a-z]\)|(?:part|task) \(?[a-z]\b\W*)\s+(?=\w)"
    r"|\byour\b|(?<=\S)\s*[(\[].*[)\]]",
    re.IGNORECASE | re.DOTALL,
)
# A quiz of Google's or Microsoft's exports two such columns beside each answer.
_ABOUT_AN_ANSWER = re.compile(
    r"\[(?:score|feedback)\]$|^(?:points|feedback) - |^(?:marks?|comments?)\b", re.IGNORECASE
)


class Record(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name


@dataclass(frozen=True)
class NamedTable:
    columns: list[str]
    unused: list[str]  # the other headings, as typed
    records: list[Record]
    guessed: dict[str, str]  # the headings that were known only by a keyword, by column name


def read_named(path: Path, headings: Headings, progress: Progress) -> NamedTable:
    """The table below the row that has most of these headings. Raises InputError."""

    def fit(row: Row) -> int:
        return len(_candidates(row, headings))

    def header_of(cells: Cells) -> Row:
        return max(cells.rows[:_MAX_ROWS_ABOVE], key=fit)

    cells = read_cells(path, lambda each: fit(header_of(each)), progress)
    header = header_of(cells)
    rows = [row for row in cells.rows if row.line > header.line and row.cells != header.cells]
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    taken, guessed = {}, {}
    for name, ranks in _candidates(header, headings).items():
        last = len(headings[name].spellings)
        # An anonymous form has an empty column Name, beside the question that asks for it.
        surest = {index: rank for index, rank in ranks.items() if rank < last} or ranks
        used = {index: rank for index, rank in surest.items() if index in filled} or surest
        first, *others = (index for index, rank in used.items() if rank == min(used.values()))
        if others and not headings[name].may_repeat:
            both = " and ".join(quoted(header.cells[index]) for index in (first, others[0]))
            raise InputError(f"{path.name}: both {both} could be {name}. Rename or delete one.")
        taken[first] = name
        if used[first] == last:
            guessed[name] = header.cells[first]
    records = []
    for row in rows:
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
    return NamedTable(list(taken.values()), unused, records, guessed)


def _candidates(row: Row, headings: Headings) -> dict[str, dict[int, int]]:
    """For each column that the row names, the cells that may head it, each with a rank.

    A rank is the place of the cell's spelling. A question that has only a keyword comes last.
    """
    found: dict[str, dict[int, int]] = {name: {} for name in headings}
    for index, cell in enumerate(row.cells):
        if _ABOUT_AN_ANSWER.search(cell):
            continue
        words = name_words(_DECORATION.sub("", cell))
        spelling, question = "".join(words), " ".join(words)
        ranks = {
            name: each.spellings.index(spelling)
            for name, each in headings.items()
            if spelling in each.spellings
        } or {
            name: len(each.spellings)
            for name, each in headings.items()
            if each.keywords and re.search(rf"\b(?:{each.keywords})\b", question)
        }
        if len(ranks) == 1:
            ((name, rank),) = ranks.items()
            found[name][index] = rank
    return {name: ranks for name, ranks in found.items() if ranks}
