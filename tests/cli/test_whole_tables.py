"""The commands on several classes, text columns and gaps."""

import csv
import io

import numpy as np
import pytest
from datasets import blobs, blobs_csv, passengers
from oracle import cross_predicted
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.svm import SVC

from svmdesk.model.evaluation.folds import assign_folds

X, y = blobs(np.random.default_rng(0), 90, 2, 4)
COLOURS = "size,colour,class\n1,red,no\n1,blue,yes\n3,red,no\n3,Blue,yes\n"


@pytest.fixture
def four(write):
    return write("four.csv", blobs_csv(X, y))


@pytest.fixture
def predict(run, write, tmp_path):
    def train_and_predict(training, new, *options):
        project = tmp_path / "rule.svmdesk"
        assert run("fit", write("train.csv", training), *options, "--save", project).status == 0
        result = run("predict", project, write("new.csv", new))
        result.rows = list(csv.DictReader(io.StringIO(result.out)))
        return result

    return train_and_predict


def test_fit_json_has_a_machine_for_each_pair(run, four):
    answer, expected = (
        run("fit", four, "--json").json,
        SVC(kernel="linear", tol=1e-9, break_ties=True).fit(X, y),
    )
    pairs = answer["pairs"]
    assert answer["classes"] == ["a", "b", "c", "d"]
    assert [pair["negative"] + pair["positive"] for pair in pairs] == [
        "ab",
        "ac",
        "ad",
        "bc",
        "bd",
        "cd",
    ]
    assert np.array([pair["w"] for pair in pairs]) == pytest.approx(-expected.coef_, abs=1e-4)
    assert answer["objective"] == pytest.approx(sum(pair["objective"] for pair in pairs))
    assert answer["misclassified"] == (expected.predict(X) != y).sum()
    assert pairs[0]["n_points"] == len(pairs[0]["alpha"]) == (y < 2).sum()
    assert "in all 6 pairs" in run("fit", four).out


def test_an_overlap_names_its_pair_and_counts_points_among_all(run, write):
    result = run("fit", write("t.csv", "x,class\n0,a\n5,b\n6,c\n7,b\n"), "--hard", "--json")
    answer = result.json
    assert (result.status, answer["negative"], answer["positive"]) == (3, "b", "c")
    assert (answer["witness"]["points"], answer["witness"]["lines"]) == ([1, 2, 3], [3, 4, 5])


def test_tune_holds_out_all_classes(run, four):
    answer = run("tune", four, "--json").json
    predicted = cross_predicted(X, y, assign_folds(y, 5), kernel="linear", break_ties=True)
    scores = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}
    for key, score in scores.items():
        assert answer[key][answer["C"].index(1)] == pytest.approx(score(y, predicted))
    assert "truly d" in run("tune", four, "--kernel", "rbf", "--gamma", 1, "--folds", 2).out


@pytest.mark.parametrize(
    "words", [["check", "--w", "1,1", "--b", "0"], ["export", "--as", "solution", "-o", "s.tex"]]
)
def test_what_needs_two_classes_says_so(run, four, words):
    result = run(words[0], four, *words[1:])
    assert (result.status, "--positive" in result.err) == (2, True)


def test_notes_name_the_options_that_use_the_rest(run, write):
    notes = " ".join(
        run("fit", write("t.csv", passengers()), "--no-text", "--no-fill", "--json").json["notes"]
    )
    assert all(words in notes for words in ("--text", "--fill", "Sex", "Name"))
    assert "--text" in run("fit", write("t.csv", "s,class\na,u\nb,v\na,v\nb,u\n"), "--no-text").err


def test_predict_gives_every_class_and_its_least_score(predict):
    result = predict(blobs_csv(X, y), blobs_csv(X, y))
    expected = SVC(kernel="linear", tol=1e-9, break_ties=True).fit(X, y)
    assert [row["predicted"] for row in result.rows] == ["abcd"[k] for k in expected.predict(X)]
    assert f"{expected.score(X, y):.1%}" in result.err


def test_a_value_that_training_lacked_counts_as_zero_and_is_named(predict):
    result = predict(COLOURS, "size,colour\n2,BLUE\n2,red\n2,amber\n2,\n", "--no-fill", "--hard")
    assert [row["score"] for row in result.rows] == ["1", "-1", "0", ""]
    assert "“amber” in colour" in result.err


def test_gaps_are_filled_with_the_training_median_even_where_it_had_none(predict):
    training = "x,z,class\n0,0,no\n1,0,no\n3,0,yes\n9,0,yes\n8,0,yes\n"
    result = predict(training, "x,z\n,0\n100,0\n", "--fill", "--hard")
    assert [row["score"] for row in result.rows] == ["1", "98"]


def test_a_unit_is_read_as_in_training(predict):
    result = predict(
        "h,class\n1 cm,no\n3 cm,yes\n", "h,n\n4 cm,1\n4,2\n4 km,3\n", "--no-fill", "--hard"
    )
    assert [row["score"] for row in result.rows] == ["2", "2", ""]


@pytest.mark.parametrize("options", [[], ["--positive", "yes"]])
def test_unknown_labels_are_named_in_place_of_an_accuracy(predict, options):
    result = predict("x,class\n0,no\n1,maybe\n3,yes\n", "x,class\n0,no\n3,yes.\n", *options)
    assert ("“yes.”" in result.err, "%" in result.err, len(result.rows)) == (True, False, 2)


@pytest.mark.parametrize("header", ["size,size", "Size,SIZE"])
def test_a_feature_that_occurs_twice_is_refused(predict, header):
    result = predict(COLOURS, f"{header}\n1,2\n")
    assert (result.status, "2 of its columns are called “size”" in result.err) == (2, True)


def test_names_that_training_had_twice_still_match(predict):
    result = predict("x,x,class\n0,0,no\n2,0,yes\n", "x,x\n3,9\n", "--hard")
    assert result.rows[0]["score"] == "2"


@pytest.mark.parametrize(("separator", "mark"), [("\t", ","), (";", "."), (";", ",")])
def test_a_column_with_a_unit_has_one_decimal_mark(run, write, separator, mark):
    text = "mass|class\n1.250 kg|heavy\n0.75 kg|light\n1.5 kg|heavy\n"
    path = write("mass.csv", text.replace(".", mark).replace("|", separator))
    answer = run("fit", path, "--text", "--hard", "--json").json
    assert answer["margin"] == pytest.approx(1.25 - 0.75)


def test_a_row_without_numbers_does_not_change_which_column_is_the_label(run, write):
    rows = "a,m,1,pass\nb,f,7,fail\nc,f,2,pass\nd,m,8,fail\ne,m,,absent\n"
    answer = run("fit", write("exam.csv", "name,sex,x,result\n" + rows), "--json").json
    assert (answer["label"], answer["classes"]) == ("result", ["absent", "fail", "pass"])


def test_a_class_whose_rows_are_all_skipped_is_named(run, write):
    text = "x,z,class\n0,0,a\n1,0,a\n4,4,b\n5,4,b\n9,,c\n8,,c\n"
    notes = run("fit", write("lost.csv", text), "--no-fill", "--json").json["notes"]
    assert any(note.startswith("Every row of “c” was skipped") for note in notes)


def test_numbers_that_are_read_as_text_get_a_warning(run, write):
    cells = [*map(str, range(20)), "low", "high", "lost", "late", "void"]
    rows = "".join(f"{cell},{'ab'[row % 2]}\n" for row, cell in enumerate(cells))
    path = write("level.csv", "level,class\n" + rows)
    notes = run("fit", path, "--features", "level", "--json").json["notes"]
    assert any("read as categories, for 5 cells such as “low”" in note for note in notes)


def test_predict_names_the_cells_that_are_not_numbers(predict):
    training = "height,class\n150 cm,a\n160 cm,a\n180 cm,b\n190 cm,b\n"
    result = predict(
        training, "height,class\n185 cm,b\n1.9 m,b\nNA,a\n155 cm,a\n", "--text", "--fill"
    )
    assert "taken as a gap: “1.9 m” in height (line 3)." in result.err
