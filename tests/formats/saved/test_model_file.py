"""Model files: what they hold, that they score as their project does, and damaged ones."""

import csv
import io
import json
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from datasets import passengers
from json_keys import key_paths

import svmdesk
from svmdesk.cli.main import main
from svmdesk.model.errors import InputError

SAMPLES = Path(__file__).parent / "samples"
WHOLE = "--text", "--fill", "--standardize"


def named_passengers(classes):
    header, *rows = passengers(classes).splitlines()
    return "\n".join([f"name,{header}", *(f"Person{n},{row}" for n, row in enumerate(rows))])


@pytest.fixture
def exported(write, tmp_path):
    def export(*options, classes=("no", "yes")):
        table = write("t.csv", named_passengers(classes))
        project, model = tmp_path / "p.svmdesk", tmp_path / "m.json"
        assert main(["fit", str(table), *options, "--save", str(project)]) == 0
        assert main(["export", str(project), "--as", "model", "-o", str(model)]) == 0
        return table, project, model

    return export


@pytest.mark.parametrize(
    ("options", "classes"),
    [
        (("--threshold", "0.4"), ("no", "yes")),
        ((*WHOLE, "--kernel", "rbf", "--threshold", "-0.2"), ("no", "yes")),
        ((*WHOLE, "--kernel", "poly"), ("a", "b", "c")),
        ((*WHOLE, "--kernel", "rbf"), tuple("abcdef")),
        ((*WHOLE, "--positive", "a"), ("a", "b", "c")),
    ],
)
def test_it_scores_as_its_project_does_and_holds_no_names(exported, capsys, options, classes):
    table, project, model = exported(*options, classes=classes)
    extras = ["--explain", "--probability"]
    capsys.readouterr()
    outputs = []
    for source in (project, model):
        assert main(["predict", str(source), str(table), *extras]) == 0
        outputs.append(capsys.readouterr())
    assert outputs[0] == outputs[1]
    rows = list(csv.DictReader(io.StringIO(outputs[0].out)))
    assert all(row["reasons"] for row in rows if row["score"])
    assert b"Person7" in project.read_bytes() and b"Person" not in model.read_bytes()
    described = json.loads(model.read_text())
    vectors = len(described.get("support_vectors", []))
    assert (f"{vectors} training rows" if vectors else "no training rows") in described["contents"]
    frame = pd.read_csv(table).iloc[:, ::-1]
    for source in (project, model):
        loaded = svmdesk.load(source)
        for given in (table, str(table), frame, frame.convert_dtypes(), frame.to_dict("list")):
            assert list(loaded.predict(given)) == [row["predicted"] or None for row in rows]
            scores = [float(row["score"] or "nan") for row in rows]
            assert loaded.decision_function(given) == pytest.approx(scores, nan_ok=True)


def test_load_keeps_empty_rows_and_says_what_it_could_not_use(write, tmp_path):
    table = write("t.csv", "size,sold,class\n0,True,a\n1,False,a\n4,True,b\n5,False,b\n")
    main(["export", str(table), "--no-fill", "--as", "model", "-o", str(tmp_path / "m.json")])
    model = svmdesk.load(tmp_path / "m.json")
    assert model.classes == ["a", "b"]
    assert list(model.predict({"Size": [6, None, 0], "sold": [True, None, False]})) == [
        "b",
        None,
        "a",
    ]
    with pytest.warns(UserWarning, match="“maybe” in sold"):
        model.predict({"size": np.array([6]), "sold": ["maybe"]})
    for given, words in (
        ({"size": [1]}, "“sold”"),
        ({"size": [1], "sold": []}, "length"),
        ([[1]], "path"),
    ):
        with pytest.raises(ValueError, match=words):
            model.predict(given)


def test_a_frames_truth_values_and_dates_score_as_its_file_does(write, tmp_path):
    days = ["2024-01-05", "2024-03-09"]
    rows = [f"{bit},{day},{'ab'[bit and day == days[1]]}" for bit in (0, 1) for day in days]
    table, path = write("t.csv", "\n".join(["paid,day,class", *rows * 2])), tmp_path / "m.json"
    main(["export", str(table), "--text", "--hard", "--as", "model", "-o", str(path)])
    model, frame = svmdesk.load(path), pd.read_csv(table)
    for truth, time in (("bool", "datetime64[ns]"), ("boolean", "datetime64[s]")):
        typed = frame.astype({"paid": truth, "day": time})
        assert model.decision_function(typed) == pytest.approx([-3, -1, -1, 1] * 2)
    with pytest.warns(match="Far outside"), pytest.warns(match="could be 1200 or 1.2"):
        model.predict(frame.assign(paid="1,200"))


def test_it_says_so_if_names_were_made_a_feature(exported, capsys):
    *_, model = exported("--features", "1,Fare")
    assert b"Person7" in model.read_bytes()
    assert "It lists every value of name." in capsys.readouterr().err


def test_the_samples_of_format_1_still_give_the_textbook_scores():
    line = svmdesk.load(SAMPLES / "model-1-linear.json")  # f = (x1 + x2)/2 − 2, threshold 0.5
    rows = {"x1": [3, 1, 2.5], "x2": [3, 1, 2]}
    assert line.decision_function(rows) == pytest.approx([1, -1, 0.25])
    assert list(line.predict(rows)) == [1, -1, -1]
    xor = svmdesk.load(SAMPLES / "model-1-kernel.json")  # f = −x1·x2
    assert xor.decision_function(rows) == pytest.approx([-9, -1, -5])


def test_the_sample_of_format_2_reads_each_column_by_its_kind():
    model = svmdesk.load(SAMPLES / "model-2-kinds.json")
    support_vectors = {
        "made": ["02/01/2024", "5 Jan 2024", "2024-03-01"],
        "dose": [-999, "<6", None],
        "colour": ["red", "BLUE", "blue"],
    }
    assert model.decision_function(support_vectors) == pytest.approx([-1, -1, 1])
    with pytest.warns(UserWarning, match="Far outside the training range: “14” in dose"):
        model.predict(support_vectors | {"dose": [13, 14, 1]})


def test_the_sample_of_format_2_with_words_has_its_support_vectors_on_the_margins():
    model = svmdesk.load(SAMPLES / "model-2-words.json")
    texts = ["Win a prize now", "Lunch is at one", "Call me after lunch"]
    assert model.decision_function({"text": texts}) == pytest.approx([1, -1, -1])


KINDS = """made,dose,colour,class
02/01/2024,-999,red,a
05/01/2024,<6,blue,a
31/01/2024,1,red,a
01/03/2024,,blue,b
04/03/2024,8,red,b
15/03/2024,9,blue,b
"""
WORDS = """text,class
Win a prize now,spam
Lunch is at one,ham
Call me after lunch,ham
Call now to win,spam
"""


@pytest.mark.parametrize(
    ("name", "table", "options"),
    [
        ("kinds", KINDS, "--features 1-3 --no-time --missing=-999"),
        ("words", WORDS, "--kind text=words --kernel rbf --hard"),
    ],
    ids=["kinds", "words"],
)
def test_the_newest_samples_have_every_key_that_is_saved(write, tmp_path, name, table, options):
    now, source = tmp_path / f"model-2-{name}.json", write("t.csv", table)
    assert main(["export", str(source), *options.split(), "--as", "model", "-o", str(now)]) == 0
    assert key_paths((SAMPLES / now.name).read_bytes()) == key_paths(now.read_bytes())


def test_a_detection_limit_is_still_a_gap_to_format_1():
    with pytest.warns(UserWarning, match="Not a number"):
        classes = svmdesk.load(SAMPLES / "model-1-linear.json").predict({"x1": ["<3"], "x2": [3]})
    assert list(classes) == [None]


def damaged_copies(described):
    """With each value in turn missing, or of another kind."""
    places = list(described if isinstance(described, dict) else range(min(2, len(described))))
    for place in places:
        parts = ["x", None, -7, [], {}, float("nan"), 1e308]
        if isinstance(described[place], dict | list):
            parts += damaged_copies(described[place])
        for part in parts:
            copy = described.copy()
            copy[place] = part
            yield copy
        copy = described.copy()
        del copy[place]
        yield copy


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_damaged_file_is_refused_or_still_works(exported, kernel):
    table, _, model = exported(*WHOLE, "--kernel", kernel)
    frame, refused = pd.read_csv(table)[:3], 0
    for copy in list(damaged_copies(json.loads(model.read_text()))):
        model.write_text(json.dumps(copy))
        try:
            loaded = svmdesk.load(model)
        except InputError as error:
            refused += 1
            assert "damaged" in str(error)
            continue
        with (
            np.errstate(all="ignore"),
            warnings.catch_warnings(action="ignore"),
            suppress(InputError),
        ):
            assert len(loaded.predict(frame)) == 3
    assert refused > 200


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        ('["female", "male"]', '["male", "male"]'),
        ('"Age", "Sex", "Fare"', '"Fare", "Sex", "Fare"'),
        ('"against_the_rest": false', '"against_the_rest": true'),
        ('"threshold": 0.0', '"threshold": 0.5'),
    ],
)
def test_a_file_that_would_answer_wrongly_is_refused(exported, sound, damaged):
    *_, model = exported(*WHOLE, classes=("a", "b", "c"))
    model.write_text(model.read_text().replace(sound, damaged))
    with pytest.raises(ValueError, match="damaged"):
        svmdesk.load(model)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": "svmdesk-model", "version": 3}', "newer svmdesk"),
        ('{"format": "svmdesk-model", "ver', "damaged"),
        ("[" * 100_000, "damaged"),
        ("x,y\n1,2\n", "not a project or a model"),
    ],
    ids=["newer", "cut short", "nested", "a table"],
)
def test_other_files_are_refused_by_their_cause(write, text, words):
    with pytest.raises(ValueError, match=words):
        svmdesk.load(write("m.json", text))


def test_a_model_file_is_not_taken_for_a_table(capsys):
    assert main(["fit", str(SAMPLES / "model-1-linear.json")]) == 2
    assert "it is a model file" in capsys.readouterr().err
