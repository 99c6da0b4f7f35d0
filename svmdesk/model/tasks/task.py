"""The interface between a learning task and the code that trains, cross-validates and tunes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Codes, Floats, Indices, Matrix
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.settings import KERNELS, KernelName, Settings

if TYPE_CHECKING:
    from svmdesk.model.solver.problem import Problem, Space

Labels = NDArray[Any]
"""A true or predicted label for each row, in the task's own form: for classes, their indices."""

Part = tuple[int, ...]
"""Identifies one of a task's machines. In classification it is a pair of class indices."""

TASK_SETTINGS = (
    "hard",
    "C",
    "balanced",
    "threshold",
    "epsilon",
    "log_target",
    "nu",
    "weigh_columns",
)
"""The fields of Settings that only some tasks have."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each point's predicted label, and the score that it follows from."""

    predicted: Labels
    scores: Floats

    @staticmethod
    def joined(blocks: "list[Decisions]") -> "Decisions":
        predicted = np.concatenate([block.predicted for block in blocks])
        return Decisions(predicted, np.concatenate([block.scores for block in blocks]))


class DecisionRule(Protocol):
    """Turns scores into predictions. It holds no training rows, so a saved model can keep it."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The names that its predictions index. There are none if it predicts numbers."""
        ...

    def decide(self, scores: Floats) -> Decisions:
        """The predictions for a points × machines matrix of scores."""
        ...


@dataclass(frozen=True, eq=False)
class Task(ABC):
    """What is to be learned from some rows, together with those rows' labels.

    The methods that are not abstract suit a task with one machine and unstratified folds.
    """

    NAME: ClassVar[str]  # in options, JSON and saved files
    TITLE: ClassVar[str]  # in a sentence, such as “… does not apply to regression”
    MULTIPLIER: ClassVar[str] = "α"  # the symbol of a row's dual variable
    DEFAULTS: ClassVar[Settings]
    OWN_SETTINGS: ClassVar[frozenset[str]]  # those of TASK_SETTINGS that apply
    LABEL_SETTINGS: ClassVar[tuple[str, ...]] = ()  # those that lose their sense with the label
    KERNELS: ClassVar[tuple[KernelName, ...]] = KERNELS
    NEEDS_LABEL: ClassVar[bool] = True
    PREDICTS_NUMBERS: ClassVar[bool] = False  # otherwise a label is read as classes
    TOO_FEW_TO_HOLD_OUT: ClassVar[str] = (
        "There are fewer than 2 usable rows, so none can be held out."
    )

    label: str  # the name of the label column
    weights: Floats | None = field(default=None, kw_only=True)  # a factor on each row's C

    @property
    @abstractmethod
    def truth(self) -> Labels:
        """Each row's true label."""

    @abstractmethod
    def subset(self, indices: Indices) -> Self:
        """The same task on some of the rows."""

    # Settings

    @classmethod
    def uses(cls, setting: str) -> bool:
        """Whether this field of Settings applies to the task."""
        return setting in cls.OWN_SETTINGS or setting not in TASK_SETTINGS

    @classmethod
    def adopted(cls, settings: Settings, before: type["Task"]) -> Settings:
        """Another task's settings, carried over to this one.

        A choice of kernel or of standardising is kept if it applies. C and its like are not, as
        each task gives them another meaning.
        """
        if before is cls:
            return settings
        reset: list[str] = [*TASK_SETTINGS]
        if settings.standardize == before.DEFAULTS.standardize:
            reset.append("standardize")
        if settings.kernel not in cls.KERNELS or (
            settings.kernel == before.DEFAULTS.kernel != cls.DEFAULTS.kernel
        ):
            reset += ["kernel", "gamma"]
        return cls.with_defaults(settings, reset)

    @classmethod
    def with_defaults(cls, settings: Settings, names: Sequence[str]) -> Settings:
        """The settings with these fields put back to the task's defaults."""
        return replace(settings, **{name: getattr(cls.DEFAULTS, name) for name in names})

    @abstractmethod
    def cost(self, settings: Settings) -> float:
        """The price of a unit of slack, which bounds each |β|: C, or what stands for it."""

    # Training

    def check(self, settings: Settings, point_name: Callable[[int], str]) -> None:
        """Raise InputError if nothing can be learned from these labels under these settings."""
        if not len(self.truth):
            raise InputError("There is no usable row to learn from.")
        if settings.kernel not in self.KERNELS:
            raise InputError(
                f"The {settings.kernel} kernel does not apply to {self.TITLE}, which needs one "
                f"that falls with distance: {' or '.join(self.KERNELS)}.",
                Remedy("kernel", self.KERNELS),
            )

    def label_columns(self, settings: Settings) -> Floats:
        """The labels as columns of numbers, from which the features' weights are learned."""
        raise InputError(f"Columns are weighed by a label, so that does not apply to {self.TITLE}.")

    @property
    def parts(self) -> Sequence[Part]:
        """The machines to train, in the order in which the decision rule takes their scores."""
        return [()]

    def members(self, part: Part) -> Indices:
        """The indices of the rows that one machine is trained on."""
        return np.arange(len(self.truth))

    def of_part(self, part: Part) -> Self:
        """The task of one machine alone, on that machine's rows."""
        return self

    def part_name(self, part: Part) -> Hashable:
        """A name that survives edits of the rows, by which a machine finds its warm start."""
        return part

    def unchanged_parts(
        self, X: Matrix, before: Self, X_before: Matrix, settings: Settings
    ) -> set[Part]:
        """The parts whose problem an edit has not changed. Their machines are not trained again."""
        return set()

    def cost_factors(self, settings: Settings) -> Floats | None:
        """The factor on each row's C under these settings, or None if all are 1."""
        return self.weights

    @abstractmethod
    def targets(self, settings: Settings) -> Floats:
        """The solver's targets for a task of one part, in runs of one variable for each row."""

    @abstractmethod
    def problem(self, space: "Space", costs: Floats | float, settings: Settings) -> "Problem":
        """The solver's problem for a task of one part. `costs` is C, for each row or for all."""

    @abstractmethod
    def decision_rule(self, settings: Settings) -> DecisionRule: ...

    # Folds

    @property
    def strata(self) -> Codes:
        """Each row's stratum. Every stratum is spread evenly over the folds."""
        return np.zeros(len(self.truth), np.int16)

    @property
    def contrasts(self) -> Floats:
        """What columns are selected by: orthonormal functions of the label, spanning a constant."""
        is_member = self.strata == np.unique(self.strata)[:, None]
        contrasts: Floats = is_member / np.sqrt(is_member.sum(axis=1, keepdims=True))
        return contrasts

    @property
    def most_folds(self) -> int:
        return len(self.truth)

    def for_fold(self, indices: Indices, *, keeps_shares: bool = True) -> Self:
        """The task to train on these rows alone. Its model must predict this task's labels.

        With `keeps_shares`, each stratum should weigh as much as it does among all the rows.
        """
        return self.subset(indices)

    @property
    def constant_score(self) -> float | None:
        """The score to give every point, if these labels leave nothing to learn."""
        return None

    # The metric

    @abstractmethod
    def row_scores(self, predicted: Labels, indices: Indices) -> NDArray[Any]:
        """How good the prediction for each of these rows is, where 1 is perfect.

        Their mean is the task's metric. They are booleans if a prediction is just right or wrong.
        """

    @abstractmethod
    def baseline(self, balanced: bool) -> float:
        """The metric of the best constant prediction."""
