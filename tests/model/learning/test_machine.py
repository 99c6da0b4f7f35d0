"""Standardising, balancing and exact fractions."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from analyses import fitted, machine_of
from datasets import ISLR, ZAKI, gaussians

import svmdesk
from svmdesk.model.exact.answer import exact_answer
from svmdesk.model.learning.classifier import Classifier


def test_standardising_reports_w_and_b_in_the_files_units():
    X, y = gaussians(np.random.default_rng(0), 60, 2)
    X = np.column_stack([X * [10, 3e4] + [40, 7e4], np.full(60, 0.1)])
    fit = machine_of(X, y, standardize=True)
    Z = (X - X.mean(axis=0))[:, :2] / X.std(axis=0)[:2]
    expected = svmdesk.fit(Z, y)
    assert X @ fit.w + fit.b == pytest.approx(expected.decision_function(Z))
    assert fit.solution.margin == pytest.approx(expected.margin)
    assert fit.w[2] == 0


def test_balancing_is_like_repeating_the_small_class():
    X, _ = gaussians(np.random.default_rng(1), 40, 2)
    y = np.where(np.arange(40) < 10, 1.0, -1.0)
    X[:10] += 1
    fit = machine_of(X, y, balanced=True)
    repeated = np.r_[0:10, 0:10, 0:40]
    expected = svmdesk.fit(X[repeated], y[repeated], 40 / (2 * 30))
    assert fit.w == pytest.approx(expected.w)
    assert fit.half_norm + fit.penalty == pytest.approx(expected.objective)


def test_the_four_states_are_counted():
    rows = [(-1, -1), (1, 1), (-5, -1), (5, 1), (0, 1), (0, -1), (0.5, 1), (0.5, -1)]
    rows += [(-1, -1), (1, 1)] * 3
    fit = fitted(rows, C=100)
    assert fit.sides.counts == (10, 1, 2, 1)
    assert Classifier((fit,)).confusion.counts.tolist() == [[5, 2], [0, 7]]


def test_fractions_are_verified():
    exact = exact_answer(fitted(ZAKI))
    assert (*exact.w, exact.b) == (Fraction(5, 6), Fraction(1, 3), Fraction(-10, 3))
    assert sum(exact.alpha) == Fraction(233, 36)


def test_a_fraction_that_is_only_close_is_not_shown():
    nearly = [(3, 3, 1), (4, 3, 1), (1, 1.00000000001, -1)]
    fit = fitted(nearly, hard=True)
    assert fit.w == pytest.approx([0.5, 0.5], abs=5e-12)
    assert exact_answer(fit) is None


def test_simple_fractions_that_are_not_optimal_are_not_shown():
    fit = fitted(ISLR, hard=True)
    assert exact_answer(replace(fit, solution=replace(fit.solution, w=2 * fit.w))) is None


def test_long_decimals_have_no_fractions():
    assert exact_answer(machine_of(*gaussians(np.random.default_rng(0), 9, 2))) is None
