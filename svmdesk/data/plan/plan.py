"""The plan: what is predicted, each column's role and kind, and how rows are held out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal

from svmdesk.data.classes import class_key
from svmdesk.data.kinds.base import ColumnKind, blanked
from svmdesk.data.plan.reason import IDENTIFIER, SAVED, Reason
from svmdesk.data.plan.validation import Validation
from svmdesk.data.table import Column, Table


class Role(StrEnum):
    LABEL = "label"
    FEATURE = "feature"
    GROUP = "group"
    TIME = "time"
    UNUSED = "unused"


@dataclass(frozen=True)
class Plan:
    """How a table is used for training.

    Columns are given by index. Two plans that differ only in their reasons are equal.
    """

    label: int
    # The +1 class alone, against all the rest; the +1 and the −1 class; or three or more.
    classes: tuple[str, ...]
    features: tuple[int, ...]  # the group and the time may be among them
    kinds: tuple[ColumnKind, ...]  # one for each column of the table
    fill: bool = False  # whether rows with gaps are kept
    validation: Validation = field(default_factory=Validation)
    # By column. A plan from an older project has none, and counts as decided in every part.
    role_reasons: Mapping[int, Reason] = field(default_factory=dict, compare=False, repr=False)
    kind_reasons: Mapping[int, str] = field(default_factory=dict, compare=False, repr=False)
    validation_reason: Reason = field(default=SAVED, compare=False, repr=False)
    task: Literal["classify"] = "classify"
    select: int | None = None  # if set, each model keeps only so many of the features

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
        return self.kinds[self.label].keeps_case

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
        return tuple(code for code in self.kinds[self.label].missing if class_key(code) not in keys)

    def labels_in(self, table: Table) -> Column:
        """The label column, with an empty cell for each of its codes for a missing value."""
        return blanked(table.columns[self.label], self.label_codes)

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

    def reason(self, column: int) -> str:
        """Why the column has its role and, if it is a feature, its kind."""
        of_kind = self.kind_reasons.get(column, "") if self.role(column) is Role.FEATURE else ""
        return f"{self.role_reason(column).sentence} {of_kind}".strip()

    @cached_property
    def _feature_set(self) -> frozenset[int]:
        return frozenset(self.features)
