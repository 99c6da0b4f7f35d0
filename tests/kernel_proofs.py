"""Checks of the kernel solver's answers on the true kernel, sharing no code with it."""

import math
from decimal import Decimal, localcontext

import numpy as np

_FEW_ENTRIES = 2500
decimals = np.vectorize(Decimal, otypes=[object])


def true_matrix(kernel, A, B, number=float):
    """K from its definition, in doubles or in decimals."""
    gamma = number(kernel.gamma)
    if number is Decimal:
        A, B = decimals(A), decimals(B)
    if kernel.name == "poly":
        return (gamma * (A @ B.T) + number(kernel.coef0)) ** kernel.degree
    power = {"rbf": 2, "laplace": 1}[kernel.name]
    terms = (abs(a[:, None] - b) ** power for a, b in zip(A.T, B.T, strict=True))
    return np.exp(-gamma * sum(terms))


def assert_optimal(solution, X, y, C, kernel):
    """Feasible α, and a feasible f whose primal is within 1e-9 of α's dual.

    Small problems, and any whose α is large, are worked in 50 digits.
    """
    cost, alpha, slack = np.broadcast_to(C, len(y)), solution.alpha, solution.slack
    assert ((alpha >= 0) & (alpha <= cost)).all()
    assert abs(math.fsum(alpha * y)) <= 1e-12 * alpha.sum()
    assert (alpha[slack > 0] == cost[slack > 0]).all()
    assert not alpha[solution.margins > 1].any()
    assert np.array_equal(np.minimum(solution.margins, 1), 1 - slack)
    assert (solution.margins[solution.on_margin] == 1).all()
    support = alpha.nonzero()[0]
    plain = true_matrix(kernel, X, X[support])
    noise = 1e-15 * (np.abs(plain) @ alpha[support] + abs(solution.b))
    noise += noise[support].max()
    with localcontext(prec=50):
        is_precise = plain.size <= _FEW_ENTRIES or noise.min() > 1e-10
        number, convert = (Decimal, decimals) if is_precise else (float, np.asarray)
        K = true_matrix(kernel, X, X[support], number)
        beta, signs = convert((alpha * y)[support]), convert(y)
        beta[alpha[support].argmax()] -= beta.sum()
        margins = signs * (K @ beta + number(solution.b))
        assert (np.abs(margins.astype(float) - solution.margins) <= 1e-10 + 100 * noise).all()
        norm_squared = beta @ K[support] @ beta
        dual = float(abs(beta).sum() - norm_squared / 2)
        primals = [_primal(norm_squared, margins, cost, slack)]
        free = ((alpha > 0) & (alpha < cost))[support].nonzero()[0]
        b = number(solution.b)
        # Any f bounds the optimum. Where α's last digits are coarse, one with more does better.
        while free.size and len(primals) < 4 and min(primals) - dual > 1e-10 * dual:
            ones = np.ones((len(free), 1))
            system = np.block([[plain[np.ix_(support[free], free)], ones], [ones.T, 0]])
            misses = (signs * (1 - margins))[support[free]].astype(float)
            step = convert(np.linalg.lstsq(system, np.append(misses, 0), rcond=1e-15)[0])
            beta[free] += step[:-1]
            b += step[-1]
            margins = signs * (K @ beta + b)
            primals.append(_primal(beta @ K[support] @ beta, margins, cost, slack))
    assert abs(min(primals) - dual) <= 1e-9 * dual
    assert math.isclose(solution.objective, dual, rel_tol=1e-9)
    assert abs(solution.norm_squared - float(norm_squared)) <= 1e-9 * dual
    assert abs(solution.duality_gap) <= 1e-9


def _primal(norm_squared, margins, cost, slack):
    """The primal of f, or of f enlarged until it clears the margin where ξ should be 0."""
    least = min(margins[slack == 0], default=1)
    values = [math.inf]
    for scale in {1, min(least, 1)}:
        slacks = np.maximum(1 - margins / scale, 0).astype(float)
        values.append(float(norm_squared / scale**2) / 2 + cost[slacks > 0] @ slacks[slacks > 0])
    return min(values)


def assert_lifted_hulls_meet(proof, X, y, kernel):
    points, weights = np.asarray(proof.points), np.asarray(proof.weights)
    assert len(set(points)) == len(points)
    assert (weights > 0).all()
    for sign in (1, -1):
        assert math.isclose(weights[y[points] == sign].sum(), 1)
    with localcontext(prec=60):
        K = true_matrix(kernel, X[points], X[points], Decimal)
        beta = decimals(weights * y[points])
        assert beta @ K @ beta <= Decimal("1e-22") * K.max()  # the squared distance
