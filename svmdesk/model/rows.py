"""The usable rows of a table: where each comes from, and what is to be learned from them."""

from dataclasses import dataclass

from svmdesk.model.arrays import Indices
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Rows:
    task: Task  # it holds the rows' labels
    rows: Indices  # each row's index in the table, in ascending order
    lines: Indices  # each row's line in the file, counted from 1; 0 for a point added by hand

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def classification(self) -> Classification:
        """The task, for code that applies only to classes."""
        assert isinstance(self.task, Classification)
        return self.task

    @property
    def regression(self) -> Regression:
        """The task, for code that applies only to a label of numbers."""
        assert isinstance(self.task, Regression)
        return self.task

    def point_number(self, point: int) -> int:
        """The number that users see. It is the table's row, so subsets do not renumber points."""
        return int(self.rows[point]) + 1

    def point_name(self, point: int) -> str:
        """The words for a point in a sentence, such as “point 3 (line 4)”."""
        name, line = f"point {self.point_number(point)}", self.lines[point]
        return f"{name} (line {line})" if line else name

    def short_name(self, point: int) -> str:
        """A point's name in a list: its line in the file, unless it was added by hand."""
        return f"line {line}" if (line := self.lines[point]) else self.point_name(point)
