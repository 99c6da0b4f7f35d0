"""Kernels and their sums, against the definitions."""

import math
from decimal import Decimal

import numpy as np
import pytest
from datasets import SHAPES
from kernel_proofs import true_matrix

from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel

CORNERS = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]])
XOR_COEFFICIENTS = np.array([-1, -1, 1, 1]) / 8


@pytest.mark.parametrize("factor", [1e-9, 1, 1e4, 1e18])
@pytest.mark.parametrize("shape", ["plain", "milliseconds", "timestamps and zeros", "heavy tails"])
def test_rbf_keeps_its_digits_for_timestamps_and_near_duplicates(shape, factor):
    X, _ = SHAPES[shape](np.random.default_rng(0), 12)
    X = np.vstack([X, X * (1 + 1e-10)])
    kernel = RBFKernel(factor * RBFKernel.default_gamma(X))
    K = kernel.matrix(X, X[::2])
    assert pytest.approx(true_matrix(kernel, X, X[::2], Decimal).astype(float), abs=1e-14) == K
    assert (K[::2].diagonal() == 1).all()


@pytest.mark.parametrize(("degree", "coef0"), [(1, 1), (2, 0), (3, 0.5), (6, 2)])
def test_a_polynomial_is_the_product_of_its_lifts(degree, coef0):
    X = np.random.default_rng(0).normal(size=(9, 3))
    kernel = PolynomialKernel(0.7, degree, coef0)
    monomials = kernel.monomials(3)
    lifted = np.column_stack(
        [square**0.5 * (X**powers).prod(axis=1) for powers, square in monomials]
    )
    assert len(monomials) == kernel.dimension(3)
    assert kernel.lift(X) == pytest.approx(lifted)
    assert lifted @ lifted.T == pytest.approx(true_matrix(kernel, X, X))
    assert kernel.matrix(X, X[:4]) == pytest.approx(true_matrix(kernel, X, X[:4]))


def test_the_textbook_lift():
    squares = {(0, 0): 1, (1, 0): 2, (0, 1): 2, (2, 0): 1, (1, 1): 2, (0, 2): 1}
    assert PolynomialKernel(1.0).monomials(2) == list(squares.items())


def test_the_default_gamma():
    X = np.array([[0.0, 10], [2, 14]])
    assert RBFKernel.default_gamma(X) == RBFKernel.default_gamma(X + 1.7e12) == 1 / 5
    assert RBFKernel.default_gamma(np.full((7, 2), 0.1)) == 1
    assert 0 < RBFKernel.default_gamma(X * 1e200) < RBFKernel.default_gamma(X * 1e-160) < math.inf


@pytest.mark.parametrize(
    "kernel", [RBFKernel(0.2), PolynomialKernel(0.2), PolynomialKernel(0.2, 5)]
)
@pytest.mark.parametrize("imbalance", [0, 1])
def test_scores_over_many_blocks(kernel, imbalance):
    random = np.random.default_rng(0)
    vectors, X = random.normal(size=(20, 4)), random.normal(size=(9000, 4))
    coefficients = random.normal(size=20)
    coefficients += imbalance - coefficients.mean()
    expected = true_matrix(kernel, X, vectors) @ coefficients + 0.3
    assert np.allclose(Expansion(kernel, vectors, coefficients, 0.3).scores(X), expected, 1e-11)


def test_scores_keep_their_digits_when_gamma_is_tiny():
    # In the limit, this is the line f = 4γαx.
    expansion = Expansion(RBFKernel(1e-15), np.array([[1.0], [-1]]), np.array([1e15, -1e15]), 0)
    assert expansion.scores(np.array([[0.3], [-2]])) == pytest.approx([1.2, -8], rel=1e-12)


@pytest.mark.parametrize(
    "kernel", [RBFKernel(0.3), PolynomialKernel(0.3), PolynomialKernel(0.3, 7)]
)
def test_a_tie_is_exactly_zero(kernel):
    on_axes = np.linspace(-3, 3, 41)[:, None, None] * np.eye(2)
    expansion = Expansion(kernel, 0.7 * CORNERS + 0.0, XOR_COEFFICIENTS * [1, 1, 1, 1 + 2e-16], 0.0)
    assert not expansion.scores(on_axes.reshape(-1, 2)).any()
    assert expansion.scores(np.array([[1e-9, -1.0]]))[0] > 0


def test_far_away_points():
    X = np.array([[1e300, 1e300], [-1e200, 1e300], [1e3, 1e3]])
    rbf = Expansion(RBFKernel(1.0), CORNERS, XOR_COEFFICIENTS, 0.25)
    assert rbf.scores(X).tolist() == [0.25] * 3
    poly = Expansion(PolynomialKernel(1.0), CORNERS, XOR_COEFFICIENTS, 0.0)
    assert poly.scores(X[:1] * [[1, 1], [-1, 1], [0, 0]]).tolist() == [-math.inf, math.inf, 0]


def test_no_support_vectors_leave_b():
    expansion = Expansion(RBFKernel(1.0), np.empty((0, 2)), np.empty(0), -1.0)
    assert expansion.scores(CORNERS).tolist() == [-1] * 4
