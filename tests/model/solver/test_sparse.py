"""Sparse rows: the same answers as dense ones, from a solver that never writes them out."""

import math
import tracemalloc

import numpy as np
import pytest
from general_problems import assert_gap, one_class, regression
from scipy import sparse
from sparse_rows import documents

from svmdesk.model.classification import classification
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.laplace import LaplaceKernel
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.path import solve_path
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve
from svmdesk.model.solving import space_of


@pytest.fixture(autouse=True)
def never_dense(monkeypatch):
    monkeypatch.setattr("svmdesk.model.solving.LITTLE_WORK", 0)


def classes(X, score, C=1.0, kernel=None):
    return classification(space_of(X, kernel), np.where(score > 0, 1.0, -1.0), C)


TASKS = {
    "soft": classes,
    "small C": lambda X, score, kernel=None: classes(X, score, 1e-4, kernel),
    "hard": lambda X, score, kernel=None: classes(X, score, math.inf, kernel),
    "tube": lambda X, score, kernel=None: regression(X, score, 1.0, 0.1, kernel),
    "no tube": lambda X, score, kernel=None: regression(X, score, 1.0, 0.0, kernel),
    "wide tube": lambda X, score, kernel=None: regression(X, score, 1.0, 50.0, kernel),
    "one class": lambda X, _, kernel=None: one_class(X, 0.2, kernel),
}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
@pytest.mark.parametrize("others", [(), (2, (3, 20))], ids=["words", "mixed"])
def test_sparse_rows_give_the_dense_answer(task, others):
    X, score = documents(120, 400, 15, *others)
    X, score = X[np.r_[:120, :10]], score[np.r_[:120, :10]]  # with repeated rows
    problem, dense = task(X, score), solve(task(X.toarray(), score))
    cold = solve(problem)
    for found in (cold, solve(problem, Start(1.1 * cold.w, cold.b))):
        assert found.route == ("newton",)
        assert_gap(found, problem, X.toarray(), None)
        assert found.w == pytest.approx(dense.w, abs=1e-8)
        assert found.b_range == pytest.approx(dense.b_range, abs=1e-8)
        assert np.array_equal(problem.is_free(found.beta), problem.is_free(dense.beta))
        assert found.alpha_is_unique == dense.alpha_is_unique


def test_b_is_the_middle_of_its_range():
    X, score = documents(10, 400, 15)
    found, dense = (solve(regression(each, score, 1e-3, 0.1, None)) for each in (X, X.toarray()))
    assert dense.b_range[0] < found.b == pytest.approx(np.mean(dense.b_range))


@pytest.mark.parametrize("unit", [1e-3, 1e-8])
def test_the_units_of_the_features_change_no_one_class_answer(unit):
    X = documents(60, 400, 15)[0]
    plain, small = (solve(one_class(each, 0.3, None)) for each in (X, unit * X))
    assert small.w / unit == pytest.approx(plain.w, abs=1e-9)


def test_a_small_table_is_solved_as_a_dense_one(monkeypatch):
    monkeypatch.undo()
    X, score = documents(30, 5000, 8)
    problem = classes(X, score)
    assert "cvxopt" in solve(problem).route
    assert_gap(solve(problem), problem, X.toarray(), None)
    assert_gap(next(solve_path(problem, [1], 1e-4)), problem, X.toarray(), None, 1e-4)


def test_a_path_takes_exact_answers():
    X, score = documents(150, 400, 15, 2)
    problem, factors = classes(X, score), [0.1, 1, 10]
    for factor, found in zip(factors, solve_path(problem, factors, 1e-4), strict=True):
        assert found.route == ("newton",)
        assert_gap(found, problem.scaled(factor), X.toarray(), None)


def test_overlap_is_proved():
    X, score = documents(100, 400, 15)
    first, second = np.flatnonzero(score > 0)[:2]
    X, score = sparse.vstack([X, (X[[first]] + X[[second]]) / 2]), np.append(score, -1)
    with pytest.raises(NotSeparable) as caught:
        solve(classes(X, score, math.inf))
    assert caught.value.points.tolist() == [first, second, 100]
    assert caught.value.weights == pytest.approx([0.5, 0.5, 1])


def test_memory_follows_the_entries():
    X, score = documents(2000, 20_000)
    solve(classes(*documents(50, 400)))  # so that imports are not counted
    tracemalloc.start()
    solve(classes(X, score))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * (X.data.nbytes + X.indices.nbytes)


def test_entries_must_be_finite():
    with pytest.raises(ValueError, match="finite"):
        space_of(sparse.csr_array([[0, math.nan]]), None)


KERNELS = {"rbf": RBFKernel(0.3), "laplace": LaplaceKernel(0.1), "poly": PolynomialKernel(0.5, 3)}


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
@pytest.mark.parametrize("task", ["hard", "tube", "one class"])
def test_kernels_take_sparse_rows(task, kernel):
    X, score = documents(40, 100, 8, 2, (3,))
    X, score = X[np.r_[:40, :5]], score[np.r_[:40, :5]]
    problem = TASKS[task](X, score, kernel=kernel)
    assert_gap(solve(problem), problem, X.toarray(), kernel)
    if task == "tube":
        assert_gap(next(solve_path(problem, [1], 1e-4)), problem, X.toarray(), kernel, 1e-4)
