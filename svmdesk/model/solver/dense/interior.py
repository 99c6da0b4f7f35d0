"""A line to start from, by cvxopt's interior-point method, at O(rows·features²) a step.

Each variable's loss is a linear term plus (high − low)·ξ, where ξ ≥ max(0, s·r) and the sign s is
that of its larger bound. With z = (w, b) and rows aᵢ = sᵢ(xᵢ, 1), the constraints are
−Az − ξ ≤ −s·targets and −ξ ≤ 0. If D₁ and D₂ are the scalings of those two blocks, eliminating ξ
from the KKT system leaves the matrix H + Aᵀ diag(D₁D₂/(D₁ + D₂)) A, of order features + 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from cvxopt import matrix, solvers, spdiag

from svmdesk.model.arrays import Floats
from svmdesk.model.solver.dense.centring import NONE, Centred, Line
from svmdesk.model.solver.dense.qr import span_of
from svmdesk.model.solver.newton import typical_width
from svmdesk.model.solver.row_system import solve_definite
from svmdesk.model.solver.trace import FALLBACK, Trace, chunks

_OPTIONS = {"show_progress": False, "abstol": 1e-300, "maxiters": 60, "refinement": 0}
_OPERATIONS_AT_ONCE = 1 << 31


def interior_line(problem: Centred, gap: float = 1e-9) -> Line:
    """A line near the optimum. It proves nothing, so cvxopt's status is not looked at."""
    X, span = problem.X, None
    if X.shape[1] > len(X):
        span, X = span_of(X, problem.trace)
    count, features = X.shape
    unit = typical_width(problem)
    signs = np.where(problem.high >= -problem.low, 1.0, -1.0)
    costs, smaller = (problem.high - problem.low) / unit, problem.bounds_for(-signs) / unit
    # The columns are scaled by a change of variables, which H takes up.
    scale = np.sqrt(np.einsum("ij,ij->j", X, X) / count + 1 / (unit * count))
    rows = np.column_stack([X / scale, np.ones(count)])
    linear = -(smaller @ rows)
    linear[-1] += problem.total / unit
    rows *= signs[:, None]
    diagonal = np.append(1 / (unit * scale**2), 0.0)
    operators = _Operators(rows, diagonal, problem.trace)
    try:
        with np.errstate(all="ignore"):
            answer = solvers.coneqp(
                spdiag(matrix(np.concatenate([diagonal, np.zeros(count)]))),
                matrix(np.concatenate([linear, costs])),
                operators.constraints,
                matrix(np.concatenate([-signs * problem.targets, np.zeros(count)])),
                kktsolver=operators.factor,
                options={**_OPTIONS, "feastol": max(gap, 1e-6), "reltol": gap},
            )
        line = _view(answer["x"])[: features + 1]
    except (ArithmeticError, ValueError):
        line = np.array([np.nan])
    if not np.isfinite(line).all():
        problem.trace.enter(FALLBACK)
        return Line(np.zeros(problem.X.shape[1]), 0.0, NONE)  # pivots converge from anywhere
    gaps, multipliers = _view(answer["s"]), _view(answer["z"])
    alpha, room = multipliers[:count], multipliers[count:]
    is_tied = alpha > gaps[:count] * np.minimum(costs, alpha.max())
    is_tied &= room > gaps[count:] * costs
    is_tied &= np.abs(rows @ line - signs * problem.targets) < max(gap, 1e-4)
    w = line[:-1] / scale
    return Line(w if span is None else span @ w, float(line[-1]), is_tied.nonzero()[0])


def _view(vector: Any) -> Floats:
    return np.asarray(vector)[:, 0]


class _Operators:
    """G and the KKT solver as coneqp calls them: each overwrites cvxopt's vectors."""

    def __init__(self, rows: Floats, diagonal: Floats, trace: Trace) -> None:
        self._rows = np.asfortranarray(rows)
        self._diagonal = diagonal
        self._count, self._order = rows.shape
        self._trace = trace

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
        self._trace.step("cvxopt")
        rows, count, order = self._rows, self._count, self._order
        root = _view(scaling["di"]).copy()
        first, second = root[:count] ** 2, root[count:] ** 2
        total = first + second
        share = first / total
        weighted = rows * np.sqrt(share * second)[:, None]
        reduced = np.zeros((order, order))
        for run in chunks(count, max(256, _OPERATIONS_AT_ONCE // order**2), self._trace):
            reduced += weighted[run].T @ weighted[run]
        # The small ridge keeps repeated and collinear columns from making it singular.
        reduced.flat[:: order + 1] = reduced.diagonal() * (1 + 1e-14) + self._diagonal
        if not np.isfinite(reduced).all():
            raise ArithmeticError  # coneqp then returns its last iterate

        def solve(x: Any, _y: Any, z: Any) -> None:
            primal, dual = _view(x), _view(z)
            pushed = first * dual[:count]
            rest = primal[order:] - pushed - second * dual[count:]
            right = primal[:order] - (pushed + share * rest) @ rows
            line = solve_definite(reduced, right, self._trace)
            scores = rows @ line
            slack = rest / total - share * scores
            primal[:order], primal[order:] = line, slack
            dual[:count] += scores + slack
            dual[count:] += slack
            dual *= -root

        return solve
