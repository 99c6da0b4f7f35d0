"""Laplace machines are proved again on the true kernel, on raw data of every awkward shape."""

import numpy as np
import pytest
from datasets import SHAPES
from kernel_proofs import assert_optimal
from two_classes import solve_kernel

from svmdesk.model.kernels.laplace import LaplaceKernel


@pytest.mark.parametrize("shape", SHAPES)
def test_from_the_smallest_gamma_and_cost_to_the_largest(shape):
    X, y = SHAPES[shape](np.random.default_rng(len(shape)), 16)
    for factor, C in [(1, 1e-9), (1e-6, 1e6), (1, 1), (1, 1e6), (1e9, 1)]:
        kernel = LaplaceKernel(factor * LaplaceKernel.default_gamma(X))
        assert_optimal(solve_kernel(X, y, C, kernel), X, y, C, kernel)
