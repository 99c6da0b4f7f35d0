"""The solution handout: the question's five tasks, worked through with the user's numbers."""

import math

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.handout.blocks import Block, Formula, Grid, Handout, Heading, say, show
from svmdesk.export.handout.question import (
    MOST_COORDINATES,
    MOST_ROWS,
    TOPICS,
    drawing_of,
    introduction,
    maths,
    setting_sentence,
    signed,
    symbols_of,
    title_of,
)
from svmdesk.export.handout.working import Working
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import NotSeparable
from svmdesk.model.exact import Exact
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import (
    Number,
    digits_needed,
    linear_form,
    number,
    signed_sum,
    told_apart,
    vector,
)

_MOST_TERMS = 12
_MOST_WEIGHTS = 60


def solution(analysis: Analysis) -> Handout:
    data, settings = analysis.points, analysis.document.settings
    drawing = drawing_of(analysis)
    blocks: list[Block] = [introduction(data), say(setting_sentence(analysis))]
    blocks += [Heading(TOPICS[0]), *_problem(settings)]
    if analysis.overlap is not None:
        blocks += [*_no_solution(data, analysis.overlap), drawing]
    else:
        steps = _Steps(analysis.required_machine(), analysis.exact)
        sections = (
            steps.multipliers(),
            steps.line() if settings.standardize else [*steps.line(), drawing],
            steps.slacks(),
            steps.duality(),
        )
        for topic, section in zip(TOPICS[1:], sections, strict=True):
            blocks += [
                Heading(topic.replace("Slacks", "Constraints") if settings.hard else topic),
                *section,
            ]
        blocks += [*steps.conversion(), drawing] if settings.standardize else []
    return Handout(f"{title_of(settings)}: solution", blocks)


def _cost(settings: Settings) -> str:
    return "Cᵢ" if settings.balanced else "C"


def _penalty(settings: Settings) -> str:
    return "ΣCᵢξᵢ" if settings.balanced else "CΣξᵢ"


def _problem(settings: Settings) -> list[Block]:
    primal, constraints, bound = "‖w‖²/2", "$yᵢ(w·xᵢ + b) ≥ 1$", "αᵢ ≥ 0"
    if not settings.hard:
        primal += f" + {_penalty(settings)}"
        constraints, bound = "$yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ$ and $ξᵢ ≥ 0$", f"0 ≤ αᵢ ≤ {_cost(settings)}"
    units = ""
    if settings.standardize:
        units = " Until the last step, $x$ stands for the standardised $x′$."
    return [
        say(f"The primal problem is to minimise ${primal}$ subject to {constraints}."),
        say(
            "Its dual is to maximise $Σαᵢ − ‖Σαᵢyᵢxᵢ‖²/2$ "
            f"subject to ${bound}$ and $Σαᵢyᵢ = 0$.{units}"
        ),
    ]


def _no_solution(data: Points, proof: NotSeparable) -> list[Block]:
    shows_places = data.X.shape[1] <= MOST_COORDINATES
    rows = []
    for i, weight in zip(proof.points[:MOST_ROWS], proof.weights, strict=False):
        x = [vector(data.X[i], 10)] if shows_places else []
        rows.append(maths([str(i + 1), *x, signed(data.y[i]), number(weight, 6)]))
    header = ["i", "xᵢ", "yᵢ", "λᵢ"] if shows_places else ["i", "yᵢ", "λᵢ"]
    positive, place, more = data.y[proof.points] > 0, "", ""
    if shows_places:
        place = f" = {vector(proof.weights[positive] @ data.X[proof.points[positive]], 6)}"
    if len(proof.points) > MOST_ROWS:
        more = f" (the first {MOST_ROWS} of {len(proof.points)})"
    return [
        say(
            f"It has no solution. Take these points{more}, whose weights $λᵢ$ sum to 1 in "
            "each class."
        ),
        Grid(maths(header), tuple(rows)),
        say(
            f"The weighted mean $Σλᵢxᵢ$ is the same point $p{place}$ for both classes. "
            "Averaging the "
            "constraints of the circles gives $w·p + b ≥ 1$, and averaging those of the "
            "squares gives "
            "$w·p + b ≤ −1$. No $w$ and $b$ can do both, so the classes need a soft margin."
        ),
    ]


def _sum(left: str, terms: list[tuple[bool, str]], *results: str) -> Formula:
    later = [f"{'−' if negative else '+'} {text}" for negative, text in terms[1:]]
    first = [f"= {signed_sum(terms[:1], '−')}"] if terms else []
    return show(left, *first, *later, *results)


def _components(values: list[Number], digits: int) -> list[str]:
    """“= (a, b, c)” in pieces, so that a long vector can wrap."""
    texts = [number(value, digits) for value in values[:_MOST_WEIGHTS]]
    if len(values) > _MOST_WEIGHTS:
        texts.append("…")
    return ("= (" + ",\n".join(texts) + ")").split("\n")


class _Steps:
    def __init__(self, machine: Machine, exact: Exact | None) -> None:
        self._machine, self._data, self._settings = machine, machine.points, machine.settings
        self._is_exact = exact is not None
        self._all_positive = bool(Classifier((machine,)).training_classes.all())
        self._n = Working(machine, exact)
        self._support = machine.solution.alpha.nonzero()[0]
        self._shows_points = len(machine.w) <= MOST_COORDINATES

    def multipliers(self) -> list[Block]:
        n, machine, support = self._n, self._machine, self._support
        if not support.size:
            return [say("With $C = 0$ every $αᵢ$ is 0, so there is no support vector.")]
        text = (
            f"The support vectors are the points with $αᵢ > 0$; here there are {len(support):,}. "
            "A point clear of the margin has $αᵢ = 0$"
        )
        if not self._settings.hard:
            text += f", and a point with slack has $αᵢ = {_cost(self._settings)}$"
        text += ". For the points on the margin, $αᵢ$ solves $yᵢ(w·xᵢ + b) = 1$ with $Σαᵢyᵢ = 0$."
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
                    "affinely dependent. "
                    "Any other $α$ that meets the constraints and gives the same $w$ is right too."
                )
            )
        return blocks

    def line(self) -> list[Block]:
        n, y = self._n, self._data.y
        terms = []
        if self._shows_points and len(self._support) <= _MOST_TERMS:
            factors = [n.say(n.alpha[i]) for i in self._support.tolist()]
            terms = [
                (bool(y[i] < 0), n.point(i) if factor == "1" else f"{factor}·{n.point(i)}")
                for i, factor in zip(self._support, factors, strict=True)
            ]
        blocks: list[Block] = [
            say("The weights are a combination of the support vectors:"),
            _sum("w = Σαᵢyᵢxᵢ", terms, *_components(list(n.w), n.digits)),
            *self._bias(),
        ]
        if not self._machine.has_line:
            return [
                *blocks,
                say(
                    "As $w = 0$, there is no boundary and the margin is unbounded. "
                    f"Every point is given the class ${signed(1 if self._all_positive else -1)}$."
                ),
            ]
        if self._shows_points:
            equation = linear_form(n.w, n.b, symbols_of(self._data), n.digits)
            blocks.append(say(f"The boundary is ${equation} = 0$."))
        width = 2 / math.hypot(*n.w)
        return [
            *blocks,
            say(
                f"Since $‖w‖² = {n.result(n.norm_squared)}$, the margin has the width "
                f"$d = 2/‖w‖ ≈ {number(width)}$, and the half-width $1/‖w‖ ≈ {number(width / 2)}$."
            ),
        ]

    def _bias(self) -> list[Block]:
        n, (low, high) = self._n, self._n.b_range
        if self._settings.C == 0 and not self._settings.hard:
            return [say("Slack costs nothing, so any $b$ is optimal. We take $b = 0$.")]
        if low != high:
            first, last = told_apart(low, high, n.digits)
            return [
                say(
                    f"No $αᵢ$ lies strictly between 0 and ${_cost(self._settings)}$, so "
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
            say(f"Point {i + 1} lies on the margin, where $w·xᵢ + b = yᵢ$, so"),
            show("b = yᵢ − w·xᵢ", f"= {number(sign)} − {product}", f"= {n.result(n.b)}"),
        ]

    def slacks(self) -> list[Block]:
        n, machine, hard = self._n, self._machine, self._settings.hard
        text = "Each slack is $ξᵢ = max(0, 1 − yᵢ(w·xᵢ + b))$."
        if hard:
            text = "Every point has $yᵢ(w·xᵢ + b) ≥ 1$, with equality on the margin."
        shown: Indices = np.arange(len(self._data.y))
        if len(shown) > MOST_ROWS:
            shown = np.argsort(machine.margins, kind="stable")[:10]
            text += " The table lists the ten points with the lowest $yᵢ(w·xᵢ + b)$."
        slack_header = [] if hard else ["$ξᵢ$"]
        header = (*self._identity_header(), "$yᵢ(w·xᵢ + b)$", *slack_header, "")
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
                f"‖w‖²/2 + {_penalty(self._settings)}", terms, f"= {n.result(half + n.penalty)}"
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

    def conversion(self) -> list[Block]:
        machine, digits = self._machine, digits_needed(self._machine.b) + 1
        return [
            Heading("Back to the original units"),
            say("The features' means and standard deviations are"),
            show("m", *_components(machine.encoder.offset.tolist(), digits)),
            show("s", *_components(machine.encoder.scale.tolist(), digits)),
            say("Writing $w′$ and $b′$ for the answer above, each weight is $wⱼ = wⱼ′/sⱼ$, so"),
            show("w", *_components(machine.w.tolist(), digits)),
            show("b = b′ − w·m", f"= {number(machine.b, digits)}"),
            say("The figure is in the original units, so its width $d$ is not the one above."),
        ]

    def _identity_header(self) -> tuple[str, ...]:
        return maths(["i", "xᵢ", "yᵢ"] if self._shows_points else ["i", "yᵢ"])

    def _identity(self, i: int | np.intp) -> tuple[str, ...]:
        place = [self._n.point(i)] if self._shows_points else []
        return maths([str(i + 1), *place, signed(self._data.y[i])])
