"""The probabilities and ROC curves of three or more classes, against scikit-learn and SciPy."""

import csv
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from svmdesk.model.evaluation.folds import assign_folds

y = np.arange(45) % 3
X = np.random.default_rng(0).normal(size=(45, 2)) + np.array([[0, 0], [2, 0], [0, 2]])[y]
PAIRS = list(combinations(range(3), 2))


def table(X, names):
    return "u,v,kind\n" + "".join(f"{u},{v},{n}\n" for (u, v), n in zip(X, names, strict=True))


TABLE = table(X, np.array(list("abc"))[y])


def pair_scores(seen):
    svc = SVC(kernel="linear", tol=1e-10, decision_function_shape="ovo").fit(X[seen], y[seen])
    return -svc.decision_function(X)


def held_out_scores():
    folds = assign_folds(y, 5)
    return np.array([pair_scores(folds != fold) for fold in range(5)])[folds, np.arange(45)]


def aucs(scores):
    ab, ac, bc = scores.T
    lowest = np.minimum(-ab, -ac), np.minimum(ab, -bc), np.minimum(ac, bc)
    return [roc_auc_score(y == index, each) for index, each in enumerate(lowest)]


def platt(scores, is_positive):
    targets = np.where(is_positive, 16 / 17, 1 / 17)

    def loss(curve):
        logits = np.polyval(curve, scores)
        return (np.logaddexp(0, logits) - targets * logits).sum()

    return minimize(loss, [1, 0]).x


def couple(chances):
    def loss(p):
        return sum(
            (r * p[i] - (1 - r) * p[j]) ** 2 for (i, j), r in zip(PAIRS, chances, strict=True)
        )

    sums_to_1 = {"type": "eq", "fun": lambda p: p.sum() - 1}
    return minimize(loss, np.full(3, 1 / 3), constraints=sums_to_1, tol=1e-14).x


def probabilities(text, names):
    rows = csv.DictReader(text.splitlines())
    return np.array([[float(row[f"probability {name}"]) for name in names] for row in rows])


def test_probabilities_are_platts_curves_coupled(run, write, tmp_path):
    path, project, scored = write("t.csv", TABLE), tmp_path / "t.svmdesk", tmp_path / "scored.csv"
    run("fit", path, "--save", project)
    held_out, final, chances = held_out_scores(), pair_scores(y >= 0), []
    for index, pair in enumerate(PAIRS):
        own = np.isin(y, pair)
        curve = platt(held_out[own, index], y[own] == pair[1])
        chances.append(expit(np.polyval(curve, final[:6, index])))
    for _ in range(2):  # the second run must recognise its own output
        assert run("predict", project, path, "--probability", "-o", scored).status == 0
    expected = np.array([couple(row) for row in np.transpose(chances)])
    assert probabilities(scored.read_text("utf-8"), "abc")[:6] == pytest.approx(expected, abs=1e-4)


def test_each_class_has_its_auc(run, write):
    path = write("t.csv", TABLE)
    expected = aucs(held_out_scores())
    assert run("evaluate", path, "--json").json["class_auc"] == pytest.approx(expected)
    text = run("evaluate", path).out
    assert f"mean AUC {np.mean(expected):.3f}" in text and f"{expected[1]:.3f}\n" in text
    tested = run("evaluate", path, "--test", path, "--json").json
    assert tested["class_auc"] == pytest.approx(aucs(pair_scores(y >= 0)))


def test_a_class_that_a_fold_lacks_ranks_last_there_and_is_unlikely(run, write, tmp_path):
    path, project = write("t.csv", TABLE + "9,9,aa\n"), tmp_path / "t.svmdesk"
    found = run("evaluate", path, "--json").json["class_auc"]
    assert found[1] < 0.2 and min(found[0], *found[2:]) > 0.8
    run("fit", path, "--save", project)
    chances = probabilities(
        run("predict", project, path, "--probability").out, ["a", "aa", "b", "c"]
    )
    assert chances.sum(axis=1) == pytest.approx(1) and chances[:, 1].max() < 0.1
