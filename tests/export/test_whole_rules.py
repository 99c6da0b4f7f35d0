"""Every export of a rule with several classes, text and gaps is run, and must predict the same."""

import csv
import io
import re
import shlex
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import blobs, blobs_csv, csv_text, gaussians, passengers
from sklearn.svm import SVC

from svmdesk.cli.arguments import parse
from svmdesk.cli.loading import load_input
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.table import ReadOptions
from svmdesk.export.command import command_line, model_arguments, table_arguments
from svmdesk.export.libsvm import as_libsvm_model
from svmdesk.export.points import points_csv
from svmdesk.export.rule.python import as_python
from svmdesk.export.rule.readable import as_latex, as_text
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings

EVERYTHING = Request(text=True, fill=True)
TABLES = {"two": passengers(), "three": passengers(("low", "mid'1", "top"))}


def predicted(analysis):
    return [
        analysis.points.classification.classes[place]
        for place in analysis.classifier.training_classes
    ]


@pytest.mark.parametrize("table", TABLES)
def test_the_python_rule_handles_text_and_gaps_as_the_model_does(table):
    analysis, scope = analysis_of(TABLES[table], EVERYTHING, standardize=True), {}
    exec(code := as_python(analysis), scope)
    rows = list(csv.DictReader(io.StringIO(TABLES[table])))
    assert [scope["predict"](row) for row in rows] == predicted(analysis)
    features = [list(scope["features"](row).items()) for row in rows]
    assert sorted(value for _, value in features[0]) == sorted(analysis.points.X[0])
    assert "'Sex = female'" in code
    unseen = scope["features"](rows[0] | {"Sex": "robot", "Age": None})
    assert (unseen["Sex = female"], unseen["Sex = male"]) == (0, 0)
    assert unseen["Age"] == np.median([float(row["Age"]) for row in rows if row["Age"] not in "?"])


def test_without_filling_the_python_rule_refuses_a_gap():
    scope = {}
    exec(
        as_python(
            analysis_of(
                "h,s,class\n1 cm,a,no\n3 cm,a,yes\n", Request(features="h,s", fill=False), hard=True
            )
        ),
        scope,
    )
    assert scope["score"]({"h": "4 cm", "s": "A"}) == 2
    for row in ({"h": "NA", "s": "a"}, {"h": 1, "s": ""}):
        with pytest.raises(ValueError, match="is missing"):
            scope["score"](row)


@pytest.mark.parametrize(
    ("threshold", "classes"),
    [(1.5, "no no no yes yes"), (-2.5, "no yes yes yes yes"), (1e-20, "no no no yes yes")],
)
def test_the_python_and_written_rules_honour_the_threshold(threshold, classes):
    table, places = "x,class\n1,no\n3,yes\n", [-1, -0.5, 2, 3.5, 9]  # the score is x − 2
    linear = analysis_of(table, Request(fill=False), hard=True, threshold=threshold)
    curved = analysis_of(table, hard=True, threshold=threshold, kernel="poly", degree=1)
    for analysis in (linear, curved):
        exec(as_python(analysis), scope := {})
        assert [scope["predict"]({"x": x}) for x in places] == classes.split()
    score, test = re.fullmatch(
        r"score = (.*)\nclass is yes if (.*), else no\n", as_text(linear)
    ).groups()
    code = test.replace("score", score).replace("×", "*").replace("≥", ">=")
    assert ["yes" if eval(code, {"x": x}) else "no" for x in places] == classes.split()
    typeset = str(threshold).replace("e-20", r"\times 10^{-20}")
    assert re.findall(r"f\(x\) (?:\\ge|<) (.*?)(?: \\\\)?\n", as_latex(linear)) == [typeset] * 2


def test_the_python_rule_breaks_ties_as_the_model_does():
    analysis, scope = analysis_of(blobs_csv(*blobs(np.random.default_rng(1), 60, 2, 5))), {}
    exec(as_python(analysis), scope)
    new = np.random.default_rng(0).normal(size=(400, 2)).round(2) * 3
    decisions = analysis.classifier.decide(new)
    assert (decisions.scores < 0).any()  # a winner that lost a pair
    for x, place in zip(new.tolist(), decisions.predicted, strict=True):
        assert scope["predict"]({"x1": x[0], "x2": x[1]}) == "abcde"[place]


def test_the_written_rules_spell_out_text_gaps_and_the_vote(program, write):
    analysis = analysis_of(TABLES["three"], EVERYTHING)
    text = as_text(analysis)
    assert (text.count("× [Sex = female]"), text.count("a vote for top")) == (3, 2)
    assert all(words in text for words in ("[Port is missing]", "A missing Age is", "most votes"))
    article = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n%s\\end{document}"
    path = write("rule.tex", article % as_latex(analysis))
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
    assert subprocess.run(command, cwd=path.parent, capture_output=True).returncode == 0


def test_libsvm_refuses_text_columns():
    with pytest.raises(InputError, match="text"):
        as_libsvm_model(analysis_of(TABLES["three"], EVERYTHING))


@pytest.mark.parametrize("settings", [{"standardize": True}, {"kernel": "rbf"}, {"kernel": "poly"}])
def test_libsvm_votes_the_same(settings, write, program):
    text = blobs_csv(*blobs(np.random.default_rng(1), 200, 3, 5))
    analysis = analysis_of(text, EVERYTHING, **settings)
    lines = (
        "0 " + " ".join(f"{j}:{v!r}" for j, v in enumerate(x, 1))
        for x in analysis.points.X.tolist()
    )
    paths = (
        write("points", "\n".join(lines)),
        write("model", as_libsvm_model(analysis)),
        write("out", ""),
    )
    subprocess.run([program("svm-predict"), "-q", *paths], check=True)
    theirs, ours = np.array(paths[2].read_text().split(), int) - 1, analysis.classifier.training
    is_untied = ours.scores > 0
    assert is_untied.mean() > 0.9
    assert (theirs == ours.predicted)[is_untied].all()


@pytest.mark.parametrize("threshold", [-1, -0.4, 0.6, 1])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_every_predictor_heeds_the_threshold_even_where_a_whole_margin_ties(
    kernel, threshold, write, program
):
    X, y = gaussians(np.random.default_rng(4), 60, 3, 1.5)
    analysis = analysis_of(table_text(X, y), kernel=kernel, gamma=0.5, threshold=threshold)
    peer = SVC(kernel=kernel, gamma=0.5, degree=2, coef0=1, tol=1e-9).fit(X, y)
    scores = peer.decision_function(X).round(4)  # so that those of the margins are ±1
    assert (scores == threshold).any() == (abs(threshold) == 1)
    expected = np.where(scores >= threshold, "1", "-1").tolist()
    assert predicted(analysis) == expected
    assert (analysis.classifier.decide(X).predicted == (scores >= threshold)).all()
    exec(as_python(analysis), scope := {})
    assert [scope["predict"]({"x1": a, "x2": b, "x3": c}) for a, b, c in X] == expected
    points = "".join(f"0 1:{a!r} 2:{b!r} 3:{c!r}\n" for a, b, c in X.tolist())
    paths = write("points", points), write("model", as_libsvm_model(analysis)), write("out", "")
    subprocess.run([program("svm-predict"), "-q", *paths], check=True)
    assert paths[2].read_text().split() == expected


def test_the_points_keep_their_text_and_gaps_and_get_the_votes_class():
    analysis = analysis_of(TABLES["three"], EVERYTHING)
    rows = list(csv.DictReader(io.StringIO("".join(points_csv(analysis)))))
    typed = list(csv.DictReader(io.StringIO(TABLES["three"])))
    assert [row["predicted"] for row in rows] == predicted(analysis)
    assert [row["Sex"] for row in rows] == [row["Sex"].lower() for row in typed]
    assert [row["Age"] == "" for row in rows] == [row["Age"] in "?" for row in typed]
    assert all((row["state"] == "right") == (row["class"] == row["predicted"]) for row in rows)


@pytest.mark.parametrize(
    ("text", "asked", "settings"),
    [
        (
            TABLES["three"],
            Request(text=True, fill=True, exclude="Port"),
            Settings(C=0.3, balanced=True),
        ),
        (TABLES["three"], Request(positive="top", features="Fare,Age"), Settings(hard=True)),
        (
            TABLES["two"],
            Request(label="Sex", features="Port", fill=True),
            Settings(standardize=True),
        ),
        (
            csv_text([(1, 2, -1), (2, 1, 1)], '"a, b",it\'s,-y'),
            Request(positive="-1", features="a, b"),
            Settings(),
        ),
        (
            blobs_csv(*blobs(np.random.default_rng(0), 12, 400, 3)),
            Request(features="1-90,200-300"),
            Settings(),
        ),
    ],
    ids=["excluding", "the rest", "another label", "odd names", "wide"],
)
def test_the_command_makes_the_same_document(write, text, asked, settings):
    path = write("my table.csv", text)
    table = read_table(path)
    document = Document(table, guess_plan(table, asked).plan, settings)
    line = command_line(
        [
            "svmdesk",
            "fit",
            str(path),
            *table_arguments(document, ReadOptions()),
            *model_arguments(document),
        ]
    )
    again = load_input(parse(shlex.split(line)[1:])).document
    assert (again.plan, again.settings) == (document.plan, settings)
    assert len(line) < len(str(path)) + 150
    edited = replace(document, edits=document.edits.without_rows(np.array([0])))
    assert table_arguments(edited, ReadOptions()) is None


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_the_python_rule_of_a_kernel_predicts_the_same(table, kernel):
    analysis, names = analysis_of(TABLES[table], EVERYTHING, kernel=kernel, standardize=True), {}
    exec(as_python(analysis), names)
    rows = csv.DictReader(io.StringIO(TABLES[table]))
    assert [names["predict"](row) for row in rows] == predicted(analysis)
