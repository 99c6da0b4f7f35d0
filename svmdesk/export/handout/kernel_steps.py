"""The steps of a worked solution with a kernel: its matrix, f, and a prediction."""

import re

from svmdesk.export.handout.blocks import Block, Grid, maths, say, show
from svmdesk.export.handout.formulas import bracketed, pieces
from svmdesk.export.handout.question import symbols_of
from svmdesk.export.handout.sizes import LARGEST_MATRIX, MOST_TERMS
from svmdesk.export.handout.steps import Steps
from svmdesk.model.arrays import Floats
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.phrasing.kernels import written_out
from svmdesk.phrasing.notation import number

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
        self._has_few_terms = 0 < len(self._n.support) <= MOST_TERMS

    def multipliers(self) -> list[Block]:
        return [*self._matrix(), *super().multipliers()]

    def boundary(self) -> list[Block]:
        n, machine, terms = self._n, self._machine, []
        if n.shows_points and self._has_few_terms:
            terms = [(n.y[i] < 0, n.times(n.alpha[i], f"K({n.point(i)}, x)")) for i in n.support]
        if terms and n.b:
            terms.append((n.b < 0, n.say(n.b).lstrip("−")))
        blocks: list[Block] = [
            *self._bias(),
            say("The score is a sum over the support vectors:"),
            show("f(x) = ΣαᵢyᵢK(xᵢ, x) + b", *pieces(terms)),
        ]
        if not machine.has_boundary:
            return [*blocks, self._no_boundary()]
        if polynomial := written_out(machine, self._exact, symbols_of(self._data), _MOST_MONOMIALS):
            first, *rest = re.split(r" (?=[+−] )", polynomial)
            blocks += [
                say("Multiplied out in the features, that is"),
                show(f"f(x) = {first}", *rest),
            ]
        terms = []
        if self._has_few_terms:
            terms = [
                (False, n.times(n.alpha[i], bracketed(n.say(n.margins[i])))) for i in n.support
            ]
        return [
            *blocks,
            say(
                "The boundary is $f(x) = 0$, and the edges of the margin are $f(x) = +1$ and "
                "$f(x) = −1$. The margin's width is measured in the lifted space. "
                "There, as $Σαᵢyᵢ = 0$,"
            ),
            show(
                "‖w‖² = ΣΣαᵢαⱼyᵢyⱼK(xᵢ, xⱼ)",
                "= Σαᵢ·yᵢf(xᵢ)",
                *pieces(terms),
                f"= {n.result(n.norm_squared)}",
            ),
            *self._width(),
        ]

    def conversion(self) -> list[Block]:
        return [
            *self._means_and_spreads(self._n.digits),
            say("A new point is standardised with these before $f$ is taken."),
        ]

    def prediction(self, x: Floats, name: str) -> list[Block]:
        n, scaled = self._n, self._machine.encoder.standardise(x[None])[0]
        score = (
            n.pull(n.support, x) + n.b if n.is_exact else float(self._machine.scores(x[None])[0])
        )
        if self._settings.standardize and n.shows_points:
            name += f", which is ${n.place(scaled)}$ once standardised"
        blocks: list[Block] = [
            say(f"To classify {name}, add up what each support vector gives there.")
        ]
        if self._has_few_terms:
            rows = []
            for i in n.support:
                weight, K = n.y[i] * n.alpha[i], n.product(i, scaled)
                cells = n.say(weight), n.plain(K), n.say(weight * K)
                rows.append(maths([str(self._data.point_number(i)), *cells]))
            blocks.append(Grid(maths(["i", "αᵢyᵢ", "K(xᵢ, x)", "αᵢyᵢK(xᵢ, x)"]), tuple(rows)))
        total = f"= {n.say(score - n.b)} + {bracketed(n.say(n.b))}"
        return [
            *blocks,
            show("f(x) = ΣαᵢyᵢK(xᵢ, x) + b", total, f"= {n.result(score)}"),
            self._class_of(x, score),
        ]

    def _score_without_b(self, point: int) -> list[str]:
        n = self._n
        if not self._has_few_terms:
            return []
        first, *middle, last = pieces(
            [
                (n.y[j] < 0, n.times(n.alpha[j], bracketed(n.plain(n.product(j, n.X[point])))))
                for j in n.support
            ]
        )
        return [f"[{first.removeprefix('= ')}", *middle, f"{last}]"]

    def _matrix(self) -> list[Block]:
        n, text = self._n, "The kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        shown = list(range(self._data.count))
        if len(shown) > LARGEST_MATRIX:
            shown = n.support[:LARGEST_MATRIX]
            which = "the" if shown == n.support else f"the first {len(shown)}"
            text = f"Among {which} support vectors, the kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        if not shown:
            return []
        matrix = self._machine.kernel.matrix(n.X[shown], n.X[shown])
        digits, numbers = 8 if n.is_exact else 3, list(map(self._data.point_number, shown))
        rows = tuple(
            maths([str(i), *(number(value, digits) for value in row)])
            for i, row in zip(numbers, matrix.tolist(), strict=True)
        )
        return [say(text), Grid(maths(["i", *(f"j = {j}" for j in numbers)]), rows)]
