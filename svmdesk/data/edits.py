"""The user's changes, kept beside the table so that an undo step never copies the data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.sparse import Block, block_of
from svmdesk.data.table import Column, SparseNumbers, Table
from svmdesk.model.arrays import Floats, Indices, Sparse


@dataclass(frozen=True, eq=False)
class Patch:
    """New cells for some rows of one column."""

    rows: Indices
    cells: Column


@dataclass(frozen=True, eq=False)
class Edits:
    """Row numbers never change: new rows go at the end, and removed ones are only hidden."""

    added: int = 0  # how many rows; their cells are in `patches`
    removed: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    patches: Mapping[int, Patch] = field(default_factory=dict)  # by column index

    def with_numbers(self, column: int, rows: Indices, numbers: Floats) -> "Edits":
        return self._patched(column, rows, Column("", "", numbers))

    def with_cells(self, column: int, rows: Indices, cells: Column) -> "Edits":
        return self._patched(column, rows, cells)

    def with_text(self, column: int, rows: Indices, name: str) -> "Edits":
        key = class_key(name)
        if isinstance(key, float):
            return self.with_numbers(column, rows, np.full(len(rows), key))
        codes = np.zeros(len(rows), dtype=np.int32)
        return self._patched(
            column, rows, Column("", "", np.full(len(rows), np.nan), codes, (name,))
        )

    def without_rows(self, rows: Indices) -> "Edits":
        return replace(self, removed=np.union1d(self.removed, rows))

    def _patched(self, column: int, rows: Indices, cells: Column) -> "Edits":
        if not len(rows):
            return self
        earlier = self.patches.get(column)
        # Each step of a drag patches the same rows, so the new patch just replaces the old.
        if earlier is not None and not np.array_equal(earlier.rows, rows):
            every = np.union1d(earlier.rows, rows)
            merged = _with_empty_rows(Column("", "", np.empty(0)), len(every))
            for part in (earlier, Patch(rows, cells)):
                merged = _overwritten(merged, Patch(every.searchsorted(part.rows), part.cells))
            rows, cells = every, merged
        return replace(self, patches={**self.patches, column: Patch(rows, cells)})


def edited(table: Table, edits: Edits) -> Table:
    """The table with its added rows and changed cells. Untouched columns are shared."""
    columns, patches = list(table.columns), dict(edits.patches)
    lines = np.append(table.lines, np.zeros(edits.added, np.intp)) if edits.added else table.lines
    if edits.added:
        columns = [each if each.view else _with_empty_rows(each, edits.added) for each in columns]
    in_views = [i for i, patch in patches.items() if columns[i].view and patch.cells.codes is None]
    if (edits.added or in_views) and (block := block_of(table)):
        matrix = _edited_matrix(block, len(lines), {i: patches.pop(i) for i in in_views})
        columns = [
            column if row < 0 else Column(column.name, column.header, SparseNumbers(matrix, row))
            for column, row in zip(columns, block.sources.tolist(), strict=True)
        ]
    for index, patch in patches.items():
        columns[index] = _overwritten(columns[index], patch)
    return replace(table, columns=tuple(columns), lines=lines)


def changed_rows(table: Table, edits: Edits, columns: Iterable[int]) -> Indices:
    """The file's rows that are not removed and now have another value in any of these columns."""
    count = len(table.lines)
    changed = np.zeros(count, np.bool_)
    for index in edits.patches.keys() & set(columns):
        column, patch = table.columns[index], edits.patches[index]
        for position, row in enumerate(patch.rows.tolist()):
            if row < count and not changed[row]:
                changed[row] = class_key(column.text(row)) != class_key(patch.cells.text(position))
    return np.setdiff1d(np.flatnonzero(changed), edits.removed)


def _edited_matrix(block: Block, length: int, patches: Mapping[int, Patch]) -> Sparse:
    """The views' matrix for a table of this length, with these numbers. Other new cells are 0."""
    old = block.matrix
    csr, shape = type(old), (old.shape[0], length)
    longer = csr((old.data, old.indices, old.indptr), shape=shape)
    if not patches:
        return longer
    views = np.repeat(block.sources[list(patches)], [len(each.rows) for each in patches.values()])
    rows = np.concatenate([each.rows for each in patches.values()])
    numbers = np.concatenate([each.cells.numbers for each in patches.values()])
    entries = longer.tocoo()
    kept = ~np.isin(entries.row.astype(np.int64) * length + entries.col, views * length + rows)
    places = np.hstack([[entries.row[kept], entries.col[kept]], [views, rows]]).astype(np.int32)
    values: Floats = np.concatenate([entries.data[kept], numbers])
    matrix: Sparse = csr((values, (places[0], places[1])), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def _with_empty_rows(column: Column, count: int) -> Column:
    numbers = np.concatenate([column.numbers, np.full(count, np.nan)])
    if column.codes is None:
        return replace(column, numbers=numbers)
    codes = np.concatenate([column.codes, np.full(count, -1, dtype=np.int32)])
    return replace(column, numbers=numbers, codes=codes)


def _overwritten(column: Column, patch: Patch) -> Column:
    cells, numbers = patch.cells, column.numbers.copy()
    numbers[patch.rows] = cells.numbers
    if column.codes is None and cells.codes is None:
        return replace(column, numbers=numbers)
    codes = np.full(len(numbers), -1, np.int32) if column.codes is None else column.codes.copy()
    texts = column.texts + tuple(text for text in cells.texts if text not in column.texts)
    renumbered = np.array([*map(texts.index, cells.texts), -1])  # index −1 (no text) stays −1
    codes[patch.rows] = -1 if cells.codes is None else renumbered[cells.codes]
    return replace(column, numbers=numbers, codes=codes, texts=texts)
