"""A polynomial kernel's optimum in fractions, offered only once proved in rational arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmdesk.model.arrays import Floats
from svmdesk.model.kernel import Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.rational import Untidy, as_typed, complementary, tidy

_MOST_LIFTED_CELLS = 2000
_LARGEST_DENOMINATOR = 100_000

Exponents = tuple[int, ...]


@dataclass(frozen=True)
class ExactPolynomial:
    alpha: tuple[Fraction, ...]
    b: Fraction
    b_range: tuple[Fraction, Fraction]
    margins: tuple[Fraction, ...]  # y·f(x)
    costs: tuple[Fraction, ...] | None  # None for the hard margin
    norm_squared: Fraction
    terms: tuple[tuple[Exponents, Fraction], ...]  # f by rising degree, without its zero terms


def exact_polynomial(
    X: Floats, y: Floats, kernel: Kernel, solution: KernelSolution, costs: Sequence[Fraction] | None
) -> ExactPolynomial | None:
    """None unless the data are short decimals, α and b are tidy, and optimality holds exactly."""
    if kernel.name != "poly" or len(X) * kernel.dimension(X.shape[1]) > _MOST_LIFTED_CELLS:
        return None
    if not all(map(math.isfinite, solution.b_range)):
        return None
    try:
        alpha = _tidy_alpha(solution.alpha, costs)
        low, high = (tidy(end, 1 + abs(end), _LARGEST_DENOMINATOR) for end in solution.b_range)
        squares = _squares(kernel, X.shape[1])
        points = [[as_typed(value) for value in row] for row in X.tolist()]
    except Untidy:
        return None
    signs = [int(sign) for sign in y]
    beta = [value * sign for value, sign in zip(alpha, signs, strict=True)]
    if sum(beta):
        return None
    support = [(weight, point) for weight, point in zip(beta, points, strict=True) if weight]
    terms = []
    for exponents, square in squares.items():
        if total := sum(weight * _monomial(point, exponents) for weight, point in support):
            terms.append((exponents, square * total))
    scores = [sum(c * _monomial(point, exponents) for exponents, c in terms) for point in points]
    b = (low + high) / 2
    margins = {
        end: tuple(sign * (score + end) for sign, score in zip(signs, scores, strict=True))
        for end in {low, b, high}
    }
    if not all(complementary(alpha, values, costs) for values in margins.values()):
        return None
    norm_squared = sum((c * c / squares[exponents] for exponents, c in terms), Fraction(0))
    if b:  # with Σαy = 0, it is the whole of the constant
        terms.insert(0, ((0,) * X.shape[1], b))
    exact_costs = None if costs is None else tuple(costs)
    return ExactPolynomial(
        alpha, b, (low, high), margins[b], exact_costs, norm_squared, tuple(terms)
    )


def _tidy_alpha(alpha: Floats, costs: Sequence[Fraction] | None) -> tuple[Fraction, ...]:
    largest, exact = float(alpha.max()), []
    for point, value in enumerate(alpha.tolist()):
        if not value:
            exact.append(Fraction(0))
        elif costs is not None and math.isclose(value, costs[point], rel_tol=1e-14):
            exact.append(costs[point])
        else:
            exact.append(tidy(value, largest, _LARGEST_DENOMINATOR))
    return tuple(exact)


def _squares(kernel: Kernel, features: int) -> dict[Exponents, Fraction]:
    """`Kernel.monomials`, in fractions."""
    gamma, coef0 = as_typed(kernel.gamma), as_typed(kernel.coef0)
    squares = {}
    for exponents, _ in kernel.monomials(features):
        order = sum(exponents)
        scale = gamma**order * coef0 ** (kernel.degree - order)
        squares[exponents] = kernel.multiplicity(exponents) * scale
    return squares


def _monomial(point: Sequence[Fraction], exponents: Exponents) -> Fraction:
    powers = (x**exponent for x, exponent in zip(point, exponents, strict=True) if exponent)
    return math.prod(powers, start=Fraction(1))
