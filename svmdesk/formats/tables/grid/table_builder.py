"""Builds a Table from blocks of cells: names its columns, and collects notes and doubts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_missing, read_number
from svmdesk.data.table import Column, Doubt, Table, number_text
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.grid.orange_prefixes import Role, parse_headers
from svmdesk.formats.tables.grid.orientation import doubt_if_transposed
from svmdesk.formats.tables.grid.shape import EmptyTable, Layout, Row
from svmdesk.formats.tables.reading import Reading
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import Remedy

_ROUND_THOUSANDS = re.compile(r"\.\d\d0\b")
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


class TableBuilder:
    """For each block of rows, call `add_lines` and append to `columns`. Then call `finish`."""

    def __init__(
        self,
        layout: Layout,
        reading: Reading,
        *,
        delimiter: str | None = None,
        trust_points: bool = False,
        first_position: int | None = 0,
    ) -> None:
        """`first_position` is the first column's index in a spreadsheet (A is 0), or None.

        It is None for formats that no spreadsheet shows. For `trust_points`, see `ColumnBuilder`.
        """
        self.layout = layout
        self.notes = list(layout.notes)
        self.roles: dict[int, Role] = {}  # by index into `columns`
        if layout.has_unnamed_label_column:
            self.roles[0] = "label"
        decimal, verbatim = reading.options.decimal, reading.verbatim
        self.columns = [
            ColumnBuilder(decimal, verbatim=verbatim, trust_points=trust_points)
            for _ in range(layout.width)
        ]
        self.progress = reading.progress
        self._reading = reading
        self._delimiter = delimiter
        self._first_position = first_position
        self._lines: list[Indices] = []
        self._rows = 0

    def add_lines(self, lines: Indices) -> None:
        self._rows += len(lines)
        check_shape(self._rows, self.layout.filled_width)
        self._lines.append(lines)

    def finish(self, *, keeps_every_row: bool = False) -> Table:
        """With `keeps_every_row`, a final row of totals is not looked for."""
        if not self._rows:
            raise EmptyTable("it has no rows of data. Add one row per point below the header.")
        lines = np.concatenate(self._lines)
        headers = list(self.layout.header or ())
        headers += [""] * (len(self.columns) - len(headers))
        kept = [
            index
            for index, cells in enumerate(self.columns)
            if headers[index] or len(self.columns) == 1 or not cells.is_blank()
        ]
        if not kept:
            raise EmptyTable("it is empty. Choose a file with one row per point.")
        marks = Counter(filter(None, (self.columns[index].decimal for index in kept)))
        decimal = marks.most_common(1)[0][0] if marks else self._likelier_decimal()
        columns: list[Column] = []
        doubts = list(self.layout.doubts)
        parsed_headers = parse_headers([headers[index] for index in kept])
        names = unique_names([parsed.name for parsed in parsed_headers])
        for name, parsed, index in zip(names, parsed_headers, kept, strict=True):
            if parsed.role:
                self.roles.setdefault(index, parsed.role)
            self.progress(None)
            cells = self.columns[index]
            column = cells.finish(name, headers[index], cells.decimal or decimal, self.progress)
            position = None if self._first_position is None else self._first_position + index
            columns.append(
                replace(
                    column,
                    position=position,
                    role=self.roles.get(index),
                    declared=cells.declared or parsed.declared,
                    has_percentages=cells.has_percentages,
                )
            )
            if len(marks) != 1 and self._has_ambiguous_decimal(cells, column):
                if not any(doubt.topic == "decimal" for doubt in doubts):
                    doubts.append(_decimal_doubt(cells, column, lines))
            elif cells.decimal is None and cells.ambiguous:
                self._note_thousands(cells.ambiguous[0], column, decimal)
            if cells.has_percentages:
                self.notes.append(f"Percentages in {column.name} are fractions: 50% is 0.5.")
        table = Table(
            self._reading.name,
            tuple(columns),
            lines,
            has_header=self.layout.header is not None,
            decimal=decimal,
            notes=tuple(self.notes),
            doubts=tuple(doubts),
        )
        return (
            table
            if self._reading.verbatim or keeps_every_row
            else self._with_orientation_checked(_without_totals(table))
        )

    def _with_orientation_checked(self, table: Table) -> Table:
        """Add a doubt if the table looks transposed.

        An explicit header option skips the check: it also confirms that the rows are the points.
        """
        if self._first_position is None or self.roles or self._reading.options.header is not None:
            return table
        start = (table.columns[0].position or 0) - self._first_position
        above = [Row(line, cells[start:]) for line, cells in self.layout.rows_above]
        doubt = doubt_if_transposed(table, [row for row in above if row.cells])
        return replace(table, doubts=(doubt, *table.doubts)) if doubt else table

    def _likelier_decimal(self) -> str:
        return "," if self._delimiter == ";" else "."

    def _has_ambiguous_decimal(self, cells: ColumnBuilder, column: Column) -> bool:
        """Whether the user must choose the decimal mark, for a number such as 1,234."""
        if cells.decimal is not None or cells.ambiguous is None:
            return False
        words = [code for code, text in enumerate(column.texts) if not is_missing(text)]
        if column.codes is not None:
            is_word = np.isin(column.codes, words) & np.isnan(column.numbers)
            if is_word.sum() >= np.isfinite(column.numbers).sum():
                return False  # the column is text under either reading
        if "," in cells.ambiguous[0] or self._delimiter == ";":
            return True
        # 1.234 is an ordinary decimal, but 1.200 in a column with 950 suggests a thousands
        # separator.
        return cells.has_bare_integers() and any(map(_ROUND_THOUSANDS.search, cells.texts))

    def _note_thousands(self, text: str, column: Column, decimal: str) -> None:
        if decimal not in text and (number := read_number(text, decimal)) is not None:
            self.notes.append(f"In {column.name}, {quoted(text)} is read as {number_text(number)}.")


def unique_names(headers: Sequence[str]) -> list[str]:
    """Make unique one-line names: an empty header becomes `column 3`, and a repeat `age (2)`."""
    wanted = [
        " ".join(header.split()) or f"column {position}"
        for position, header in enumerate(headers, 1)
    ]
    reserved = set(wanted)
    names: dict[str, None] = {}
    counts: dict[str, int] = {}  # the last suffix used for each name
    for name in wanted:
        candidate = name
        while candidate in names or (candidate != name and candidate in reserved):
            counts[name] = counts.get(name, 1) + 1
            candidate = f"{name} ({counts[name]})"
        names[candidate] = None
    return list(names)


def _without_totals(table: Table) -> Table:
    """Drop final rows that start with Total, Mean or the like, unless other rows start so too."""
    first = table.columns[0]
    if first.codes is None or len(table.lines) < 3 or not _TOTAL.fullmatch(first.text(-1)):
        return table
    if np.count_nonzero(first.codes == first.codes[-1]) > 1:
        return table
    columns = tuple(
        replace(c, numbers=c.numbers[:-1], codes=None if c.codes is None else c.codes[:-1])
        for c in table.columns
    )
    note = f"Line {table.lines[-1]}, {quoted(first.text(-1))}, was passed over as a summary."
    shorter = replace(table, columns=columns, lines=table.lines[:-1], notes=(*table.notes, note))
    return _without_totals(shorter)


def _decimal_doubt(cells: ColumnBuilder, column: Column, lines: Indices) -> Doubt:
    assert cells.ambiguous is not None
    text, row = cells.ambiguous
    readings = " or ".join(number_text(read_number(text, mark) or 0.0) for mark in ".,")
    return Doubt(
        f"On line {lines[row]}, {quoted(text)} in {column.name} could be {readings}.",
        Remedy("decimal"),
    )
