"""The dual view of an optimum: each point's KKT case, and the primal and dual objectives."""

import math
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.arrays import Indices
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.machine import Machine

_ROUNDING = 1e-12  # an α within this relative distance of its bound counts as at the bound


class KktCase(IntEnum):
    """A point's KKT case: α = C, 0 < α < C, or α = 0."""

    AT_C = 0
    BETWEEN = 1
    ZERO = 2


@dataclass(frozen=True, eq=False)
class Duality:
    """The dual quantities of a machine. They are Fractions if `exact` is given, else floats."""

    machine: Machine
    exact: ExactLinear | ExactPolynomial | None

    @cached_property
    def caps(self) -> tuple[float, float] | None:
        """The upper bound on α in the −1 and in the +1 class; None for a hard margin."""
        machine, C = self.machine, self.machine.settings.given_cost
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
        alpha = self.machine.solution.alpha
        cases = np.where(alpha > 0, np.int8(KktCase.BETWEEN), np.int8(KktCase.ZERO))
        if self.caps is not None:
            bounds = np.array(self.caps)[self.machine.points.classification.membership]
            cases[alpha >= bounds * (1 - _ROUNDING)] = KktCase.AT_C
        return cases

    @cached_property
    def counts(self) -> list[int]:
        """How many points are in each KktCase."""
        return [int(np.count_nonzero(self.cases == case.value)) for case in KktCase]

    @cached_property
    def _groups(self) -> list[tuple[KktCase, int, Indices]]:
        machine, groups = self.machine, []
        for case in KktCase:
            members = np.flatnonzero(self.cases == case.value)
            if case is KktCase.BETWEEN:
                members = members[np.argsort(-machine.solution.alpha[members], kind="stable")]
            classes = machine.points.classification.membership[members]
            groups += [
                (case, class_index, members[classes == class_index]) for class_index in (1, 0)
            ]
        return groups

    @cached_property
    def order(self) -> Indices:
        """The point indices sorted by case, then by class (+1 first), then by falling α."""
        return np.concatenate([members for _, _, members in self._groups])

    @cached_property
    def slots(self) -> Indices:
        """Each point's position in `order`."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks))
        return ranks

    @cached_property
    def runs(self) -> list[tuple[KktCase, int, range]]:
        """(case, class index, positions in `order`) for each nonempty group of points."""
        runs, start = [], 0
        for case, class_index, members in self._groups:
            if len(members):
                runs.append((case, class_index, range(start, start := start + len(members))))
        return runs

    def alpha(self, point: int) -> float | Fraction:
        return self.exact.alpha[point] if self.exact else float(self.machine.solution.alpha[point])

    def margin(self, point: int) -> float | Fraction:
        """The point's functional margin, y·f(x)."""
        return self.exact.margins[point] if self.exact else float(self.machine.sides.margins[point])

    def alpha_sum(self, points: Indices) -> float | Fraction:
        if self.exact is None:
            return float(self.machine.solution.alpha[points].sum())
        return sum(np.array(self.exact.alpha)[points], Fraction(0))

    def slack_sum(self, points: Indices | slice) -> float | Fraction:
        if self.exact is None:
            return float(self.machine.solution.slack[points].sum())
        return sum(np.array(self.exact.slack)[points], Fraction(0))

    @cached_property
    def class_sums(self) -> tuple[float | Fraction, float | Fraction]:
        """Σα over the −1 class and over the +1 class."""
        negative, positive = (
            np.flatnonzero(self.machine.points.classification.membership == k) for k in (0, 1)
        )
        return self.alpha_sum(negative), self.alpha_sum(positive)

    @property
    def imbalance(self) -> float | Fraction:
        """Σαy, reported as 0 if it is within rounding error of 0."""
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
        return self.half_norm + self.penalty

    @property
    def dual(self) -> float | Fraction:
        return sum(self.class_sums) - self.half_norm


@lru_cache(maxsize=1)  # the analysis does not change while the user selects points
def duality_of(analysis: Analysis) -> Duality:
    return Duality(analysis.required_machine(), analysis.exact)
