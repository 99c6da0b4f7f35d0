"""Numbers, vectors and equations as people write them, in both directions."""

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

_DIGITS_OF_A_SUM = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: Number, digits: int = 4) -> str:
    """A Fraction exactly, a float to so many significant digits."""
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


def vector(values: Iterable[Number], digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def subscripted(letter: str, index: int) -> str:
    return letter + str(index).translate(_SUBSCRIPTS)


def raised(base: str, power: int) -> str:
    return base if power == 1 else base + str(power).translate(_SUPERSCRIPTS)


def linear_form(w: Iterable[Number], b: Number, names: Sequence[str], digits: int = 4) -> str:
    """“0.5·width − 2·height + 1”, without the terms that are 0."""
    terms = []
    for weight, name in zip(w, names, strict=True):
        size = number(weight, digits).lstrip("−")
        factor = "" if size == "1" else f"({size})·" if "/" in size else f"{size}·"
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
    """Digits at which a printed rule still gives w·x + b to about 0.01, however large b is."""
    return min(16, max(4, 3 + math.ceil(math.log10(abs(b) + 1))))


def told_apart(low: Number, high: Number, digits: int) -> tuple[str, str]:
    """Two different numbers, with more digits if it takes more to show the difference."""
    while digits < 17 and number(low, digits) == number(high, digits):
        digits += 1
    return number(low, digits), number(high, digits)


def worked_sum(first: float, second: float) -> str:
    """“a + b = c” for terms that are not negative, all rounded at the sum's last place."""
    terms = [Decimal(first), Decimal(second), Decimal(first + second)]
    last_place = Decimal(1).scaleb(terms[2].adjusted() + 1 - _DIGITS_OF_A_SUM)
    rounded = [term.quantize(last_place) for term in terms]
    # A term that is too small to show at that place is still not 0.
    left, right, total = (
        number(float(short), _DIGITS_OF_A_SUM) if short else number(float(term), 2)
        for term, short in zip(terms, rounded, strict=True)
    )
    return f"{left} + {right} {'=' if rounded[0] + rounded[1] == rounded[2] else '≈'} {total}"


def parse_number(text: str) -> float:
    """A typed decimal or fraction such as −10/3."""
    try:
        top, slash, bottom = "".join(text.split()).replace("−", "-").partition("/")
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if abs(value) > 1e100 and math.isfinite(value):
        raise InputError(f"{text.strip()} is too large. Numbers may reach 1e100.")
    if not math.isfinite(value):
        raise InputError(f"“{text.strip()}” is not a number. Type one such as 0.5, -2 or 5/6.")
    return value


def parse_cost(text: str, name: str = "C") -> float:
    """A typed setting that may be 0, but not less."""
    # 0,5 has one reading, but 1,000 has two.
    value = parse_number(re.sub(r"^(\s*0),|,(?!\d{3}\b)", r"\1.", text))
    if value < 0:
        raise InputError(f"{name} must be 0 or more, not {text.strip()}.")
    return value + 0.0


def parse_gamma(text: str) -> float:
    if not text.strip().startswith(("-", "−")) and (value := parse_cost(text)) > 0:
        return value
    raise InputError(f"γ (gamma) must be more than 0, not {text.strip()}.")


def parse_vector(text: str, names: Sequence[str], what: str) -> Floats:
    """Typed numbers, one for each name, apart by commas, semicolons or spaces."""
    inner = re.sub(r"\s*/\s*", "/", text.strip().strip("()[]"))
    parts = inner.replace(",", ".").split(";") if ";" in inner else inner.replace(",", " ").split()
    if len(parts) != len(names):
        wanted = f"{counted(len(names), 'number')}, for {listed(names[:4], len(names))}"
        raise InputError(f"{what} needs {wanted}, but has {len(parts)}.")
    return np.array([parse_number(part) for part in parts])
