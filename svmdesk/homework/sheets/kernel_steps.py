"""The steps of a worked solution that are particular to a kernel: its matrix, f and prediction."""

import re

from svmdesk.homework.sheets.blocks import Block, TableBlock, maths, say, show
from svmdesk.homework.sheets.formulas import bracketed_if_negative, sum_pieces
from svmdesk.homework.sheets.limits import MAX_MATRIX_SIZE, MAX_TERMS
from svmdesk.homework.sheets.question import feature_symbols
from svmdesk.homework.sheets.steps import Steps
from svmdesk.model.arrays import Floats
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.phrasing.kernels import expanded_polynomial
from svmdesk.phrasing.notation import number

_MAX_MONOMIALS = 15


class KernelSteps(Steps):
    _MARGIN = "yᵢf(xᵢ)"
    _ON_MARGIN = "f(xᵢ) = yᵢ"
    _WITHOUT_B = "ΣαⱼyⱼK(xⱼ, xᵢ)"
    _DEPENDENT = "affinely dependent after the lift"

    _machine: KernelMachine

    def __init__(self, machine: KernelMachine, exact: ExactLinear | ExactPolynomial | None) -> None:
        super().__init__(machine, exact)
        self._exact = exact
        self._has_few_terms = 0 < len(self._work.support) <= MAX_TERMS

    def multipliers(self) -> list[Block]:
        return [*self._kernel_matrix(), *super().multipliers()]

    def boundary(self) -> list[Block]:
        work, machine, terms = self._work, self._machine, []
        if work.shows_points and self._has_few_terms:
            terms = [
                (work.y[i] < 0, work.times(work.alpha[i], f"K({work.point(i)}, x)"))
                for i in work.support
            ]
        if terms and work.b:
            terms.append((work.b < 0, work.say(work.b).lstrip("−")))
        blocks: list[Block] = [
            *self._bias(),
            say("The score is a sum over the support vectors:"),
            show("f(x) = ΣαᵢyᵢK(xᵢ, x) + b", *sum_pieces(terms)),
        ]
        if not machine.has_boundary:
            return [*blocks, self._no_boundary()]
        if polynomial := expanded_polynomial(
            machine, self._exact, feature_symbols(self._data), _MAX_MONOMIALS
        ):
            first, *rest = re.split(r" (?=[+−] )", polynomial)
            blocks += [
                say("Multiplied out in the features, that is"),
                show(f"f(x) = {first}", *rest),
            ]
        terms = []
        if self._has_few_terms:
            terms = [
                (False, work.times(work.alpha[i], bracketed_if_negative(work.say(work.margins[i]))))
                for i in work.support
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
                *sum_pieces(terms),
                f"= {work.result(work.norm_squared)}",
            ),
            *self._width(),
        ]

    def conversion(self) -> list[Block]:
        return [
            *self._means_and_spreads(self._work.digits),
            say("A new point is standardised with these before $f$ is taken."),
        ]

    def prediction(self, x: Floats, name: str) -> list[Block]:
        work, scaled = self._work, self._machine.encoder.standardise(x[None])[0]
        score = (
            work.partial_score(work.support, x) + work.b
            if work.is_exact
            else float(self._machine.scores(x[None])[0])
        )
        if self._settings.standardize and work.shows_points:
            name += f", which is ${work.coordinates(scaled)}$ once standardised"
        blocks: list[Block] = [
            say(f"To classify {name}, add up what each support vector gives there.")
        ]
        if self._has_few_terms:
            rows = []
            for i in work.support:
                weight, K = work.y[i] * work.alpha[i], work.product(i, scaled)
                cells = work.say(weight), work.plain(K), work.say(weight * K)
                rows.append(maths([str(self._data.point_number(i)), *cells]))
            blocks.append(TableBlock(maths(["i", "αᵢyᵢ", "K(xᵢ, x)", "αᵢyᵢK(xᵢ, x)"]), tuple(rows)))
        total = f"= {work.say(score - work.b)} + {bracketed_if_negative(work.say(work.b))}"
        return [
            *blocks,
            show("f(x) = ΣαᵢyᵢK(xᵢ, x) + b", total, f"= {work.result(score)}"),
            self._class_of(x, score),
        ]

    def _score_without_b(self, point: int) -> list[str]:
        work = self._work
        if not self._has_few_terms:
            return []
        first, *middle, last = sum_pieces(
            [
                (
                    work.y[j] < 0,
                    work.times(
                        work.alpha[j],
                        bracketed_if_negative(work.plain(work.product(j, work.X[point]))),
                    ),
                )
                for j in work.support
            ]
        )
        return [f"[{first.removeprefix('= ')}", *middle, f"{last}]"]

    def _kernel_matrix(self) -> list[Block]:
        work, text = self._work, "The kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        shown = list(range(self._data.count))
        if len(shown) > MAX_MATRIX_SIZE:
            shown = work.support[:MAX_MATRIX_SIZE]
            which = "the" if shown == work.support else f"the first {len(shown)}"
            text = f"Among {which} support vectors, the kernel matrix $Kᵢⱼ = K(xᵢ, xⱼ)$ is"
        if not shown:
            return []
        matrix = self._machine.kernel.matrix(work.X[shown], work.X[shown])
        digits, numbers = 8 if work.is_exact else 3, list(map(self._data.point_number, shown))
        rows = tuple(
            maths([str(i), *(number(value, digits) for value in row)])
            for i, row in zip(numbers, matrix.tolist(), strict=True)
        )
        return [say(text), TableBlock(maths(["i", *(f"j = {j}" for j in numbers)]), rows)]
