"""Everything that the user has chosen or made. A frozen value: each change gives a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_key, classes_of
from svmdesk.data.edits import Edits
from svmdesk.data.lesson import Lesson
from svmdesk.data.pin import Pin
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.validation import Validation
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.judging.standings import Search
from svmdesk.model.settings import Settings

Place = tuple[float, float]
Subject = tuple[Table, Edits, Choices, Settings]


@dataclass(frozen=True)
class UserLine:
    name: str
    features: tuple[int, ...]  # the columns that w belongs to
    w: tuple[float, ...]
    b: float
    handles: tuple[Place, Place] | None = None  # set while it is drawn, and so has no scale

    @property
    def number(self) -> int:
        """3 for B3."""
        digits = self.name.removeprefix("B")
        return int(digits) if digits.isdecimal() and len(digits) < 10 else 1

    @staticmethod
    def through(name: str, features: tuple[int, ...], first: Place, second: Place) -> "UserLine":
        w = np.array([first[1] - second[1], second[0] - first[0]])
        w /= np.hypot(*w)
        return UserLine(name, features, tuple(w.tolist()), -float(w @ first), (first, second))


@dataclass(frozen=True)
class ViewState:
    """How the canvas was left. It is saved, but is no step of the history."""

    ranges: tuple[float, float, float, float] | None = None  # left, right, bottom, top
    equal_axes: bool = True
    snap: bool = False
    hidden_layers: frozenset[str] = frozenset()
    pair: tuple[str, str] | None = None  # of several classes, the two that are inspected
    extra_layers: frozenset[str] = frozenset()  # those that are off until they are asked for
    answer_hidden: bool = False
    pin: Pin | None = None
    beside: str | None = None  # one of lesson.COMPANIONS
    turn: tuple[float, float] = (30.0, 16.0)  # of the lift, in degrees: round, and from above


@dataclass(frozen=True)
class Finding:
    """A search, which speaks of the model only for as long as its machines stay the same."""

    subject: Subject
    search: Search


@dataclass(frozen=True, eq=False)
class Document:
    table: Table  # as it was read
    choices: Choices
    settings: Settings = field(default_factory=Settings)
    edits: Edits = field(default_factory=Edits)
    lines: tuple[UserLine, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    lesson: Lesson = field(default_factory=Lesson)
    validation: Validation = field(default_factory=Validation)
    finding: Finding | None = None

    @staticmethod
    def empty() -> "Document":
        columns = tuple(Column(name, name, np.empty(0)) for name in ("x₁", "x₂", "class"))
        table = Table("Untitled", columns, np.empty(0, dtype=np.intp))
        return Document(table, Choices(2, ("circle", "square"), (0, 1)))

    @property
    def row_count(self) -> int:
        return len(self.table.lines) + self.edits.added

    @property
    def class_names(self) -> tuple[str, ...]:
        """Those that a point can be given. For “all the rest”, that is the largest among them."""
        if len(self.choices.classes) > 1:
            return self.choices.classes
        (positive,) = self.choices.classes
        classes = classes_of(self.table.columns[self.choices.label], 100)
        rest = [each for each in classes if class_key(each.name) != class_key(positive)]
        return positive, max(rest, key=lambda each: each.count).name if rest else "other"

    @property
    def subject(self) -> Subject:
        """All that the machines depend on. The threshold moves none of them."""
        return self.table, self.edits, self.choices, replace(self.settings, threshold=0.0)

    @property
    def search(self) -> Search | None:
        """The one that chose this very model, if any did."""
        finding = self.finding
        return finding.search if finding and finding.subject == self.subject else None

    def found_by(self, search: Search) -> "Document":
        """With the settings that a search chose."""
        chosen = replace(self, settings=search.best.settings)
        is_finished = search.corrected is not None
        return replace(chosen, finding=Finding(chosen.subject, search) if is_finished else None)

    def without_threshold(self) -> "Document":
        return replace(self, settings=replace(self.settings, threshold=0.0))

    def same_points(self, other: "Document") -> bool:
        return self.same_columns(other) and self.edits is other.edits

    def same_columns(self, other: "Document") -> bool:
        return self.table is other.table and self.choices == other.choices

    def with_point(self, cells: Sequence[float | str] | Floats, name: str) -> "Document":
        """A new row, with a cell for each feature."""
        row = self.row_count
        grown = replace(self, edits=replace(self.edits, added=self.edits.added + 1))
        for column, cell in zip(self.choices.features, cells, strict=True):
            grown = grown.with_cell(row, column, cell)
        return grown.with_class(np.array([row]), name)

    def with_cell(self, row: int, column: int, cell: float | str) -> "Document":
        rows = np.array([row])
        if isinstance(cell, str):
            return replace(self, edits=self.edits.with_text(column, rows, cell))
        return replace(self, edits=self.edits.with_numbers(column, rows, np.array([float(cell)])))

    def with_coordinates(self, rows: Indices, X: Floats) -> "Document":
        edits = self.edits
        for column, values in zip(self.choices.features, X.T, strict=True):
            edits = edits.with_numbers(column, rows, values.copy())
        return replace(self, edits=edits)

    def with_class(self, rows: Indices, name: str) -> "Document":
        return replace(self, edits=self.edits.with_text(self.choices.label, rows, name))

    def without_rows(self, rows: Indices) -> "Document":
        return replace(self, edits=self.edits.without(rows))

    def with_line(self, line: UserLine) -> "Document":
        """Add the line, or replace the one of its name."""
        lines = {each.name: each for each in (*self.lines, line)}
        return replace(self, lines=tuple(lines.values()))

    def without_line(self, name: str) -> "Document":
        return replace(self, lines=tuple(line for line in self.lines if line.name != name))

    def next_line_name(self) -> str:
        taken = {line.name for line in self.lines}
        return next(name for number in count(1) if (name := f"B{number}") not in taken)
