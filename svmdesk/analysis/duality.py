"""The dual view of an optimum: each point's KKT case, and the primal and dual objectives."""

import math
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.machine import Machine
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Flag, Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task

_ROUNDING = 1e-12  # an α within this relative distance of its bound counts as at the bound


class KktCase(IntEnum):
    """A point's KKT case: α = C, 0 < α < C, or α = 0. In regression, read |β| for α."""

    AT_C = 0
    BETWEEN = 1
    ZERO = 2


@dataclass(frozen=True, eq=False)
class Duality:
    """The dual quantities of a machine. They are Fractions if `exact` is given, else floats."""

    machine: Machine
    exact: ExactLinear | ExactPolynomial | None

    @property
    def task(self) -> Task:
        return self.machine.points.task

    @cached_property
    def multipliers(self) -> Floats:
        """Each point's α, or in regression its β, which has a sign."""
        beta = self.machine.beta
        return beta if isinstance(self.task, Regression) else np.abs(beta)

    @cached_property
    def sides(self) -> Codes:
        """For each point, 1 or 0: its class, or else whether its multiplier is not negative."""
        if isinstance(self.task, Classification):
            return self.task.membership
        return (self.multipliers >= 0).astype(np.int16)

    @cached_property
    def loss_arguments(self) -> Floats:
        """What each point's loss depends on: y·f(x), the residual y − f(x), or the score f(x)."""
        machine, task = self.machine, self.task
        if isinstance(task, Regression):
            return task.y(machine.settings) - machine.fitted
        if isinstance(task, Outliers):
            return Flag().decide(machine.fitted[:, None]).scores
        return machine.sides.margins

    @cached_property
    def caps(self) -> tuple[float, float] | None:
        """The bound on the multipliers' size on each of the two `sides`; None for a hard margin."""
        machine, C = self.machine, self.machine.cost
        if machine.settings.hard:
            return None
        if not machine.settings.balanced:
            return C, C
        negative, positive = machine.all_points.classification.balancing_weights[
            list(machine.pair)
        ].tolist()
        return C * negative, C * positive

    @cached_property
    def cases(self) -> NDArray[np.int8]:
        """Each point's KktCase."""
        alpha = np.abs(self.multipliers)
        cases = np.where(alpha > 0, np.int8(KktCase.BETWEEN), np.int8(KktCase.ZERO))
        if self.caps is not None:
            bounds = np.array(self.caps)[self.sides]
            cases[alpha >= bounds * (1 - _ROUNDING)] = KktCase.AT_C
        return cases

    @cached_property
    def counts(self) -> list[int]:
        """How many points are in each KktCase."""
        return [int(np.count_nonzero(self.cases == case.value)) for case in KktCase]

    @cached_property
    def _groups(self) -> list[tuple[KktCase, int, Indices]]:
        groups = []
        for case in KktCase:
            members = np.flatnonzero(self.cases == case.value)
            if case is KktCase.BETWEEN:
                members = members[np.argsort(-np.abs(self.multipliers[members]), kind="stable")]
            classes = self.sides[members]
            groups += [
                (case, class_index, members[classes == class_index]) for class_index in (1, 0)
            ]
        return groups

    @cached_property
    def order(self) -> Indices:
        """The point indices sorted by case, then by side (1 first), then by falling size."""
        return np.concatenate([members for _, _, members in self._groups])

    @cached_property
    def slots(self) -> Indices:
        """Each point's position in `order`."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks))
        return ranks

    @cached_property
    def runs(self) -> list[tuple[KktCase, int, range]]:
        """(case, side, positions in `order`) for each nonempty group of points."""
        runs, start = [], 0
        for case, class_index, members in self._groups:
            if len(members):
                runs.append((case, class_index, range(start, start := start + len(members))))
        return runs

    def alpha(self, point: int) -> float | Fraction:
        return self.exact.alpha[point] if self.exact else float(self.multipliers[point])

    def margin(self, point: int) -> float | Fraction:
        """The point's entry of `loss_arguments`, such as its functional margin y·f(x)."""
        return self.exact.margins[point] if self.exact else float(self.loss_arguments[point])

    def alpha_sum(self, points: Indices) -> float | Fraction:
        if self.exact is None:
            return float(self.multipliers[points].sum())
        return sum(np.array(self.exact.alpha)[points], Fraction(0))

    def slack_sum(self, points: Indices | slice) -> float | Fraction:
        if self.exact is None:
            return float(self.machine.slack[points].sum())
        return sum(np.array(self.exact.slack)[points], Fraction(0))

    @cached_property
    def class_sums(self) -> tuple[float | Fraction, float | Fraction]:
        """The sum of the multipliers' sizes on each of the two `sides`."""
        negative, positive = (self.alpha_sum(np.flatnonzero(self.sides == k)) for k in (0, 1))
        return -negative if negative < 0 else negative, positive

    @property
    def imbalance(self) -> float | Fraction:
        """Σαy or Σβ, reported as 0 if it is within rounding error of 0."""
        negative, positive = self.class_sums
        return 0.0 if math.isclose(negative, positive, rel_tol=1e-9) else positive - negative

    @property
    def half_norm(self) -> float | Fraction:
        """‖w‖²/2."""
        return self.exact.norm_squared / 2 if self.exact else self.machine.half_norm

    @cached_property
    def penalty(self) -> float | Fraction:
        """The objective's slack term, ΣCᵢξᵢ; 0 for a hard margin."""
        if self.exact is None:
            return 0.0 if self.machine.settings.hard else self.machine.penalty
        return self.exact.penalty

    @property
    def primal(self) -> float | Fraction:
        minus_rho = self.machine.b if isinstance(self.task, Outliers) else 0
        return self.half_norm + minus_rho + self.penalty

    @property
    def dual(self) -> float | Fraction:
        task, settings = self.task, self.machine.settings
        if isinstance(task, Regression):
            y = task.y(settings)  # Σβ = 0, so centring y changes nothing but the rounding
            gain = float(self.multipliers @ (y - y.mean()))
            return gain - task.epsilon(settings) * sum(self.class_sums) - self.half_norm
        return (0 if isinstance(task, Outliers) else sum(self.class_sums)) - self.half_norm


@lru_cache(maxsize=1)  # the analysis does not change while the user selects points
def duality_of(analysis: Analysis) -> Duality:
    return Duality(analysis.required_machine(), analysis.exact)
