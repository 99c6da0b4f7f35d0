"""1 and 0 match TRUE and FALSE wherever a model meets a new table."""

import csv
import io

import pandas as pd
import pytest

import svmdesk

SPELLINGS = [("FALSE", "TRUE"), ("false", "True"), ("0", "1"), ("0.0", "1.0")]
FLAGS = [0, 1, 1, 0, 1, 0, 0, 1]


def write(path, spelling):
    """The flag alone decides the class."""
    rows = [f"{row % 3}.5,{spelling[flag]},{spelling[flag]}" for row, flag in enumerate(FLAGS)]
    path.write_text("\n".join(["size,insured,class", *rows]))
    return path


@pytest.mark.parametrize("trained", [("FALSE", "TRUE"), ("0", "1")])
@pytest.mark.parametrize("new", SPELLINGS)
def test_features_and_labels_match_in_either_spelling(trained, new, run, tmp_path):
    train, test = write(tmp_path / "train.csv", trained), write(tmp_path / "new.csv", new)
    project, expected = tmp_path / "saved.svmdesk", [trained[flag] for flag in FLAGS]
    run("fit", train, "--text", "--save", project)

    result = run("predict", project, test)
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["predicted"] for row in rows] == expected
    assert [row["insured"] for row in rows] == [new[flag] for flag in FLAGS]
    assert "8 labelled rows: 100" in result.err
    assert run("evaluate", project, "--test", test, "--json").json["accuracy"] == 1

    model = svmdesk.load(project)
    classes = [0, 1] if trained == ("0", "1") else trained
    for table in (test, pd.read_csv(test), pd.read_csv(test, dtype=str).to_dict("list")):
        assert model.predict(table).tolist() == [classes[flag] for flag in FLAGS]


@pytest.mark.parametrize(
    ("cells", "classes"),
    [("TRUE FALSE 1 0 TRUE FALSE", ["FALSE", "TRUE"]), ("1 0 TRUE FALSE 1 0", ["0", "1"])],
)
def test_a_column_that_mixes_both_spellings_has_two_values(cells, classes, run, tmp_path):
    rows = [f"{row + (-1) ** row * 9.5},{cell}" for row, cell in enumerate(cells.split())]
    (tmp_path / "mixed.csv").write_text("\n".join(["size,class", *rows]))
    result = run("fit", tmp_path / "mixed.csv", "--json").json
    assert (result["classes"], result["n_points"]) == (classes, 6)
