"""The steps of a worked solution with a kernel: its matrix, f, and a prediction."""

import re

import numpy as np

from svmdesk.export.handout.blocks import Block, Grid, say, show
from svmdesk.export.handout.question import (
    maths,
    point_to_classify,
    signed,
    symbols_of,
)
from svmdesk.export.handout.steps import MOST_TERMS, Steps, sum_of
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.phrasing.kernels import written_out
from svmdesk.phrasing.notation import (
    number,
)

_LARGEST_MATRIX = 8
_MOST_MONOMIALS = 15


class KernelSteps(Steps):
    _MARGIN = "yᵢf(xᵢ)"
    _ON_MARGIN = "f(xᵢ) = yᵢ"
    _WITHOUT_B = "ΣαⱼyⱼK(xⱼ, xᵢ)"
    _DEPENDENT = "affinely dependent after the lift"

    _machine: KernelMachine

    def __init__(self, machine: KernelMachine, exact: Exact | ExactPolynomial | None) -> None:
        super().__init__(machine, exact)
        self._exact = exact

    def multipliers(self) -> list[Block]:
        return [*self._matrix(), *super().multipliers()]

    def boundary(self) -> list[Block]:
        n, machine, y = self._n, self._machine, self._data.y
        terms = []
        if self._shows_points and len(self._support) <= MOST_TERMS:
            support = self._support.tolist()
            terms = [(bool(y[i] < 0), f"{n.say(n.alpha[i])}·K({n.point(i)}, x)") for i in support]
        if terms and n.b:
            terms.append((n.b < 0, n.say(-n.b if n.b < 0 else n.b)))
        blocks: list[Block] = [
            *self._bias(),
            say("The score is a sum over the support vectors:"),
            sum_of("f(x) = ΣαᵢyᵢK(xᵢ, x) + b", terms),
        ]
        if not machine.has_boundary:
            return [*blocks, self._no_boundary(), *self._prediction()]
        if polynomial := written_out(machine, self._exact, symbols_of(self._data), _MOST_MONOMIALS):
            first, *rest = re.split(r" (?=[+−] )", polynomial)
            blocks += [
                say("Multiplied out in the features, that is"),
                show(f"f(x) = {first}", *rest),
            ]
        return [
            *blocks,
            say(
                "The boundary is $f(x) = 0$. The margin lies in the lifted space, where "
                "$‖w‖² = ΣΣαᵢαⱼyᵢyⱼK(xᵢ, xⱼ)$."
            ),
            self._width(),
            *self._prediction(),
        ]

    def conversion(self) -> list[Block]:
        return [
            *self._means_and_spreads(self._n.digits),
            say("A new point is standardised with these before $f$ is taken."),
        ]

    def _matrix(self) -> list[Block]:
        shown, text = np.arange(self._data.count), "The kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        if len(shown) > _LARGEST_MATRIX:
            shown = self._support[:_LARGEST_MATRIX]
            which = "the" if len(shown) == len(self._support) else f"the first {len(shown)}"
            text = f"Among {which} support vectors, the kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        if not len(shown):
            return []
        matrix = self._machine.kernel.matrix(self._n.X[shown], self._n.X[shown])
        digits = 6 if self._is_exact else 3
        rows = tuple(
            maths([str(i + 1), *(number(value, digits) for value in row)])
            for i, row in zip(shown.tolist(), matrix.tolist(), strict=True)
        )
        return [say(text), Grid(maths(["i", *(f"j = {j + 1}" for j in shown)]), rows)]

    def _prediction(self) -> list[Block]:
        n, machine = self._n, self._machine
        x, name = point_to_classify(self._data)
        decisions = Classifier((machine,)).decide(x[None])
        blocks: list[Block] = [
            say(f"To classify {name}, add up what each support vector gives there.")
        ]
        if 0 < len(self._support) <= MOST_TERMS:
            parts = machine.contributions(x)
            similarities = parts / machine.expansion.coefficients
            rows = tuple(
                maths([str(i + 1), n.say(n.alpha[i] * int(self._data.y[i])), n.say(K), n.say(part)])
                for i, K, part in zip(self._support.tolist(), similarities, parts, strict=True)
            )
            blocks.append(Grid(maths(["i", "αᵢyᵢ", "K(xᵢ, x)", "αᵢyᵢK(xᵢ, x)"]), rows))
        score, sign = n.say(float(decisions.scores[0])), signed(1 if decisions.classes[0] else -1)
        return [*blocks, say(f"With $b$, that makes $f(x) = {score}$, so its class is ${sign}$.")]
