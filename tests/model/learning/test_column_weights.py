"""Weighed columns: what is learned, from which rows, and that every way of predicting agrees."""

import json
from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of, table_text
from scipy.stats import skew
from sklearn.svm import SVC

import svmdesk
from svmdesk.cli.main import main
from svmdesk.export.rule.python import as_python
from svmdesk.model.evaluation.folds import split
from svmdesk.model.learning.taming import Taming
from svmdesk.model.learning.training import scaling_for


def table(count, seed=0):
    """The class is the XOR of two of nine columns, of which the first is skewed."""
    X = np.random.default_rng(seed).normal(size=(count, 9))
    y = np.where(X[:, 0] * X[:, 1] > 0, 1, -1)
    X[:, 0] = np.exp(X[:, 0])
    return X.round(4), y


X, Y = table(200)
NEW, TRUTH = table(300, seed=1)


def weighed(kernel="rbf", X=X):
    return analysis_of(table_text(X, Y), C=10.0, kernel=kernel, weigh_columns=True)


@pytest.mark.parametrize("kernel", ["rbf", "laplace"])
def test_useless_columns_lose_their_weight_and_the_model_gains(kernel):
    model = weighed(kernel).classifier
    plain = analysis_of(table_text(X, Y), C=10.0, kernel=kernel, standardize=True).classifier
    weights = model.encoder.weights
    assert weights[:2].min() > 5 * weights[2:].max()
    ours, theirs = (np.mean(each.decide(NEW).predicted == (TRUTH > 0)) for each in (model, plain))
    assert ours > 0.92 > theirs + 0.05


def test_only_skewed_columns_of_many_values_are_tamed():
    cells = np.column_stack([X[:, :2], -X[:, 0], X[:, 0] > 5, 0 * Y])
    assert (np.abs(skew(cells[:, :4])) > 1).tolist() == [True, False, True, True]
    taming, median = Taming.learn(cells), np.median(X[:, 0])
    assert taming.features == (0, 2)
    expected = np.arcsinh(4 * (X[:, 0] - median) / np.abs(X[:, 0] - median).mean())
    assert taming.applied(cells)[:, 0] == pytest.approx(expected)


def test_the_machine_is_the_ordinary_one_of_the_weighed_points():
    model = weighed().classifier
    Z, new = (model.encoder.standardise(each) for each in (X, NEW))
    assert Z.var(axis=0).sum() == pytest.approx(9)  # as if only standardised
    peer = SVC(C=10, gamma=1 / 9, tol=1e-9).fit(Z, Y)
    assert model.decide(NEW).scores == pytest.approx(peer.decision_function(new), abs=1e-4)


def test_a_linear_model_is_not_tamed_so_w_is_in_the_units_of_the_file():
    y = np.where(X[:, 0] + X[:, 1] > 1, 1, -1)
    machine = analysis_of(table_text(X, y), weigh_columns=True).machine
    assert machine.encoder.taming is None
    assert y * (X @ machine.w + machine.b) == pytest.approx(machine.solution.margins)


def test_the_units_of_the_columns_change_nothing():
    units = 10.0 ** np.arange(-4, 5)
    ours, scaled = weighed().classifier, weighed(X=X * units).classifier
    assert scaled.decide(NEW * units).scores == pytest.approx(ours.decide(NEW).scores, abs=1e-5)


def test_the_same_rows_get_other_weights_for_another_label():
    for column in (2, 3):
        labels = np.where(X[:, column] > 0, 1, -1)
        encoder = analysis_of(table_text(X, labels), weigh_columns=True).machine.encoder
        assert encoder.weights.argmax() == column


def test_a_fold_learns_its_weights_without_the_rows_that_it_holds_out():
    analysis = weighed()
    folds = split(analysis.dataset)

    def scales(changed_fold):
        cells = np.where((folds.folds == changed_fold)[:, None], X[::-1], X)
        rows = replace(folds, dataset=replace(folds.dataset, cells=cells)).fold(0).training
        return scaling_for(rows.encoder, rows.points, analysis.document.settings).scale.tolist()

    assert scales(None) == scales(0) != scales(1)


def test_saved_and_exported_models_keep_the_weights(tmp_path, capsys):
    path, project, saved = (tmp_path / name for name in ("t.csv", "p.svmdesk", "m.json"))
    path.write_text(table_text(X, Y))
    options = ["--kernel", "rbf", "--weigh-columns", "-C", "10", "--json", "--save", str(project)]
    assert main(["fit", str(path), *options]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert main(["export", str(project), "--as", "model", "-o", str(saved)]) == 0
    assert json.loads(saved.read_text())["weights"] == answer["feature_weights"]
    assert answer["tamed"] == answer["features"][:1]
    analysis = weighed()
    exec(as_python(analysis), rule := {})
    names = path.read_text().split()[0].split(",")[:-1]
    rows = [dict(zip(names, row, strict=True)) for row in NEW[:20].tolist()]
    expected = pytest.approx(analysis.classifier.decide(NEW[:20]).scores, abs=1e-6)
    assert [rule["score"](row) for row in rows] == expected
    for each in (project, saved):
        assert (
            svmdesk.load(each).decision_function(dict(zip(names, NEW[:20].T, strict=True)))
            == expected
        )
    for kind, name, cause in (("libsvm", "m.model", "tame"), ("solution", "s.tex", "weigh")):
        assert main(["export", str(project), "--as", kind, "-o", str(tmp_path / name)]) == 2
        assert cause in capsys.readouterr().err
