"""A first guess from cvxopt's interior-point method, at O(points·features²) a step.

The variables are z = (w, b) and ξ, and with rows aᵢ = yᵢ(xᵢ, 1) the constraints are
−Az − ξ ≤ −1 and −ξ ≤ 0. If D₁ and D₂ are the scalings of those two blocks, eliminating ξ from
the KKT system leaves the matrix H + Aᵀ diag(D₁D₂/(D₁ + D₂)) A, of order features + 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from cvxopt import matrix, solvers

from svmdesk.model.arrays import Floats
from svmdesk.model.progress import Watch
from svmdesk.model.solver.program import NO_POINTS, Program, RoughLine

_OPTIONS = {
    "show_progress": False,
    "maxiters": 60,
    "abstol": 1e-300,
    "feastol": 1e-6,
    "refinement": 0,
}


def interior_guess(program: Program, watch: Watch, accuracy: float = 1e-9) -> RoughLine:
    """A line near the optimum. It proves nothing: cvxopt's status is not even looked at."""
    count, features = program.X.shape
    if features <= count:
        return _guess(program.X, program, watch, accuracy)
    span, coordinates = np.linalg.qr(program.X.T)
    guess = _guess(coordinates.T, program, watch, accuracy)
    return RoughLine(span @ guess.w, guess.b, guess.margin)


def _guess(X: Floats, program: Program, watch: Watch, accuracy: float) -> RoughLine:
    count, features = X.shape
    unit = float(np.median(program.cost))
    cost = program.cost / unit
    # A change of variables, not of the problem: H takes up what the columns are divided by.
    scale = np.sqrt(np.einsum("ij,ij->j", X, X) / count + 1 / (unit * count))
    rows = np.column_stack([X / scale, np.ones(count)]) * program.y[:, None]
    operators = _Operators(rows, np.append(1 / (unit * scale**2), 0.0), watch)
    try:
        with np.errstate(all="ignore"):
            answer = solvers.coneqp(
                operators.curvature,
                matrix(np.concatenate([np.zeros(features + 1), cost])),
                operators.constraints,
                matrix(np.repeat([-1.0, 0.0], count)),
                kktsolver=operators.factor,
                options={**_OPTIONS, "reltol": accuracy},
            )
        line = _view(answer["x"])[: features + 1]
    except (ArithmeticError, ValueError):
        line = np.array([np.nan])
    if not np.isfinite(line).all():
        return RoughLine(np.zeros(features), 0.0, NO_POINTS)  # the pivots converge from anywhere
    gaps, multipliers = _view(answer["s"]), _view(answer["z"])
    alpha, room = multipliers[:count], multipliers[count:]
    on_margin = (alpha > gaps[:count] * np.minimum(cost, alpha.max())) & (
        room > gaps[count:] * cost
    )
    on_margin &= np.abs(rows @ line - 1) < 1e-4
    return RoughLine(line[:-1] / scale, float(line[-1]), on_margin.nonzero()[0])


def _view(vector: Any) -> Floats:
    return np.asarray(vector)[:, 0]


class _Operators:
    """P, G and the KKT solver as coneqp calls them: each overwrites cvxopt's vectors."""

    def __init__(self, rows: Floats, diagonal: Floats, watch: Watch) -> None:
        self._rows = np.asfortranarray(rows)
        self._diagonal = diagonal
        self._count, self._order = rows.shape
        self._watch = watch

    def curvature(self, x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        result = _view(y)
        result *= beta
        result[: self._order] += alpha * self._diagonal * _view(x)[: self._order]

    def constraints(
        self, x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N"
    ) -> None:
        count, order = self._count, self._order
        given, result = alpha * _view(x), _view(y)
        result *= beta
        if trans == "N":
            result[:count] -= self._rows @ given[:order] + given[order:]
            result[count:] -= given[order:]
        else:
            result[:order] -= given[:count] @ self._rows
            result[order:] -= given[:count] + given[count:]

    def factor(self, scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        self._watch(None)
        rows, count, order = self._rows, self._count, self._order
        root = _view(scaling["di"]).copy()
        first, second = root[:count] ** 2, root[count:] ** 2
        total = first + second
        share = first / total
        weighted = rows * np.sqrt(share * second)[:, None]
        reduced = weighted.T @ weighted
        # The small ridge keeps repeated and collinear columns from making it singular.
        reduced.flat[:: order + 1] = reduced.diagonal() * (1 + 1e-14) + self._diagonal
        if not np.isfinite(reduced).all():
            raise ArithmeticError  # coneqp then returns its last iterate

        def solve(x: Any, _y: Any, z: Any) -> None:
            primal, dual = _view(x), _view(z)
            pushed = first * dual[:count]
            rest = primal[order:] - pushed - second * dual[count:]
            line = np.linalg.solve(reduced, primal[:order] - (pushed + share * rest) @ rows)
            scores = rows @ line
            slack = rest / total - share * scores
            primal[:order], primal[order:] = line, slack
            dual[:count] += scores + slack
            dual[count:] += slack
            dual *= -root

        return solve
