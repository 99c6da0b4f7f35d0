"""The steps of a worked solution that every machine shares."""

from abc import ABC, abstractmethod
from fractions import Fraction

import numpy as np

from svmdesk.data.wording import counted
from svmdesk.export.handout.blocks import Block, Grid, Heading, maths, say, show
from svmdesk.export.handout.derivation import derivation
from svmdesk.export.handout.formulas import (
    bracketed,
    ending_in_vector,
    pieces,
    signed,
    square_root,
)
from svmdesk.export.handout.sizes import LOWEST_POINTS, MOST_ROWS, MOST_TERMS
from svmdesk.export.handout.working import Working
from svmdesk.model.arrays import Floats
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import Number, number, told_apart


def cost_symbol(settings: Settings) -> str:
    return "Cᵢ" if settings.balanced else "C"


def penalty_symbol(settings: Settings) -> str:
    return "ΣCᵢξᵢ" if settings.balanced else "CΣξᵢ"


def _guessed(margin: Number) -> str:
    return "on the margin" if margin == 1 else "has slack"


class Steps(ABC):
    """The parts that are the same with and without a kernel."""

    _MARGIN: str  # y·f(x) of point i
    _ON_MARGIN: str  # what holds for a point on the margin
    _WITHOUT_B: str  # its score without b
    _DEPENDENT: str

    def __init__(self, machine: Machine, exact: Exact | ExactPolynomial | None) -> None:
        self._machine, self._data, self._settings = machine, machine.points, machine.settings
        self._rule = Classifier((machine,))
        self._n = Working(machine, exact)

    def multipliers(self) -> list[Block]:
        n, shown = self._n, self._n.support
        if not shown:
            return [say("With $C = 0$ every $αᵢ$ is 0, so there is no support vector.")]
        bound = (
            "above 0"
            if self._settings.hard
            else f"above 0 and at most ${cost_symbol(self._settings)}$"
        )
        text = (
            f"These $αᵢ$ are {bound}, as they must be. So there are {len(shown):,} support vectors"
        )
        if len(shown) > MOST_ROWS:
            shown = [i for i in shown if n.margins[i] == 1][:MOST_ROWS]
            text += f", of which the table lists {len(shown)} on the margin" if shown else ""
        rows = tuple(
            (*self._identity(i), f"${n.say(n.alpha[i])}$", _guessed(n.margins[i])) for i in shown
        )
        blocks = [*derivation(n), say(f"{text}.")]
        blocks += [Grid((*self._identity_header(), "$αᵢ$", ""), rows)] if rows else []
        if not self._machine.solution.alpha_is_unique:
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

    @abstractmethod
    def prediction(self, x: Floats, name: str) -> list[Block]:
        """The class of a point that is given in the file's units."""

    @abstractmethod
    def _score_without_b(self, point: int) -> list[str]:
        """Written out with its numbers, in pieces; none if it is too long."""

    def _no_boundary(self) -> Block:
        sign = signed(1 if self._rule.training_classes.all() else -1)
        return say(
            "As $w = 0$, there is no boundary to draw, and the margin is unbounded. "
            f"Every point is given the class ${sign}$."
        )

    def _width(self) -> list[Block]:
        square, width = self._n.norm_squared, self._machine.solution.margin
        root = square_root(4 / square) if isinstance(square, Fraction) else None
        value = f"≈ {number(width)}" if root is None else f"= {root} ≈ {number(width)}"
        if root is not None and "√" not in root:
            value = f"= {self._n.result(Fraction(root))}"
        return [
            say(
                f"So the margin has the width $d = 2/‖w‖ {value}$. Its half-width $1/‖w‖$, "
                f"which some courses call the margin, is ${number(width / 2)}$."
            )
        ]

    def _class_of(self, x: Floats, score: Number) -> Block:
        is_positive, threshold = self._rule.decide(x[None]).classes[0], self._rule.threshold
        relation = "at least" if is_positive else "below"
        tie = " A tie counts as $+1$." if score == threshold else ""
        return say(
            f"That is {relation} ${number(threshold, 15)}$, "
            f"so its class is ${signed(1 if is_positive else -1)}$.{tie}"
        )

    def _means_and_spreads(self, digits: int) -> list[Block]:
        encoder = self._machine.encoder
        return [
            Heading("Back to the original units"),
            say("The features have these means $m$ and standard deviations $s$."),
            *ending_in_vector(["m"], encoder.offset.tolist(), digits),
            *ending_in_vector(["s"], encoder.scale.tolist(), digits),
        ]

    def _bias(self) -> list[Block]:
        n = self._n
        if self._settings.C == 0 and not self._settings.hard:
            return [say("Slack costs nothing, so any $b$ is optimal. We take $b = 0$.")]
        if not n.free:
            return self._bias_from_bounds()
        i = n.free[0]
        y, product = number(n.y[i]), bracketed(n.say(n.y[i] - n.b))
        written = self._score_without_b(i)
        return [
            say(f"{n.naming([i]).capitalize()} lies on the margin, where ${self._ON_MARGIN}$, so"),
            show(
                f"b = yᵢ − {self._WITHOUT_B}",
                *([f"= {y} − {written[0]}", *written[1:]] if written else []),
                f"= {y} − {product}",
                f"= {n.result(n.b)}",
            ),
        ]

    def _bias_from_bounds(self) -> list[Block]:
        n, (low, high), cost = self._n, self._n.b_range, cost_symbol(self._settings)
        y, alpha = self._data.y, np.array(n.alpha, float)
        wishes = y * (1 - np.array(n.margins, float))  # the shift of b that makes each y·f 1
        is_floor = (y > 0) == (alpha == 0)
        floor = int(np.where(is_floor, wishes, -np.inf).argmax())
        ceiling = int(np.where(is_floor, np.inf, wishes).argmin())
        first, last = told_apart(low, high, n.digits) if low != high else (n.say(low),) * 2
        ending = f"So $b = {n.result(n.b)}$."
        if low != high:
            ending = (
                "So $b$ is not unique: every value in that range is optimal. "
                f"We take the middle, $b = {n.result(n.b)}$."
            )
        return [
            say(
                f"No $αᵢ$ lies strictly between 0 and ${cost}$, so no equation gives $b$. But a "
                f"point with $αᵢ = 0$ needs ${self._MARGIN} ≥ 1$, and one with $αᵢ = {cost}$ needs "
                f"${self._MARGIN} ≤ 1$. So each bounds $b$ by its $yᵢ − {self._WITHOUT_B}$. The "
                f"tightest bounds are $b ≥ {first}$ from {n.naming([floor])}, and $b ≤ {last}$ "
                f"from {n.naming([ceiling])}. {ending}"
            )
        ]

    def slacks(self) -> list[Block]:
        n, hard = self._n, self._settings.hard
        text = f"Each slack is $ξᵢ = max(0, 1 − {self._MARGIN})$."
        if hard:
            text = f"Every point must have ${self._MARGIN} ≥ 1$."
        shown: list[int] = list(range(self._data.count))
        if len(shown) > MOST_ROWS:
            shown = np.argsort(self._machine.margins, kind="stable")[:LOWEST_POINTS].tolist()
            text += f" The table lists the {LOWEST_POINTS} points with the lowest ${self._MARGIN}$."
        slack_header = [] if hard else ["$ξᵢ$"]
        header = (*self._identity_header(), "$αᵢ$", f"${self._MARGIN}$", *slack_header, "")
        rows = []
        for i in shown:
            values = [n.alpha[i], n.margins[i], *([] if hard else [max(1 - n.margins[i], 0)])]
            rows.append((*self._identity(i), *maths(list(map(n.say, values))), self._standing(i)))
        check = "Every constraint holds, and every point with $αᵢ > 0$ lies on the margin."
        if not hard:
            check = (
                "Every point clear of the margin has $αᵢ = 0$, and every point with slack has "
                f"$αᵢ = {cost_symbol(self._settings)}$."
            )
        verdict = " So the guess was right." if n.support else ""
        blocks: list[Block] = [say(text), Grid(header, tuple(rows)), say(check + verdict)]
        return blocks if hard else [*blocks, *self._totals()]

    def _totals(self) -> list[Block]:
        n, counts = self._n, self._machine.counts
        meanings = (
            "on the margin or clear of it",
            "on its own side, but inside the margin",
            "on the boundary",
            "misclassified",
        )
        rows = tuple(
            (f"${state.condition}$", meaning, f"${counts[state]}$")
            for state, meaning in zip(State, meanings, strict=True)
        )
        wrong = counted(counts[State.MISCLASSIFIED], "misclassified point")
        inside = counted(self._data.count - counts[State.FINE], "non-separable point")
        return [
            say(
                f"The total soft error is $Σξᵢ = {n.result(n.total_slack)}$. We count {wrong} "
                f"($ξᵢ > 1$) and {inside} ($ξᵢ > 0$). A slack says where its point lies:"
            ),
            Grid(("slack", "meaning", "points"), rows),
        ]

    def duality(self) -> list[Block]:
        n, half = self._n, self._n.norm_squared / 2
        primal = show("‖w‖²/2", f"= {n.result(half)}")
        if not self._settings.hard:
            primal = show(
                f"‖w‖²/2 + {penalty_symbol(self._settings)}",
                f"= {n.say(half)} + {n.say(n.penalty)}",
                f"= {n.result(half + n.penalty)}",
            )
        terms = []
        if 0 < len(n.support) <= MOST_TERMS:
            terms = [*((False, n.say(n.alpha[i])) for i in n.support), (True, n.say(half))]
        dual = f"= {n.say(n.total_alpha)} − {n.say(half)}", f"= {n.result(n.total_alpha - half)}"
        gap = number(abs(self._machine.solution.duality_gap), 1)
        agreement = "They are equal" if n.is_exact else f"Their relative difference is ${gap}$"
        return [
            say("The primal objective is"),
            primal,
            say("and the dual objective is"),
            show("Σαᵢ − ‖w‖²/2", *pieces(terms), *dual),
            say(
                f"{agreement}. No primal value can lie below a dual value, so this "
                "solution is optimal."
            ),
        ]

    def _standing(self, point: int) -> str:
        margin = self._n.margins[point]
        if margin >= 1:
            return "on the margin" if margin == 1 else "clear of the margin"
        return State(self._machine.states[point]).title

    def _identity_header(self) -> tuple[str, ...]:
        return maths(["i", "xᵢ", "yᵢ"] if self._n.tabulates_points else ["i", "yᵢ"])

    def _identity(self, i: int) -> tuple[str, ...]:
        place = [self._n.point(i)] if self._n.tabulates_points else []
        return maths([str(self._data.point_number(i)), *place, signed(self._data.y[i])])
