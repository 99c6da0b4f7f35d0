"""Builds columns from rows that list only the cells that are not 0, and from SciPy's matrices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.limits import check_shape
from svmdesk.data.sparse import matrix_columns
from svmdesk.data.spelling import is_missing
from svmdesk.data.table import Column, Table
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.typed_columns import as_doubles
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import no_progress


class SparseRowsBuilder:
    """Call `add_rows` or `add_numbers` for each block of rows, and then `finish`."""

    def __init__(self) -> None:
        self.row_count = self._entry_count = 0
        self._lengths = [0]
        self._indices: list[NDArray[np.int32]] = []
        self._numbers: list[Floats] = []
        self._words: dict[int, dict[int, str]] = {}  # cells that are no number, by index and row

    def add_rows(self, rows: Sequence[Mapping[int, str]]) -> None:
        """Each row maps the indices of its columns to the texts of their cells."""
        texts = list(chain.from_iterable(row.values() for row in rows))
        indices = np.fromiter(chain.from_iterable(rows), np.int32, len(texts))
        cells = ColumnBuilder(".", verbatim=False, trust_points=True)
        cells.add_texts(texts)
        numbers = cells.finish("", "", ".", no_progress).numbers
        lengths = list(map(len, rows))
        unread = np.flatnonzero(np.isnan(numbers))
        unread_rows = self.row_count + np.cumsum(lengths).searchsorted(unread, "right")
        for entry, row in zip(unread.tolist(), unread_rows.tolist(), strict=True):
            if not is_missing(texts[entry]):
                self._words.setdefault(int(indices[entry]), {})[row] = texts[entry]
        self.add_numbers(lengths, indices, numbers)

    def add_numbers(self, lengths: list[int], indices: NDArray[np.int32], numbers: Floats) -> None:
        """Rows of so many entries each, whose indices and numbers follow one another."""
        self._lengths += lengths
        self._indices.append(indices)
        self._numbers.append(numbers)
        self.row_count += len(lengths)
        self._entry_count += int(np.count_nonzero(numbers))

    @property
    def cell_count(self) -> int:
        """The cells that count towards the limit. A column that holds a word is dense."""
        return self._entry_count + self.row_count * len(self._words)

    @property
    def index_range(self) -> range:
        """From the lowest index to the highest. It starts at 1 unless there is a 0."""
        filled = [each for each in self._indices if len(each)]
        lowest = min([1, *(int(each.min()) for each in filled)])
        return range(lowest, 1 + max((int(each.max()) for each in filled), default=0))

    def finish(self, names: Sequence[str], first_index: int = 0) -> list[Column]:
        from scipy.sparse import csr_array

        numbers, indices = np.concatenate(self._numbers), np.concatenate(self._indices)
        self._numbers, self._indices = [], []
        indices -= first_index
        rows = numbers, indices, np.cumsum(self._lengths, dtype=np.int32)
        columns = matrix_columns(csr_array(rows, shape=(self.row_count, len(names))), names)
        for index, words in self._words.items():
            codes = np.full(self.row_count, -1, np.int32)
            codes[list(words)] = np.arange(len(words))
            position = index - first_index
            columns[position] = replace(columns[position], codes=codes, texts=tuple(words.values()))
        return columns


def scipy_columns(X: Any, other_columns: int = 0) -> list[Column]:
    """The columns x1, x2… of a SciPy sparse matrix. The table has so many others beside them."""
    if X.ndim != 2 or not all(X.shape):
        raise InputError("its matrix must have a row for each point, and at least one column.")
    if X.dtype.kind not in "biuf":
        raise InputError("its matrix must hold real numbers.")
    rows, width = X.shape
    check_shape(rows, width + other_columns, X.nnz + rows * other_columns)
    X = X.tocsr(copy=True)
    X.data = as_doubles(X.data)
    return matrix_columns(X, [f"x{position}" for position in range(1, width + 1)])


def table_from_matrix(X: Any, name: str) -> Table:
    """A SciPy sparse matrix as a table, whose columns are matched by position."""
    columns = tuple(scipy_columns(X))
    return Table(name, columns, np.arange(1, X.shape[0] + 1), has_header=False)
