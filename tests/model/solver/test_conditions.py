"""Each condition of the certificate refuses an answer that meets all the others."""

from dataclasses import replace

import numpy as np
import pytest
from datasets import gaussians

from svmdesk.model.classification import classification
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver import certificate
from svmdesk.model.solver.solve import solve
from svmdesk.model.solving import space_of

CRUMB = 1e-10  # of β: far above rounding, yet too little to open the gap


@pytest.fixture(params=[None, RBFKernel(0.5)], ids=["dense", "kernel"])
def problem(request):
    X, y = gaussians(np.random.default_rng(0), 60, 5)
    return classification(space_of(X, request.param), y, 1.0)


def assert_refused(problem, corrupt, monkeypatch):
    """The problem is solved, but not if every route's answer is corrupted on its way out."""
    solve(problem)
    honest = certificate.certify
    monkeypatch.setattr(certificate, "certify", lambda given, found: honest(given, corrupt(found)))
    with pytest.raises(NotCertified):
        solve(problem)


def moved(found, changes):
    beta = found.beta.copy()
    for variable, change in changes.items():
        beta[variable] += change
    return replace(found, beta=beta)


def free_one(problem, found):
    return np.flatnonzero(problem.is_free(found.beta))[0]


@pytest.mark.parametrize("bound", ["low", "high"])
def test_a_beta_beyond_its_bound(problem, bound, monkeypatch):
    """A margin variable's bound is drawn in past its β, which changes neither objective."""
    solution, honest = solve(problem), certificate.certify
    sign = 1 if bound == "high" else -1
    variable = np.flatnonzero(problem.is_free(solution.beta) & (sign * solution.beta > 0))[0]
    bounds = getattr(problem, bound).copy()
    bounds[variable] = solution.beta[variable] - sign * CRUMB
    monkeypatch.setattr(
        certificate,
        "certify",
        lambda given, found: honest(replace(given, **{bound: bounds}), found),
    )
    with pytest.raises(NotCertified):
        solve(problem)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sum_that_misses_the_total(problem, sign, monkeypatch):
    assert_refused(
        problem, lambda found: moved(found, {free_one(problem, found): sign * CRUMB}), monkeypatch
    )


@pytest.mark.parametrize("has_slack", [False, True])
def test_a_beta_off_the_bound_that_its_residual_calls_for(problem, has_slack, monkeypatch):
    def corrupt(found):
        residuals = found.residuals if has_slack else -found.residuals
        variable = np.where(problem.targets > 0, residuals, 0).argmax()
        change = -CRUMB if has_slack else CRUMB
        return moved(found, {variable: change, free_one(problem, found): -change})

    assert_refused(problem, corrupt, monkeypatch)


@pytest.mark.parametrize("factor", [1 + 1e-7, 1 - 1e-7], ids=["primal above", "dual above"])
def test_a_gap_in_either_direction(problem, factor, monkeypatch):
    assert_refused(
        problem, lambda found: replace(found, norm_squared=factor * found.norm_squared), monkeypatch
    )


def test_a_gap_that_rounding_may_hide(problem, monkeypatch):
    assert_refused(problem, lambda found: replace(found, hidden_gap=1e-6), monkeypatch)


def test_a_gap_that_is_closed_only_by_underflow(monkeypatch):
    X, y = gaussians(np.random.default_rng(0), 60, 5)
    tiny = classification(space_of(X, None), y, 5e-324)
    assert solve(tiny).alpha.max() == 5e-324
    assert_refused(
        tiny, lambda found: replace(found, residuals=1.001 * found.residuals), monkeypatch
    )
