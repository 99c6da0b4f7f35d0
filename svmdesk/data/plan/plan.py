"""The plan: what is predicted, each column's role and kind, and how rows are held out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from svmdesk.data.classes import class_indices, class_key
from svmdesk.data.kinds.base import ColumnKind, blanked
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.plan.reason import CONTESTED, IDENTIFIER, SAVED, Reason
from svmdesk.data.plan.validation import Validation
from svmdesk.data.table import Column, Table, number_text
from svmdesk.model.arrays import Floats
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.registry import TASKS
from svmdesk.model.tasks.task import Task


class Role(StrEnum):
    LABEL = "label"
    FEATURE = "feature"
    GROUP = "group"
    TIME = "time"
    UNUSED = "unused"


def split_classes(at_least: float) -> tuple[str, str]:
    """The names of the +1 and the −1 class of a number that is split at this value."""
    return f"at least {number_text(at_least)}", f"below {number_text(at_least)}"


@dataclass(frozen=True)
class Plan:
    """How a table is used for training.

    Columns are given by index. Two plans that differ only in their reasons are equal.
    """

    label: int | None  # None only for a task that needs none
    # The +1 class alone, against all the rest; the +1 and the −1 class; or three or more.
    # There are none if the label is a number to predict, or is not used.
    classes: tuple[str, ...]
    features: tuple[int, ...]  # the group and the time may be among them
    kinds: tuple[ColumnKind, ...]  # one for each column of the table
    fill: bool = False  # whether rows with gaps are kept
    validation: Validation = field(default_factory=Validation)
    # By column. A plan from an older project has none, and counts as decided in every part.
    role_reasons: Mapping[int, Reason] = field(default_factory=dict, compare=False, repr=False)
    kind_reasons: Mapping[int, str] = field(default_factory=dict, compare=False, repr=False)
    validation_reason: Reason = field(default=SAVED, compare=False, repr=False)
    task: str = Classification.NAME  # a key of TASKS
    select: int | None = None  # if set, each model keeps only so many of the features
    at_least: float | None = None  # if set, the label's numbers are split here into two classes
    task_reason: Reason = field(default=SAVED, compare=False, repr=False)

    @property
    def task_type(self) -> type[Task]:
        return TASKS[self.task]

    @property
    def classifies(self) -> bool:
        return self.task == Classification.NAME

    @property
    def predicts_numbers(self) -> bool:
        return self.task_type.PREDICTS_NUMBERS

    @property
    def required_label(self) -> int:
        """The label, for code that never meets a plan without one."""
        assert self.label is not None
        return self.label

    @property
    def target(self) -> object:
        """What is predicted. Plans that are equal in this give the rows the same labels."""
        return self.task, self.label, self.classes, self.at_least

    @property
    def has_several_classes(self) -> bool:
        return len(self.classes) > 2

    @property
    def is_a_plane(self) -> bool:
        """Whether the features are one or two numbers, so that a picture shows them as they are."""
        return len(self.features) <= 2 and not self.text

    @property
    def keeps_case(self) -> bool:
        """Whether class names are case-sensitive."""
        return self.label is not None and self.kinds[self.label].keeps_case

    @cached_property
    def text(self) -> frozenset[int]:
        """The features whose cells are not numbers."""
        return frozenset(index for index in self.features if not self.kinds[index].holds_numbers)

    @cached_property
    def for_training(self) -> "Plan":
        """The plan without its folds. Plans that are equal in this form give the same model."""
        return replace(self, validation=Validation())

    @property
    def naming_columns(self) -> list[int]:
        """The identifiers and the group, unless they are the label or a feature."""
        reasons = self.role_reasons.items()
        found = {index for index, reason in reasons if reason.summary == IDENTIFIER}
        found |= set() if self.validation.group is None else {self.validation.group}
        return sorted(found - self._feature_set - {self.label})

    @property
    def label_codes(self) -> tuple[str, ...]:
        """The label's codes for a missing value, except any that was chosen as a class."""
        keys = set(map(class_key, self.classes))
        codes = () if self.label is None else self.kinds[self.label].missing
        return tuple(code for code in codes if class_key(code) not in keys)

    def labels_in(self, table: Table) -> Column:
        """The label column, with an empty cell for each of its codes for a missing value."""
        return self.as_labels(table.columns[self.required_label], table.decimal)

    def as_labels(self, column: Column, decimal: str) -> Column:
        """Like `labels_in`, for a column of any table. Split numbers become their classes."""
        column = blanked(column, self.label_codes)
        if self.at_least is None:
            return column
        numbers = self.label_numbers(column, decimal)
        # A point that was added or relabelled by hand holds the name of its class.
        named = class_indices(column, self.classes)
        codes = np.where(np.isnan(numbers), named, numbers < self.at_least).astype(np.int32)
        return replace(column, numbers=np.full(len(codes), np.nan), codes=codes, texts=self.classes)

    def label_numbers(self, column: Column, decimal: str) -> Floats:
        """A label column read as numbers, with NaN for a cell that holds none."""
        kind = self.kinds[self.required_label]
        if not isinstance(kind, NumberKind):
            kind = NumberKind(missing=kind.missing)
        return kind.read(column, decimal).numbers

    def role(self, column: int) -> Role:
        if column == self.label:
            return Role.LABEL
        if column == self.validation.time:
            return Role.TIME
        if column == self.validation.group:
            return Role.GROUP
        return Role.FEATURE if column in self._feature_set else Role.UNUSED

    def role_reason(self, column: int) -> Reason:
        return self.role_reasons.get(column, SAVED)

    @property
    def is_label_contested(self) -> bool:
        """Whether the label was taken for its position despite a rival, and is not confirmed."""
        return self.label is not None and self.role_reason(self.label).summary == CONTESTED

    def reason(self, column: int) -> str:
        """Why the column has its role and, if it is a feature, its kind."""
        of_kind = self.kind_reasons.get(column, "") if self.role(column) is Role.FEATURE else ""
        if column == self.label and self.task_reason.is_guess:
            of_kind = self.task_reason.sentence
        return f"{self.role_reason(column).sentence} {of_kind}".strip()

    @cached_property
    def _feature_set(self) -> frozenset[int]:
        return frozenset(self.features)
