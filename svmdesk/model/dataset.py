"""The chosen columns before encoding: numbers, categories and missing values."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.rows import Rows

Vocabulary = tuple[tuple[str, ...] | None, ...]
"""For each column, its categories in sorted order, or None if it holds numbers."""


@dataclass(frozen=True, eq=False)
class Dataset(Rows):
    columns: tuple[str, ...]
    cells: Floats  # rows × columns: a number, an index into `values`, or NaN if missing
    values: Vocabulary
    fills_gaps: bool  # whether missing values are imputed; if not, `cells` has none

    @property
    def has_text(self) -> bool:
        return any(values is not None for values in self.values)

    @cached_property
    def gaps(self) -> Indices:
        """The number of missing values in each column."""
        if not self.fills_gaps:
            return np.zeros(len(self.columns), np.intp)
        return np.array([np.count_nonzero(np.isnan(column)) for column in self.cells.T], np.intp)

    def subset(self, points: Indices) -> "Dataset":
        return replace(
            self,
            cells=self.cells[points],
            task=self.task.subset(points),
            rows=self.rows[points],
            lines=self.lines[points],
        )
