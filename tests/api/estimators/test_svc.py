"""svmdesk.SVC beside scikit-learn's."""

import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svmdesk
from svmdesk.cli.main import main
from svmdesk.model.solver import solve as solver


def blobs(classes):
    X, y = make_blobs(100, 3, centers=classes, cluster_std=4, random_state=2)
    return X / 4, np.array(list("dacb"))[y]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear", "C": 3, "class_weight": "balanced"},
        {"kernel": "poly", "coef0": 1, "gamma": "auto", "decision_function_shape": "ovo"},
        {"gamma": 0.4, "class_weight": {"a": 3}},
    ],
)
def test_its_answers_and_attributes_are_scikit_learns(options, classes):
    X, y = blobs(classes)
    weights = np.random.default_rng(0).uniform(0.5, 2, 100) if "gamma" in options else None
    own = svmdesk.SVC(**options).fit(X, y, weights)
    peer = svm.SVC(**options, tol=1e-9).fit(X, y, weights)
    for name in ("classes_", "support_", "n_support_", "support_vectors_", "class_weight_"):
        assert (getattr(own, name) == getattr(peer, name)).all(), name
    # LIBSVM keeps its kernel in single precision.
    assert own.dual_coef_ == pytest.approx(peer.dual_coef_, abs=2e-3)
    assert own.intercept_ == pytest.approx(peer.intercept_, abs=1e-4)
    assert own.decision_function(X) == pytest.approx(peer.decision_function(X), abs=1e-4)
    assert (own.predict(X + 0.3) == peer.predict(X + 0.3)).all()
    assert hasattr(own, "coef_") == hasattr(peer, "coef_")
    if hasattr(peer, "coef_"):
        assert own.coef_ == pytest.approx(peer.coef_, abs=1e-4)
    assert abs(own.duality_gap_) <= 1e-9


def test_it_works_in_a_pipeline_a_grid_search_and_a_calibration():
    X, y = blobs(2)

    def probabilities(svc):
        search = GridSearchCV(make_pipeline(StandardScaler(), svc), {"svc__C": [0.3, 30]}, cv=3)
        return CalibratedClassifierCV(search, cv=2).fit(X, y).predict_proba(X)

    assert probabilities(svmdesk.SVC()) == pytest.approx(probabilities(svm.SVC(tol=1e-9)), abs=1e-4)


def test_a_tie_goes_to_the_first_class_unless_ties_are_broken():
    X, y = blobs(4)
    new, found = np.random.default_rng(0).normal(X.mean(axis=0), 2, (500, 3)), []
    for breaks in (False, True):
        own, peer = (m.SVC(kernel="linear", break_ties=breaks, tol=1e-9) for m in (svmdesk, svm))
        found.append(own.fit(X, y).predict(new))
        assert (found[-1] == peer.fit(X, y).predict(new)).all()
    assert (found[0] != found[1]).any()


@pytest.mark.parametrize("classes", [2, 3])
def test_its_probabilities_are_those_of_the_predict_command(classes, tmp_path):
    X, y = blobs(classes)
    table, project, scored = (str(tmp_path / name) for name in ("t.csv", "t.svmdesk", "s.csv"))
    pd.DataFrame(X, columns=list("uvw")).assign(label=y).to_csv(table, index=False)
    main(["fit", table, "--kernel", "rbf", "--gamma", "0.5", "--save", project])
    main(["predict", project, table, "--probability", "-o", scored])
    expected = pd.read_csv(scored).filter(like="probability").to_numpy()
    K = rbf_kernel(X, gamma=0.5)
    for options, rows in (({"gamma": 0.5}, X), ({"kernel": "precomputed"}, K)):
        found = svmdesk.SVC(probability=True, **options).fit(rows, y).predict_proba(rows)
        assert found[:, -expected.shape[1] :] == pytest.approx(expected)


def test_platts_coefficients_have_libsvms_signs():
    X, y = blobs(2)
    model = svmdesk.SVC(probability=True).fit(X[:70], y[:70])
    first = 1 / (1 + np.exp(model.probA_ * -model.decision_function(X) + model.probB_))
    assert model.predict_proba(X)[:, 0] == pytest.approx(first)


def test_a_class_of_no_weight_is_left_out():
    X, y = blobs(3)
    model = svmdesk.SVC(class_weight={"c": 0}).fit(X, y)
    expected = svm.SVC(tol=1e-9).fit(X[y != "c"], y[y != "c"])
    assert model.classes_.tolist() == ["a", "d"]
    assert model.decision_function(X) == pytest.approx(expected.decision_function(X), abs=1e-4)


def test_the_hard_margin_and_its_refusal():
    model = svmdesk.SVC(C=math.inf, kernel="linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert [*model.coef_[0], *model.intercept_] == pytest.approx([0.5, 0.5, -2])  # Li Hang's
    with pytest.raises(svmdesk.NotSeparable) as refusal:
        svmdesk.SVC(C=math.inf).fit([[0], [5], [9], [5]], ["a", "b", "a", "c"])
    assert sorted(refusal.value.points) == [1, 3]


def test_a_warm_start_is_passed_on_and_changes_no_answer(monkeypatch):
    X, y = blobs(2)
    starts, solve = [], solver.solve
    monkeypatch.setattr(solver, "solve", lambda *a: starts.append(a[1]) or solve(*a))
    warm = svmdesk.SVC(warm_start=True).fit(X, y).set_params(C=2).fit(X, y)
    assert warm.decision_function(X) == pytest.approx(
        svmdesk.SVC(C=2).fit(X, y).decision_function(X)
    )
    warm.fit(X[:50, :2], y[:50])
    assert [start is not None for start in starts] == [False, True, False, False]


def test_reordered_columns_are_refused():
    X, y = blobs(2)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    with pytest.raises(ValueError, match="feature names"):
        svmdesk.SVC().fit(frame, y).predict(frame[["b", "a", "c"]])


@pytest.mark.parametrize(
    "options", [{"kernel": "sigmoid"}, {"C": 0}, {"gamma": -1}, {"kernel": "poly", "coef0": -1}]
)
def test_what_cannot_be_proved_is_refused_by_name(options):
    with pytest.raises(ValueError, match=list(options)[-1]):
        svmdesk.SVC(**options).fit(*blobs(2))


def test_a_fit_that_failed_leaves_no_model_behind():
    X, y = blobs(4)
    model = svmdesk.SVC(kernel="linear").fit(X, y)
    with pytest.raises(svmdesk.NotSeparable):
        model.set_params(C=math.inf).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_numbers_past_double_precision_are_refused():
    X, y = blobs(2)
    with pytest.raises(ValueError, match="“column 1” reaches"):
        svmdesk.SVC().fit(X * 1e200, y)
    with pytest.raises(ValueError, match="sample_weight"):
        svmdesk.SVC().fit(X, y, math.inf)
    with pytest.raises(ValueError, match="class_weight"):
        svmdesk.SVC(class_weight={"a": math.inf}).fit(X, y)


def test_only_the_estimator_needs_scikit_learn():
    code = "import sys; sys.modules['sklearn'] = None; import svmdesk.api.loaded_model; svmdesk.SVC"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.strip().endswith('svmdesk.SVC needs scikit-learn: pip install ".[sklearn]"')
