"""The figures of fit and check, against scikit-learn and the definitions."""

import re

import numpy as np
import pytest
from oracle import each_setting, line_of, lopsided, lopsided_csv, options, reference
from sklearn.utils.class_weight import compute_sample_weight

X, y = lopsided()
C = 0.5
LIBSVM_ERROR = 1e-4  # it keeps inner products in single precision


@pytest.fixture
def table(write):
    return write("lopsided.csv", lopsided_csv())


def slack_of(w, b):
    return np.maximum(0, 1 - y * (X @ w + b))


def objective_of(w, b, standardize, balanced):
    solved_w = w * X.std(axis=0) if standardize else w
    weights = compute_sample_weight("balanced" if balanced else None, y)
    return solved_w @ solved_w / 2 + C * weights @ slack_of(w, b)


def assert_is_the_reference(answer, standardize, balanced):
    model = reference(X, y, C, standardize, balanced)
    (w, b), svc = line_of(model), model[-1]
    alpha = np.zeros(len(y))
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    expected = {
        "w": w,
        "b": b,
        "b_range": [b, b],
        "alpha": alpha,
        "slack": slack_of(w, b),
        "total_slack": slack_of(w, b).sum(),
        "margin": 2 / np.linalg.norm(svc.coef_),
        "objective": objective_of(w, b, standardize, balanced),
        "misclassified": np.count_nonzero(model.predict(X) != y),
        "nonseparable": np.count_nonzero(slack_of(w, b) > LIBSVM_ERROR),
    }
    for key, value in expected.items():
        assert answer[key] == pytest.approx(value, rel=LIBSVM_ERROR, abs=LIBSVM_ERROR), key


@each_setting
def test_fit_is_scikit_learns(run, table, standardize, balanced):
    answer = run("fit", table, "-C", C, *options(standardize, balanced), "--json").json
    assert_is_the_reference(answer, standardize, balanced)


@each_setting
def test_a_project_is_fitted_as_it_was_saved(run, table, tmp_path, standardize, balanced):
    project = tmp_path / "saved.svmdesk"
    run("fit", table, "-C", C, *options(standardize, balanced), "--save", project)
    assert_is_the_reference(run("fit", project, "--json").json, standardize, balanced)


@each_setting
def test_options_apply_over_a_project(run, table, tmp_path, standardize, balanced):
    project = tmp_path / "saved.svmdesk"
    run("fit", table, "--hard", "--save", project)
    answer = run("fit", project, "-C", C, *options(standardize, balanced), "--json").json
    assert_is_the_reference(answer, standardize, balanced)


@each_setting
def test_the_training_accuracy_stands_beside_the_baseline(run, table, standardize, balanced):
    report = run("fit", table, "-C", C, *options(standardize, balanced)).out
    accuracy = reference(X, y, C, standardize, balanced).score(X, y)
    shown = re.search(r"training accuracy +(\S+%).* (\S+%)", report).groups()
    assert shown == (f"{accuracy:.1%}", f"{np.mean(y < 0):.1%}")


@each_setting
def test_a_users_line_is_costed_as_the_optimum_is(run, table, standardize, balanced):
    w, b = np.array([2, 0.5]), -1.5
    line = "--w", "2,0.5", "--b", b
    report = run("check", table, *line, "-C", C, *options(standardize, balanced)).out
    optimum = line_of(reference(X, y, C, standardize, balanced))

    def row(title):
        cells = re.search(rf"^{title} +([\d.]+) +([\d.]+)$", report, re.MULTILINE).groups()
        return pytest.approx(list(map(float, cells)), rel=LIBSVM_ERROR)

    lines = (w, b), optimum
    assert row("objective") == [objective_of(*each, standardize, balanced) for each in lines]
    assert row("total slack Σξ") == [slack_of(*each).sum() for each in lines]
