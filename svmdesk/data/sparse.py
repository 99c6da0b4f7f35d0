"""Sparse tables, whose columns of numbers are views of one shared matrix.

Such a column works wherever any other does, but reading its `numbers` takes time for every row.
Code that goes through all columns therefore takes the plain ones together, and the rest one by one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.number import USUAL_CODES, NumberKind
from svmdesk.data.limits import MAX_CELLS, MAX_FEATURES
from svmdesk.data.table import Column, SparseNumbers, Table
from svmdesk.model.arrays import Floats, Indices, Mask, Matrix, Sparse

# Below these, dense rows are quicker, and small in any case.
_FEWEST_COLUMNS, _FEWEST_CELLS, _FEWEST_CELLS_PER_ENTRY = 32, 200_000, 4


def stays_sparse(rows: int, columns: int, entries: int) -> bool:
    """Whether a matrix with so many entries that are not 0 is held as a sparse one."""
    cells = rows * columns
    if cells > MAX_CELLS or columns > MAX_FEATURES:
        return True
    is_large = columns >= _FEWEST_COLUMNS and cells >= _FEWEST_CELLS
    return is_large and cells >= _FEWEST_CELLS_PER_ENTRY * entries


def matrix_columns(X: Any, names: Sequence[str]) -> list[Column]:
    """The columns of a SciPy matrix of doubles: views if it stays sparse, and else dense."""
    from scipy.sparse import csr_array

    matrix = csr_array(X.T.tocsr(copy=True))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not stays_sparse(X.shape[0], len(names), matrix.nnz):
        return [Column(name, name, own) for name, own in zip(names, matrix.toarray(), strict=True)]
    return views_of(matrix, names)


def views_of(matrix: Sparse, names: Sequence[str]) -> list[Column]:
    """A column for each row of a canonical matrix."""
    return [Column(name, name, SparseNumbers(matrix, index)) for index, name in enumerate(names)]


@dataclass(frozen=True, eq=False)
class Block:
    """The columns of a table that are views."""

    matrix: Sparse  # a row for each view
    sources: Indices  # for each of the table's columns, its row of `matrix`, or −1

    @cached_property
    def could_be_plain(self) -> Mask:
        matrix = self.matrix
        is_mostly_zero: Mask = self.of_columns(2 * np.diff(matrix.indptr) < matrix.shape[1], False)
        return is_mostly_zero & ~self.holding(np.isin(matrix.data, USUAL_CODES))

    def of_columns(self, values: Any, otherwise: Any) -> Any:
        """Values for the rows of `matrix`, rearranged for the columns of the table."""
        return np.append(values, otherwise)[self.sources]

    def holding(self, is_entry: Mask) -> Mask:
        """For each of the table's columns, whether it is a view with one of these entries."""
        found = np.zeros(self.matrix.shape[0], np.bool_)
        found[self.matrix.indptr.searchsorted(np.flatnonzero(is_entry), "right") - 1] = True
        holds: Mask = self.of_columns(found, False)
        return holds


_BLOCKS = WeakKeyDictionary[Table, Block | None]()


def block_of(table: Table) -> Block | None:
    if table not in _BLOCKS:
        views = [column.view for column in table.columns]
        first = next(filter(None, views), None)
        sources = np.array([-1 if view is None else view.row for view in views], np.intp)
        _BLOCKS[table] = first and Block(first.matrix, sources)
    return _BLOCKS[table]


def count_cells(table: Table) -> int:
    """The cells that count towards the limit: all but the 0s of the views."""
    if (block := block_of(table)) is None:
        return len(table.lines) * len(table.columns)
    return len(table.lines) * int(np.count_nonzero(block.sources < 0)) + block.matrix.nnz


def plain_columns(table: Table, kinds: Sequence[ColumnKind] = ()) -> Mask:
    """For each column, whether it is a view that is mostly 0, and is read just as it is stored.

    Such a column holds no code for a gap, and is neither an identifier, a group nor a time.
    """
    if (block := block_of(table)) is None:
        return np.zeros(len(table.columns), np.bool_)
    is_plain = block.could_be_plain.copy()
    start, is_kept_by = 0, dict[ColumnKind, Mask]()
    for kind, run in groupby(kinds):
        if kind not in is_kept_by:
            is_kept_by[kind] = _is_read_as_stored(block, kind)
        own = slice(start, start := start + len(list(run)))
        is_plain[own] &= is_kept_by[kind][own]
    return is_plain


@lru_cache
def keeps_zeros(kind: ColumnKind) -> bool:
    """Whether it reads 0 as the number 0, and not as a category or a gap."""
    return isinstance(kind, NumberKind) and not np.isnan(_read(kind, np.zeros(1))).any()


def _is_read_as_stored(block: Block, kind: ColumnKind) -> Mask:
    if not keeps_zeros(kind):
        return np.zeros(len(block.sources), np.bool_)
    if not kind.missing:
        return np.ones(len(block.sources), np.bool_)
    entries = block.matrix.data
    return ~block.holding(np.isnan(_read(kind, entries)) & ~np.isnan(entries))


def _read(kind: ColumnKind, numbers: Floats) -> Floats:
    return kind.read(Column("", "", numbers), ".").numbers


def without_plain(
    table: Table, kinds: Sequence[ColumnKind] = (), among: Iterable[int] | None = None
) -> list[int]:
    """The columns that must be looked at one by one, of all or of those `among`."""
    indices = np.arange(len(table.columns)) if among is None else np.fromiter(among, np.intp)
    return list(indices[~plain_columns(table, kinds)[indices]].tolist())


class CellsBuilder:
    """Puts together the cells of some rows and columns of a table, dense or sparse as suits them.

    `plain` has, for each column of the result, the index of one of the table's plain columns, or
    else −1. Each of the latter is 0 until it is `put`.
    """

    def __init__(self, table: Table, rows: Indices, plain: Indices, put_count: int) -> None:
        self._shape = len(rows), len(plain)
        self._rows = slice(None) if len(rows) == len(table.lines) else rows
        self._positions = np.flatnonzero(plain >= 0)
        self._plain: Sparse | None = None
        self._entries: list[tuple[int, Indices, Floats]] = []
        self._dense: Floats | None = None
        if len(self._positions) and (block := block_of(table)):
            self._plain = block.matrix[block.sources[plain[self._positions]]].T.tocsr()
            if not isinstance(self._rows, slice):
                self._plain = self._plain[rows]
        entries = len(rows) * put_count + (0 if self._plain is None else self._plain.nnz)
        if put_count == len(plain) and block_of(table) is None:
            self._dense = np.empty(self._shape)
        elif not stays_sparse(*self._shape, entries):
            self._dense = np.zeros(self._shape)

    def put(self, position: int, numbers: Floats) -> None:
        """`numbers` has one for each row of the table."""
        numbers = numbers[self._rows]
        if self._dense is not None:
            self._dense[:, position] = numbers
        else:
            self._entries.append((position, rows := np.flatnonzero(numbers), numbers[rows]))

    def finish(self) -> Matrix:
        if self._dense is not None:
            if self._plain is not None:
                entries = self._plain.tocoo()
                self._dense[entries.row, self._positions[entries.col]] = entries.data
            return self._dense
        from scipy.sparse import csr_array

        cells: Sparse = csr_array(self._shape)
        if (plain := self._plain) is not None:
            columns = self._positions.astype(plain.indices.dtype)[plain.indices]
            cells = csr_array((plain.data, columns, plain.indptr), shape=self._shape)
        if self._entries:
            positions, rows, numbers = zip(*self._entries, strict=True)
            places = np.concatenate(rows), np.repeat(positions, [len(each) for each in rows])
            at = places[0].astype(np.int32), places[1].astype(np.int32)
            cells = cells + csr_array((np.concatenate(numbers), at), shape=self._shape)
        return cells
