"""The failures that are expected, each with a message written for the user."""

from dataclasses import dataclass
from typing import Literal

from svmdesk.model.arrays import Floats, Indices

Setting = Literal[
    "sheet",
    "header",
    "decimal",
    "encoding",
    "transpose",
    "label",
    "classes",
    "features",
    "kind",
    "missing",
    "keep_case",
    "text",
    "numbers_only",
    "fill",
    "skip_gaps",
    "soft",
    "balanced",
    "standardize",
    "smaller_cost",
    "kernel",
    "linear",
    "ungrouped",
    "group_copies",
    "exclude",
    "zero_threshold",
    "search",
    "no_log",
    "classify",
    "regress",
    "outliers",
    "smaller_epsilon",
    "nu",
]


OUT_OF_MEMORY = "There is not enough memory for this. Use fewer rows or columns."
_UNPROVED = (
    "No answer could be proved optimal in double precision, so none is shown. "
    "Standardise the features. If the model has a C, make it smaller."
)


@dataclass(frozen=True)
class Remedy:
    """What the user can set to get further: an option of a command, a button in the window."""

    setting: Setting
    values: tuple[str, ...] = ()  # what it could be set to, where that is known


class InputError(ValueError):
    """A file, option or typed value cannot be used. The message names the cause, and no option."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy

    def about(self, name: str) -> "InputError":
        """The same refusal, headed by the name of its file."""
        return InputError(f"{name}: {self}", self.remedy)


class NotCertified(ArithmeticError):
    """Double precision did not suffice to prove an answer optimal."""

    def __init__(self, message: str = _UNPROVED) -> None:
        super().__init__(message)


class NotSeparable(Exception):
    """The classes overlap, so no hard margin exists.

    `points` are row indices and `weights` sum to 1 within each class. The two weighted means
    coincide, so that point lies in the convex hull of both classes.
    """

    def __init__(self, points: Indices, weights: Floats) -> None:
        super().__init__(points, weights)
        self.points = points
        self.weights = weights

    def among(self, indices: Indices) -> "NotSeparable":
        """The same proof for a larger table, in which these were the rows that were searched."""
        order = indices[self.points].argsort()
        return NotSeparable(indices[self.points][order], self.weights[order])

    def __str__(self) -> str:
        return "The classes overlap, so no hard margin exists."
