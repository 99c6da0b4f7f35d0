"""Reads the rows of delimited text, once their layout is known."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import is_number
from svmdesk.data.table import Table
from svmdesk.formats.tables.delimited.quotes import StrayQuotes
from svmdesk.formats.tables.delimited.records import ONE_COLUMN, SPACES, Cursor, split_rows
from svmdesk.formats.tables.grid.shape import Layout, Row, filled_width
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.model.errors import InputError

BLOCK_SIZE = 1 << 17  # characters: a few milliseconds of work
BLOCK_SIZE_PER_COLUMN = 512  # each block has a fixed cost for each column
_MAX_BLOCK_LINES = 8192


class Body:
    """Reads the rows below the header, block by block: with NumPy if it can, else with `csv`."""

    def __init__(self, builder: TableBuilder, delimiter: str) -> None:
        self._builder = builder
        self._layout: Layout = builder.layout
        self._delimiter = delimiter
        self._header_start = self._layout.header[0] if self._layout.header else None
        self._had_text_among_numbers = (
            False  # text among the last block's numbers predicts more in the next
        )
        self._short_lines: list[int] = []
        self._empty_lines: list[int] = []

    def read(self, cursor: Cursor) -> Table:
        """Add the rows from the cursor to the end of its text, and finish the table."""
        block_size = max(BLOCK_SIZE, BLOCK_SIZE_PER_COLUMN * self._layout.width)
        while not cursor.at_end:
            self._builder.progress(cursor.offset / len(cursor.text))
            # Short lines take more time per character, so limit a block's lines as well as its
            # size.
            line_length = cursor.offset // cursor.line + 1
            block, lines = cursor.take(min(block_size, _MAX_BLOCK_LINES * line_length))
            if self._layout.width > 1 and not block.strip():
                continue
            if not self._add_regular_block(block, lines, cursor.line - len(lines)):
                self.add_rows(split_rows(lines, self._delimiter, cursor, self._layout))
        return self._finish()

    def _add_regular_block(self, block: str, lines: list[str], first_line: int) -> bool:
        """The fast path: parse a block with NumPy.

        Returns False unless every line is a full row.
        """
        if self._layout.width == 1 or self._delimiter == ONE_COLUMN or not lines[0].strip():
            return False
        # Searching for "#" is far faster than for "# ", and usually settles the question.
        if "#" in block and "# " in block:
            return False
        ends_in_quote = StrayQuotes(self._delimiter).leaves_open(lines[-1])
        if ends_in_quote or ('"' in block and ' "' in block):
            return False
        columns = self._builder.columns
        has_points = "." in block
        as_numbers = [cells.takes_floats(has_points=has_points) for cells in columns]
        fields = None
        if any(as_numbers) and not self._had_text_among_numbers:
            fields = self._parse_with_numpy(lines, as_numbers)
        if fields is None:
            fields = self._parse_with_numpy(lines, [False] * len(columns))
        if fields is None or (fields[0].dtype == object and self._has_skipped_rows(fields)):
            return False
        self._builder.add_lines(np.arange(first_line, first_line + len(lines)))
        for cells, field in zip(columns, fields, strict=True):
            self._builder.progress(None)
            if field.dtype == object:
                cells.add_texts(field.tolist())
            else:
                cells.add_numbers(field.copy())
        self._had_text_among_numbers = any(
            numeric and not cells.all_plain
            for cells, numeric in zip(columns, as_numbers, strict=True)
        )
        return True

    def _parse_with_numpy(
        self, lines: list[str], as_numbers: list[bool]
    ) -> list[NDArray[Any]] | None:
        try:
            records = np.loadtxt(
                lines,
                dtype=[("", float if numeric else object) for numeric in as_numbers],
                delimiter=None if self._delimiter == SPACES else self._delimiter,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return None
        fields = [records[field] for field in records.dtype.names or ()]
        are_finite = all(np.isfinite(field).all() for field in fields if field.dtype != object)
        return fields if are_finite and len(records) == len(lines) else None

    def _has_skipped_rows(self, fields: list[NDArray[Any]]) -> bool:
        """Whether the block includes a comment, an empty row or a repeated header."""
        starts = fields[0].tolist()
        unusual = {start for start in set(starts) if not self._starts_data(start)}
        return bool(unusual) and any(
            self._is_skipped([str(field[row]) for field in fields])
            for row, start in enumerate(starts)
            if start in unusual
        )

    def _starts_data(self, first_cell: str) -> bool:
        """Whether the first cell alone proves that the row is data. If not, it may still be."""
        start = first_cell.strip()
        return bool(start) and start[0] not in "#;" and start != self._header_start

    def _is_skipped(self, cells: list[str]) -> bool:
        """Whether the row is empty, a Markdown fence, a comment or a repeated header."""
        layout = self._layout
        filled = filled_width(cells)
        if not filled or cells[0].startswith("```"):
            return True
        if filled == 1 < layout.width and cells[0].startswith(";;"):  # a comment, as in Lisp
            return True
        if layout.is_comment(cells):
            is_own_cell = cells[0].strip() == "#" and self._delimiter != SPACES
            return not (is_own_cell and any(map(is_number, cells)))
        if cells[0] == "#" and self._delimiter == SPACES and not layout.numeric:
            return layout.has_comments  # a comment may have as many words as the table has columns
        # Files that were joined end to end repeat the header.
        return tuple(cell.strip() for cell in cells[:filled]) == layout.header

    def add_rows(self, rows: list[Row]) -> None:
        width = self._layout.width
        kept: list[Row] = []
        for row in rows:
            if len(row.cells) == width > 1 and self._starts_data(row.cells[0]):
                kept.append(row)
            else:
                kept += self._regularised(row)
                check_shape(len(kept), width)  # padding short rows may multiply the number of cells
        if kept:
            lines, cell_rows = zip(*kept, strict=True)
            self._builder.add_lines(np.array(lines, np.intp))
            by_column = zip(*cell_rows, strict=True)
            for cells, texts in zip(self._builder.columns, by_column, strict=True):
                self._builder.progress(None)
                cells.add_texts(texts)

    def _finish(self) -> Table:
        if short := self._short_lines:
            others = f" and {len(short) - 1:,} more have" if len(short) > 1 else " has"
            self._builder.notes.append(
                f"Line {short[0]}{others} fewer than {self._layout.filled_width} cells; "
                "the last ones count as empty."
            )
        return self._builder.finish()

    def _regularised(self, row: Row) -> list[Row]:
        """Turn an irregular row into rows of the table's width.

        A skipped row gives none, and a short row is padded. In a one-column table, the empty lines
        before the row come back with it, as missing values.
        """
        layout = self._layout
        line, cells = row
        filled = filled_width(cells)
        if self._is_skipped(cells):
            if layout.width == 1 and not filled:
                self._empty_lines.append(line)
            return []
        if len(cells) > layout.width and filled > layout.filled_width:
            if any(map(is_number, cells)):
                raise InputError(
                    f"line {line} has {filled} cells where the other rows have "
                    f"{layout.filled_width}. Remove the extra ones, or put quotes around a cell "
                    "that contains the separator."
                )
        elif len(cells) < layout.filled_width and any(map(is_number, cells)):
            self._short_lines.append(line)
        # In a single column, an empty line between two values is a missing value.
        check_shape(len(self._empty_lines), 1)
        gaps = [Row(gap, [""]) for gap in self._empty_lines]
        self._empty_lines.clear()
        return [*gaps, Row(line, (cells + [""] * layout.width)[: layout.width])]
