"""The document: everything that the user has chosen or made. Each change gives a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import count
from operator import attrgetter, is_

import numpy as np

from svmdesk.data.classes import class_key, classes_of
from svmdesk.data.edits import Edits
from svmdesk.data.kinds.registry import guess_kinds
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.reason import Reason
from svmdesk.data.samples import Sample
from svmdesk.data.sheet_options import SheetOptions
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.view_state import ViewState
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tuning.standings import Standings

Position = tuple[float, float]
TrainingInputs = tuple[Table, Edits, Plan, Settings]

# For each task: the columns' names, the label, the classes and the features.
_EMPTY_PLANS: dict[str, tuple[tuple[str, ...], int | None, tuple[str, ...], tuple[int, ...]]] = {
    Classification.NAME: (("x₁", "x₂", "class"), 2, ("circle", "square"), (0, 1)),
    Regression.NAME: (("x", "y"), 1, (), (0,)),
    Outliers.NAME: (("x₁", "x₂"), None, (), (0, 1)),
}
_NEW = Reason("", "", is_guess=False)  # nothing was guessed, so there is nothing to explain


@dataclass(frozen=True)
class UserLine:
    """A boundary w·x + b = 0 that the user drew or typed."""

    name: str
    features: tuple[int, ...]  # the columns that w belongs to
    w: tuple[float, ...]
    b: float
    handles: tuple[Position, Position] | None = (
        None  # two points on a drawn line, whose w has no scale
    )

    @property
    def number(self) -> int:
        """3 for B3."""
        digits = self.name.removeprefix("B")
        return int(digits) if digits.isdecimal() and len(digits) < 10 else 1

    @staticmethod
    def through(
        name: str, features: tuple[int, ...], first: Position, second: Position
    ) -> "UserLine":
        w = np.array([first[1] - second[1], second[0] - first[0]])
        w /= np.hypot(*w)
        return UserLine(name, features, tuple(w.tolist()), -float(w @ first), (first, second))


@dataclass(frozen=True)
class TuningRecord:
    """The record that tuning chose a model by the rows of a table."""

    table: Table
    label: int | None
    search: Standings
    conditions: object = None  # all that the search's scores depend on; None if that is unknown


@dataclass(frozen=True, eq=False)
class Document:
    table: Table  # as it was read
    plan: Plan
    settings: Settings = field(default_factory=Settings)
    edits: Edits = field(default_factory=Edits)
    lines: tuple[UserLine, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    tuning: TuningRecord | None = None
    sample: Sample | None = None  # how the table was drawn, if it is a generated example
    practice: SheetOptions | None = None  # the question, if the points are an exercise to practise

    @staticmethod
    def empty(task: str = Classification.NAME) -> "Document":
        """A plane without points, with the columns that the task needs."""
        names, label, classes, features = _EMPTY_PLANS[task]
        columns = tuple(Column(name, name, np.empty(0)) for name in names)
        table = Table("Untitled", columns, np.empty(0, dtype=np.intp))
        plan = Plan(label, classes, features, guess_kinds(table), task=task)
        reasons = dict.fromkeys(range(len(names)), _NEW)
        plan = replace(plan, role_reasons=reasons, validation_reason=_NEW, task_reason=_NEW)
        return Document.of(table, plan)

    @staticmethod
    def of(table: Table, plan: Plan, doubts: tuple[Doubt, ...] = ()) -> "Document":
        """A new document, with its task's default settings."""
        return Document(table, plan, plan.task_type.DEFAULTS, doubts=doubts)

    @property
    def is_blank(self) -> bool:
        """Whether it is a new plane that holds no points."""
        return len(self.table.lines) == 0 and self.row_count == len(self.edits.removed)

    def with_plan(self, plan: Plan) -> "Document":
        """A copy with this plan, less the settings that were chosen for another task or label."""
        task, before = plan.task_type, self.plan.task_type
        settings = task.adopted(self.settings, before)
        if plan.target != self.plan.target:
            settings = task.with_defaults(settings, task.LABEL_SETTINGS)
        tuning = self.tuning if task is before else None
        return replace(self, plan=plan, settings=settings, tuning=tuning)

    def with_settings_of(self, other: "Document") -> "Document":
        """A copy with another table's settings, less those chosen for its task or its label."""
        task = self.plan.task_type
        settings = task.adopted(other.settings, other.plan.task_type)
        return replace(self, settings=task.with_defaults(settings, task.LABEL_SETTINGS))

    @property
    def row_count(self) -> int:
        return len(self.table.lines) + self.edits.added

    @property
    def class_names(self) -> tuple[str, ...]:
        """The classes that a point can be given. The largest other class stands for “the rest”."""
        if len(self.plan.classes) != 1:
            return self.plan.classes
        (positive,) = self.plan.classes
        keep_case = self.plan.keeps_case
        classes = classes_of(self.table.columns[self.plan.required_label], 100, keep_case=keep_case)
        key = class_key(positive, keep_case)
        rest = [each for each in classes if class_key(each.name, keep_case) != key]
        return positive, max(rest, key=lambda each: each.count).name if rest else "other"

    @property
    def training_inputs(self) -> TrainingInputs:
        """Everything that training depends on. The folds and the threshold are not."""
        return self.table, self.edits, self.plan.for_training, replace(self.settings, threshold=0.0)

    @property
    def search(self) -> Standings | None:
        """The search or grid that the model's score must be corrected for, if any.

        A nearby C, an edited cell or other columns give nearly the same model, which the same rows
        still flatter. So it ends only with another table or label, or an untried kernel.
        """
        tuning = self.tuning
        if not tuning or (tuning.table, tuning.label) != (self.table, self.plan.label):
            return None
        return tuning.search if tuning.search.has_tried(self.settings.kernel) else None

    @property
    def current_search(self) -> Standings | None:
        """Like `search`, but None after any change. Use it to show the search's own scores."""
        tuning = self.tuning
        return tuning.search if tuning and tuning.conditions == self._conditions else None

    def chosen_by(self, search: Standings) -> "Document":
        """A copy with the settings that a search chose, and the record of that choice."""
        chosen = replace(self, settings=search.best.settings)
        tuning = TuningRecord(self.table, self.plan.label, search, chosen._conditions)
        return replace(chosen, tuning=tuning)

    def corrected_for(self, search: Standings) -> "Document":
        """A copy that keeps its settings, but whose score is corrected for a search's choice."""
        return replace(self, tuning=TuningRecord(self.table, self.plan.label, search))

    @property
    def _conditions(self) -> object:
        return self.training_inputs, self.plan.validation.for_tuning(), self.settings.threshold

    def without_threshold(self) -> "Document":
        return replace(self, settings=replace(self.settings, threshold=0.0))

    def same_points(self, other: "Document") -> bool:
        return self.same_columns(other) and self.edits is other.edits

    def is_practice_in(self, view: ViewState) -> bool:
        """Whether it is an exercise whose solution has not been asked for."""
        return self.practice is not None and view.answer_hidden

    def same_source(self, other: "Document") -> bool:
        """Whether both have one table, or samples of one generator."""
        if self.sample is None or other.sample is None:
            return self.table is other.table
        return self.sample.generator == other.sample.generator

    def is_a_slide_from(self, other: "Document") -> bool:
        """Whether a slider's value is all that differs, so that the window has little to update."""
        is_same = all(map(is_, _ALL_BUT_SETTINGS(self), _ALL_BUT_SETTINGS(other)))
        return is_same and self.settings.is_a_slide_from(other.settings)

    def same_columns(self, other: "Document") -> bool:
        return self.table is other.table and self.plan.for_training == other.plan.for_training

    def with_point(
        self,
        cells: Sequence[float | str] | Floats,
        label: float | str | None,
        columns: Sequence[int] = (),
    ) -> "Document":
        """A new row, with a cell for each of the columns; by default, for each feature.

        `label` is a class's name, a number to predict, or None to leave that cell empty.
        """
        row = self.row_count
        grown = replace(self, edits=replace(self.edits, added=self.edits.added + 1))
        for column, cell in zip(columns or self.plan.features, cells, strict=True):
            if cell != 0 or self.table.columns[column].view is None:  # a view's new cell is 0
                grown = grown.with_cell(row, column, cell)
        return grown if label is None else grown.with_cell(row, self.plan.required_label, label)

    def with_cell(self, row: int, column: int, cell: float | str) -> "Document":
        rows = np.array([row])
        if isinstance(cell, str):
            return replace(self, edits=self.edits.with_text(column, rows, cell))
        return replace(self, edits=self.edits.with_numbers(column, rows, np.array([float(cell)])))

    def with_coordinates(self, rows: Indices, X: Floats, columns: Sequence[int] = ()) -> "Document":
        """Set the rows' cells in these columns; by default, in the features."""
        edits = self.edits
        for column, values in zip(columns or self.plan.features, X.T, strict=True):
            edits = edits.with_numbers(column, rows, values.copy())
        return replace(self, edits=edits)

    def with_class(self, rows: Indices, name: str) -> "Document":
        return replace(self, edits=self.edits.with_text(self.plan.required_label, rows, name))

    def without_rows(self, rows: Indices) -> "Document":
        return replace(self, edits=self.edits.without_rows(rows))

    def with_line(self, line: UserLine) -> "Document":
        """Add the line, or replace the one of its name."""
        lines = {each.name: each for each in (*self.lines, line)}
        return replace(self, lines=tuple(lines.values()))

    def without_line(self, name: str) -> "Document":
        return replace(self, lines=tuple(line for line in self.lines if line.name != name))

    def next_line_name(self) -> str:
        taken = {line.name for line in self.lines}
        return next(name for number in count(1) if (name := f"B{number}") not in taken)


_ALL_BUT_SETTINGS = attrgetter(*(each.name for each in fields(Document) if each.name != "settings"))
