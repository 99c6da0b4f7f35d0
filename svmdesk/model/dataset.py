"""The chosen columns before encoding: numbers, categories and missing values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, dense_row
from svmdesk.model.calendar import date_text
from svmdesk.model.rows import Rows
from svmdesk.model.texts import Texts

Vocabulary = tuple[tuple[str, ...] | None, ...]
"""For each column, its categories in sorted order, or None if it holds numbers."""


@dataclass(frozen=True, eq=False)
class Dataset(Rows):
    columns: tuple[str, ...]
    # Rows × columns: a number, an index into `values`, or NaN if missing. Those of a sparse table
    # are sparse, and mean the same.
    cells: Matrix
    values: Vocabulary
    fills_gaps: bool  # whether missing values are imputed; if not, `cells` has none
    # By name, the columns whose cells are days since 1970, with the aspects that the model uses.
    dates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def has_text(self) -> bool:
        """Whether any column holds categories or dates."""
        return bool(self.dates) or any(values is not None for values in self.values)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the cells are sparse or hold free text. The features are then very many."""
        has_words = any(isinstance(values, Texts) for values in self.values)
        return has_words or not isinstance(self.cells, np.ndarray)

    def text(self, column: int, cell: float) -> str | None:
        """A category or a date as it is shown, and nothing for a gap. None for a number."""
        if cell != cell:
            return ""
        if (values := self.values[column]) is not None:
            return values[int(cell)]
        return date_text(cell) if self.columns[column] in self.dates else None

    def column(self, index: int) -> Floats:
        """One column's cells, dense."""
        return next(self.each_column([index]))

    def each_column(self, indices: list[int]) -> Iterator[Floats]:
        """These columns' cells, dense. Sparse cells are gone through only once for them all."""
        if isinstance(self.cells, np.ndarray):
            return (self.cells[:, index] for index in indices)
        chosen = self.cells[:, indices].T.tocsr()
        return (dense_row(chosen, position) for position in range(len(indices)))

    @cached_property
    def gaps(self) -> Indices:
        """The number of missing values in each column."""
        if not self.fills_gaps:
            return np.zeros(len(self.columns), np.intp)
        if not isinstance(cells := self.cells, np.ndarray):
            return np.bincount(cells.indices[np.isnan(cells.data)], minlength=len(self.columns))
        return np.array([np.count_nonzero(np.isnan(column)) for column in cells.T], np.intp)

    def with_columns(self, columns: Indices) -> "Dataset":
        """The same rows with only these columns, whose indices are in ascending order."""
        if len(columns) == len(self.columns):
            return self
        return replace(
            self,
            columns=tuple(self.columns[index] for index in columns),
            cells=self.cells[:, columns],
            values=tuple(self.values[index] for index in columns),
        )

    def subset(self, points: Indices) -> "Dataset":
        return replace(
            self,
            cells=self.cells[points],
            task=self.task.subset(points),
            rows=self.rows[points],
            lines=self.lines[points],
        )
