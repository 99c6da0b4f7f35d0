"""The classes and the accuracy that predict gives, ties included."""

import csv

import pytest
from datasets import LI_HANG, csv_text
from oracle import each_setting, lopsided, lopsided_csv, options, reference

# The boundary is x = 0, whether or not the bird counts as −1.
ANIMALS = "x,kind\n1,dog\n2,dog\n-1,cat\n-2,cat\n-3,bird\n"
NEW_ANIMALS = "x,kind\n5,dog\n4,dog\n-5,dog\n-4,cat\n-6,bird\n6,bird\n7,bird\n3,\n,dog\n"


@pytest.fixture
def predict(run, write, tmp_path):
    def train_and_predict(training, new, *words):
        project = tmp_path / "model.svmdesk"
        assert run("fit", write("training.csv", training), *words, "--save", project).status == 0
        return run("predict", project, write("new.csv", new))

    return train_and_predict


def column(text, name):
    return [row[name] for row in csv.DictReader(text.splitlines())]


@each_setting
def test_scores_classes_and_accuracy_are_scikit_learns(predict, standardize, balanced):
    X, y = lopsided()
    model = reference(X, y, 1, standardize, balanced)
    result = predict(lopsided_csv(), lopsided_csv(), *options(standardize, balanced))
    scores = list(map(float, column(result.out, "score")))
    assert scores == pytest.approx(model.decision_function(X), abs=1e-4)
    assert list(map(float, column(result.out, "predicted"))) == model.predict(X).tolist()
    assert f"63 labelled rows: {model.score(X, y):.1%}" in result.err


@pytest.mark.parametrize("words", [[], ["--standardize"]], ids=["plain", "standardised"])
def test_a_tie_is_positive_even_through_rounding(predict, words):
    # The boundary is x1 + x2 = 4, and with standardising it still passes through (2, 2).
    ties = [(2, 2, 1)] if words else [(2, 2, 1), (0.1, 3.9, 1), (4.1, -0.1, 1), (-12.4, 16.4, 1)]
    result = predict(csv_text(LI_HANG), csv_text([*ties, (2, 1.999999, -1)]), "--hard", *words)
    assert column(result.out, "score")[:-1] == ["0"] * len(ties)
    assert column(result.out, "predicted") == ["1"] * len(ties) + ["-1"]
    assert "100.0%" in result.err


def test_with_free_slack_every_row_is_a_tie(predict):
    result = predict(csv_text(LI_HANG), csv_text(LI_HANG), "-C", 0)
    assert column(result.out, "predicted") == ["1", "1", "1"]
    assert "66.7%" in result.err


def test_training_points_on_the_boundary_are_predicted_positive(run, write, tmp_path):
    table = write("tie.csv", csv_text([*[(-1, -1), (1, 1)] * 2, (0, 1), (0, -1)], "x,y"))
    run("export", table, "--as", "points", "-o", tmp_path / "points.csv")
    points = (tmp_path / "points.csv").read_text("utf-8-sig")
    assert column(points, "state")[-2:] == ["on the boundary"] * 2
    assert column(points, "predicted") == ["-1", "1", "-1", "1", "1", "1"]


def test_rows_of_neither_class_are_scored_but_not_evaluated(predict):
    result = predict(ANIMALS, NEW_ANIMALS, "--positive", "dog", "--negative", "cat", "--no-fill")
    assert column(result.out, "predicted")[4:7] == ["cat", "dog", "dog"]
    assert "8 rows scored" in result.err
    assert "4 labelled rows: 75.0%" in result.err


def test_against_the_rest_every_labelled_row_is_evaluated(predict):
    result = predict(ANIMALS, NEW_ANIMALS, "--positive", "dog", "--no-fill")
    assert "7 labelled rows: 57.1%" in result.err


def test_a_table_of_other_classes_alone_gets_no_accuracy(predict):
    result = predict(ANIMALS, "x,kind\n1,bird\n2,fish\n", "--positive", "dog", "--negative", "cat")
    assert "2 rows scored" in result.err
    assert "%" not in result.err
