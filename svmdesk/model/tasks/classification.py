"""The task of predicting a class, with one machine for each pair of classes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask, Matrix, are_equal
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Labels, Part, Task
from svmdesk.model.tasks.voting import Pair, Vote, pairs_of

if TYPE_CHECKING:
    from svmdesk.model.solver.problem import Problem, Space


@dataclass(frozen=True, eq=False)
class Classification(Task):
    """There are at least two classes. If there are only two, either may have no rows."""

    NAME = "classify"
    TITLE = "classification"
    DEFAULTS = Settings()
    OWN_SETTINGS = frozenset({"hard", "C", "balanced", "threshold", "weigh_columns"})
    LABEL_SETTINGS = ("threshold",)
    TOO_FEW_TO_HOLD_OUT = (
        "A class has fewer than 2 usable rows, so none can be held out. "
        "Add rows, or choose other classes."
    )

    classes: tuple[str, ...]  # in any pair, the later class is +1
    membership: Codes  # each row's index into `classes`
    # Set in a fold that lacks some classes: the index of each of its classes in the whole dataset.
    original_indices: Codes | None = None

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of rows in each class."""
        indices = range(len(self.classes))
        return tuple(int(np.count_nonzero(self.membership == index)) for index in indices)

    def label_columns(self, settings: Settings) -> Floats:
        """A column of 0 and 1 for each class. With two classes, one column says it all."""
        indices = np.arange(len(self.classes) == 2, len(self.classes))
        columns: Floats = (self.membership[:, None] == indices).astype(np.float64)
        return columns

    @property
    def balancing_weights(self) -> Floats:
        """For each class, the factor on C that gives all classes the same total cost."""
        return len(self.membership) / (len(self.classes) * np.array(self.sizes, np.float64))

    @cached_property
    def y(self) -> Floats:
        """Each row's label as +1 or −1. There must be two classes."""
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

    @property
    def truth(self) -> Codes:
        return self.membership

    def subset(self, indices: Indices) -> Self:
        weights = None if self.weights is None else self.weights[indices]
        return replace(self, membership=self.membership[indices], weights=weights)

    def cost(self, settings: Settings) -> float:
        return math.inf if settings.hard else settings.given_cost

    def check(self, settings: Settings, point_name: Callable[[int], str]) -> None:
        for size, name in zip(self.sizes[::-1], self.classes[::-1], strict=True):
            if not size:
                raise InputError(
                    f"There is no usable point of class “{name}”, and a boundary needs two classes."
                )

    @cached_property
    def parts(self) -> list[Pair]:
        return pairs_of(len(self.classes))

    def members(self, part: Part) -> Indices:
        return np.flatnonzero((self.membership == part[0]) | (self.membership == part[1]))

    def of_part(self, part: Part) -> Self:
        if len(self.classes) == 2:
            return self
        own = self.subset(self.members(part))
        membership = (own.membership == part[1]).astype(np.int16)
        return replace(
            own, classes=self.part_name(part), membership=membership, original_indices=None
        )

    def part_name(self, part: Part) -> tuple[str, str]:
        return self.classes[part[0]], self.classes[part[1]]

    def unchanged_parts(
        self, X: Matrix, before: Self, X_before: Matrix, settings: Settings
    ) -> set[Part]:
        if settings.balanced and (X.shape[0], self.classes) != (X_before.shape[0], before.classes):
            return set()
        unchanged = {
            index
            for index, name in enumerate(self.classes)
            if name in before.classes
            and are_equal(
                X[self.membership == index],
                X_before[before.membership == before.classes.index(name)],
            )
        }
        return {pair for pair in self.parts if unchanged.issuperset(pair)}

    def cost_factors(self, settings: Settings) -> Floats | None:
        """Each row's factor on C: its balancing weight if balanced, or else its own weight."""
        return self._balancing_row_weights if settings.balanced else self.weights

    @cached_property
    def _balancing_row_weights(self) -> Floats:
        return self.balancing_weights[self.membership]

    def targets(self, settings: Settings) -> Floats:
        return self.y

    def problem(self, space: "Space", costs: Floats | float, settings: Settings) -> "Problem":
        from svmdesk.model.classification import classification  # cvxopt is slow to import

        return classification(space, self.y, costs)

    def decision_rule(self, settings: Settings) -> Vote:
        threshold = settings.threshold if len(self.classes) == 2 else 0.0
        return Vote(self.classes, threshold, self.original_indices)

    @property
    def strata(self) -> Codes:
        return self.membership

    @property
    def most_folds(self) -> int:
        """The most folds that can each hold rows of the two largest classes."""
        return sorted(self.sizes)[-2]

    def for_fold(self, indices: Indices, *, keeps_shares: bool = True) -> Self:
        """Classes without rows are left out, and the others keep their share of the total cost.

        Holding rows out tips the class balance against their own class. With a small C that alone
        decides b, so unweighted leave-one-out can score 0% on good data.
        """
        seen = self.subset(indices)
        present = np.flatnonzero(seen.sizes).astype(np.int16)
        if len(present) == 1:  # a decision rule needs a second class, though it has no rows
            present = np.array([0, max(1, present[0])], np.int16)
        if len(present) < len(self.classes):
            classes = tuple(self.classes[index] for index in present)
            membership = present.searchsorted(seen.membership).astype(np.int16)
            seen = replace(seen, classes=classes, membership=membership, original_indices=present)
        if not (keeps_shares and all(seen.sizes)):
            return seen
        sizes, whole_sizes = np.array(seen.sizes), np.array(self.sizes)[present]
        factors = (whole_sizes * sizes.sum()) / (sizes * whole_sizes.sum())
        if (factors == 1).all():
            return seen
        weights = 1.0 if seen.weights is None else seen.weights
        return replace(seen, weights=weights * factors[seen.membership])

    @property
    def constant_score(self) -> float | None:
        return None if all(self.sizes) else float(self.y[0])

    def row_scores(self, predicted: Labels, indices: Indices) -> Mask:
        """Whether each prediction is right, so the metric is accuracy."""
        is_right: Mask = predicted == self.membership[indices]
        return is_right

    def baseline(self, balanced: bool) -> float:
        present = sum(size > 0 for size in self.sizes)
        return 1 / present if balanced else max(self.sizes) / len(self.membership)
