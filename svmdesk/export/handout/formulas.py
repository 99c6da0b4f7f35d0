"""Sums, vectors and roots as a sheet writes them."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from svmdesk.export.handout.blocks import Block, Grid, maths, say, show
from svmdesk.export.handout.sizes import MOST_CHARACTERS, MOST_ROWS, printed_length
from svmdesk.phrasing.notation import Number, number, signed_sum, vector

Term = tuple[bool, str]
"""Whether it is negative, and its magnitude."""

Spell = Callable[[Number], str]

_WIDEST_ROW = 60  # characters, in a table of a long vector's entries
_LARGEST_RADICAND = 10**6


def signed(y: float) -> str:
    return "+1" if y > 0 else "−1"


def combination(
    factors: Sequence[Number], names: Sequence[str], spell: Spell, constant: Number = 0
) -> str:
    """“3α₁ − α₂ + 5”, without the terms that are 0."""
    terms = []
    for factor, name in zip(factors, names, strict=True):
        size = spell(factor).lstrip("−")
        size = "" if size == "1" else f"({size})" if "/" in size or "e" in size else size
        if factor:
            terms.append((factor < 0, size + name))
    if constant or not terms:
        terms.append((constant < 0, spell(constant).lstrip("−")))
    return signed_sum(terms, "−")


def pieces(terms: Sequence[Term]) -> list[str]:
    """“= a”, “+ b”, “− c”: a sum that may be broken between its terms."""
    later = [f"{'−' if negative else '+'} {text}" for negative, text in terms[1:]]
    return [f"= {signed_sum(terms[:1], '−')}", *later] if terms else []


def bracketed(text: str) -> str:
    """A number that can follow another sign."""
    return f"({text})" if text.startswith("−") else text


def ending_in_vector(start: Sequence[str], values: Sequence[Number], digits: int) -> list[Block]:
    """A formula that ends in a vector. One that is too long for a line becomes a table."""
    if printed_length(text := vector(values, digits)) <= MOST_CHARACTERS:
        return [show(*start, f"= {text}")]
    longest = max(printed_length(number(value, digits)) for value in values)
    across = max(1, _WIDEST_ROW // (longest + 8))
    shown = values[: across * MOST_ROWS]
    cells = [maths([str(j), number(value, digits)]) for j, value in enumerate(shown, 1)]
    cells += [("", "")] * (-len(cells) % across)
    rows = tuple(sum(cells[first : first + across], ()) for first in range(0, len(cells), across))
    which = "entries" if len(shown) == len(values) else f"first {len(shown)} entries"
    working = [show(*start)] if len(start) > 1 or "=" in start[0] else []
    symbol = start[0].split()[0]
    return [
        *working,
        say(f"The {which} of ${symbol}$ are"),
        Grid(maths(["j", f"{symbol}ⱼ"]) * across, rows),
    ]


def square_root(square: Fraction) -> str | None:
    """“3√2/4”. None if the numbers are too large for that to help."""
    radicand, outside = square.numerator * square.denominator, 1
    if radicand > _LARGEST_RADICAND:
        return None
    for factor in range(2, math.isqrt(radicand) + 1):
        while radicand % factor**2 == 0:
            radicand, outside = radicand // factor**2, outside * factor
    scale = Fraction(outside, square.denominator)
    if radicand == 1:
        return str(scale)
    top = f"√{radicand}" if scale.numerator == 1 else f"{scale.numerator}√{radicand}"
    return top if scale.denominator == 1 else f"{top}/{scale.denominator}"
