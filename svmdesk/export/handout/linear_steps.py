"""The steps of a worked solution that find w."""

from collections.abc import Sequence

from svmdesk.export.handout.blocks import Block, say, show
from svmdesk.export.handout.formulas import bracketed, combination, ending_in_vector, pieces
from svmdesk.export.handout.question import symbols_of
from svmdesk.export.handout.sizes import MOST_TERMS
from svmdesk.export.handout.steps import Steps
from svmdesk.model.arrays import Floats
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import Number, digits_needed, number, vector


class LinearSteps(Steps):
    _MARGIN = "yᵢ(w·xᵢ + b)"
    _ON_MARGIN = "w·xᵢ + b = yᵢ"
    _WITHOUT_B = "w·xᵢ"
    _DEPENDENT = "affinely dependent"

    _machine: LinearMachine

    def __init__(self, machine: LinearMachine, exact: Exact | ExactPolynomial | None) -> None:
        super().__init__(machine, exact)
        self._w: Sequence[Number] = (
            exact.w if isinstance(exact, Exact) else machine.solution.w.tolist()
        )

    def boundary(self) -> list[Block]:
        n, terms = self._n, []
        if n.shows_points and len(n.support) <= MOST_TERMS:
            terms = [(n.y[i] < 0, n.times(n.alpha[i], n.point(i))) for i in n.support]
        blocks: list[Block] = [
            say("The weights are a combination of the support vectors:"),
            *ending_in_vector(["w = Σαᵢyᵢxᵢ", *pieces(terms)], self._w, n.digits),
            *self._bias(),
        ]
        if not self._machine.has_boundary:
            return [*blocks, self._no_boundary()]
        score, squares = "w·x + b", []
        if n.shows_points:
            score = combination(self._w, symbols_of(self._data), n.say, n.b)
            sizes = [n.say(weight) for weight in self._w]
            squares = [(False, f"{size}²" if size.isdigit() else f"({size})²") for size in sizes]
        return [
            *blocks,
            say("The boundary is"),
            show(f"{score} = 0"),
            say("and the edges of the margin are where the same sum is $+1$ and $−1$."),
            say("The squared length of $w$ is"),
            show("‖w‖²", *pieces(squares), f"= {n.result(n.norm_squared)}"),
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
        n, machine = self._n, self._machine
        w, b, score = self._w, n.b, n.pull(n.support, x) + n.b if n.is_exact else 0.0
        digits, units = n.digits, ""
        if not n.is_exact:
            w, b, score = machine.w.tolist(), machine.b, float(machine.scores(x[None])[0])
        if self._settings.standardize:
            digits, units = digits_needed(machine.b) + 1, ", in the original units,"
        written = []
        if n.shows_points:
            written = [f"= {vector(w, digits)}", f"· {vector(x, 12)}"]
            written.append(f"+ {bracketed(number(b, digits))}")
        return [
            say(f"The score of {name}{units} is"),
            show("w·x + b", *written, f"= {n.result(score)}"),
            self._class_of(x, score),
        ]

    def _score_without_b(self, point: int) -> list[str]:
        n = self._n
        return [vector(self._w, n.digits), f"· {n.point(point)}"] if n.shows_points else []
