"""Recovers the optimum as fractions, and verifies it in rational arithmetic."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmdesk.model.exact.polynomial import ExactPolynomial, exact_polynomial
from svmdesk.model.exact.rational import (
    NoSimpleFraction,
    as_typed,
    as_typed_or_simple,
    complementary,
    simple_fraction,
)
from svmdesk.model.exact.slack import ExactSlack
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine

# Rational arithmetic is slow, so larger problems get no exact answer.
_MAX_CELLS = 5000  # points × features
_MAX_FEATURES = 12


@dataclass(frozen=True)
class ExactLinear(ExactSlack):
    """A linear SVM's optimum in fractions."""

    w: tuple[Fraction, ...]
    b: Fraction
    b_range: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    margins: tuple[Fraction, ...]  # y(w·x + b)
    costs: tuple[Fraction, ...] | None  # each point's C; None for a hard margin

    @property
    def norm_squared(self) -> Fraction:
        return _dot(self.w, self.w)


def exact_answer(machine: Machine) -> ExactLinear | ExactPolynomial | None:
    """The verified optimum of a linear or polynomial machine, or None if there is no simple one."""
    if isinstance(machine, LinearMachine):
        return _exact_linear(machine)
    if machine.settings.standardize or not isinstance(machine, KernelMachine):
        return None
    if (
        not isinstance(machine.kernel, PolynomialKernel)
        or math.prod(machine.points.X.shape) > _MAX_CELLS
    ):
        return None
    try:
        costs = None if machine.settings.hard else _costs(machine)
    except NoSimpleFraction:
        return None
    return exact_polynomial(
        machine.points.dense,
        machine.points.classification.y,
        machine.kernel,
        machine.solution,
        costs,
    )


def _exact_linear(machine: LinearMachine) -> ExactLinear | None:
    """The linear optimum in fractions.

    Returns None unless the data are short decimals, w and b are simple fractions, and the KKT
    conditions hold exactly.
    """
    data, settings = machine.points, machine.settings
    too_large = math.prod(data.X.shape) > _MAX_CELLS or len(machine.w) > _MAX_FEATURES
    if too_large or settings.standardize or not all(map(math.isfinite, machine.b_range)):
        return None
    try:
        w = tuple(simple_fraction(weight, abs(machine.w).max()) for weight in machine.w)
        low, high = (simple_fraction(end, 1 + abs(end)) for end in machine.b_range)
        points = [[as_typed(value) for value in row] for row in data.dense.tolist()]
        costs = None if settings.hard else _costs(machine)
    except NoSimpleFraction:
        return None
    y = [int(sign) for sign in data.classification.y]
    rows = [
        [sign * x for x in (*point, Fraction(1))] for point, sign in zip(points, y, strict=True)
    ]
    alpha = _multipliers(machine, rows, w, costs)
    stationary = [_dot(alpha, column) for column in zip(*rows, strict=True)] == [*w, 0]
    margins = {b: tuple(_dot(row, (*w, b)) for row in rows) for b in {low, (low + high) / 2, high}}
    if not stationary or not all(complementary(alpha, m, costs) for m in margins.values()):
        return None
    b = (low + high) / 2
    return ExactLinear(w, b, (low, high), tuple(alpha), margins[b], costs)


def _costs(machine: Machine) -> tuple[Fraction, ...]:
    """Each point's C as a fraction. Raises NoSimpleFraction."""
    C, all_points = as_typed_or_simple(machine.settings.given_cost), machine.all_points
    by_class = [C, C]
    if machine.settings.balanced:
        total = C * all_points.count / len(all_points.classification.classes)
        by_class = [total / all_points.classification.sizes[label] for label in machine.pair]
    return tuple(by_class[label] for label in machine.points.classification.membership.tolist())


def _dot(first: Iterable[Fraction], second: Iterable[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(first, second, strict=True) if a), Fraction(0))


def _multipliers(
    machine: Machine,
    rows: list[list[Fraction]],
    w: Sequence[Fraction],
    costs: Sequence[Fraction] | None,
) -> list[Fraction]:
    """α as fractions that satisfy stationarity: Σαyx = w and Σαy = 0.

    Each row of `rows` is y·(x, 1). An α that the solver left at 0 or at its cost stays there. The
    free ones are the minimum-norm solution of the equations.
    """
    alpha, free = [Fraction(0)] * len(rows), []
    for point, value in enumerate(machine.solution.alpha):
        if costs is not None and math.isclose(value, costs[point], rel_tol=1e-14):
            alpha[point] = costs[point]
        elif value > 0:
            free.append(point)
    columns = [[rows[point][j] for point in free] for j in range(len(w) + 1)]
    bound_sums = [_dot(alpha, column) for column in zip(*rows, strict=True)]
    residual = [
        weight - bound_sum for weight, bound_sum in zip((*w, Fraction(0)), bound_sums, strict=True)
    ]
    gram = [[_dot(first, second) for second in columns] for first in columns]
    combination = _solve_semidefinite(gram, residual)
    for point in free:
        alpha[point] = _dot(rows[point], combination)
    return alpha


def _solve_semidefinite(matrix: list[list[Fraction]], right: list[Fraction]) -> list[Fraction]:
    """Solve a Gram system by Gauss–Jordan elimination.

    No pivoting is needed, because in a Gram matrix a zero pivot means a zero row. Its unknown is
    set to 0.
    """
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for k in range(len(rows)):
        if pivot := rows[k][k]:
            unit = [value / pivot for value in rows[k]]
            rows = [[a - row[k] * u for a, u in zip(row, unit, strict=True)] for row in rows]
            rows[k] = unit
    return [row[-1] if row[k] else Fraction(0) for k, row in enumerate(rows)]
