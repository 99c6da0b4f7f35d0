"""From doubles to fractions, and the optimality conditions in rational arithmetic."""

import math
from collections.abc import Sequence
from fractions import Fraction

_MOST_DIGITS = 12
_LARGEST_TYPED_DENOMINATOR = 100


class Untidy(Exception):
    """A number is not the short decimal or the simple fraction that it would have to be."""


def as_typed(value: float) -> Fraction:
    """The short decimal that a double was read from."""
    text = f"{value:.{_MOST_DIGITS}g}"
    if float(text) != value:
        raise Untidy
    return Fraction(text)


def as_typed_or_simple(value: float) -> Fraction:
    """Or else the simple fraction, such as 1/3, that it was read from."""
    fraction = Fraction(value).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
    return fraction if float(fraction) == value else as_typed(value)


def tidy(value: float, size: float, largest_denominator: int = 2000) -> Fraction:
    """The simple fraction that a result is, but for the rounding of numbers of that size."""
    fraction = Fraction(value).limit_denominator(largest_denominator)
    if abs(fraction - value) > 1e-11 * size:
        raise Untidy
    return fraction


def complementary(
    alpha: Sequence[Fraction], margins: Sequence[Fraction], costs: Sequence[Fraction] | None
) -> bool:
    """Whether each α is within its bounds, 0 clear of the margin and its cost inside it."""
    for point, (value, margin) in enumerate(zip(alpha, margins, strict=True)):
        cost = math.inf if costs is None else costs[point]
        if not 0 <= value <= cost or (margin > 1 and value) or (margin < 1 and value != cost):
            return False
    return True
