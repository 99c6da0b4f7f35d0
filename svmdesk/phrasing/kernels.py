"""Formulas for a kernel and for its decision function f(x)."""

import re
from collections.abc import Sequence

from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial, Exponents
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.settings import KernelName, Settings
from svmdesk.phrasing.notation import Number, digits_needed, linear_form, number, with_exponent

KERNEL_TITLES: dict[KernelName, str] = {"linear": "Linear"} | {
    name: kernel.title for name, kernel in KERNEL_CLASSES.items()
}
GENERAL_SCORE = "Σαᵢyᵢ K(xᵢ, x) + b"


def score_symbol(settings: Settings) -> str:
    return "w·x + b" if settings.is_linear else "f(x)"


def kernel_formula(kernel: Kernel, digits: int = 4) -> str:
    """The formula of K(x, z), with the values of its parameters filled in."""
    formula = kernel.formula(lambda value: number(value, digits))
    return re.sub(r"\^(\d+)", lambda power: with_exponent("", int(power[1])), formula)


def expanded_polynomial(
    machine: KernelMachine,
    exact: ExactLinear | ExactPolynomial | None,
    names: Sequence[str],
    max_terms: int,
) -> str | None:
    """A polynomial kernel's f(x), expanded into monomials of the features as solved.

    The features are standardised if the problem was. Returns None for another kernel, or for more
    than `max_terms` terms.
    """
    terms = (
        exact.terms if isinstance(exact, ExactPolynomial) else _decimal_terms(machine, max_terms)
    )
    if terms is None or len(terms) > max_terms:
        return None
    varying = sorted((term for term in terms if any(term[0])), key=lambda term: -sum(term[0]))
    constant = sum(value for exponents, value in terms if not any(exponents))
    monomials = [_monomial(exponents, names) for exponents, _ in varying]
    return linear_form(
        [value for _, value in varying], constant, monomials, digits_needed(machine.b)
    )


def _decimal_terms(
    machine: KernelMachine, max_terms: int
) -> Sequence[tuple[Exponents, Number]] | None:
    """The (exponents, coefficient) pairs of f(x) in floating point, or None."""
    if not machine.has_boundary:
        return None
    vectors, coefficients = machine.expansion.vectors, machine.expansion.coefficients
    terms = machine.kernel.monomial_terms(vectors, coefficients, max_terms)
    return None if terms is None else [*terms, ((0,) * vectors.shape[1], machine.b)]


def _monomial(exponents: Exponents, names: Sequence[str]) -> str:
    """Format a product of powers, such as x₁²x₂ or width²·height."""
    factors = zip(names, exponents, strict=True)
    parts = [
        with_exponent(f"({name})" if " " in name and power > 1 else name, power)
        for name, power in factors
        if power
    ]
    is_symbolic = all(len(name) == 2 and name[1] in "₁₂₃₄₅₆₇₈₉" for name in names)
    return ("" if is_symbolic else "·").join(parts)
