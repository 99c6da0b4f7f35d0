"""Generated problems, checked against LIBSVM and a linear program."""

import math
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from svmdesk.homework.generator.problems import generate_problems
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import no_progress


def first(count, size=6, seed=1, **settings):
    return list(islice(generate_problems(Settings(**settings), size, seed, no_progress), count))


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        (6, {"hard": True}),
        (3, {"hard": True}),
        (30, {"C": 10}),
        (6, {"C": 1 / 3}),
        (6, {"hard": True, "kernel": "poly"}),
        (9, {"kernel": "poly"}),
    ],
)
def test_answers_are_simple_fractions_and_distinct(size, settings):
    C = 1e4 if "hard" in settings else settings.get("C", 1)
    kernel, answers = settings.get("kernel", "linear"), set()
    for X, y in first(12, size, **settings):
        assert len({tuple(x) for x in X.tolist()}) == size
        assert (X.round() == X).all()
        assert abs(X).max() <= 9
        assert min(sum(y > 0), sum(y < 0)) >= size / 3
        peer = SVC(C=C, kernel=kernel, degree=2, gamma=1, coef0=1, tol=1e-10).fit(X, y)
        values = [*peer.dual_coef_[0], *peer.intercept_]
        fractions = [Fraction(value).limit_denominator(20) for value in values]
        assert list(map(float, fractions)) == pytest.approx(values, abs=1e-4)
        assert math.lcm(*(each.denominator for each in fractions)) <= 20
        assert ((y * peer.decision_function(X)).min() < 0.99) == ("hard" not in settings)
        constraints = -y[:, None] * np.column_stack([X, np.ones(size)])
        has_line = linprog(np.zeros(3), constraints, -np.ones(size), bounds=(None, None)).success
        assert not (kernel == "poly" and has_line)
        probes = np.mgrid[:3, :3].reshape(2, -1).T
        answers.add(tuple(peer.decision_function(probes).round(2)))
    assert len(answers) == 12


def test_the_seed_determines_the_problems():
    def rows(problems):
        return [np.column_stack(problem).tolist() for problem in problems]

    assert rows(first(20))[:5] == rows(first(5)) != rows(first(5, seed=2))
