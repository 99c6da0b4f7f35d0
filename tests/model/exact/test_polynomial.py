"""Polynomial optima in fractions, against results worked by hand."""

import math
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from analyses import machine_of
from datasets import arrays, gaussians
from two_classes import solve_kernel

from svmdesk.model.exact.answer import exact_answer
from svmdesk.model.exact.polynomial import exact_polynomial
from svmdesk.model.kernels.polynomial import PolynomialKernel

QUADRATIC = PolynomialKernel(1.0)
XOR = arrays([(1, 1, -1), (-1, -1, -1), (1, -1, 1), (-1, 1, 1)])


def exact(X, y, C, kernel=QUADRATIC):
    costs = None if math.isinf(C) else [F(str(C))] * len(y)
    return exact_polynomial(X, y, kernel, solve_kernel(X, y, C, kernel), costs)


def test_xor():
    answer = exact(*XOR, math.inf)
    assert answer.alpha == (F(1, 8),) * 4
    assert answer.terms == (((1, 1), -1),)
    assert (answer.b, answer.b_range, answer.costs) == (0, (0, 0), None)
    assert (answer.norm_squared, answer.margins) == (F(1, 2), (1,) * 4)


def test_a_parabola_through_three_margin_points():
    answer = exact(*arrays([(1, 1), (2, 1), (4, -1), (5, -1), (6, 1)]), 100)
    assert answer.alpha == (0, F(5, 2), 0, F(22, 3), F(29, 6))
    assert answer.terms == (((0,), 9), ((1,), F(-16, 3)), ((2,), F(2, 3)))
    assert answer.margins == (F(13, 3), 1, F(5, 3), 1, 1)
    assert answer.norm_squared == sum(answer.alpha)


def test_every_alpha_at_its_cost_leaves_b_a_range():
    answer = exact(*XOR, 0.1)
    assert answer.alpha == answer.costs == (F(1, 10),) * 4
    assert answer.terms == (((1, 1), F(-4, 5)),)
    assert answer.b_range == (F(-1, 5), F(1, 5))


def test_gamma_and_coef0_are_taken_as_typed():
    answer = exact(*XOR, math.inf, PolynomialKernel(0.1, 2, 0.3))
    assert answer.alpha == (F(25, 2),) * 4
    assert answer.terms == (((1, 1), -1),)


def test_repeated_rows_share_alpha():
    X, y = XOR
    answer = exact(np.vstack([X, X[0]]), np.append(y, y[0]), math.inf)
    assert answer.alpha == (F(1, 16), F(1, 8), F(1, 8), F(1, 8), F(1, 16))


def test_there_is_no_exact_answer_without_simple_fractions():
    X, y = gaussians(np.random.default_rng(0), 30, 2)
    assert exact(X, y, 1) is None
    assert exact(X.round(3), y, 1) is None
    assert exact(*XOR, 0) is None


def test_only_the_polynomial_kernel_has_exact_answers():
    assert exact_answer(machine_of(*XOR, kernel="poly")).alpha == (F(1, 8),) * 4
    assert exact_answer(machine_of(*XOR, kernel="rbf")) is None


@pytest.mark.parametrize("wrong", [{"beta": 0.25 * XOR[1]}, {"b_range": (-0.5, 0.5)}])
def test_simple_fractions_that_are_not_optimal_are_refused(wrong):
    solution = replace(solve_kernel(*XOR, math.inf, QUADRATIC), **wrong)
    assert exact_polynomial(*XOR, QUADRATIC, solution, None) is None


def test_slack_and_its_sums():
    # K is 4 on the diagonal and 0 off it. Both α are at C, so y·f = 4C.
    points = arrays([(-1, -1), (1, 1)])
    soft, hard = exact(*points, 0.1), exact(*points, math.inf)
    assert (soft.slack, soft.total_slack, soft.penalty) == ((F(3, 5),) * 2, F(6, 5), F(3, 25))
    assert (hard.slack, hard.total_slack, hard.penalty) == ((0, 0), 0, 0)
