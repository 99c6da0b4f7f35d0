"""evaluate, tune and best, as they are typed."""

import csv
import io

import numpy as np
import pytest
from analyses import table_text
from datasets import blobs, blobs_csv, csv_text, gaussians, passengers
from oracle import held_out, lopsided, lopsided_csv, reference
from sklearn import metrics
from sklearn.datasets import make_moons

from svmdesk.model.evaluation.folds import assign_folds

X, y = lopsided()
SMALL_GRID = "--kernel", "rbf", "--gamma", 0.05  # for tests that need a tuned model, but not its C


@pytest.fixture
def table(write):
    return write("lopsided.csv", lopsided_csv())


def noise_three_times():
    rng = np.random.default_rng(0)
    return table_text(rng.normal(size=(30, 40)).repeat(3, axis=0), (np.arange(30) % 2).repeat(3))


def notes(result):
    return " ".join(result.json["notes"])


def test_evaluate_pools_the_folds(run, table):
    answer = run("evaluate", table, "--standardize", "--folds", 4, "--json").json
    predicted = held_out(X, y, assign_folds(y, 4), 1, True, False)
    assert answer["confusion"] == metrics.confusion_matrix(y, predicted).tolist()
    assert answer["precision"] == pytest.approx(metrics.precision_score(y, predicted, average=None))
    assert answer["recall"] == pytest.approx(metrics.recall_score(y, predicted, average=None))
    assert answer["accuracy"] == metrics.accuracy_score(y, predicted)
    assert answer["balanced_accuracy"] == metrics.balanced_accuracy_score(y, predicted)
    assert answer["baseline"] == np.mean(y < 0)
    assert (answer["classes"], answer["n_points"], answer["folds"]) == (["-1", "1"], 63, 4)
    assert run("evaluate", table, "--folds", "LOO", "--json").json["folds"] == 63


@pytest.mark.parametrize("threshold", [0, -0.7])
def test_a_test_file_is_evaluated_by_the_model_of_all_rows(run, write, threshold):
    test = write("test.csv", csv_text(np.column_stack([X[40:, ::-1], y[40:]]).tolist(), "x2,x1,y"))
    train = write("train.csv", csv_text(np.column_stack([X[:40], y[:40]]).tolist()))
    answer = run("evaluate", train, "--test", test, "--threshold", threshold, "--json").json
    scores = reference(X[:40], y[:40], 1, False, False).decision_function(X[40:])
    predicted = np.where(scores >= threshold, 1, -1)
    assert answer["confusion"] == metrics.confusion_matrix(y[40:], predicted).tolist()
    assert answer["auc"] == pytest.approx(metrics.roc_auc_score(y[40:], scores))
    assert answer["folds"] is None


@pytest.mark.parametrize("command", ["evaluate", "best"])
@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("x1,x2\n1,2\n", "nothing to evaluate"),
        ("x1,x2,y\n1,2,yes\n", "“yes”"),
        ("x1,y\n1,1\n", "“x2”"),
    ],
)
def test_a_test_file_of_no_use_is_refused(run, write, table, command, test, words):
    result = run(command, table, "--test", write("test.csv", test))
    assert result.status == 2 and words in result.err


@pytest.mark.parametrize("command", ["evaluate", "tune"])
def test_copies_that_are_let_cross_folds_get_a_warning(run, write, command):
    path = write("noise.csv", noise_three_times())
    assert "--group-copies" in notes(run(command, path, *SMALL_GRID, "--no-group-copies", "--json"))
    by_default = notes(run(command, path, *SMALL_GRID, "--json"))
    assert "copies in training" not in by_default
    assert "copies of each other. They are held out together" in by_default


def test_groups_by_a_column_keep_a_patient_together_and_are_no_feature(run, write, tmp_path):
    header, *rows = noise_three_times().splitlines()
    spellings = ("p{}", "P{}", " p{} ")
    rows = [f"{spellings[row % 3].format(row // 3)},{text}" for row, text in enumerate(rows)]
    path, project = write("t.csv", "\n".join([f"patient,{header}", *rows])), tmp_path / "p.svmdesk"
    grouped = run("evaluate", path, "--text", "--group", "patient", "--json")
    assert grouped.json["accuracy"] < 0.7 and "copies" not in notes(grouped)
    assert "same patient are held out together" in notes(grouped)
    assert run("evaluate", path, "--group", 1, "--folds", "loo", "--json").json["folds"] == 30
    run("tune", path, *SMALL_GRID, "--group", "patient", "--save", project)
    assert "grouped by patient" in run("evaluate", project).out
    assert "class is the label" in run("evaluate", path, "--label", "class", "--group", "class").err


def test_predicting_one_class_and_missing_a_rare_class_each_get_a_warning(run, write):
    rare = write("rare.csv", table_text(*gaussians(np.random.default_rng(0), 300, 2, 0.5, 0.1)))
    for command in ("evaluate", "tune", "best"):
        answer = run(command, rare, "--no-balanced", "--folds", 2, "--json")
        assert "every row the same class" in notes(answer), command
    rare = write("rare.csv", table_text(*gaussians(np.random.default_rng(0), 300, 2, 1.8, 0.1)))
    assert "mostly missed: “1”" in notes(run("evaluate", rare, "--json"))
    assert "mostly missed" not in notes(run("evaluate", rare, "--balanced", "--json"))


def test_tune_searches_gamma_and_saves_its_choice(run, write, tmp_path):
    path = write("moons.csv", table_text(*make_moons(80, noise=0.2, random_state=0)))
    answer = run("tune", path, "--kernel", "rbf", "--save", tmp_path / "p.svmdesk", "--json").json
    assert len(answer["gamma"]) == len(answer["C"]) == len(answer["accuracy"]) == 54
    saved = run("fit", tmp_path / "p.svmdesk", "--json").json
    assert (saved["C"], saved["gamma"]) == (answer["best_C"], answer["best_gamma"])
    assert set(run("tune", path, "--kernel", "rbf", "--gamma", 2, "--json").json["gamma"]) == {2}


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tuned_project_gives_the_corrected_score(run, write, tmp_path, kernel):
    rng, project = np.random.default_rng(4), tmp_path / "p.svmdesk"
    path = write("noise.csv", table_text(rng.normal(size=(40, 8)), np.arange(40) % 2))
    tuned = run("tune", path, "--kernel", kernel, "--save", project, "--json").json
    saved = run("evaluate", project, "--json").json
    assert saved["accuracy"] == pytest.approx(tuned["best_score"])
    assert saved["accuracy_interval"] == pytest.approx(tuned["best_score_interval"])
    assert saved["accuracy"] < np.trace(saved["confusion"]) / 40
    assert "uncorrected" in run("evaluate", project, "--folds", 4).out


def test_the_correction_outlasts_changes_that_keep_the_table_and_label(run, write, tmp_path):
    rng, project = np.random.default_rng(4), tmp_path / "p.svmdesk"
    path = write("noise.csv", table_text(rng.normal(size=(40, 8)), np.arange(40) % 2))
    run("tune", path, "--kernel", "rbf", "--save", project)

    def subtracted(*options):
        answer = run("evaluate", project, *options, "--json").json
        return np.trace(answer["confusion"]) / 40 - answer["accuracy"]

    correction = subtracted()
    assert correction > 0.02
    for change in ("-C 7", "--gamma 0.2", "--fill", "--exclude x1", "--group x2"):
        assert subtracted(*change.split()) == pytest.approx(correction), change
        report = run("evaluate", project, *change.split(), "--standardize").out
        assert "measured on this table for RBF" in " ".join(report.split()), change
    assert subtracted("--kernel", "linear") == pytest.approx(0)


@pytest.mark.parametrize(
    ("threshold", "verdicts"),
    [(-2.5, []), (-5, ["It may be no better than guessing."]), (-99, ["No better than guessing."])],
)
def test_a_moved_threshold_is_evaluated_by_balanced_accuracy_and_says_so(
    run, write, threshold, verdicts
):
    rows = gaussians(np.random.default_rng(0), 400, 2, 2.0, positive_share=0.1)
    answer = run(
        "evaluate", write("t.csv", table_text(*rows)), f"--threshold={threshold}", "--json"
    )
    assert answer.json["accuracy"] < answer.json["baseline"]
    assert [note for note in answer.json["notes"] if "guessing" in note] == verdicts
    assert f"use balanced accuracy: {answer.json['balanced_accuracy']:.1%}" in notes(answer)


def test_a_final_model_of_one_class_is_not_said_to_be_the_matrix(run, write):
    # The classes alternate along x, so the best line is constant, but not in every fold.
    path = write("t.csv", csv_text([(k, "aab"[k % 3]) for k in range(7)] + [(1.5, "b")], "x,y"))
    answer = run("evaluate", path, "--folds", 3, "-C", 100, "--json")
    assert np.count_nonzero(np.sum(answer.json["confusion"], axis=0)) == 2
    assert "every row the same class" not in notes(answer)
    assert "The final model predicts “a” for all its training rows" in notes(answer)


def test_best_gives_options_and_a_project_that_reproduce_it(run, write, tmp_path):
    header, *rows = passengers().splitlines()
    numbers = np.random.default_rng(0).permutation(len(rows))
    rows = [f"{number},{text}" for number, text in zip(numbers, rows, strict=True)]
    path, project = (
        write("t.csv", "\n".join([f"ticket no,{header}", *rows])),
        tmp_path / "p.svmdesk",
    )
    best = run("best", path, "--save", project, "--json").json
    fit = run("fit", path, *best["options"], "--json").json
    assert [fit[key] for key in ("kernel", "C", "gamma")] == [
        best["kernel"],
        best["C"],
        best["gamma"],
    ]
    assert fit["n_points"] == 90 and "ticket no" not in fit["features"]
    assert any("=" in feature for feature in fit["features"])
    assert run("fit", project, "--json").json["objective"] == fit["objective"]
    plain = run("evaluate", path, *best["options"], "--json").json
    assert plain["confusion"] == best["confusion"] and plain["accuracy"] > best["accuracy"]
    assert run("evaluate", project, "--json").json["accuracy"] == best["accuracy"]
    assert "corrected" not in run("evaluate", project, "--kernel", "poly").out
    assert {each["kernel"] for each in best["candidates"]} == {"linear", "rbf", "laplace"}


def visits():
    """Twenty patients, each seen five times. The note was written after the class was known."""
    rng, rows = np.random.default_rng(0), []
    for patient in np.arange(20).repeat(5):
        ill = patient % 2
        rows.append((f"Ann{patient}", rng.normal() + ill, "xy"[ill], rng.choice(["u", "v"]), ill))
    return csv_text(rows, "patient,level,note,ward,class")


def test_best_on_a_project_brings_back_no_column_and_no_threshold(run, write, tmp_path):
    path, project = write("t.csv", visits()), tmp_path / "p.svmdesk"
    grouped = "--group", "patient", "--threshold", 0.2, "--folds", 2, "--save", project
    run("tune", path, "--text", "--exclude", "note", *grouped)
    options = run("best", project, "--kernel", "linear", "--json").json["options"]
    fit = run("fit", project, *options, "--json").json
    assert (fit["features"], fit["threshold"]) == (["level", "ward=u", "ward=v"], 0)
    run("tune", path, *grouped)
    assert "level, note=x, note=y, ward=u and ward=v\n" in run("best", project, "-C", 1).out


@pytest.mark.parametrize("options", [(), ("--kernel", "linear")])
def test_best_proves_that_there_is_no_hard_margin(run, write, options):
    rows = [(place, place % 2, sign) for place in range(6) for sign in (1, -1)]
    result = run("best", write("t.csv", csv_text(rows)), "--hard", *options, "--json")
    assert (result.status, result.json["separable"]) == (3, False)


def test_tune_pools_folds_of_groups_as_evaluate_does(run, write):
    rows = np.column_stack([X, np.arange(len(y)) ** 2 // 800, y]).tolist()
    path = write("t.csv", csv_text(rows, "x1,x2,site,y"))
    tuned = run("tune", path, "--group", "site", "--json").json
    evaluated = run("evaluate", path, "--group", "site", "-C", 1, "--json").json
    for key in ("accuracy", "balanced_accuracy"):
        assert tuned[key][tuned["C"].index(1)] == evaluated[key]


def test_beside_a_project_the_reading_options_are_the_test_files(run, write, table, tmp_path):
    project, test = tmp_path / "p.svmdesk", write("test.csv", "x1;x2;y\n1,200;0;1\n1,300;0;-1\n")
    run("fit", table, "--save", project)
    assert "Pass --decimal" in run("evaluate", project, "--test", test).err
    best = run("best", project, "--test", test, "--decimal", ",", "-C", 1, "--json").json
    assert best["n_points"] == 2 and run("fit", project, *best["options"]).status == 0


def test_options_narrow_the_search(run, write):
    path = write("blobs.csv", blobs_csv(*blobs(np.random.default_rng(0), 45, 2, 3, 12)))

    def tried(*options):
        candidates = run("best", path, *options, "--json").json["candidates"]
        return [{each[key] for each in candidates} for key in ("kernel", "C", "gamma")]

    assert tried("--kernel", "linear")[::2] == [{"linear"}, {None}]
    assert tried("--gamma", 2, "-C", 5) == [{"rbf"}, {5}, {2}]
    assert tried("--hard")[1] == {None}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("evaluate", "--folds", "1"), "2 or more"),
        (("tune", "--folds", "loo"), "2 or more"),
        (("best", "--group", "nobody"), "no column “nobody”"),
        (("export", "-o", "figure.png", "--folds", "3"), "only for --as report"),
        (("evalute",), "“evalute” is not a command"),
        (("evaluate", "--threshold", "high"), "not a number"),
    ],
)
def test_bad_options_are_named(run, table, words, message):
    result = run(words[0], table, *words[1:])
    assert result.status == 2 and message in result.err


def test_the_threshold_is_saved_and_decides_every_prediction(run, table, tmp_path):
    project, points = tmp_path / "p.svmdesk", tmp_path / "points.csv"
    run("fit", table, "--threshold", "-0.8", "--save", project)
    expected = np.where(reference(X, y, 1, False, False).decision_function(X) >= -0.8, "1", "-1")
    run("export", project, "--as", "points", "-o", points)
    for text in (run("predict", project, table).out, points.read_text("utf-8")):
        assert [row["predicted"] for row in csv.DictReader(io.StringIO(text))] == expected.tolist()
