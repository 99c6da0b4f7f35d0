"""The numbers of a worked solution: fractions if they were verified, and otherwise decimals."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmdesk.data.wording import listed
from svmdesk.homework.sheets.formulas import linear_combination
from svmdesk.homework.sheets.limits import MAX_COORDINATES, MAX_ROWS, MAX_TERMS, printed_length
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import Number, digits_needed, number, subscripted, vector

_MAX_DECIMALS = 8  # a fraction that needs more decimal places stays a fraction
_LONGEST_IN_A_SUM, _LONGEST_IN_A_TABLE = 40, 21  # characters in a point's coordinates


class Workings:
    """A machine's optimum in the solver's units, with methods that format its numbers.

    `support`, `free` and `bound` hold the indices of the points with α > 0, 0 < α < C and α = C.
    """

    def __init__(self, machine: Machine, exact: ExactLinear | ExactPolynomial | None) -> None:
        solution = machine.solution
        self.data, self.settings, self.is_exact = machine.points, machine.settings, bool(exact)
        self.X = machine.encoder.standardise(machine.points.dense)
        self.y: list[int] = machine.points.classification.y.astype(int).tolist()
        self.digits = digits_needed(solution.b) + 1
        self.one: Number = Fraction(1) if exact else 1.0
        self.b: Number = exact.b if exact else solution.b
        self.b_range: Sequence[Number] = exact.b_range if exact else solution.b_range
        self.alpha: Sequence[Number] = exact.alpha if exact else solution.alpha.tolist()
        self.margins: Sequence[Number] = exact.margins if exact else machine.sides.margins.tolist()
        self.norm_squared: Number = exact.norm_squared if exact else 2 * machine.half_norm
        self.total_alpha: Number = sum(exact.alpha) if exact else math.fsum(self.alpha)
        self.total_slack: Number = machine.total_slack
        self.penalty: Number = machine.penalty
        if exact is not None and exact.costs is not None:
            self.total_slack, self.penalty = exact.total_slack, exact.penalty
        alpha = np.array(self.alpha, float)
        is_bound = alpha >= machine.costs * (1 - 1e-14)
        self.support: list[int] = np.flatnonzero(alpha).tolist()
        self.bound = [i for i in self.support if is_bound[i]]
        self.free = [i for i in self.support if not is_bound[i]]
        self._kernel = machine.kernel if isinstance(machine, KernelMachine) else None
        self.product_symbol = "K(xⱼ, xᵢ)" if self._kernel else "xⱼ·xᵢ"
        self._has_decimals = not np.array_equal(self.X, self.X.round())
        self._coordinate_digits = 4 if machine.settings.standardize else max(7, self.digits + 2)
        longest = math.inf
        if self.X.shape[1] <= MAX_COORDINATES:
            longest = max(printed_length(self.coordinates(x)) for x in self.X[: 2 * MAX_ROWS])
        self.shows_points = longest <= _LONGEST_IN_A_SUM
        self.tabulates_points = longest <= _LONGEST_IN_A_TABLE

    def value(self, typed: float) -> Number:
        """A coordinate or a setting, as a fraction if the solution is exact."""
        return Fraction(repr(float(typed))) if self.is_exact else float(typed)

    def product(self, point: int, x: Floats) -> Number:
        """K(xᵢ, x) for the point with this index, or xᵢ·x without a kernel."""
        kernel = self._kernel
        if not self.is_exact:
            return float(self._products([point], x)[0])
        pairs = zip(self.X[point].tolist(), x.tolist(), strict=True)
        dot = sum(self.value(a) * self.value(b) for a, b in pairs)
        if kernel is None:
            return dot
        assert isinstance(kernel, PolynomialKernel)  # no other kernel has exact answers
        return (self.value(kernel.gamma) * dot + self.value(kernel.coef0)) ** kernel.degree

    def partial_score(self, points: list[int], x: Floats) -> Number:
        """Σ αⱼyⱼK(xⱼ, x) over the points with these indices."""
        if self.is_exact:
            return sum(
                (self.y[j] * self.alpha[j] * self.product(j, x) for j in points), Fraction(0)
            )
        return float(self._products(points, x) @ [self.y[j] * self.alpha[j] for j in points])

    def _products(self, points: list[int], x: Floats) -> Floats:
        rows = self.X[points]
        return rows @ x if self._kernel is None else self._kernel.matrix(rows, x[None])[:, 0]

    def say(self, value: Number) -> str:
        """The value as text, with as many digits as this solution needs."""
        return number(value, self.digits)

    def plain(self, value: Number) -> str:
        """Like `say`, but if the coordinates are decimals, a fraction becomes a short decimal."""
        if (
            self._has_decimals
            and isinstance(value, Fraction)
            and value * 10**_MAX_DECIMALS % 1 == 0
        ):
            return number(float(value), 15)
        return self.say(value)

    def result(self, value: Number) -> str:
        """Like `say`, but a fraction is followed by its decimal value, as in “1/4 = 0.25”."""
        if isinstance(value, Fraction) and value.denominator > 1:
            decimal = number(float(value))
            is_equal = float(decimal.replace("−", "-")) == float(value)
            return f"{self.say(value)} {'=' if is_equal else '≈'} {decimal}"
        return self.say(value)

    def times(self, value: Number, factor: str) -> str:
        return f"{self.say(value)}·{factor}"

    def point(self, index: int) -> str:
        return self.coordinates(self.X[index])

    def coordinates(self, x: Floats) -> str:
        if self._kernel is not None and len(x) == 1:  # K(…) already brackets it
            return number(float(x[0]), self._coordinate_digits)
        return vector(x, self._coordinate_digits)

    def alpha_symbol(self, point: int) -> str:
        return subscripted("α", self.data.point_number(point))

    def score_in_w(self, point: int) -> str:
        """The score of the point with this index in terms of w and b."""
        return score_in_w(self.X[point], self._coordinate_digits)

    def point_list(self, points: Sequence[int] | Indices) -> str:
        return point_list(self.data, points)


def score_in_w(x: Floats, digits: int) -> str:
    """The score of x in terms of w and b, such as “3w₁ + 2w₂ + b”."""
    names = [subscripted("w", j + 1) for j in range(len(x))]
    return linear_combination([*x.tolist(), 1], [*names, "b"], lambda value: number(value, digits))


def point_list(data: Points, points: Sequence[int] | Indices) -> str:
    """Text such as “point 3” or “points 1, 2 and 5”. Many points are only counted."""
    if len(points) > MAX_TERMS:
        return f"{len(points):,} points"
    numbers = listed([str(data.point_number(int(point))) for point in points])
    return f"{'point' if len(points) == 1 else 'points'} {numbers}"
