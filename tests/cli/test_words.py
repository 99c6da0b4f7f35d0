"""Free text from the file to the predictions, through the commands."""

import csv
import io
import json

import pytest
from analyses import document_of
from PySide6.QtGui import QFontMetricsF
from texts import TELLING, as_csv, messages

from svmdesk.analysis.analysis import unsolved
from svmdesk.analysis.evaluation import split_of
from svmdesk.data.plan import checks
from svmdesk.export.rule.forms import FORMS, rule_refusal
from svmdesk.model import texts


@pytest.fixture
def table(write):
    return write("messages.csv", as_csv(["text", "class"], messages(60)))


@pytest.mark.parametrize("header", ["text", "name", "message id", ""])
def test_free_text_is_a_feature_whatever_its_name(header, run, write):
    rows = [[row % 7, row % 5, name, text] for row, (text, name) in enumerate(messages(40))]
    plan = run("describe", write("t.csv", as_csv(["a", "b", "sort", header], rows)), "--json").json
    assert (plan["label"], plan["label_candidates"]) == ("sort", [])
    assert [plan["columns"][-1][key] for key in ("role", "kind")] == ["feature", "words"]


def test_a_number_before_free_text_is_the_label(run, write):
    rows = [[row * row % 31 / 4, text] for row, (text, _) in enumerate(messages(40))]
    plan = run("describe", write("t.csv", as_csv(["mark", "text"], rows)), "--json").json
    assert (plan["label"], plan["label_candidates"], plan["task"]) == ("mark", [], "regress")
    assert "stands first" in plan["columns"][0]["reason"]


def test_short_or_repeating_texts_are_words_only_when_asked(run, write):
    answers = ["I do not agree at all", "I agree with all of that"]
    rows = [[f"red item{row}", answers[row % 3 > 0], row % 2] for row in range(30)]
    path = write("t.csv", as_csv(["title", "answer", "class"], rows))
    for options, kind in (([], "unused category"), (["--kind", "title=words"], "feature words")):
        columns = run("describe", path, "--json", *options).json["columns"]
        assert [f"{c['role']} {c['kind']}" for c in columns[:2]] == [kind, "feature category"]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("classes", [("ham", "spam"), ("ham", "spam", "work")])
def test_the_telling_words_are_those_of_each_class(classes, kernel, run, write):
    path = write("t.csv", as_csv(["text", "class"], messages(60, classes)))
    words = run("evaluate", path, "--kernel", kernel, "--json").json["words"]
    assert {name: set(own[:3]) for name, own in words.items()} == {
        name: set(TELLING[name]) for name in classes
    }


def test_a_number_has_words_that_raise_and_lower_it(run, write):
    rows = [
        [text, row / 100 + 5 * (name == "spam")] for row, (text, name) in enumerate(messages(60))
    ]
    lines = run("fit", write("t.csv", as_csv(["text", "price"], rows))).out.splitlines()
    (raising,) = [line for line in lines if line.startswith("raise price")]
    assert set(raising.replace(",", "").split()[2:5]) == set(TELLING["spam"])
    assert len(lines) < 30


def test_copies_of_a_message_share_a_fold_whatever_their_other_cells():
    rows = messages(30)
    rows += [[text.upper(), name] for text, name in rows[:8]] + [["", "ham"]] * 6
    document = document_of(
        as_csv(["size", "text", "class"], [[r * r % 47, *x] for r, x in enumerate(rows)])
    )
    folds = split_of(unsolved(document), 5).folds
    assert (folds[:8] == folds[30:38]).all() and len(set(folds[38:])) > 1


@pytest.mark.parametrize("options", ["", "--kernel rbf", "--task outliers --features text"])
def test_a_project_and_a_model_file_predict_alike(options, table, run, write):
    project, model = table.with_suffix(".svmdesk"), table.with_suffix(".json")
    new = write("new.csv", "text\nClaim your PRIZE\nlunch with mother\nnothing familiar\n")
    assert run("fit", table, *options.split(), "--save", project).status == 0
    assert run("export", project, "--as", "model", "-o", model).status == 0
    first, second = (run("predict", each, new, "--explain").out for each in (project, model))
    rows = list(csv.DictReader(io.StringIO(first)))
    assert first == second and "every word of text" in json.loads(model.read_text())["contents"]
    assert [row["warning"] for row in rows] == [
        "",
        "",
        "text has no word that was seen in training",
    ]
    if "outliers" not in options:
        assert [row["predicted"] for row in rows[:2]] == ["spam", "ham"]
        assert {each.split(" +")[0] for each in rows[0]["reasons"].split("; ")} == {
            "“claim”",
            "“prize”",
        }


@pytest.mark.parametrize(
    "words",
    [
        "fit --weigh-columns",
        "fit --select 1",
        "export --as libsvm -o {}.model",
        "export --as solution -o {}.tex",
    ],
)
def test_what_cannot_take_words_says_so(words, table, run):
    command, *options = (each.format(table) for each in words.split())
    result = run(command, table, *options)
    assert result.status == 2 and "free text" in result.err


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_CELLS", "cells that are not 0"), ("MAX_SPARSE_FEATURES", "46 different words")],
)
def test_too_many_words_are_refused(limit, cause, table, run, monkeypatch):
    monkeypatch.setattr(checks, limit, 46)
    result = run("fit", table)
    assert result.status == 2 and cause in result.err


def test_splitting_stops_at_the_limit_of_words(table, run, monkeypatch):
    split = []
    monkeypatch.setattr(checks, "MAX_SPARSE_FEATURES", 12)
    monkeypatch.setattr(texts, "words_of", lambda text: split.append(text) or text.split())
    assert "12 different words" in run("fit", table).err
    assert 0 < len(set(split)) < 5


def test_no_rule_can_be_copied():
    analysis = unsolved(document_of(as_csv(["text", "class"], messages(20))))
    assert all("free text" in rule_refusal(analysis, form) for form in FORMS)


def test_an_empty_text_beside_other_cells_gets_a_warning(run, write):
    rows = [[text, row % 7, name] for row, (text, name) in enumerate(messages(30))]
    path = write("t.csv", as_csv(["text", "size", "class"], rows))
    new = write("new.csv", "text,size\n,3\n  ,3\nclaim a prize,\n")
    run("fit", path, "--save", project := path.with_suffix(".svmdesk"))
    scored = list(csv.DictReader(io.StringIO(run("predict", project, new).out)))
    assert [row["warning"] for row in scored] == ["text is missing", "text is missing", ""]
    assert all(row["predicted"] for row in scored)


def test_a_report_says_once_that_letters_have_no_font(qapp, run, write, monkeypatch):
    monkeypatch.setattr(QFontMetricsF, "inFontUcs4", lambda self, code: chr(code) not in "कम")
    rows = [[text.replace("prize", "कमकम"), name] for text, name in messages(20)]
    path = write("t.csv", as_csv(["text", "class"], rows))
    result = run("export", path, "--as", "report", "-o", path.with_suffix(".pdf"))
    assert result.status == 0 and result.err.count("No installed font has the letters क and म") == 1
