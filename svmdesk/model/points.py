"""Labelled points, with the names and file lines that they came with."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Points:
    """The rows and columns of a table that are in use. It may be empty or hold one class."""

    X: Floats  # points × features, all finite, in the file's units
    y: Floats  # +1 or −1
    features: tuple[str, ...]
    label: str
    positive: str
    negative: str
    rows: Indices  # each point's row of the table, ascending
    lines: Indices  # each point's 1-based line of the file; 0 for a point added by hand

    @property
    def class_sizes(self) -> tuple[int, int]:
        """How many points are +1, and how many −1."""
        positives = int(np.count_nonzero(self.y > 0))
        return positives, len(self.y) - positives

    @cached_property
    def means(self) -> Floats:
        return np.array([column.mean() for column in self.X.T])

    @cached_property
    def spreads(self) -> Floats:
        """Each feature's population standard deviation, exactly 0 for a constant one."""
        return np.array([(column - column[0]).std() for column in self.X.T])

    def subset(self, points: Indices) -> "Points":
        return replace(
            self,
            X=self.X[points],
            y=self.y[points],
            rows=self.rows[points],
            lines=self.lines[points],
        )

    @property
    def is_named_by_sign(self) -> bool:
        return (self.positive, self.negative) == ("1", "-1")

    def class_name(self, sign: float) -> str:
        return self.positive if sign > 0 else self.negative

    def point_name(self, point: int) -> str:
        """How a sentence refers to a point."""
        line = self.lines[point]
        return f"line {line}" if line else f"point {point + 1}"
