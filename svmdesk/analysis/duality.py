"""The dual side of an optimum: each point's case of the conditions, and the two objectives."""

import math
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.arrays import Indices
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.machine import Machine, balancing_weights

_ROUNDING = 1e-12


class Case(IntEnum):
    AT_C = 0
    BETWEEN = 1
    ZERO = 2


@dataclass(frozen=True, eq=False)
class Duality:
    """Its figures are fractions wherever the answer has been proved in them."""

    machine: Machine
    exact: Exact | ExactPolynomial | None

    @cached_property
    def caps(self) -> tuple[float, float] | None:
        """The most that α can be in the −1 and in the +1 class; None under a hard margin."""
        machine, C = self.machine, self.machine.settings.C
        if machine.settings.hard:
            return None
        if not machine.settings.balanced:
            return C, C
        negative, positive = balancing_weights(machine.everyone)[list(machine.pair)].tolist()
        return C * negative, C * positive

    @cached_property
    def cases(self) -> NDArray[np.int8]:
        alpha = self.machine.solution.alpha
        cases = np.where(alpha > 0, np.int8(Case.BETWEEN), np.int8(Case.ZERO))
        if self.caps is not None:
            caps = np.array(self.caps)[self.machine.points.membership]
            cases[alpha >= caps * (1 - _ROUNDING)] = Case.AT_C
        return cases

    @cached_property
    def counts(self) -> list[int]:
        """How many points are in each Case."""
        return [int(np.count_nonzero(self.cases == case.value)) for case in Case]

    @cached_property
    def _groups(self) -> list[tuple[Case, int, Indices]]:
        machine, groups = self.machine, []
        for case in Case:
            members = np.flatnonzero(self.cases == case.value)
            if case is Case.BETWEEN:
                members = members[np.argsort(-machine.solution.alpha[members], kind="stable")]
            classes = machine.points.membership[members]
            groups += [(case, place, members[classes == place]) for place in (1, 0)]
        return groups

    @cached_property
    def order(self) -> Indices:
        """The points by case, then by class, then by falling α."""
        return np.concatenate([members for _, _, members in self._groups])

    @cached_property
    def slots(self) -> Indices:
        """Each point's place in the order."""
        slots = np.empty_like(self.order)
        slots[self.order] = np.arange(len(slots))
        return slots

    @cached_property
    def runs(self) -> list[tuple[Case, int, range]]:
        """The stretches of the order that have one case and one class."""
        runs, start = [], 0
        for case, place, members in self._groups:
            if len(members):
                runs.append((case, place, range(start, start := start + len(members))))
        return runs

    def alpha(self, point: int) -> float | Fraction:
        return self.exact.alpha[point] if self.exact else float(self.machine.solution.alpha[point])

    def margin(self, point: int) -> float | Fraction:
        """y·f(x)."""
        return self.exact.margins[point] if self.exact else float(self.machine.margins[point])

    def alpha_sum(self, points: Indices) -> float | Fraction:
        if self.exact is None:
            return float(self.machine.solution.alpha[points].sum())
        return sum(np.array(self.exact.alpha)[points], Fraction(0))

    def slack_sum(self, points: Indices | slice) -> float | Fraction:
        if self.exact is None:
            return float(self.machine.solution.slack[points].sum())
        margins = np.array(self.exact.margins)[points]
        return sum(1 - margins[margins < 1], Fraction(0))

    @cached_property
    def class_sums(self) -> tuple[float | Fraction, float | Fraction]:
        """Σα over the −1 class and over the +1 class."""
        negative, positive = (np.flatnonzero(self.machine.points.membership == k) for k in (0, 1))
        return self.alpha_sum(negative), self.alpha_sum(positive)

    @property
    def imbalance(self) -> float | Fraction:
        """Σαy, which is 0 where only rounding is left of it."""
        negative, positive = self.class_sums
        return 0.0 if math.isclose(negative, positive, rel_tol=1e-9) else positive - negative

    @property
    def half_norm(self) -> float | Fraction:
        return self.exact.norm_squared / 2 if self.exact else self.machine.half_norm

    @cached_property
    def penalty(self) -> float | Fraction:
        if self.exact is None:
            return 0.0 if self.machine.settings.hard else self.machine.penalty
        pairs = zip(self.exact.costs or (), self.exact.margins, strict=False)
        return sum((cost * (1 - margin) for cost, margin in pairs if margin < 1), Fraction(0))

    @property
    def primal(self) -> float | Fraction:
        return self.half_norm + self.penalty

    @property
    def dual(self) -> float | Fraction:
        return sum(self.class_sums) - self.half_norm


@lru_cache(maxsize=1)  # the answer stays the same while the selection moves
def duality_of(analysis: Analysis) -> Duality:
    return Duality(analysis.required_machine(), analysis.exact)
