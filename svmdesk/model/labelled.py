"""Rows that each belong to a class."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from svmdesk.model.arrays import Codes, Indices

Pair = tuple[int, int]
"""Two places in a list of classes: the −1 class, then the +1 class."""


def pairs_of(class_count: int) -> list[Pair]:
    return list(combinations(range(class_count), 2))


@dataclass(frozen=True, eq=False)
class Labelled:
    """There are at least two classes, but with only two, either may have no rows."""

    label: str
    classes: tuple[str, ...]  # of any two, the later is +1
    membership: Codes  # each row's place among them
    rows: Indices  # each one's row of the table, ascending
    lines: Indices  # each one's 1-based line of the file; 0 for a point added by hand

    @property
    def count(self) -> int:
        return len(self.membership)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many rows each class has."""
        places = range(len(self.classes))
        return tuple(int(np.count_nonzero(self.membership == place)) for place in places)

    def point_number(self, point: int) -> int:
        """It follows the table's rows, so it is the same in a pair and after a deletion."""
        return int(self.rows[point]) + 1

    def point_name(self, point: int) -> str:
        """How a sentence refers to a row."""
        name, line = f"point {self.point_number(point)}", self.lines[point]
        return f"{name} (line {line})" if line else name
