"""The numbers of a worked solution: fractions where they are verified, else decimals."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import Number, digits_needed, number, vector


class Working:
    """All in the units of the problem that was solved."""

    def __init__(self, machine: Machine, exact: Exact | ExactPolynomial | None) -> None:
        solution = machine.solution
        self.X = machine.encoder.standardise(machine.points.X)
        self.digits = digits_needed(solution.b) + 1
        self.b: Number = exact.b if exact else solution.b
        self.b_range: Sequence[Number] = exact.b_range if exact else solution.b_range
        self.alpha: Sequence[Number] = exact.alpha if exact else solution.alpha.tolist()
        self.margins: Sequence[Number] = exact.margins if exact else machine.margins.tolist()
        self.norm_squared: Number = exact.norm_squared if exact else 2 * machine.half_norm
        self.total_alpha: Number = sum(exact.alpha) if exact else math.fsum(self.alpha)
        self.total_slack: Number = machine.total_slack
        self.penalty: Number = machine.penalty
        if exact is not None and exact.costs is not None:
            slack = [max(1 - margin, Fraction(0)) for margin in exact.margins]
            self.total_slack = sum(slack)
            self.penalty = sum(cost * value for cost, value in zip(exact.costs, slack, strict=True))
        self._coordinate_digits = 4 if machine.settings.standardize else max(7, self.digits + 2)

    def say(self, value: Number) -> str:
        return number(value, self.digits)

    def result(self, value: Number) -> str:
        """A fraction with its decimal beside it."""
        if isinstance(value, Fraction) and value.denominator > 1:
            decimal = number(float(value))
            is_whole = float(decimal.replace("−", "-")) == float(value)
            return f"{self.say(value)} {'=' if is_whole else '≈'} {decimal}"
        return self.say(value)

    def point(self, index: int | np.intp) -> str:
        return vector(self.X[index], self._coordinate_digits)
