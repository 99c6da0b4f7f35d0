"""Checks of the solver's answers, sharing no code with it."""

import math
from fractions import Fraction

import numpy as np

exact = np.vectorize(Fraction, otypes=[object])


def assert_optimal(solution, X, y, C):
    """Feasible α, complementary slackness, and a dual within 1e-9 of the primal."""
    cost = np.broadcast_to(C, len(y))
    alpha, slack, w = solution.alpha, solution.slack, solution.w
    assert ((alpha >= 0) & (alpha <= cost)).all()
    assert abs(math.fsum(alpha * y)) <= 1e-12 * alpha.sum()
    margins = y * (X @ w + solution.b)
    rounding = 1e-14 * (np.abs(X) @ np.abs(w) + abs(solution.b) + 1)
    rounding += rounding[alpha > 0].max(initial=0)
    assert (np.abs(slack - np.maximum(0, 1 - margins)) <= rounding).all()
    assert (alpha[margins > 1 + rounding] == 0).all()
    assert (alpha[slack > 0] == cost[slack > 0]).all()
    support = alpha > 0
    centred = exact(X[support]) - exact(np.median(X, axis=0))
    dual_w = exact(alpha[support] * y[support]) @ centred
    dual = math.fsum(alpha) - float(dual_w @ dual_w) / 2
    primal = w @ w / 2 + cost[slack > 0] @ slack[slack > 0]
    assert abs(primal - dual) <= 1e-9 * primal
    assert math.isclose(solution.objective, primal, rel_tol=1e-12)
    assert abs(solution.duality_gap) <= 1e-9


def assert_hulls_meet(proof, X, y):
    points, weights = np.asarray(proof.points), np.asarray(proof.weights)
    assert len(set(points)) == len(points) <= X.shape[1] + 2
    assert (weights > 0).all()
    for sign in (1, -1):
        assert math.isclose(weights[y[points] == sign].sum(), 1)
    gap = (weights * y[points]) @ (X[points] - X[points[0]])
    assert (np.abs(gap) <= 1e-12 * np.ptp(X, axis=0)).all()
