"""Tables whose true score is known, evaluated with the default options."""

import json
from datetime import date, timedelta

import numpy as np
import pytest
from analyses import table_text
from datasets import csv_text, gaussians


@pytest.fixture
def table(tmp_path):
    def write_table(text):
        (path := tmp_path / "table.csv").write_text(text)
        return path

    return write_table


def repeated_noise(jitter, records=40):
    """Each record four times. The classes are coins, so nothing can be learned."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(records, 30)).repeat(4, axis=0)
    return X + jitter * rng.normal(size=X.shape), np.arange(records).repeat(4) % 2


def dated(X, y, days):
    dates = (day and date(2020, 1, 1) + timedelta(day) for day in days)
    rows = [[day or "", *x, k] for day, x, k in zip(dates, X.round(3).tolist(), y, strict=True)]
    return csv_text(rows, "day,a,b,class")


@pytest.mark.parametrize(("jitter", "words"), [(0, "by copies"), (0.05, "by near copies")])
def test_copies_of_noise_score_at_chance_unless_they_may_cross_folds(run, table, jitter, words):
    path = table(table_text(*repeated_noise(jitter)))
    assert run("evaluate", path, "--json").json["accuracy"] < 0.7
    assert words in " ".join(run("evaluate", path).out.split())
    assert run("evaluate", path, "--no-group-copies", "--json").json["accuracy"] > 0.85


def test_the_first_run_is_in_no_figure(run, table):
    X, _ = gaussians(np.random.default_rng(0), 60, 2)
    y = ["old"] * 10 + ["old", "new", "new", "new", "new"] * 10
    found = run("evaluate", table(dated(X, y, range(1, 61))), "--json").json
    assert (found["validation"], found["n_points"], found["baseline"]) == ("time", 50, 0.8)
    assert sorted(map(sum, found["confusion"])) == [10, 40]


@pytest.mark.parametrize("command", ["evaluate", "tune", "best"])
def test_a_class_that_only_follows_the_clock_is_not_predicted_forward(run, table, command):
    days = np.arange(120)
    X = np.column_stack([days, np.random.default_rng(0).normal(size=120) / 100])
    path = table(dated(X, days // 20 % 2, (days + 1).tolist()))
    options = ["--features", "a", "--kernel", "rbf", "--gamma", "10", "--standardize", "--json"]
    key = "best_score" if command == "tune" else "accuracy"
    assert run(command, path, *options).json[key] < 0.65
    assert run(command, path, "--no-time", *options).json[key] > 0.85


def test_a_model_that_has_seen_one_class_predicts_it(run, table):
    X, _ = gaussians(np.random.default_rng(0), 60, 2)
    found = run("evaluate", table(dated(X, [0] * 50 + [1] * 10, range(1, 61))), "--json").json
    assert found["confusion"] == [[40, 0], [10, 0]]
    assert any("is in one run" in note for note in found["notes"])


def test_too_few_times_and_rows_without_one_are_still_evaluated(run, table):
    X, y = gaussians(np.random.default_rng(0), 40, 2)
    for days, validation, folds, count, words in (
        ([1] * 40, "folds", 5, 40, "do not differ in day"),
        ([1] * 15 + [2] * 20 + [None] * 5, "time", 1, 20, "for lack of a time: 5 rows"),
    ):
        found = run("evaluate", table(dated(X, y, days)), "--time", "day", "--json").json
        assert (found["validation"], found["folds"], found["n_points"]) == (
            validation,
            folds,
            count,
        )
        assert words in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("name", "rows"), [("Patient ID", "patients"), ("mouse", "mice"), ("batch_id", "groups")]
)
def test_the_headline_names_the_rows_that_the_score_is_for(run, table, name, rows):
    X, y = gaussians(np.random.default_rng(0), 48, 2)
    cells = np.column_stack([np.arange(48) // 4, X, y]).tolist()
    assert (
        f"Accuracy on new {rows} " in run("evaluate", table(csv_text(cells, f"{name},a,b,y"))).out
    )


def test_best_balances_a_class_of_under_a_tenth_of_the_rows(run, table):
    rng = np.random.default_rng(0)
    for rare, options, is_balanced in (
        (19, [], True),
        (19, ["--no-balanced"], False),
        (20, [], False),
    ):
        y = np.arange(200) < rare
        path = table(table_text(rng.normal(size=(200, 2)) + 1.0 * y[:, None], y))
        found = run("best", path, "--kernel", "linear", "--json", *options).json
        assert ("--balanced" in found["options"]) == is_balanced
        assert (found["recall"][1] > 0.55) == is_balanced


@pytest.mark.parametrize("command", [["evaluate"], ["best", "--kernel", "linear"]])
def test_columns_selected_from_noise_score_at_the_baseline(run, table, command):
    rng, scores = np.random.default_rng(0), []
    for _ in range(4):
        path = table(table_text(rng.normal(size=(40, 200)).round(2), np.arange(40) % 2))
        scores.append(run(command[0], path, *command[1:], "--select", 5, "--json").json["accuracy"])
    assert np.mean(scores) < 0.6  # selecting on all the rows gives about 0.8


def test_the_selected_columns_are_all_that_a_saved_model_needs(run, table, tmp_path):
    X = np.random.default_rng(0).normal(size=(200, 6))
    X[:, 0] = X[:, 1] + 0.3 * X[:, 0]  # a weaker twin, which adds nothing
    y = 1.3 * X[:, 1] + X[:, 4] > 0
    path, project, model = table(table_text(X, y)), tmp_path / "p.svmdesk", tmp_path / "m.json"
    plain = run("fit", path, "--features", "x2,x5", "--json").json
    assert run("fit", path, "--select", 2, "--save", project, "--json").json["w"] == plain["w"]
    found = run("evaluate", project, "--json").json
    assert found["selected"] == ["x2", "x5"] and found["selected_in_folds"]["x5"] == 5
    assert len(run("fit", project, "--no-select", "--json").json["w"]) == 6
    assert "--select 2" in run("best", path, "--select", 2, "--kernel", "linear").out
    assert run("export", project, "--as", "model", "-o", model).status == 0
    assert len(json.loads(model.read_text())["columns"]) == 2
    (new := tmp_path / "new.csv").write_text("x5,x2\n3,3\n-3,-3\n")
    assert run("predict", model, new).out == run("predict", project, new).out != ""
    assert "1 or more" in run("fit", path, "--select", 0).err
