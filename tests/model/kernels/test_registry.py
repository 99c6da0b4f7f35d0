"""What every kernel in the registry must satisfy. A new kernel is tested here automatically."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.registry import KERNEL_CLASSES, kernels_with, make_kernel
from svmdesk.runtime.progress import no_progress

X = np.random.default_rng(0).normal(size=(70, 3))


@pytest.fixture(
    params=[(name, gamma) for name in KERNEL_CLASSES for gamma in (0.4, 0.003)], ids=str
)
def kernel(request):
    name, gamma = request.param
    return make_kernel(name, gamma=gamma, degree=3, coef0=0.5)


@pytest.fixture
def K(kernel):
    """The kernel matrix from the exported Python, which shares no code with the other methods."""
    names = {name.upper(): value for name, value in kernel.parameters.items()}
    function = eval(f"lambda u, v: {kernel.python_source}", names | {"math": math})
    return np.array([[function(u, v) for v in X.tolist()] for u in X.tolist()])


def test_every_way_of_computing_the_kernel_agrees(kernel, K):
    expected = pytest.approx(K, rel=1e-12, abs=1e-13)
    assert kernel.matrix(X, X) == expected
    assert kernel.square(X, no_progress) == expected
    assert kernel.from_term_sums(kernel.feature_terms(X[:, None], X).sum(axis=2)) == expected


def test_the_evaluator_gives_the_kernel_minus_its_offset(kernel, K):
    evaluator, chosen = kernel.evaluator(X), np.array([5, 2, 40])
    shifted, subset = K - evaluator.offset, evaluator.restricted(chosen)
    expected = pytest.approx(shifted[:, chosen], rel=1e-12, abs=1e-13)
    assert subset.fill(X, np.empty((len(X), len(chosen)))) == expected
    assert sum(subset.precise(X, no_progress)) == expected
    assert evaluator.diagonal() == pytest.approx(shifted.diagonal(), rel=1e-12, abs=1e-13)
    lengths = evaluator.lengths()
    assert (np.abs(shifted) <= np.outer(lengths, lengths) * (1 + 1e-12)).all()


def test_the_declared_properties_hold(kernel, K):
    assert np.abs(K).max() <= kernel.largest_value(X) * (1 + 1e-12)
    assert kernel.is_bounded == (np.abs(kernel.matrix(1e3 * X, 1e3 * X)).max() <= 1)
    rank = np.linalg.matrix_rank(kernel.matrix(30 * X, 30 * X))
    assert kernel.is_strictly_definite == (rank == len(X))
    # The solver can find ties and overlaps in a finite lift only for the polynomial kernel.
    assert kernel.is_strictly_definite or isinstance(kernel, PolynomialKernel)


def test_a_kernel_takes_only_its_own_parameters():
    assert make_kernel("rbf", gamma=2.0, degree=3, coef0=0.0).parameters == {"gamma": 2.0}
    assert kernels_with("degree") == ["poly"]


def test_the_default_gamma_of_laplace_is_the_reciprocal_of_the_mean_distance():
    default_gamma = KERNEL_CLASSES["laplace"].default_gamma
    assert default_gamma(X + 1e3) == pytest.approx(1 / pdist(X, "cityblock").mean())
    assert default_gamma(X[:1]) == default_gamma(np.ones((5, 2))) == 1
