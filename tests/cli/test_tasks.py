"""Regression and outliers, from a table through a project or a model file to predictions."""

import csv
import io
import json

import numpy as np
import pytest
from datasets import csv_text
from sklearn.svm import SVR


def houses(count, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 3)).round(3)
    return np.column_stack([X, (50 + 8 * X[:, 0] + random.normal(size=count)).round(3)])


ROWS = houses(60)


@pytest.fixture
def table(tmp_path):
    def write(rows=ROWS, header="area,age,noise,price", name="table.csv"):
        (tmp_path / name).write_text(csv_text(rows, header))
        return tmp_path / name

    return write


@pytest.fixture
def predicted(run, tmp_path):
    def predict(training, new, *options):
        """The rows that a saved project predicts, and the summary. A model file must agree."""
        project, model = tmp_path / "saved.svmdesk", tmp_path / "saved.json"
        assert run("fit", training, *options, "--save", project).status == 0
        assert run("export", project, "--as", "model", "-o", model).status == 0
        first, second = (run("predict", each, new, "--explain") for each in (project, model))
        assert (first.status, first.out, first.err) == (0, second.out, second.err)
        return list(csv.DictReader(io.StringIO(first.out))), first.err

    return predict


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def test_a_fit_gives_scikit_learns_line_with_defaults_in_the_labels_units(run, table):
    answer, s = run("fit", table(), "--json").json, ROWS[:, 3].std()
    theirs = SVR(kernel="linear", C=s, epsilon=s / 10, tol=1e-9).fit(ROWS[:, :3], ROWS[:, 3])
    assert (answer["task"], answer["label"], len(answer["beta"])) == ("regress", "price", 60)
    assert (answer["C"], answer["epsilon"]) == pytest.approx((s, s / 10))
    assert [*answer["w"], answer["b"]] == pytest.approx(
        [*theirs.coef_[0], *theirs.intercept_], abs=1e-4
    )
    assert f"price ≈ {theirs.coef_[0, 0]:.4g}·area" in run("fit", table()).out


def test_a_tube_that_holds_every_point_is_explained(run, table):
    (note, *_) = run("fit", table(), "--epsilon", 100, "--json").json["notes"]
    assert "prediction is constant" in note
    assert "smaller --epsilon" in note


@pytest.mark.parametrize("options", [(), ("--log-target", "--kernel", "rbf", "--gamma", "0.05")])
def test_the_interval_covers_nine_new_rows_in_ten(predicted, table, options):
    new = houses(1000, seed=1)
    rows, _ = predicted(table(houses(600)), table(new, name="new.csv"), *options)
    assert list(rows[0])[4:] == ["predicted", "low", "high", "reasons", "warning"]
    is_covered = (column(rows, "low") <= new[:, 3]) & (new[:, 3] <= column(rows, "high"))
    assert 0.87 <= is_covered.mean() <= 0.93
    assert rows[new[:, 0].argmax()]["reasons"].startswith("area ×1." if options else "area +")


def test_too_few_rows_give_a_prediction_without_an_interval(predicted, table):
    rows, summary = predicted(table(ROWS[:8]), table(ROWS[:8]))
    assert {(bool(row["predicted"]), row["low"], row["high"]) for row in rows} == {(True, "", "")}
    assert "too few training rows" in summary


def test_a_split_number_is_split_in_a_new_table_too(predicted, table):
    new = table([(2, 0, 0, 66), (-2, 0, 0, 34), (-2, 0, 0, 50), (2, 0, 0, "")], name="new.csv")
    rows, summary = predicted(table(), new, "--at-least", 50)
    assert [row["predicted"] for row in rows[:2]] == ["at least 50", "below 50"]
    assert "Accuracy on its 3 labelled rows: 66.7%" in summary


def test_selection_finds_the_few_columns_that_a_number_depends_on(run, table):
    X = np.random.default_rng(0).normal(size=(150, 200)).round(3)
    rows = np.column_stack([X, X[:, 5] + X[:, 50] + X[:, 150] ** 2 / 1.4])
    wide = table(rows, ",".join([*(f"g{index}" for index in range(200)), "target"]))
    assert run("fit", wide, "--select", 3, "--json").json["features"] == ["g5", "g50", "g150"]


@pytest.mark.parametrize("kernel", ["rbf", "laplace"])
def test_a_saved_model_flags_just_the_training_rows_that_the_fit_did(run, predicted, table, kernel):
    for nu, most in ((0.2, 12), (1e-5, 0)):
        options = "--task", "outliers", "--nu", nu, "--kernel", kernel
        answer = run("fit", table(), *options, "--json").json
        rows, _ = predicted(table(), table(), *options)
        assert column(rows, "score") == pytest.approx(answer["score"], abs=1e-12)
        assert sum(row["predicted"] == "unusual" for row in rows) == answer["unusual"] <= most
        assert (answer["label"], answer["unusual"] > 0) == (None, most > 0)


def test_an_unusual_row_gets_the_columns_that_make_it_so_however_far_it_is(predicted, table):
    new = table([(0, 0, 0), (0, 5, 0), (4e3, 0, -3e3), (0, 1e200, 0)], "area,age,noise", "new.csv")
    rows, summary = predicted(table(), new, "--task", "outliers", "--label", "price")
    assert [row["predicted"] for row in rows] == ["usual", *["unusual"] * 3]
    named = [[reason.split()[0] for reason in row["reasons"].split(";") if reason] for row in rows]
    assert (named[0], named[1][0], *named[2:]) == ([], "age", ["area", "noise"], ["age"])
    assert "far outside the training range" in rows[2]["warning"]
    assert "Unusual: 3 (75.0%)" in summary


def test_outliers_leave_out_a_label_that_the_format_marks_or_the_header_names(run, tmp_path):
    path = tmp_path / "rows"
    path.write_text("1 1:0.5 2:1\n-1 1:2 2:3\n1 1:1.5 2:0.1\n")
    assert run("fit", path, "--task", "outliers", "--json").json["features"] == ["1", "2"]
    path.write_text("a,b,class\n0.5,1,0\n2,3,1\n1.5,0.1,0\n")
    assert run("fit", path, "--task", "outliers", "--json").json["features"] == ["a", "b"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fit --hard", "--hard does not apply to regression"),
        ("fit --threshold 0", "--threshold does not apply to regression"),
        ("fit --balanced", "It needs --task classify."),
        ("fit --nu 0.5", "It needs --task outliers."),
        ("fit --epsilon -1", "0 or more"),
        ("fit --at-least 50 --epsilon 1", "--epsilon does not apply to classification"),
        ("fit --task regress --at-least 50", "classes do not apply to regression"),
        ("fit --task classify", "pass --task regress"),
        ("fit --label age --log-target", "(line 2), and only a number above 0"),
        ("fit --task outliers -C 2", "-C does not apply to finding outliers"),
        ("fit --task outliers --nu 0", "above 0 and at most 1"),
        ("fit --task outliers --kernel poly", "Pass --kernel rbf."),
        ("fit --task outliers --select 2", "selecting does not apply"),
        ("check --w 1,1,1 --b 0", "does not apply to regression"),
        ("check --task outliers --alpha 1", "does not apply to finding outliers"),
        ("export --as question -o OUT.tex", "two classes"),
        ("export --task outliers --as solution -o OUT.tex", "two classes"),
    ],
)
def test_what_does_not_apply_is_refused_with_the_reason(run, table, tmp_path, words, cause):
    command, *options = (word.replace("OUT", str(tmp_path / "out")) for word in words.split())
    result = run(command, table(), *options)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_a_project_keeps_its_task_and_its_defaults_stay_defaults(run, table, tmp_path):
    project, grades = tmp_path / "p.svmdesk", table(np.c_[ROWS[:, :3], np.arange(60) % 20 / 2])
    run("fit", grades, "--task", "classify", "--positive", 0.5, "--save", project)
    assert run("describe", project, "--json").json["task"] == "classify"
    run("fit", project, "--task", "regress", "--epsilon", 0.5, "--save", project)
    answer = run("fit", project, "--label", "area", "--json").json
    assert (answer["C"], answer["epsilon"]) == pytest.approx(ROWS[:, 0].std() / np.array([1, 10]))
    assert run("fit", project, "--json").json["epsilon"] == 0.5
    assert "does not apply" in run("predict", project, grades, "--probability").err


@pytest.mark.parametrize(
    "damage",
    [{"task": "classify"}, {"task": "outliers"}, {"half_width": -1}, {"label": None}, {"task": []}],
)
def test_a_model_file_that_contradicts_its_task_is_refused(run, table, tmp_path, damage):
    model = tmp_path / "m.json"
    run("export", table(ROWS[:10]), "--as", "model", "-o", model)
    model.write_text(json.dumps(json.loads(model.read_text()) | damage))
    assert "damaged" in run("predict", model, table()).err


def test_a_table_of_predicted_numbers_is_trained_on_without_its_results(run, table, tmp_path):
    model, scored = tmp_path / "m.json", tmp_path / "scored.csv"
    run("export", table(), "--as", "model", "-o", model)
    run("predict", model, table(), "--explain", "-o", scored)
    answer = run("fit", scored, "--json").json
    assert (answer["label"], answer["features"]) == ("price", ["area", "age", "noise"])


def test_a_logarithm_resets_a_projects_c_and_epsilon_unless_they_are_given(run, table, tmp_path):
    project, s = tmp_path / "p.svmdesk", np.log(ROWS[:, 3]).std()
    run("fit", table(), "-C", 30, "--epsilon", 2, "--save", project)
    for options, expected in (
        (["--log-target"], (s, s / 10)),
        (["--log-target", "-C", 3], (3, s / 10)),
        (["--no-log-target"], (30, 2)),
    ):
        answer = run("fit", project, *options, "--json").json
        assert (answer["C"], answer["epsilon"]) == pytest.approx(expected)


def test_a_label_that_is_a_missing_value_code_is_called_missing(run, table):
    notes = run("fit", table([(0, 0, 0, -999), *ROWS]), "--missing", -999, "--json").json["notes"]
    assert notes[0] == "1 row skipped (line 2: price is missing)."


@pytest.mark.parametrize("command", ["fit", "evaluate"])
def test_an_unproved_model_of_outliers_gets_no_advice_on_c(run, table, monkeypatch, command):
    monkeypatch.setattr("svmdesk.model.solver.tolerances.GAP", -1.0)  # which no answer meets
    result = run(command, table(), "--task", "outliers")
    assert result.status and "Try another ν or γ." in result.err
    assert "-C" not in result.err


@pytest.mark.parametrize(("gamma", "advice"), [("1e4", "a smaller γ"), ("1e-13", "a larger γ")])
def test_outliers_that_all_lie_on_the_boundary_say_which_way_to_move_gamma(
    run, table, gamma, advice
):
    assert advice in run("fit", table(), "--task", "outliers", "--gamma", gamma).out
