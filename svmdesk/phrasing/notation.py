"""Formats numbers, vectors and equations for people, and parses the ones that they type."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from svmdesk.data.wording import counted, listed
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError

Number = float | Fraction

_SUM_DIGITS = 6
_LARGEST_SHORT_DENOMINATOR = 20
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: Number, digits: int = 4) -> str:
    """Format a Fraction exactly, or a float to `digits` significant digits.

    A float below 1e15 keeps all the digits of its whole part.
    """
    if isinstance(value, Fraction):
        text = str(value)
    elif math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif 10**digits <= abs(value) < 1e15:
        text = f"{value:.0f}"
    else:
        mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(power)}" if power else mantissa
    return text.replace("-", "−")


def span(low: float, high: float) -> str:
    """“0.088 to 7.521”: the smaller end has no more decimals than the larger."""
    if 0 < (larger := max(abs(low), abs(high))) < math.inf:
        decimals = max(0, 3 - math.floor(math.log10(larger)))
        low, high = (round(end, decimals) or end for end in (low, high))
    return f"{number(low)} to {number(high)}"


def is_short(fraction: Fraction) -> bool:
    """Whether it is read more easily than its decimals, as 17/6 is and 10/33 is not."""
    numerator, denominator = abs(fraction.numerator), fraction.denominator
    return denominator == 1 or (denominator <= _LARGEST_SHORT_DENOMINATOR and numerator < 100)


def vector(values: Iterable[Number], digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def r_squared_text(score: float) -> str:
    """Three decimals, unless the score is so far below 0 that they would be clutter."""
    return number(score, 3) if score <= -10 else f"{round(score, 3) + 0.0:.3f}".replace("-", "−")


def subscripted(letter: str, index: int) -> str:
    return letter + str(index).translate(_SUBSCRIPTS)


def with_exponent(base: str, power: int) -> str:
    return base if power == 1 else base + str(power).translate(_SUPERSCRIPTS)


def linear_form(w: Iterable[Number], b: Number, names: Sequence[str], digits: int = 4) -> str:
    """Format w·x + b as in “0.5·width − 2·height + 1”, leaving out terms that are 0."""
    terms = []
    for weight, name in zip(w, names, strict=True):
        magnitude = number(weight, digits).lstrip("−")
        factor = (
            "" if magnitude == "1" else f"({magnitude})·" if "/" in magnitude else f"{magnitude}·"
        )
        if weight:
            terms.append((weight < 0, factor + name))
    if b or not terms:
        terms.append((b < 0, number(b, digits).lstrip("−")))
    return signed_sum(terms, "−")


def signed_sum(terms: Sequence[tuple[bool, str]], minus: str) -> str:
    """Join (is negative, magnitude) pairs into a sum."""
    (first_is_negative, first), *others = terms
    rest = "".join(f" {minus if negative else '+'} {text}" for negative, text in others)
    return (minus if first_is_negative else "") + first + rest


def digits_needed(b: float) -> int:
    """The significant digits that a printed w and b need to give w·x + b to about 0.01."""
    return min(16, max(4, 3 + math.ceil(math.log10(abs(b) + 1))))


def distinct_numbers(low: Number, high: Number, digits: int) -> tuple[str, str]:
    """Format two different numbers, with more than `digits` digits if they would look equal."""
    while digits < 17 and number(low, digits) == number(high, digits):
        digits += 1
    return number(low, digits), number(high, digits)


def worked_sum(first: float, second: float) -> str:
    """Format “a + b = c” for non-negative a and b, rounding all three at c's last digit.

    The sign is ≈ if the rounded terms do not add up to the rounded sum.
    """
    terms = [Decimal(first), Decimal(second), Decimal(first + second)]
    last_digit = Decimal(1).scaleb(terms[2].adjusted() + 1 - _SUM_DIGITS)
    rounded = [term.quantize(last_digit) for term in terms]
    # A term that rounds to 0 gets two digits of its own, so that it does not look like 0.
    left, right, total = (
        number(float(rounded_term), _SUM_DIGITS) if rounded_term else number(float(term), 2)
        for term, rounded_term in zip(terms, rounded, strict=True)
    )
    return f"{left} + {right} {'=' if rounded[0] + rounded[1] == rounded[2] else '≈'} {total}"


def parse_number(text: str) -> float:
    """Parse a decimal or a fraction such as −10/3, or raise InputError."""
    try:
        numerator, slash, denominator = "".join(text.split()).replace("−", "-").partition("/")
        value = float(numerator) / float(denominator) if slash else float(numerator)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if abs(value) > 1e100 and math.isfinite(value):
        raise InputError(f"{text.strip()} is too large. Numbers may reach 1e100.")
    if not math.isfinite(value):
        raise InputError(f"“{text.strip()}” is not a number. Type one such as 0.5, -2 or 5/6.")
    return value


def parse_decimal(text: str) -> float:
    """Like `parse_number`, but accept a decimal comma, unless it may separate thousands."""
    return parse_number(re.sub(r"^(\s*0),|,(?!\d{3}\b)", r"\1.", text))


def parse_cost(text: str, name: str = "C") -> float:
    """Parse a setting that must not be negative, such as C. `name` is for the error message."""
    value = parse_decimal(text)
    if value < 0:
        raise InputError(f"{name} must be 0 or more, not {text.strip()}.")
    return value + 0.0


def parse_gamma(text: str) -> float:
    if not text.strip().startswith(("-", "−")) and (value := parse_cost(text)) > 0:
        return value
    raise InputError(f"γ (gamma) must be more than 0, not {text.strip()}.")


def parse_nu(text: str) -> float:
    """Parse a share, such as 0.05 or 5%."""
    digits = text.strip().removesuffix("%")
    if not digits.startswith(("-", "−")):
        value = parse_cost(digits) / (100 if "%" in text else 1)
        if 0 < value <= 1:
            return value
    raise InputError(f"ν (nu) is a share, so it must be above 0 and at most 1, not {text.strip()}.")


def parse_vector(text: str, names: Sequence[str], what: str) -> Floats:
    """Parse one number for each name, separated by commas, semicolons or spaces.

    Between semicolons, a comma is a decimal mark. `what` names the vector in error messages.
    """
    inner = re.sub(r"\s*/\s*", "/", text.strip().strip("()[]"))
    parts = inner.replace(",", ".").split(";") if ";" in inner else inner.replace(",", " ").split()
    if len(parts) != len(names):
        wanted = f"{counted(len(names), 'number')}, for {listed(names[:4], len(names))}"
        raise InputError(f"{what} needs {wanted}, but has {len(parts)}.")
    return np.array([parse_number(part) for part in parts])
