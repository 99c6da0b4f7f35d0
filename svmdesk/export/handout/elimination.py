"""A few linear equations, solved step by step as one would by hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmdesk.export.handout.blocks import Block, System, say, system
from svmdesk.export.handout.formulas import Spell, combination
from svmdesk.export.handout.sizes import printed_length
from svmdesk.phrasing.notation import Number, number, subscripted

_CANCELLED = 1e-9  # of a difference's terms: less than this is only rounding
_AGREEMENT = 1e-6
_WIDEST_ROW = 76  # characters


@dataclass(frozen=True)
class Equation:
    """Σ factor·unknown = right. The last unknown is b."""

    factors: tuple[Number, ...]
    right: Number
    origin: str  # in words, or as a combination of other equations
    number: int

    @property
    def name(self) -> str:
        return subscripted("E", self.number)


class Elimination:
    """The equations are the margin's, each with b once, and last of all Σαy = 0."""

    def __init__(
        self, equations: Sequence[Equation], unknowns: Sequence[str], spell: Spell
    ) -> None:
        self._equations, self._unknowns, self._spell = equations, unknowns, spell
        self._count, self._widest = len(equations), 0

    @property
    def fits_the_page(self) -> bool:
        """Of all that has been written."""
        return self._widest <= _WIDEST_ROW

    def written(self, equations: Sequence[Equation]) -> System:
        rows = [(each.origin, *self._sides(each), each.name) for each in equations]
        lengths = [max(map(printed_length, column)) for column in zip(*rows, strict=True)]
        self._widest = max(self._widest, sum(lengths))
        return system(rows)

    def steps(self, optimum: Sequence[Number]) -> list[Block] | None:
        """The way to these α. None if rounding has led it elsewhere."""
        blocks: list[Block] = []
        remaining, pivots = list(self._equations), list[tuple[Equation, int]]()
        while remaining:
            if pivots and (chain := _chain(remaining)):
                pivots += reversed(chain)
                break
            pivot, unknown = self._pivot(remaining, len(pivots))
            pivots.append((pivot, unknown))
            others = [each for each in remaining if each is not pivot]
            fresh = [
                self._without(each, pivot, unknown) for each in others if each.factors[unknown]
            ]
            if fresh:
                name = self._unknowns[unknown]
                blocks += [say(f"Use ${pivot.name}$ to remove ${name}$:"), self.written(fresh)]
            untouched = [each for each in others if not each.factors[unknown]]
            remaining = [each for each in (*fresh, *untouched) if any(each.factors)]
        ending = self._substitution(pivots[1:], optimum)  # b is left to its own task
        return None if ending is None else blocks + ending

    def _sides(self, equation: Equation) -> tuple[str, str]:
        left = combination(equation.factors, self._unknowns, self._spell)
        return left, f"= {self._spell(equation.right)}"

    def _pivot(self, remaining: list[Equation], step: int) -> tuple[Equation, int]:
        """First b, then an α by Σαy = 0, as both have factors of 1."""
        if step < 2:
            return remaining[-step], len(self._unknowns) - 1 - step
        choices = [
            (each, j) for each in remaining for j, factor in enumerate(each.factors) if factor
        ]
        # Small factors keep whole numbers small, and large ones keep rounding small.
        sizes = [_size(each.factors[j]) for each, j in choices]
        if not isinstance(remaining[0].right, Fraction):
            return choices[sizes.index(max(sizes))]
        growths = [_size(each.factors[j]) * max(map(_size, each.factors)) for each, j in choices]
        return choices[growths.index(min(growths))]

    def _without(self, equation: Equation, pivot: Equation, unknown: int) -> Equation:
        ratio = equation.factors[unknown] / pivot.factors[unknown]
        own: Number = 1.0
        if isinstance(ratio, Fraction):
            own, ratio = Fraction(ratio.denominator), Fraction(ratio.numerator)
        pairs = zip((*equation.factors, equation.right), (*pivot.factors, pivot.right), strict=True)
        values = [_difference(own * mine, ratio * theirs) for mine, theirs in pairs]
        terms = [(own, equation.name), (-ratio, pivot.name)]
        if next((value for value in values if value), 0) < 0:  # so that it starts with a plus
            values = [-value for value in values]
            terms = [(ratio, pivot.name), (-own, equation.name)]
        origin = combination([size for size, _ in terms], [name for _, name in terms], self._spell)
        if (divisor := _common_factor(values)) > 1:
            values, origin = [value / divisor for value in values], f"({origin})/{divisor}"
        self._count += 1
        return Equation(tuple(values[:-1]), values[-1], f"${origin}$", self._count)

    def _substitution(
        self, pivots: list[tuple[Equation, int]], optimum: Sequence[Number]
    ) -> list[Block] | None:
        names, spell, rows = self._unknowns, self._spell, []
        settled = {unknown for _, unknown in pivots}
        known = {j: value for j, value in enumerate(optimum) if j not in settled}
        lead = "Now work back:" if len(pivots) > 1 else "So"
        if known:
            chosen = ", ".join(f"${names[j]} = {spell(value)}$" for j, value in known.items())
            lead = (
                "An equation has dropped out, so there is a free choice, as long as every $αᵢ$ "
                f"stays in range. Take {chosen}, and work back:"
            )
        for equation, unknown in reversed(pivots):
            rest = sum(equation.factors[j] * value for j, value in known.items())
            known[unknown] = (equation.right - rest) / equation.factors[unknown]
            if _size(known[unknown] - optimum[unknown]) > _AGREEMENT * max(optimum):
                return None
            # An exact α is a fraction, as in the tables, even among decimal coordinates.
            value = optimum[unknown]
            result = number(value) if isinstance(value, Fraction) else spell(value)
            right = f"{self._solved_for(equation, unknown)}= {result}"
            rows.append((f"from ${equation.name}$", names[unknown], right, ""))
        return [say(lead), system(rows)]

    def _solved_for(self, equation: Equation, unknown: int) -> str:
        """“= (2 − 3α₁)/4 ”, or nothing if no other unknown is left in the equation."""
        sign = 1 if equation.factors[unknown] > 0 else -1
        others = [0 if j == unknown else -sign * each for j, each in enumerate(equation.factors)]
        if not any(others):
            return ""
        top = combination(others, self._unknowns, self._spell, sign * equation.right)
        bottom = self._spell(sign * equation.factors[unknown])
        if bottom == "1":
            return f"= {top} "
        top = f"({top})" if " " in top else top
        return f"= {top}/({bottom}) " if "/" in bottom or "e" in bottom else f"= {top}/{bottom} "


def _chain(equations: Sequence[Equation]) -> list[tuple[Equation, int]]:
    """All of them, in an order in which each brings one new unknown. Empty if there is none."""
    chain: list[tuple[Equation, int]] = []
    known: set[int] = set()
    for equation in sorted(equations, key=lambda each: sum(map(bool, each.factors))):
        new = {j for j, factor in enumerate(equation.factors) if factor} - known
        if len(new) != 1:
            return []
        known |= new
        chain.append((equation, new.pop()))
    return chain


def _size(value: Number) -> float:
    return abs(float(value))


def _difference(first: Number, second: Number) -> Number:
    difference = first - second
    if isinstance(difference, float) and abs(difference) <= _CANCELLED * _size(first):
        return 0.0
    return difference


def _common_factor(values: Sequence[Number]) -> int:
    whole = [int(value) for value in values if isinstance(value, Fraction) and value % 1 == 0]
    return math.gcd(*whole) if len(whole) == len(values) else 1
