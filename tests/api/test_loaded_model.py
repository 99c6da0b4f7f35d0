"""A loaded project or model file answers as the predict command does, for every task."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

import svmdesk
from svmdesk.cli.main import main

U, V, NOISE = np.random.default_rng(0).normal(size=(3, 30))
NEW = pd.DataFrame({"u": [0.5, np.nan, -2.5], "v": [1.0, np.nan, 2.0]})  # the second has no feature


@pytest.fixture(params=["t.svmdesk", "t.json"])
def load(request, tmp_path, monkeypatch):
    """Gives the loaded model, and the command's output for NEW."""
    monkeypatch.chdir(tmp_path)

    def train_and_load(labels, *options, extras=()):
        pd.DataFrame({"u": U, "v": V, "y": labels}).dropna().to_csv("t.csv", index=False)
        NEW.assign(name=list("abc")).to_csv("new.csv", index=False)
        assert main(["fit", "t.csv", *options, "--save", "t.svmdesk"]) == 0
        assert main(["export", "t.svmdesk", "--as", "model", "-o", "t.json"]) == 0
        assert main(["predict", "t.json", "new.csv", "--explain", *extras, "-o", "out.csv"]) == 0
        return svmdesk.load(request.param), pd.read_csv("out.csv")

    return train_and_load


pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # about the row without features


def assert_same_reasons(model, expected):
    first, _, third = expected["reasons"].fillna("")
    assert third and model.reasons(NEW).tolist() == [first, None, third]


@pytest.mark.parametrize("cuts", [[0], [-0.5, 0.5]])
def test_classes_are_numbers_and_have_probabilities(load, cuts):
    model, expected = load(5 * np.digitize(U + NOISE / 2, cuts), extras=["--probability"])
    assert (model.task, model.classes) == ("classify", [0, 5, 10][: len(cuts) + 1])
    assert model.predict(NEW).tolist() == [expected["predicted"][0], None, 0]
    found, columns = model.predict_proba(NEW), expected.filter(like="probability").to_numpy()
    assert found[:, -columns.shape[1] :] == pytest.approx(columns, nan_ok=True)
    assert found.sum(axis=1) == pytest.approx([1, np.nan, 1], nan_ok=True)
    assert_same_reasons(model, expected)
    with pytest.raises(ValueError, match="does not apply"):
        model.predict_interval(NEW)


def test_numbers_have_intervals(load):
    model, expected = load(np.exp(U + NOISE / 4), "--label", "y", "--log-target")
    assert (model.task, model.classes) == ("regress", [])
    found = np.column_stack([model.predict(NEW), model.predict_interval(NEW)])
    assert found == pytest.approx(expected[["predicted", "low", "high"]].to_numpy(), nan_ok=True)
    assert np.exp(model.decision_function(NEW)) == pytest.approx(found[:, 0], nan_ok=True)
    assert_same_reasons(model, expected)
    with pytest.raises(ValueError, match="does not apply to regression"):
        model.predict_proba(NEW)


def test_too_few_rows_give_no_interval(load):
    model, _ = load(np.where(np.arange(30) < 6, U, np.nan), "--label", "y")
    with pytest.raises(ValueError, match="at least 9"):
        model.predict_interval(NEW)


def test_outliers_are_flagged(load):
    model, expected = load(NOISE, "--task", "outliers", "--exclude", "y")
    peer = make_pipeline(StandardScaler(), OneClassSVM(nu=0.1, tol=1e-9))
    peer.fit(pd.DataFrame({"u": U, "v": V}))
    assert peer.predict(NEW.dropna()).tolist() == [1, -1]
    assert (model.task, model.predict(NEW).tolist()) == ("outliers", ["usual", None, "unusual"])
    assert model.decision_function(NEW) == pytest.approx(expected["score"].to_numpy(), nan_ok=True)
    assert_same_reasons(model, expected)


def test_a_warning_names_a_row_as_the_caller_does(tmp_path):
    table, model, new = (tmp_path / name for name in ("t.csv", "t.json", "new.csv"))
    table.write_text("a,b,y\n0,0,no\n1,0,no\n2,3,yes\n3,2,yes\n")
    assert main(["export", str(table), "--as", "model", "-o", str(model)]) == 0
    cells = {"a": [1, 99], "b": [1, 2]}
    frame = pd.DataFrame(cells, index=[7, 4])
    frame.to_csv(new, index=False)
    for rows, place in ((frame, "index 4"), (cells, "index 1"), (new, "line 3")):
        with pytest.warns(UserWarning, match=place):
            svmdesk.load(model).predict(rows)
