"""What the user asks of a plan, as typed."""

from dataclasses import dataclass
from typing import Literal

from svmdesk.data.kinds.base import KindOptions
from svmdesk.model.tasks.registry import TASKS


@dataclass(frozen=True)
class Request:
    """Columns are given by name or 1-based position. None leaves a part as guessed or saved."""

    label: str | None = None
    positive: str | None = None
    negative: str | None = None
    features: str | None = None  # a list such as A,B,3-7
    exclude: str | None = None
    text: bool | None = None  # whether columns that are not plain numbers are features
    fill: bool | None = None
    kinds: tuple[str, ...] = ()  # each COLUMN=KIND
    missing: tuple[str, ...] | None = None  # the codes for a missing value; "" stands for none
    keep_case: bool = False
    group: str | Literal[False] | None = None  # False for no group
    time: str | Literal[False] | None = None
    group_copies: bool | None = None
    select: int | Literal[False] | None = None  # False for all the features
    task: str | None = None  # a key of TASKS
    at_least: float | None = None  # splits a label of numbers into two classes

    @property
    def asks_for_classes(self) -> bool:
        return (self.positive, self.negative, self.at_least) != (None, None, None)

    @property
    def needs_label(self) -> bool:
        return self.task is None or TASKS[self.task].NEEDS_LABEL or self.asks_for_classes

    @property
    def needs_numbers(self) -> bool:
        """Whether the label must hold numbers."""
        is_predicted = self.task is not None and TASKS[self.task].PREDICTS_NUMBERS
        return is_predicted or self.at_least is not None

    @property
    def kind_options(self) -> KindOptions:
        missing = self.missing and tuple(filter(None, map(str.strip, self.missing)))
        return KindOptions(missing, self.keep_case)


NO_REQUEST = Request()
