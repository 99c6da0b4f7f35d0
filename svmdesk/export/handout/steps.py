"""The steps of a worked solution that every machine shares."""

from abc import ABC, abstractmethod

import numpy as np

from svmdesk.export.handout.blocks import Block, Formula, Grid, Heading, say, show
from svmdesk.export.handout.question import (
    MOST_COORDINATES,
    MOST_ROWS,
    maths,
    signed,
)
from svmdesk.export.handout.working import Working
from svmdesk.model.arrays import Indices
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import (
    Number,
    number,
    signed_sum,
    told_apart,
)

MOST_TERMS = 12

_MOST_WEIGHTS = 60


def cost_symbol(settings: Settings) -> str:
    return "Cᵢ" if settings.balanced else "C"


def penalty_symbol(settings: Settings) -> str:
    return "ΣCᵢξᵢ" if settings.balanced else "CΣξᵢ"


def sum_of(left: str, terms: list[tuple[bool, str]], *results: str) -> Formula:
    later = [f"{'−' if negative else '+'} {text}" for negative, text in terms[1:]]
    first = [f"= {signed_sum(terms[:1], '−')}"] if terms else []
    return show(left, *first, *later, *results)


def components(values: list[Number], digits: int) -> list[str]:
    """“= (a, b, c)” in pieces, so that a long vector can wrap."""
    texts = [number(value, digits) for value in values[:_MOST_WEIGHTS]]
    if len(values) > _MOST_WEIGHTS:
        texts.append("…")
    return ("= (" + ",\n".join(texts) + ")").split("\n")


class Steps(ABC):
    """The parts that are the same with and without a kernel."""

    _MARGIN: str  # y·f(x) of point i
    _ON_MARGIN: str  # what holds for a point on the margin
    _WITHOUT_B: str  # its score without b
    _DEPENDENT: str

    def __init__(self, machine: Machine, exact: Exact | ExactPolynomial | None) -> None:
        self._machine, self._data, self._settings = machine, machine.points, machine.settings
        self._is_exact = exact is not None
        self._all_positive = bool(Classifier((machine,)).training_classes.all())
        self._n = Working(machine, exact)
        self._support = machine.solution.alpha.nonzero()[0]
        self._shows_points = len(machine.points.features) <= MOST_COORDINATES

    def multipliers(self) -> list[Block]:
        n, machine, support = self._n, self._machine, self._support
        if not support.size:
            return [say("With $C = 0$ every $αᵢ$ is 0, so there is no support vector.")]
        text = (
            f"The support vectors are the points with $αᵢ > 0$; here there are {len(support):,}. "
            "A point clear of the margin has $αᵢ = 0$"
        )
        if not self._settings.hard:
            text += f", and a point with slack has $αᵢ = {cost_symbol(self._settings)}$"
        text += (
            f". For the points on the margin, $αᵢ$ solves ${self._MARGIN} = 1$ with $Σαᵢyᵢ = 0$."
        )
        shown = support
        if len(support) > MOST_ROWS:
            shown = np.intersect1d(support, machine.solution.on_margin)[:MOST_ROWS]
            text += f" The table lists {len(shown)} on the margin." if len(shown) else ""
        on_margin = machine.solution.slack[shown] == 0
        rows = tuple(
            (*self._identity(i), f"${n.say(n.alpha[i])}$", "on the margin" if tied else "has slack")
            for i, tied in zip(shown.tolist(), on_margin, strict=True)
        )
        blocks: list[Block] = [say(text)]
        blocks += [Grid((*self._identity_header(), "$αᵢ$", ""), rows)] if rows else []
        if not machine.solution.alpha_is_unique:
            blocks.append(
                say(
                    "Here $α$ is not unique, because the points on the margin are "
                    f"{self._DEPENDENT}. "
                    "Any other $α$ that meets the constraints and gives the same $w$ is right too."
                )
            )
        return blocks

    @abstractmethod
    def boundary(self) -> list[Block]: ...

    @abstractmethod
    def conversion(self) -> list[Block]:
        """What there is to say about standardised units."""

    def _no_boundary(self) -> Block:
        return say(
            "As $w = 0$, there is no boundary and the margin is unbounded. "
            f"Every point is given the class ${signed(1 if self._all_positive else -1)}$."
        )

    def _width(self) -> Block:
        n, width = self._n, self._machine.solution.margin
        return say(
            f"Since $‖w‖² = {n.result(n.norm_squared)}$, the margin has the width "
            f"$d = 2/‖w‖ ≈ {number(width)}$, and the half-width $1/‖w‖ ≈ {number(width / 2)}$."
        )

    def _means_and_spreads(self, digits: int) -> list[Block]:
        encoder = self._machine.encoder
        return [
            Heading("Back to the original units"),
            say("The features' means and standard deviations are"),
            show("m", *components(encoder.offset.tolist(), digits)),
            show("s", *components(encoder.scale.tolist(), digits)),
        ]

    def _bias(self) -> list[Block]:
        n, (low, high) = self._n, self._n.b_range
        if self._settings.C == 0 and not self._settings.hard:
            return [say("Slack costs nothing, so any $b$ is optimal. We take $b = 0$.")]
        if low != high:
            first, last = told_apart(low, high, n.digits)
            return [
                say(
                    f"No $αᵢ$ lies strictly between 0 and ${cost_symbol(self._settings)}$, so "
                    "$b$ is not unique: "
                    f"every $b$ from ${first}$ to ${last}$ is optimal. "
                    f"We take the middle, $b = {n.result(n.b)}$."
                )
            ]
        tied = self._machine.solution.on_margin
        i = next(iter(np.intersect1d(tied, self._support)), tied[0])
        sign = int(self._data.y[i])
        product = n.say(sign - n.b)
        product = f"({product})" if sign < n.b else product
        return [
            say(f"Point {i + 1} lies on the margin, where ${self._ON_MARGIN}$, so"),
            show(
                f"b = yᵢ − {self._WITHOUT_B}", f"= {number(sign)} − {product}", f"= {n.result(n.b)}"
            ),
        ]

    def slacks(self) -> list[Block]:
        n, machine, hard = self._n, self._machine, self._settings.hard
        text = f"Each slack is $ξᵢ = max(0, 1 − {self._MARGIN})$."
        if hard:
            text = f"Every point has ${self._MARGIN} ≥ 1$, with equality on the margin."
        shown: Indices = np.arange(len(self._data.y))
        if len(shown) > MOST_ROWS:
            shown = np.argsort(machine.margins, kind="stable")[:10]
            text += f" The table lists the ten points with the lowest ${self._MARGIN}$."
        slack_header = [] if hard else ["$ξᵢ$"]
        header = (*self._identity_header(), f"${self._MARGIN}$", *slack_header, "")
        rows = []
        for i in shown:
            margin = n.margins[i]
            slack = [] if hard else [f"${n.say(max(1 - margin, 0))}$"]
            rows.append((*self._identity(i), f"${n.say(margin)}$", *slack, machine.standing(i)))
        blocks: list[Block] = [say(text), Grid(header, tuple(rows))]
        if not hard:
            counts = tuple((f"${s.condition}$", s.title, f"${machine.counts[s]}$") for s in State)
            nonseparable = len(self._data.y) - machine.counts[State.FINE]
            blocks += [
                say(
                    f"The total soft error is $Σξᵢ = {n.result(n.total_slack)}$. The number of "
                    f"non-separable points, those with $ξᵢ > 0$, is {nonseparable:,}. By state:"
                ),
                Grid(("slack", "state", "points"), counts),
            ]
        return blocks

    def duality(self) -> list[Block]:
        n, half = self._n, self._n.norm_squared / 2
        primal = show("‖w‖²/2", f"= {n.result(half)}")
        if not self._settings.hard:
            terms = f"= {n.say(half)} + {n.say(n.penalty)}"
            primal = show(
                f"‖w‖²/2 + {penalty_symbol(self._settings)}",
                terms,
                f"= {n.result(half + n.penalty)}",
            )
        dual = f"= {n.say(n.total_alpha)} − {n.say(half)}", f"= {n.result(n.total_alpha - half)}"
        gap = number(abs(self._machine.solution.duality_gap), 1)
        agreement = "They are equal" if self._is_exact else f"Their relative difference is ${gap}$"
        return [
            say("The primal objective is"),
            primal,
            say("and the dual objective is"),
            show("Σαᵢ − ‖w‖²/2", *dual),
            say(
                f"{agreement}. No primal value can lie below a dual value, so this "
                "solution is optimal."
            ),
        ]

    def _identity_header(self) -> tuple[str, ...]:
        return maths(["i", "xᵢ", "yᵢ"] if self._shows_points else ["i", "yᵢ"])

    def _identity(self, i: int | np.intp) -> tuple[str, ...]:
        place = [self._n.point(i)] if self._shows_points else []
        return maths([str(i + 1), *place, signed(self._data.y[i])])
