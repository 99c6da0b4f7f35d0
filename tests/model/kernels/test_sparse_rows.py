"""Every kernel gives sparse rows the values that it gives dense ones."""

import numpy as np
import pytest
from kernel_proofs import true_matrix
from scipy.sparse import csr_array

from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.kernels.laplace import LaplaceKernel
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.runtime.progress import no_progress

every_class = pytest.mark.parametrize("kind", [RBFKernel, LaplaceKernel, PolynomialKernel])


def rows():
    """With a full column, both signs, an empty row, and two rows that nearly coincide."""
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 30)) * (random.random((40, 30)) < 0.15)
    X[:, 3] = random.normal(5, 1, 40)
    X[0], X[1] = 0, X[2] * (1 + 1e-6)
    return X


@every_class
@pytest.mark.parametrize("gamma", [1e-6, 0.2, 1e5])
def test_values(kind, gamma):
    X, kernel = rows(), kind(gamma)
    S, true = csr_array(X), true_matrix(kernel, X, X)
    for A, B in ((S, S), (X, S), (S, X)):
        assert kernel.matrix(A, B) == pytest.approx(true, rel=1e-13, abs=1e-15)
        scores = Expansion(kernel, B, np.arange(40.0), 1.0).scores(A)
        assert scores == pytest.approx(true @ np.arange(40.0) + 1, rel=1e-13)
    assert kernel.square(S, no_progress) == pytest.approx(true, rel=1e-13, abs=1e-15)
    ours, theirs = kernel.evaluator(S), kernel.evaluator(X)
    (high, low), (wanted, rest) = (
        ours.precise(S[:4], no_progress),
        theirs.precise(X[:4], no_progress),
    )
    assert (np.abs((high - wanted) + (low - rest)) <= 1e-20 * (1 + np.abs(wanted))).all()
    assert ours.diagonal() == pytest.approx(theirs.diagonal())


@every_class
def test_the_usual_gamma(kind):
    assert kind.typical_gamma(csr_array(rows())) == pytest.approx(kind.typical_gamma(rows()))
    assert kind.default_gamma(csr_array(np.full((7, 2), 0.1))) == 1
