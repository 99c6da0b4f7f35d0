"""The steps of a worked solution that are particular to a linear SVM: w and a prediction."""

from collections.abc import Sequence

from svmdesk.homework.sheets.blocks import Block, say, show
from svmdesk.homework.sheets.formulas import (
    bracketed_if_negative,
    ending_in_vector,
    linear_combination,
    sum_pieces,
)
from svmdesk.homework.sheets.limits import MAX_TERMS
from svmdesk.homework.sheets.question import feature_symbols
from svmdesk.homework.sheets.steps import Steps
from svmdesk.model.arrays import Floats
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import Number, digits_needed, number, vector


class LinearSteps(Steps):
    _MARGIN = "yᵢ(w·xᵢ + b)"
    _ON_MARGIN = "w·xᵢ + b = yᵢ"
    _WITHOUT_B = "w·xᵢ"
    _DEPENDENT = "affinely dependent"

    _machine: LinearMachine

    def __init__(self, machine: LinearMachine, exact: ExactLinear | ExactPolynomial | None) -> None:
        super().__init__(machine, exact)
        self._w: Sequence[Number] = (
            exact.w if isinstance(exact, ExactLinear) else machine.solution.w.tolist()
        )

    def boundary(self) -> list[Block]:
        work, terms = self._work, []
        if work.shows_points and len(work.support) <= MAX_TERMS:
            terms = [
                (work.y[i] < 0, work.times(work.alpha[i], work.point(i))) for i in work.support
            ]
        blocks: list[Block] = [
            say("The weights are a combination of the support vectors:"),
            *ending_in_vector(["w = Σαᵢyᵢxᵢ", *sum_pieces(terms)], self._w, work.digits),
            *self._bias(),
        ]
        if not self._machine.has_boundary:
            return [*blocks, self._no_boundary()]
        score, squares = "w·x + b", []
        if work.shows_points:
            score = linear_combination(self._w, feature_symbols(self._data), work.say, work.b)
            sizes = [work.say(weight) for weight in self._w]
            squares = [(False, f"{size}²" if size.isdigit() else f"({size})²") for size in sizes]
        return [
            *blocks,
            say("The boundary is"),
            show(f"{score} = 0"),
            say("and the edges of the margin are where the same sum is $+1$ and $−1$."),
            say("The squared length of $w$ is"),
            show("‖w‖²", *sum_pieces(squares), f"= {work.result(work.norm_squared)}"),
            *self._width(),
        ]

    def conversion(self) -> list[Block]:
        machine, digits = self._machine, digits_needed(self._machine.b) + 1
        return [
            *self._means_and_spreads(digits),
            say("Write $w′$ and $b′$ for the answer above. Each weight is then $wⱼ = wⱼ′/sⱼ$."),
            *ending_in_vector(["w"], machine.w.tolist(), digits),
            show("b = b′ − w·m", f"= {number(machine.b, digits)}"),
            say("The figure is in the original units, so its width $d$ is not the one above."),
        ]

    def prediction(self, x: Floats, name: str) -> list[Block]:
        work, machine = self._work, self._machine
        w, b, score = (
            self._w,
            work.b,
            work.partial_score(work.support, x) + work.b if work.is_exact else 0.0,
        )
        digits, units = work.digits, ""
        if not work.is_exact:
            w, b, score = machine.w.tolist(), machine.b, float(machine.scores(x[None])[0])
        if self._settings.standardize:
            digits, units = digits_needed(machine.b) + 1, ", in the original units,"
        written = []
        if work.shows_points:
            written = [f"= {vector(w, digits)}", f"· {vector(x, 12)}"]
            written.append(f"+ {bracketed_if_negative(number(b, digits))}")
        return [
            say(f"The score of {name}{units} is"),
            show("w·x + b", *written, f"= {work.result(score)}"),
            self._class_of(x, score),
        ]

    def _score_without_b(self, point: int) -> list[str]:
        work = self._work
        return [vector(self._w, work.digits), f"· {work.point(point)}"] if work.shows_points else []
