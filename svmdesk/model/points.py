"""Rows as points in feature space."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Matrix, Sparse, dense
from svmdesk.model.rows import Rows
from svmdesk.model.tasks.task import Part


@dataclass(frozen=True, eq=False)
class Points(Rows):
    """A dataset with missing values filled and categories encoded. It is not standardised."""

    X: Matrix  # points × features, all finite; sparse if they are mostly zeros
    features: tuple[str, ...]
    _latest_part: dict[Part, "Points"] = field(default_factory=dict, init=False, repr=False)

    @property
    def dense(self) -> Floats:
        """X as a NumPy array, for code that applies only to few features or few points."""
        return dense(self.X)

    @cached_property
    def means(self) -> Floats:
        if not isinstance(self.X, np.ndarray):
            return self.X.mean(axis=0)
        return np.array([column.mean() for column in self.X.T])

    @cached_property
    def spreads(self) -> Floats:
        """Each feature's population standard deviation. It is exactly 0 for a constant feature."""
        if not isinstance(self.X, np.ndarray):
            return _sparse_spreads(self.X, self.means)
        return np.array([(column - column[0]).std() for column in self.X.T])

    def of_part(self, part: Part) -> "Points":
        """The points that one machine is trained on, such as those of a pair of classes.

        Only the latest result is cached, because those of all pairs could fill the memory.
        """
        if len(self.task.parts) == 1:
            return self
        if (known := self._latest_part.get(part)) is not None:
            return known
        task, own = self.task.of_part(part), self.task.members(part)
        points = replace(self, task=task, rows=self.rows[own], lines=self.lines[own], X=self.X[own])
        self._latest_part.clear()
        self._latest_part[part] = points
        return points


def _sparse_spreads(X: Sparse, means: Floats) -> Floats:
    count, width = X.shape
    zeros = count - np.bincount(X.indices, minlength=width)
    squares = np.bincount(X.indices, np.square(X.data - means[X.indices]), width)
    varies = (X.max(axis=0) - X.min(axis=0)).toarray() > 0
    return np.where(varies, np.sqrt((squares + zeros * np.square(means)) / count), 0.0)
