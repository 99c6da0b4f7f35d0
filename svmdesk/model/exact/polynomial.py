"""Recovers a polynomial kernel's optimum as fractions, and verifies it in rational arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmdesk.model.arrays import Floats
from svmdesk.model.exact.rational import NoSimpleFraction, as_typed, complementary, simple_fraction
from svmdesk.model.exact.slack import ExactSlack
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.solution import Solution

_MAX_LIFTED_CELLS = 2000  # points × dimensions of the feature space
_MAX_DENOMINATOR = 100_000

Exponents = tuple[int, ...]


@dataclass(frozen=True)
class ExactPolynomial(ExactSlack):
    """A polynomial SVM's optimum in fractions."""

    alpha: tuple[Fraction, ...]
    b: Fraction
    b_range: tuple[Fraction, Fraction]
    margins: tuple[Fraction, ...]  # y·f(x)
    costs: tuple[Fraction, ...] | None  # each point's C; None for a hard margin
    norm_squared: Fraction
    terms: tuple[tuple[Exponents, Fraction], ...]  # f's non-zero monomials, by rising degree


def exact_polynomial(
    X: Floats,
    y: Floats,
    kernel: PolynomialKernel,
    solution: Solution,
    costs: Sequence[Fraction] | None,
) -> ExactPolynomial | None:
    """The optimum of a polynomial kernel's problem in fractions.

    Returns None unless the data are short decimals, α and b are simple fractions, and the KKT
    conditions hold exactly.
    """
    if len(X) * kernel.dimension(X.shape[1]) > _MAX_LIFTED_CELLS:
        return None
    if not all(map(math.isfinite, solution.b_range)):
        return None
    try:
        alpha = _rational_alpha(solution.alpha, costs)
        low, high = (
            simple_fraction(end, 1 + abs(end), _MAX_DENOMINATOR) for end in solution.b_range
        )
        monomial_weights = _monomial_weights(kernel, X.shape[1])
        points = [[as_typed(value) for value in row] for row in X.tolist()]
    except NoSimpleFraction:
        return None
    signs = [int(sign) for sign in y]
    beta = [value * sign for value, sign in zip(alpha, signs, strict=True)]
    if sum(beta):
        return None
    support = [(weight, point) for weight, point in zip(beta, points, strict=True) if weight]
    terms = []
    for exponents, scale in monomial_weights.items():
        if total := sum(weight * _monomial(point, exponents) for weight, point in support):
            terms.append((exponents, scale * total))
    scores = [sum(c * _monomial(point, exponents) for exponents, c in terms) for point in points]
    b = (low + high) / 2
    margins = {
        end: tuple(sign * (score + end) for sign, score in zip(signs, scores, strict=True))
        for end in {low, b, high}
    }
    if not all(complementary(alpha, values, costs) for values in margins.values()):
        return None
    norm_squared = sum((c * c / monomial_weights[exponents] for exponents, c in terms), Fraction(0))
    if b:  # Σαy = 0 cancels the kernel's constant term, so f's constant term is b
        terms.insert(0, ((0,) * X.shape[1], b))
    exact_costs = None if costs is None else tuple(costs)
    return ExactPolynomial(
        alpha, b, (low, high), margins[b], exact_costs, norm_squared, tuple(terms)
    )


def _rational_alpha(alpha: Floats, costs: Sequence[Fraction] | None) -> tuple[Fraction, ...]:
    largest, exact = float(alpha.max()), []
    for point, value in enumerate(alpha.tolist()):
        if not value:
            exact.append(Fraction(0))
        elif costs is not None and math.isclose(value, costs[point], rel_tol=1e-14):
            exact.append(costs[point])
        else:
            exact.append(simple_fraction(value, largest, _MAX_DENOMINATOR))
    return tuple(exact)


def _monomial_weights(kernel: PolynomialKernel, features: int) -> dict[Exponents, Fraction]:
    """Each monomial m's weight in K(x, z) = Σ weight·m(x)·m(z): `monomials`, but in fractions."""
    gamma, coef0 = as_typed(kernel.gamma), as_typed(kernel.coef0)
    monomial_weights = {}
    for exponents, _ in kernel.monomials(features):
        order = sum(exponents)
        scale = gamma**order * coef0 ** (kernel.degree - order)
        monomial_weights[exponents] = kernel.multiplicity(exponents) * scale
    return monomial_weights


def _monomial(point: Sequence[Fraction], exponents: Exponents) -> Fraction:
    powers = (x**exponent for x, exponent in zip(point, exponents, strict=True) if exponent)
    return math.prod(powers, start=Fraction(1))
