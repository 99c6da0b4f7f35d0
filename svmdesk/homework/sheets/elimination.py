"""Gaussian elimination on a few equations, written out step by step as one would by hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmdesk.homework.sheets.blocks import Block, Equations, say, system
from svmdesk.homework.sheets.formulas import NumberFormatter, linear_combination
from svmdesk.homework.sheets.limits import printed_length
from svmdesk.phrasing.notation import Number, number, subscripted

_CANCELLATION_TOLERANCE = 1e-9  # a difference below this fraction of its terms is rounding error
_ALPHA_TOLERANCE = 1e-6  # each derived α must match the solver's to this fraction of the largest α
_MAX_ROW_LENGTH = 76  # characters


@dataclass(frozen=True)
class Equation:
    """The equation Σ factor·unknown = right, in which the last unknown is b."""

    factors: tuple[Number, ...]
    right: Number
    origin: str  # where it comes from: in words, or as a combination of other equations
    number: int

    @property
    def name(self) -> str:
        return subscripted("E", self.number)


class Elimination:
    """Solves the margin equations, in which b has the factor 1, together with Σαy = 0.

    Σαy = 0 must be the last of the equations, and b the last of the unknowns.
    """

    def __init__(
        self, equations: Sequence[Equation], unknowns: Sequence[str], formatter: NumberFormatter
    ) -> None:
        self._equations, self._unknowns, self._formatter = equations, unknowns, formatter
        self._count, self._widest = len(equations), 0

    @property
    def fits_the_page(self) -> bool:
        """Whether every system that has been written so far is narrow enough for the page."""
        return self._widest <= _MAX_ROW_LENGTH

    def written(self, equations: Sequence[Equation]) -> Equations:
        """The equations as a block. Its width is recorded for `fits_the_page`."""
        rows = [(each.origin, *self._sides(each), each.name) for each in equations]
        lengths = [max(map(printed_length, column)) for column in zip(*rows, strict=True)]
        self._widest = max(self._widest, sum(lengths))
        return system(rows)

    def steps(self, optimum: Sequence[Number]) -> list[Block] | None:
        """The steps that lead to the α in `optimum`. None if rounding error leads elsewhere."""
        blocks: list[Block] = []
        remaining, pivots = list(self._equations), list[tuple[Equation, int]]()
        while remaining:
            if pivots and (chain := _triangular_order(remaining)):
                pivots += reversed(chain)
                break
            pivot, unknown = self._pivot(remaining, len(pivots))
            pivots.append((pivot, unknown))
            others = [each for each in remaining if each is not pivot]
            reduced = [
                self._eliminate(each, pivot, unknown) for each in others if each.factors[unknown]
            ]
            if reduced:
                name = self._unknowns[unknown]
                blocks += [say(f"Use ${pivot.name}$ to remove ${name}$:"), self.written(reduced)]
            untouched = [each for each in others if not each.factors[unknown]]
            remaining = [each for each in (*reduced, *untouched) if any(each.factors)]
        ending = self._back_substitution(pivots[1:], optimum)  # a later task finds b
        return None if ending is None else blocks + ending

    def _sides(self, equation: Equation) -> tuple[str, str]:
        left = linear_combination(equation.factors, self._unknowns, self._formatter)
        return left, f"= {self._formatter(equation.right)}"

    def _pivot(self, remaining: list[Equation], step: int) -> tuple[Equation, int]:
        """The next pivot equation, and the index of the unknown that it eliminates.

        The first step eliminates b, and the second eliminates an α by Σαy = 0, because their
        factors are ±1.
        """
        if step < 2:
            return remaining[-step], len(self._unknowns) - 1 - step
        choices = [
            (each, j) for each in remaining for j, factor in enumerate(each.factors) if factor
        ]
        # With fractions, a small pivot keeps the numbers small. With floats, a large one is stable.
        sizes = [_magnitude(each.factors[j]) for each, j in choices]
        if not isinstance(remaining[0].right, Fraction):
            return choices[sizes.index(max(sizes))]
        growths = [
            _magnitude(each.factors[j]) * max(map(_magnitude, each.factors)) for each, j in choices
        ]
        return choices[growths.index(min(growths))]

    def _eliminate(self, equation: Equation, pivot: Equation, unknown: int) -> Equation:
        """Combine `equation` with `pivot` into a new equation without this unknown."""
        ratio = equation.factors[unknown] / pivot.factors[unknown]
        own: Number = 1.0
        if isinstance(ratio, Fraction):
            own, ratio = Fraction(ratio.denominator), Fraction(ratio.numerator)
        pairs = zip((*equation.factors, equation.right), (*pivot.factors, pivot.right), strict=True)
        values = [_difference(own * mine, ratio * theirs) for mine, theirs in pairs]
        terms = [(own, equation.name), (-ratio, pivot.name)]
        if next((value for value in values if value), 0) < 0:  # make the first term positive
            values = [-value for value in values]
            terms = [(ratio, pivot.name), (-own, equation.name)]
        origin = linear_combination(
            [size for size, _ in terms], [name for _, name in terms], self._formatter
        )
        if (divisor := _common_factor(values)) > 1:
            values, origin = [value / divisor for value in values], f"({origin})/{divisor}"
        self._count += 1
        return Equation(tuple(values[:-1]), values[-1], f"${origin}$", self._count)

    def _back_substitution(
        self, pivots: list[tuple[Equation, int]], optimum: Sequence[Number]
    ) -> list[Block] | None:
        """Solve the pivot equations in reverse. None if the result differs from `optimum`."""
        names, formatter, rows = self._unknowns, self._formatter, []
        settled = {unknown for _, unknown in pivots}
        known = {j: value for j, value in enumerate(optimum) if j not in settled}
        lead = "Now work back:" if len(pivots) > 1 else "So"
        if known:
            chosen = ", ".join(f"${names[j]} = {formatter(value)}$" for j, value in known.items())
            lead = (
                "An equation has dropped out, so there is a free choice, as long as every $αᵢ$ "
                f"stays in range. Take {chosen}, and work back:"
            )
        for equation, unknown in reversed(pivots):
            rest = sum(equation.factors[j] * value for j, value in known.items())
            known[unknown] = (equation.right - rest) / equation.factors[unknown]
            if _magnitude(known[unknown] - optimum[unknown]) > _ALPHA_TOLERANCE * max(optimum):
                return None
            # An exact α is a fraction, as in the tables, even among decimal coordinates.
            value = optimum[unknown]
            result = number(value) if isinstance(value, Fraction) else formatter(value)
            right = f"{self._solved_for(equation, unknown)}= {result}"
            rows.append((f"from ${equation.name}$", names[unknown], right, ""))
        return [say(lead), system(rows)]

    def _solved_for(self, equation: Equation, unknown: int) -> str:
        """Text such as “= (2 − 3α₁)/4 ”, which is empty if the equation has no other unknown."""
        sign = 1 if equation.factors[unknown] > 0 else -1
        others = [0 if j == unknown else -sign * each for j, each in enumerate(equation.factors)]
        if not any(others):
            return ""
        top = linear_combination(others, self._unknowns, self._formatter, sign * equation.right)
        bottom = self._formatter(sign * equation.factors[unknown])
        if bottom == "1":
            return f"= {top} "
        top = f"({top})" if " " in top else top
        return f"= {top}/({bottom}) " if "/" in bottom or "e" in bottom else f"= {top}/{bottom} "


def _triangular_order(equations: Sequence[Equation]) -> list[tuple[Equation, int]]:
    """Order the equations so that each adds one new unknown, and pair each with that unknown.

    The result is empty if there is no such order.
    """
    chain: list[tuple[Equation, int]] = []
    known: set[int] = set()
    for equation in sorted(equations, key=lambda each: sum(map(bool, each.factors))):
        new = {j for j, factor in enumerate(equation.factors) if factor} - known
        if len(new) != 1:
            return []
        known |= new
        chain.append((equation, new.pop()))
    return chain


def _magnitude(value: Number) -> float:
    return abs(float(value))


def _difference(first: Number, second: Number) -> Number:
    """first − second, or exactly 0 if two floats differ only by rounding error."""
    difference = first - second
    if isinstance(difference, float) and abs(difference) <= _CANCELLATION_TOLERANCE * _magnitude(
        first
    ):
        return 0.0
    return difference


def _common_factor(values: Sequence[Number]) -> int:
    """The greatest common divisor if all values are exact integers, and otherwise 1."""
    whole = [int(value) for value in values if isinstance(value, Fraction) and value % 1 == 0]
    return math.gcd(*whole) if len(whole) == len(values) else 1
