"""Which methods a problem takes, that the fallback works, and that long work can be cancelled."""

import numpy as np
import pytest
from datasets import SHAPES, gaussians
from proofs import assert_optimal
from two_classes import solve_kernel, solve_path

from svmdesk.model.classification import solve
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver import merging, path
from svmdesk.model.solver.dense.qr import column_space
from svmdesk.model.solver.kernel import low_rank
from svmdesk.model.solver.newton import Newton
from svmdesk.model.solver.trace import FALLBACK
from svmdesk.runtime.progress import no_progress

ORDINARY = ["plain", "twelve features", "salaries", "grid", "binary", "rare class", "repeated rows"]


@pytest.mark.parametrize("count", [30, 300, 3000])
@pytest.mark.parametrize("shape", ORDINARY)
def test_ordinary_linear_problems_do_not_take_the_fallback(shape, count):
    X, y = SHAPES[shape](np.random.default_rng(count), count)
    for C in (0.01, 1, 100):
        cold = solve(X, y, C)
        warm = solve(X, y, 1.1 * C, start=(cold.w, cold.b))
        assert FALLBACK not in cold.route + warm.route
        assert 0 < cold.steps < 150


@pytest.mark.parametrize("shape", ["plain", "binary", "tiny units"])
def test_a_tiny_cost_does_not_take_the_fallback(shape):
    X, y = SHAPES[shape](np.random.default_rng(0), 300)
    solution = solve(X, y, 1e-14)
    assert FALLBACK not in solution.route
    assert_optimal(solution, X, y, 1e-14)


@pytest.mark.parametrize("shape", ORDINARY)
def test_ordinary_kernel_problems_do_not_take_the_fallback(shape):
    X, y = SHAPES[shape](np.random.default_rng(0), 150)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    for kernel in (RBFKernel(RBFKernel.default_gamma(X)), PolynomialKernel(1 / X.shape[1], 3)):
        cold = solve_kernel(X, y, 1, kernel)
        assert FALLBACK not in cold.route + solve_kernel(X, y, 1.1, kernel, start=cold.alpha).route


@pytest.mark.parametrize(
    ("count", "features", "route"),
    [
        (40, 2, ("cvxopt", "pivots")),
        (400, 12, ("newton",)),
        (150, 400, ("newton",)),
        (30_000, 2, ("newton", "pinning", "pivots")),
    ],
)
def test_the_route_follows_the_size(count, features, route):
    X, y = gaussians(np.random.default_rng(0), count, features)
    assert solve(X, y, 1).route == route


@pytest.mark.parametrize(("count", "features"), [(300, 12), (110, 130), (4000, 12)])
def test_cvxopt_takes_over_if_newtons_method_fails(count, features, monkeypatch):
    X, y = gaussians(np.random.default_rng(0), count, features)
    monkeypatch.setattr(Newton, "stages", lambda *_: iter(()))
    solution = solve(X, y, 1)
    assert {FALLBACK, "cvxopt"} <= set(solution.route)
    assert_optimal(solution, X, y, 1)


@pytest.mark.parametrize("kernel", [None, PolynomialKernel(0.5, 2)])
def test_a_failed_rough_fit_is_solved_exactly_and_shows_in_the_route(kernel, monkeypatch):
    X, y = gaussians(np.random.default_rng(0), 120, 3)
    (rough,) = solve_path(X, y, [1], kernel)
    monkeypatch.setattr(path, "close_gap", lambda *_: None)
    (exact,) = solve_path(X, y, [1], kernel)
    assert (FALLBACK in rough.route, FALLBACK in exact.route) == (False, True)
    assert abs(exact.duality_gap) <= 1e-9
    assert exact.objective == pytest.approx(rough.objective, rel=1e-4)


def test_a_failed_low_rank_start_shows_in_the_route(monkeypatch):
    def fail(*_):
        raise FloatingPointError

    X, y = gaussians(np.random.default_rng(0), 600, 2)
    usual = solve_kernel(X, y, 1, RBFKernel(0.2))
    monkeypatch.setattr(low_rank, "close_gap", fail)
    rescued = solve_kernel(X, y, 1, RBFKernel(0.2))
    assert (FALLBACK in usual.route, FALLBACK in rescued.route) == (False, True)
    assert rescued.objective == pytest.approx(usual.objective, rel=1e-9)


@pytest.mark.parametrize("is_tall", [False, True])
def test_a_large_matrix_is_factored_in_steps_that_can_be_cancelled(is_tall):
    random, calls = np.random.default_rng(0), []
    columns = random.normal(size=(700 if is_tall else 30, 20)) @ random.normal(size=(20, 1200))
    columns[:, -3:] = random.normal(size=(len(columns), 3))  # only the last panel has these
    basis, triangle, spanning = column_space(columns, calls.append)
    assert len(spanning) == 23
    assert len(calls) >= 3
    assert basis.T @ basis == pytest.approx(np.eye(23), abs=1e-13)
    assert basis @ np.triu(triangle) == pytest.approx(columns[:, spanning], abs=1e-12)


def test_rows_that_share_a_hash_are_not_merged(monkeypatch):
    monkeypatch.setattr(merging, "row_hashes", lambda X, _: np.zeros(len(X)))
    X = np.array([[1.0, 0], [2, 0], [1, -0.0], [2, 1]])
    members, groups = merging.distinct_rows(X, no_progress)
    assert len(members) == 3
    assert np.array_equal(X[members][groups], X)
