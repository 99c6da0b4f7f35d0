"""Converts floats to fractions, and checks the KKT conditions in rational arithmetic."""

import math
from collections.abc import Sequence
from fractions import Fraction

_MAX_DIGITS = 12
_MAX_TYPED_DENOMINATOR = 100


class NoSimpleFraction(Exception):
    """A float is not a short decimal or a simple fraction, so there is no exact answer to show."""


def as_typed(value: float) -> Fraction:
    """The short decimal that this float was parsed from, or else raise NoSimpleFraction."""
    text = f"{value:.{_MAX_DIGITS}g}"
    if float(text) != value:
        raise NoSimpleFraction
    return Fraction(text)


def as_typed_or_simple(value: float) -> Fraction:
    """The simple fraction, such as 1/3, or else the short decimal that gave this float."""
    fraction = Fraction(value).limit_denominator(_MAX_TYPED_DENOMINATOR)
    return fraction if float(fraction) == value else as_typed(value)


def simple_fraction(value: float, size: float, largest_denominator: int = 2000) -> Fraction:
    """The simple fraction that equals a computed value up to rounding error.

    `size` is the magnitude of the numbers that the value was computed from, and scales the
    tolerance. Raises NoSimpleFraction if no fraction is that close.
    """
    fraction = Fraction(value).limit_denominator(largest_denominator)
    if abs(fraction - value) > 1e-11 * size:
        raise NoSimpleFraction
    return fraction


def complementary(
    alpha: Sequence[Fraction], margins: Sequence[Fraction], costs: Sequence[Fraction] | None
) -> bool:
    """Whether α is within its bounds and meets complementary slackness.

    That is, α is 0 where y·f(x) > 1, and equals the point's cost where y·f(x) < 1. `costs` is None
    for a hard margin.
    """
    for point, (value, margin) in enumerate(zip(alpha, margins, strict=True)):
        cost = math.inf if costs is None else costs[point]
        if not 0 <= value <= cost or (margin > 1 and value) or (margin < 1 and value != cost):
            return False
    return True
