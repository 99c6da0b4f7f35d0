"""Rows as points in the space of the features."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.labelled import Labelled, Pair


@dataclass(frozen=True, eq=False)
class Points(Labelled):
    """A data set with its gaps filled and its text encoded, still in the file's units."""

    X: Floats  # points × features, all finite
    features: tuple[str, ...]
    _latest_pair: dict[Pair, "Points"] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def means(self) -> Floats:
        return np.array([column.mean() for column in self.X.T])

    @cached_property
    def spreads(self) -> Floats:
        """Each feature's population standard deviation, exactly 0 for a constant one."""
        return np.array([(column - column[0]).std() for column in self.X.T])

    @cached_property
    def y(self) -> Floats:
        """Of two classes: +1 or −1 for each point."""
        assert len(self.classes) == 2
        return 2.0 * self.membership - 1.0

    @property
    def negative(self) -> str:
        return self.classes[0]

    @property
    def positive(self) -> str:
        return self.classes[1]

    @property
    def is_named_by_sign(self) -> bool:
        return self.classes == ("-1", "1")

    def members(self, pair: Pair) -> Indices:
        return np.flatnonzero((self.membership == pair[0]) | (self.membership == pair[1]))

    def of_pair(self, pair: Pair) -> "Points":
        """The points of two classes. Only the latest pair is kept, as all would fill the memory."""
        if len(self.classes) == 2:
            return self
        if (known := self._latest_pair.get(pair)) is not None:
            return known
        members = self.members(pair)
        points = Points(
            self.label,
            (self.classes[pair[0]], self.classes[pair[1]]),
            (self.membership[members] == pair[1]).astype(np.int16),
            self.rows[members],
            self.lines[members],
            self.X[members],
            self.features,
        )
        self._latest_pair.clear()
        self._latest_pair[pair] = points
        return points
