"""The steps of a worked solution that find w."""

from collections.abc import Sequence

from svmdesk.export.handout.blocks import Block, say, show
from svmdesk.export.handout.question import (
    symbols_of,
)
from svmdesk.export.handout.steps import MOST_TERMS, Steps, components, sum_of
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import (
    Number,
    digits_needed,
    linear_form,
    number,
)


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
        n, y = self._n, self._data.y
        terms = []
        if self._shows_points and len(self._support) <= MOST_TERMS:
            factors = [n.say(n.alpha[i]) for i in self._support.tolist()]
            terms = [
                (bool(y[i] < 0), n.point(i) if factor == "1" else f"{factor}·{n.point(i)}")
                for i, factor in zip(self._support, factors, strict=True)
            ]
        blocks: list[Block] = [
            say("The weights are a combination of the support vectors:"),
            sum_of("w = Σαᵢyᵢxᵢ", terms, *components(list(self._w), n.digits)),
            *self._bias(),
        ]
        if not self._machine.has_boundary:
            return [*blocks, self._no_boundary()]
        if self._shows_points:
            equation = linear_form(self._w, n.b, symbols_of(self._data), n.digits)
            blocks.append(say(f"The boundary is ${equation} = 0$."))
        return [*blocks, self._width()]

    def conversion(self) -> list[Block]:
        machine, digits = self._machine, digits_needed(self._machine.b) + 1
        return [
            *self._means_and_spreads(digits),
            say("Writing $w′$ and $b′$ for the answer above, each weight is $wⱼ = wⱼ′/sⱼ$, so"),
            show("w", *components(machine.w.tolist(), digits)),
            show("b = b′ − w·m", f"= {number(machine.b, digits)}"),
            say("The figure is in the original units, so its width $d$ is not the one above."),
        ]
