"""The steps of a worked solution that are the same with and without a kernel."""

from abc import ABC, abstractmethod
from fractions import Fraction

import numpy as np

from svmdesk.data.wording import counted
from svmdesk.homework.sheets.blocks import Block, SectionHeading, TableBlock, maths, say, show
from svmdesk.homework.sheets.derivation import derivation
from svmdesk.homework.sheets.formulas import (
    bracketed_if_negative,
    class_sign,
    ending_in_vector,
    square_root,
    sum_pieces,
)
from svmdesk.homework.sheets.limits import LISTED_POINTS, MAX_ROWS, MAX_TERMS
from svmdesk.homework.sheets.workings import Workings
from svmdesk.model.arrays import Floats
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import Number, distinct_numbers, number


def cost_symbol(settings: Settings) -> str:
    return "Cᵢ" if settings.balanced else "C"


def penalty_symbol(settings: Settings) -> str:
    return "ΣCᵢξᵢ" if settings.balanced else "CΣξᵢ"


def _support_kind(margin: Number) -> str:
    return "on the margin" if margin == 1 else "has slack"


class Steps(ABC):
    """Writes each section of a worked solution as a list of blocks.

    A subclass supplies the formulas below, and the sections that depend on the kernel.
    """

    _MARGIN: str  # the formula for point i's y·f(x)
    _ON_MARGIN: str  # the equation that a point on the margin satisfies
    _WITHOUT_B: str  # the formula for point i's score without b
    _DEPENDENT: str  # how the points on the margin are related when α is not unique

    def __init__(self, machine: Machine, exact: ExactLinear | ExactPolynomial | None) -> None:
        self._machine, self._data, self._settings = machine, machine.points, machine.settings
        self._classifier = Classifier((machine,))
        self._work = Workings(machine, exact)

    def multipliers(self) -> list[Block]:
        work, shown = self._work, self._work.support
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
        if len(shown) > MAX_ROWS:
            shown = [i for i in shown if work.margins[i] == 1][:MAX_ROWS]
            text += f", of which the table lists {len(shown)} on the margin" if shown else ""
        rows = tuple(
            (*self._point_cells(i), f"${work.say(work.alpha[i])}$", _support_kind(work.margins[i]))
            for i in shown
        )
        blocks = [*derivation(work), say(f"{text}.")]
        blocks += [TableBlock((*self._point_header(), "$αᵢ$", ""), rows)] if rows else []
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
        """The section that goes back from standardised units to the original ones."""

    @abstractmethod
    def prediction(self, x: Floats, name: str) -> list[Block]:
        """The section that classifies x, which is in the original units and is called `name`."""

    @abstractmethod
    def _score_without_b(self, point: int) -> list[str]:
        """The point's score without b, as formula pieces with numbers. Empty if too long."""

    def _no_boundary(self) -> Block:
        sign = class_sign(1 if self._classifier.training_classes.all() else -1)
        return say(
            "As $w = 0$, there is no boundary to draw, and the margin is unbounded. "
            f"Every point is given the class ${sign}$."
        )

    def _width(self) -> list[Block]:
        square, width = self._work.norm_squared, self._machine.solution.margin
        root = square_root(4 / square) if isinstance(square, Fraction) else None
        value = f"≈ {number(width)}" if root is None else f"= {root} ≈ {number(width)}"
        if root is not None and "√" not in root:
            value = f"= {self._work.result(Fraction(root))}"
        return [
            say(
                f"So the margin has the width $d = 2/‖w‖ {value}$. Its half-width $1/‖w‖$, "
                f"which some courses call the margin, is ${number(width / 2)}$."
            )
        ]

    def _class_of(self, x: Floats, score: Number) -> Block:
        is_positive, threshold = (
            self._classifier.decide(x[None]).predicted[0],
            self._classifier.threshold,
        )
        relation = "at least" if is_positive else "below"
        tie = " A tie counts as $+1$." if score == threshold else ""
        return say(
            f"That is {relation} ${number(threshold, 15)}$, "
            f"so its class is ${class_sign(1 if is_positive else -1)}$.{tie}"
        )

    def _means_and_spreads(self, digits: int) -> list[Block]:
        encoder = self._machine.encoder
        return [
            SectionHeading("Back to the original units"),
            say("The features have these means $m$ and standard deviations $s$."),
            *ending_in_vector(["m"], encoder.offset.tolist(), digits),
            *ending_in_vector(["s"], encoder.scale.tolist(), digits),
        ]

    def _bias(self) -> list[Block]:
        work = self._work
        if self._settings.C == 0 and not self._settings.hard:
            return [say("Slack costs nothing, so any $b$ is optimal. We take $b = 0$.")]
        if not work.free:
            return self._bias_from_bounds()
        i = work.free[0]
        y, product = number(work.y[i]), bracketed_if_negative(work.say(work.y[i] - work.b))
        written = self._score_without_b(i)
        return [
            say(
                f"{work.point_list([i]).capitalize()} lies on the margin, "
                f"where ${self._ON_MARGIN}$, so"
            ),
            show(
                f"b = yᵢ − {self._WITHOUT_B}",
                *([f"= {y} − {written[0]}", *written[1:]] if written else []),
                f"= {y} − {product}",
                f"= {work.result(work.b)}",
            ),
        ]

    def _bias_from_bounds(self) -> list[Block]:
        """Derive b when no support vector is free, so that the KKT conditions only bound it."""
        work, (low, high), cost = self._work, self._work.b_range, cost_symbol(self._settings)
        y, alpha = self._data.classification.y, np.array(work.alpha, float)
        shifts = y * (1 - np.array(work.margins, float))  # the change in b that gives y·f(x) = 1
        is_lower_bound = (y > 0) == (alpha == 0)
        floor = int(np.where(is_lower_bound, shifts, -np.inf).argmax())
        ceiling = int(np.where(is_lower_bound, np.inf, shifts).argmin())
        first, last = (
            distinct_numbers(low, high, work.digits) if low != high else (work.say(low),) * 2
        )
        ending = f"So $b = {work.result(work.b)}$."
        if low != high:
            ending = (
                "So $b$ is not unique: every value in that range is optimal. "
                f"We take the middle, $b = {work.result(work.b)}$."
            )
        return [
            say(
                f"No $αᵢ$ lies strictly between 0 and ${cost}$, so no equation gives $b$. But a "
                f"point with $αᵢ = 0$ needs ${self._MARGIN} ≥ 1$, and one with $αᵢ = {cost}$ needs "
                f"${self._MARGIN} ≤ 1$. So each bounds $b$ by its $yᵢ − {self._WITHOUT_B}$. The "
                f"tightest bounds are $b ≥ {first}$ from {work.point_list([floor])}, "
                f"and $b ≤ {last}$ from {work.point_list([ceiling])}. {ending}"
            )
        ]

    def slacks(self) -> list[Block]:
        work, hard = self._work, self._settings.hard
        text = f"Each slack is $ξᵢ = max(0, 1 − {self._MARGIN})$."
        if hard:
            text = f"Every point must have ${self._MARGIN} ≥ 1$."
        shown: list[int] = list(range(self._data.count))
        if len(shown) > MAX_ROWS:
            shown = np.argsort(self._machine.sides.margins, kind="stable")[:LISTED_POINTS].tolist()
            text += f" The table lists the {LISTED_POINTS} points with the lowest ${self._MARGIN}$."
        slack_header = [] if hard else ["$ξᵢ$"]
        header = (*self._point_header(), "$αᵢ$", f"${self._MARGIN}$", *slack_header, "")
        rows = []
        for i in shown:
            values = [
                work.alpha[i],
                work.margins[i],
                *([] if hard else [max(1 - work.margins[i], 0)]),
            ]
            rows.append(
                (*self._point_cells(i), *maths(list(map(work.say, values))), self._position(i))
            )
        check = "Every constraint holds, and every point with $αᵢ > 0$ lies on the margin."
        if not hard:
            check = (
                "Every point clear of the margin has $αᵢ = 0$, and every point with slack has "
                f"$αᵢ = {cost_symbol(self._settings)}$."
            )
        verdict = " So the guess was right." if work.support else ""
        blocks: list[Block] = [say(text), TableBlock(header, tuple(rows)), say(check + verdict)]
        return blocks if hard else [*blocks, *self._totals()]

    def _totals(self) -> list[Block]:
        work, counts = self._work, self._machine.sides.counts
        meanings = (
            "on the margin or clear of it",
            "on its own side, but inside the margin",
            "on the boundary",
            "misclassified",
        )
        rows = tuple(
            (f"${state.condition}$", meaning, f"${counts[state]}$")
            for state, meaning in zip(SlackState, meanings, strict=True)
        )
        wrong = counted(counts[SlackState.MISCLASSIFIED], "misclassified point")
        inside = counted(self._data.count - counts[SlackState.FINE], "non-separable point")
        return [
            say(
                f"The total soft error is $Σξᵢ = {work.result(work.total_slack)}$. "
                f"We count {wrong} ($ξᵢ > 1$) and {inside} ($ξᵢ > 0$). "
                "A slack says where its point lies:"
            ),
            TableBlock(("slack", "meaning", "points"), rows),
        ]

    def duality(self) -> list[Block]:
        work, half = self._work, self._work.norm_squared / 2
        primal = show("‖w‖²/2", f"= {work.result(half)}")
        if not self._settings.hard:
            primal = show(
                f"‖w‖²/2 + {penalty_symbol(self._settings)}",
                f"= {work.say(half)} + {work.say(work.penalty)}",
                f"= {work.result(half + work.penalty)}",
            )
        terms = []
        if 0 < len(work.support) <= MAX_TERMS:
            terms = [
                *((False, work.say(work.alpha[i])) for i in work.support),
                (True, work.say(half)),
            ]
        dual = (
            f"= {work.say(work.total_alpha)} − {work.say(half)}",
            f"= {work.result(work.total_alpha - half)}",
        )
        gap = number(abs(self._machine.solution.duality_gap), 1)
        agreement = "They are equal" if work.is_exact else f"Their relative difference is ${gap}$"
        return [
            say("The primal objective is"),
            primal,
            say("and the dual objective is"),
            show("Σαᵢ − ‖w‖²/2", *sum_pieces(terms), *dual),
            say(
                f"{agreement}. No primal value can lie below a dual value, so this "
                "solution is optimal."
            ),
        ]

    def _position(self, point: int) -> str:
        margin = self._work.margins[point]
        if margin >= 1:
            return "on the margin" if margin == 1 else "clear of the margin"
        return SlackState(self._machine.sides.states[point]).title

    def _point_header(self) -> tuple[str, ...]:
        return maths(["i", "xᵢ", "yᵢ"] if self._work.tabulates_points else ["i", "yᵢ"])

    def _point_cells(self, i: int) -> tuple[str, ...]:
        """The cells that begin a point's row in a table: its number, coordinates and class."""
        coordinates = [self._work.point(i)] if self._work.tabulates_points else []
        return maths(
            [
                str(self._data.point_number(i)),
                *coordinates,
                class_sign(self._data.classification.y[i]),
            ]
        )
