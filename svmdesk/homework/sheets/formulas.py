"""Formats sums, vectors and square roots for a sheet."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from svmdesk.homework.sheets.blocks import Block, TableBlock, maths, say, show
from svmdesk.homework.sheets.limits import MAX_CHARACTERS, MAX_ROWS, printed_length
from svmdesk.phrasing.notation import Number, number, signed_sum, vector

Term = tuple[bool, str]
"""A term of a sum: whether it is negative, and the text of its magnitude."""

NumberFormatter = Callable[[Number], str]

_MAX_ROW_LENGTH = 60  # characters, in a table of a long vector's entries
_MAX_RADICAND = 10**6


def class_sign(y: float) -> str:
    return "+1" if y > 0 else "−1"


def linear_combination(
    factors: Sequence[Number],
    names: Sequence[str],
    formatter: NumberFormatter,
    constant: Number = 0,
) -> str:
    """Text such as “3α₁ − α₂ + 5”. Terms that are 0 are left out."""
    terms = []
    for factor, name in zip(factors, names, strict=True):
        size = formatter(factor).lstrip("−")
        size = "" if size == "1" else f"({size})" if "/" in size or "e" in size else size
        if factor:
            terms.append((factor < 0, size + name))
    if constant or not terms:
        terms.append((constant < 0, formatter(constant).lstrip("−")))
    return signed_sum(terms, "−")


def sum_pieces(terms: Sequence[Term]) -> list[str]:
    """A sum as the pieces “= a”, “+ b”, “− c”, between which a line may break."""
    later = [f"{'−' if negative else '+'} {text}" for negative, text in terms[1:]]
    return [f"= {signed_sum(terms[:1], '−')}", *later] if terms else []


def bracketed_if_negative(text: str) -> str:
    """Bracket a negative number, so that it can follow an operator."""
    return f"({text})" if text.startswith("−") else text


def ending_in_vector(start: Sequence[str], values: Sequence[Number], digits: int) -> list[Block]:
    """The formula “`start` = vector”. A vector that is too long for a line becomes a table."""
    if printed_length(text := vector(values, digits)) <= MAX_CHARACTERS:
        return [show(*start, f"= {text}")]
    longest = max(printed_length(number(value, digits)) for value in values)
    per_row = max(1, _MAX_ROW_LENGTH // (longest + 8))
    shown = values[: per_row * MAX_ROWS]
    cells = [maths([str(j), number(value, digits)]) for j, value in enumerate(shown, 1)]
    cells += [("", "")] * (-len(cells) % per_row)
    rows = tuple(sum(cells[first : first + per_row], ()) for first in range(0, len(cells), per_row))
    which = "entries" if len(shown) == len(values) else f"first {len(shown)} entries"
    working = [show(*start)] if len(start) > 1 or "=" in start[0] else []
    symbol = start[0].split()[0]
    return [
        *working,
        say(f"The {which} of ${symbol}$ are"),
        TableBlock(maths(["j", f"{symbol}ⱼ"]) * per_row, rows),
    ]


def square_root(square: Fraction) -> str | None:
    """The simplified root, such as “3√2/4”. None if its numbers would be too large to help."""
    radicand, outside = square.numerator * square.denominator, 1
    if radicand > _MAX_RADICAND:
        return None
    for factor in range(2, math.isqrt(radicand) + 1):
        while radicand % factor**2 == 0:
            radicand, outside = radicand // factor**2, outside * factor
    scale = Fraction(outside, square.denominator)
    if radicand == 1:
        return str(scale)
    top = f"√{radicand}" if scale.numerator == 1 else f"{scale.numerator}√{radicand}"
    return top if scale.denominator == 1 else f"{top}/{scale.denominator}"
