"""`tune` and `best` for a label of numbers, and their refusal of outliers."""

import json

import numpy as np
import pytest
from analyses import table_text
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

from svmdesk.cli.main import main
from svmdesk.model.evaluation.folds import assign_folds
from svmdesk.model.tasks.regression import Regression

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-1, 1, (40, 2)).round(3)
Y = (1000 * np.exp(X @ [2, 1] + RANDOM.normal(0, 0.1, 40))).round(1)


@pytest.fixture
def run(tmp_path, capsys):
    (path := tmp_path / "prices.csv").write_text(table_text(X, Y))

    def run(command, *options, file=path, status=0):
        assert main([command, str(file), *map(str, options)]) == status
        printed = capsys.readouterr()
        return (
            printed.err
            if status
            else json.loads(printed.out)
            if "--json" in options
            else printed.out
        )

    return run


def test_tune_scores_each_cost_as_scikit_learn_does(run):
    found = run("tune", "--epsilon", 50, "--json")
    index, folds = found["C"].index(1000), assign_folds(Regression("y", Y).strata, 5)
    peer = SVR(kernel="linear", C=1000, epsilon=50, tol=1e-9)
    predicted = cross_val_predict(peer, X, Y, cv=PredefinedSplit(folds))
    assert found["r2"][index] == pytest.approx(r2_score(Y, predicted), abs=1e-4)
    assert found["mae"][index] == pytest.approx(mean_absolute_error(Y, predicted), rel=1e-4)
    assert min(found["C"]) < Y.std() / 100 and max(found["C"]) > 100 * Y.std()
    assert "the flattest function within" in run("tune")


def test_best_gives_options_and_a_project_that_reproduce_it(run, tmp_path):
    project = tmp_path / "best.svmdesk"
    best = run("best", "--kernel", "linear", "--json", "--save", project)
    assert best["log_target"] and best["r2"] > 0.9
    assert run("evaluate", "--json", file=project)["r2"] == best["r2"]
    fitted = run("fit", *best["options"], "--json")
    assert [fitted[key] for key in ("C", "epsilon", "log_target")] == [
        best["C"],
        best["epsilon"],
        True,
    ]
    again = run("best", "--kernel", "linear", "--no-log-target", "--json", file=project)
    assert not any(each["log_target"] for each in again["candidates"])
    assert again["epsilon"] > 10  # in the label's units again


@pytest.mark.parametrize("command", ["tune", "best"])
def test_outliers_are_refused_with_the_reason(run, command):
    assert "no label to score it by" in run(command, "--task", "outliers", status=2)
