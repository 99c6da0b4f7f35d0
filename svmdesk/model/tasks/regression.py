"""The task of predicting a number, by ε-regression."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Decisions, Labels, Task

if TYPE_CHECKING:
    from svmdesk.model.solver.problem import Problem, Space

_SPREAD_OVER_EPSILON = 10
_MOST_STRATA, _LEAST_STRATUM = 20, 10
# The objective grows with the square of the labels, and must neither overflow nor underflow.
_LARGEST_LABEL, _SMALLEST_RANGE = 1e100, 1e-100


@dataclass(frozen=True)
class Estimate:
    """The decision rule of regression: the prediction is the score, or exp of it."""

    log_target: bool = False
    classes: tuple[str, ...] = field(default=(), init=False)

    def decide(self, scores: Floats) -> Decisions:
        return Decisions(self.in_label_units(scores[:, 0]), scores[:, 0])

    def in_label_units(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(scores) if self.log_target else scores

    def in_score_units(self, labels: Floats) -> Floats:
        """The inverse of `in_label_units`. A label without a logarithm gives NaN or −∞."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(labels) if self.log_target else labels


@dataclass(frozen=True, eq=False)
class Regression(Task):
    """The default C and ε follow the spread of these rows' labels, so they differ by fold."""

    NAME = "regress"
    TITLE = "regression"
    MULTIPLIER = "β"
    DEFAULTS = Settings(C=None)
    OWN_SETTINGS = frozenset({"C", "epsilon", "log_target", "weigh_columns"})
    LABEL_SETTINGS = ("C", "epsilon", "log_target")
    PREDICTS_NUMBERS = True

    values: Floats  # each row's label, in the file's units

    @property
    def truth(self) -> Floats:
        return self.values

    def subset(self, indices: Indices) -> Self:
        weights = None if self.weights is None else self.weights[indices]
        return replace(self, values=self.values[indices], weights=weights)

    def check(self, settings: Settings, point_name: Callable[[int], str]) -> None:
        super().check(settings, point_name)
        if settings.log_target and (unfit := np.flatnonzero(self.values <= 0)).size:
            raise InputError(
                f"“{self.label}” is {self.values[unfit[0]]:g} at {point_name(int(unfit[0]))}, "
                "and only a number above 0 has a logarithm.",
                Remedy("no_log"),
            )
        y = self.y(settings)
        if np.abs(y).max() > _LARGEST_LABEL:
            raise InputError(
                f"“{self.label}” goes beyond {_LARGEST_LABEL:g} at "
                f"{point_name(int(np.abs(y).argmax()))}. Use larger units, or correct the cell."
            )
        if 0 < np.ptp(y) < _SMALLEST_RANGE:
            raise InputError(
                f"“{self.label}” varies by less than {_SMALLEST_RANGE:g}. Use smaller units."
            )

    def y(self, settings: Settings) -> Floats:
        """What f is fitted to: the labels, or their logarithms."""
        return self.decision_rule(settings).in_score_units(self.values)

    def label_columns(self, settings: Settings) -> Floats:
        return self.y(settings)[:, None]

    def spread(self, settings: Settings) -> float:
        """s, the population standard deviation of `y`. It is exactly 0 if they are all equal."""
        y = self.y(settings)
        with np.errstate(
            all="ignore"
        ):  # the defaults are shown even for labels that `check` refuses
            spread = float((y - y[0]).std()) if len(y) else 0.0
        return spread if np.isfinite(spread) else 0.0

    def cost(self, settings: Settings) -> float:
        return (self.spread(settings) or 1.0) if settings.C is None else settings.C

    def epsilon(self, settings: Settings) -> float:
        """The half-width of the tube, in the units of `y`."""
        given = settings.epsilon
        return self.spread(settings) / _SPREAD_OVER_EPSILON if given is None else given

    def targets(self, settings: Settings) -> Floats:
        """Each row has one variable for lying above the tube, and one for lying below it."""
        y, epsilon = self.y(settings), self.epsilon(settings)
        return np.concatenate([y - epsilon, y + epsilon])

    def problem(self, space: "Space", costs: Floats | float, settings: Settings) -> "Problem":
        from svmdesk.model.solver.problem import Problem  # late, as the solver is slow to import

        count = len(self.values)
        low, high = np.zeros((2, 2 * count))
        high[:count], low[count:] = costs, -costs
        return Problem(self.targets(settings), low, high, 0.0, space, np.tile(np.arange(count), 2))

    def decision_rule(self, settings: Settings) -> Estimate:
        return Estimate(settings.log_target)

    @cached_property
    def strata(self) -> Codes:
        """Runs of about equally many rows, in the order of their labels. Ties share a stratum."""
        count = len(self.values)
        strata = min(_MOST_STRATA, max(2, count // _LEAST_STRATUM))
        ranks = np.sort(self.values).searchsorted(self.values)
        return (ranks * strata // max(1, count)).astype(np.int16)

    @property
    def contrasts(self) -> Floats:
        """The label's rank and its square. Against all the strata, noise would often win."""
        ordered = np.sort(self.values)
        ranks = ordered.searchsorted(self.values) + ordered.searchsorted(self.values, "right")
        powers = np.vander(ranks / len(ranks) - 1, min(3, len(np.unique(ordered))), increasing=True)
        return np.linalg.qr(powers).Q.T

    def row_scores(self, predicted: Labels, indices: Indices) -> Floats:
        """Their mean over all rows is R², in the label's own units."""
        with np.errstate(over="ignore"):
            errors = (predicted - self.values[indices]) / (self.spread(self.DEFAULTS) or 1.0)
            scores: Floats = 1 - np.square(errors)
        return scores

    def baseline(self, balanced: bool) -> float:
        return 0.0
