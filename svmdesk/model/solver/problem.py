"""The one problem that the solver takes:

    minimise βᵀKβ/2 − targets·β    subject to    low ≤ β ≤ high  and  Σβ = total.

Its answer is the function f(x) = Σ β K(xᵢ, x) + b, which minimises the primal

    ‖w‖²/2 + b·total + Σ max(low·r, high·r),    with the residuals r = targets − f.

At the optimum, β is at `high` where r > 0 and at `low` where r < 0. A variable with r = 0 is on
the margin, and one strictly between its bounds is free.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask, Matrix
from svmdesk.model.solution import Solution
from svmdesk.model.solver.trace import Trace, chunks

if TYPE_CHECKING:
    from svmdesk.model.solver.certificate import PrimalDual
    from svmdesk.model.solver.newton import System

_Rows = TypeVar("_Rows", bound="Matrix | Indices")
ALL = slice(None)
_BLOCK = 1 << 15
_SHORT = 1 << 10


@dataclass(frozen=True, eq=False)
class Variables:
    """Targets and constraints, with low ≤ 0 ≤ high and low < high. Bounds may be infinite."""

    targets: Floats
    low: Floats
    high: Floats
    total: float

    def __len__(self) -> int:
        return len(self.targets)

    def blocks(self) -> Iterator[slice]:
        """Slices so short that their temporaries stay in the processor's cache."""
        return chunks(len(self), _BLOCK)

    def scaled(self, factor: float) -> Self:
        """The same with the bounds multiplied, as by a change of C."""
        if factor == 1:
            return self
        high = factor * self.high
        if self.total and not self.low.any():  # no β can exceed the total, so vast bounds are idle
            high = np.minimum(high, 2 * self.total)
        return replace(self, low=factor * self.low, high=high)

    def part(self, chosen: Indices) -> "Variables":
        """Some of the variables, with a total of 0."""
        return Variables(self.targets[chosen], self.low[chosen], self.high[chosen], 0.0)

    def clip(self, beta: Floats) -> Floats:
        return np.minimum(np.maximum(beta, self.low), self.high)  # quicker than np.clip

    def is_free(self, beta: Floats, among: Indices | slice = ALL) -> Mask:
        return (beta[among] > self.low[among]) & (beta[among] < self.high[among])

    def bounds_for(self, residuals: Floats, among: Indices | slice = ALL) -> Floats:
        """`high` where a residual is positive, and otherwise `low`."""
        if len(residuals) <= _SHORT:
            return np.where(residuals > 0, self.high[among], self.low[among])
        with np.errstate(invalid="ignore"):  # on long arrays several times quicker than np.where
            bounds: Floats = residuals * np.inf
        np.fmax(bounds, self.low[among], out=bounds)
        return np.minimum(bounds, self.high[among], out=bounds)

    def snapped(self, beta: Floats, share: float) -> Floats:
        """β, moved onto a bound that is nearer than this share of the largest β."""
        down, up = beta - self.low, self.high - beta
        near = share * np.minimum(down + up, np.abs(beta).max())
        return np.where(np.minimum(down, up) > near, beta, np.where(down < up, self.low, self.high))

    def is_separation(self) -> bool:
        """Whether this is like classification: a variable has loss only if f/target < 1.

        A larger multiple of f then adds no loss, so a hard margin exists if f has the right signs.
        """
        targets = self.targets
        if self.total or not (targets.min() < 0 < targets.max() and targets.all()):
            return False
        return not self.bounds_for(-targets).any()

    def bias_room(self, beta: Floats, residuals: Floats) -> tuple[float, float]:
        """How far b can fall and rise before some variable would have to change its β."""
        down = -residuals[beta < self.high].max(initial=-np.inf)
        return float(down), float(residuals[beta > self.low].min(initial=np.inf))

    def central_shift(self, beta: Floats, residuals: Floats) -> float:
        """The change that takes b to the middle of that range, or to its one finite end."""
        down, up = self.bias_room(beta, residuals)
        return up if down == np.inf else -down if up == np.inf else (up - down) / 2

    def exact_surplus(self, beta: Floats) -> float:
        """Σβ − total, free of cancellation."""
        return math.fsum([*beta[beta != 0].tolist(), -self.total])

    def with_total(self, beta: Floats) -> Floats:
        """A β within its bounds, changed to have the right sum.

        The free variables share the change if they have room. Otherwise as few as possible move,
        first towards 0 and then towards their bounds.
        """
        missing = self.total - float(beta.sum())
        if abs(missing) <= EPSILON * np.abs(beta).sum():
            return beta
        bounds = self.high if missing > 0 else self.low
        room = np.minimum(np.abs(bounds - beta), abs(missing)) * self.is_free(beta)
        if room.sum() > abs(missing):
            return self.clip(beta + room * (missing / room.sum()))
        beta, left = beta.copy(), abs(missing)
        for limits in (np.where(beta * missing < 0, 0.0, beta), bounds):
            room = np.abs(limits - beta)
            order = room.argsort(kind="stable")
            filled = int(room[order].cumsum().searchsorted(left))
            beta[order[:filled]] = limits[order[:filled]]
            left -= float(room[order[:filled]].sum())
            if filled < len(order):
                beta[order[filled]] += np.copysign(left, missing)
                break
        return self.clip(beta)


@dataclass(frozen=True, eq=False)
class Start:
    """What is known of a similar problem's answer. Each space uses the part that suits it."""

    w: Floats | None = None
    b: float = 0.0
    beta: Floats | None = None


@dataclass(frozen=True, eq=False)
class Reduction:
    """A whole problem as Newton's method sees it, and the way back to the caller's terms."""

    system: "System"
    variables: Variables
    restore: Callable[["PrimalDual", float], "PrimalDual"]  # also takes the factor on the bounds


class Space(Protocol):
    """The rows, with the inner product K between them."""

    @property
    def has_units(self) -> bool:
        """Whether K depends on the units of the features, so that it can be badly scaled."""
        ...

    def solve(self, problem: "Problem", start: Start | None, trace: Trace) -> Solution:
        """The certified optimum. Raises NotSeparable or an ArithmeticError."""
        ...

    def reduction(self, problem: "Problem", trace: Trace) -> Reduction | None:
        """For rough fits; None if the exact solver is the better way even to those."""
        ...


@dataclass(frozen=True, eq=False)
class Problem(Variables):
    space: Space
    rows: Indices | None = None  # each variable's row; None if variable i belongs to row i

    def of_variables(self, X: _Rows) -> _Rows:
        """A row of X for each variable."""
        return X if self.rows is None else cast("_Rows", X[self.rows])

    def of_rows(self, beta: Floats, count: int) -> Floats:
        """For each of the `count` rows, the sum of its variables."""
        return beta if self.rows is None else sums(self.rows, beta, count)


def sums(groups: NDArray[np.integer], values: Floats, count: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)
