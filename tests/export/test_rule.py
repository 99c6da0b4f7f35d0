"""The rule as text, code, a formula and a LIBSVM model; and predictions with it."""

import csv
import io
import re
import subprocess

import numpy as np
import pytest
from analyses import MARKUP, analysis_of, table_text
from datasets import LI_HANG, XOR, ZAKI, csv_text, gaussians

from svmdesk.analysis.prediction import predict
from svmdesk.data.plan.request import Request
from svmdesk.export.csv_tables import escape_formula, prediction_csv
from svmdesk.export.libsvm import as_libsvm_model
from svmdesk.export.points import points_csv
from svmdesk.export.rule.python import as_python
from svmdesk.export.rule.readable import as_latex, as_text
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.phrasing import latex
from svmdesk.phrasing.prediction import prediction_summary


def records(blocks):
    return list(csv.reader(io.StringIO("".join(blocks))))


def test_the_python_rule_runs_and_keeps_names_as_text():
    analysis, scope = analysis_of(MARKUP.replace("<cm>", "'\\"), standardize=True), {}
    exec(as_python(analysis), scope)
    data, fit = analysis.points, analysis.machine
    rows = [dict(zip(data.features, x, strict=True)) for x in data.X]
    assert [scope["score"](row) for row in rows] == pytest.approx(fit.scores(data.X), rel=1e-14)
    assert [scope["predict"](row) for row in rows] == ["<b>yes</b>", "<b>yes</b>", "50%_off & $5"]


def test_plain_text_has_full_precision():
    analysis = analysis_of(ZAKI, Request(fill=False))
    numbers = re.findall(r"\d\.\d+", as_text(analysis))
    assert list(map(float, numbers)) == [*analysis.machine.w, -analysis.machine.b]


def test_latex_escapes_names_or_falls_back():
    text = as_latex(analysis_of(csv_text(LI_HANG, "身長,a&b,y")))
    assert text.startswith("% x₁ is 身長\n")
    assert r"0.5 \cdot x_{1} + 0.5 \cdot \mbox{a\&b} - 2" in text


@pytest.mark.parametrize(
    ("table", "score"),
    [
        ("a,b,s,y\n1,5,u,no\n3,,u,yes\n", "1 × a - 2"),
        ("a,b,s,y\n-1,5,u,no\n1,,u,yes\n", "1 × a"),
        (csv_text(XOR), "0"),
    ],
)
def test_the_written_rules_leave_out_what_has_no_weight(table, score):
    analysis = analysis_of(table, Request(text=True, fill=True))
    assert as_text(analysis).splitlines()[0] == f"score = {score}"
    assert as_latex(analysis).count(r"\cdot") == score.count("×")
    for rule in (as_text(analysis), as_latex(analysis)):
        assert rule.count("A missing") == score.count("×")
        assert "brackets" not in rule


def test_the_latex_rule_compiles_without_any_package(program, write):
    alphabet = "".join(filter(latex.can_typeset, map(chr, range(0x21, 0x2300))))
    rule = as_latex(analysis_of(csv_text(LI_HANG, "Wałęsa,wzrost,y")))
    boxes = "\n".join(f"${latex.box(character)}$" for character in alphabet)
    article = f"\\documentclass{{article}}\\begin{{document}}\n{rule}{boxes}\\end{{document}}"
    path = write("rule.tex", article)
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
    assert subprocess.run(command, cwd=path.parent, capture_output=True).returncode == 0
    assert "Wałęsa}" in rule


@pytest.mark.parametrize("case", ["scaled", "ties", "sparse"])
def test_libsvm_predicts_the_same(case, write, program):
    X, y = gaussians(np.random.default_rng(0), 200, 3)
    text = {
        "scaled": table_text(X * [1, 100, 1e4] + 7, y),
        "ties": csv_text([(0.1, 0.1, -1), (0.7, 0.7, 1), (0.4, 0.4, 1), (0.4, 0.4, -1)]),
        "sparse": "4 0:3 2:3\n4 0:4 2:3\n2 0:1 2:1\n",
    }[case]
    analysis = analysis_of(text, C=100, standardize=case == "scaled")
    data, model = analysis.points, write("model", as_libsvm_model(analysis))
    lines = ("0 " + " ".join(f"{j}:{v!r}" for j, v in enumerate(x, 1)) for x in data.X.tolist())
    points, answers = (
        write("points", text if case == "sparse" else "\n".join(lines)),
        write("out", ""),
    )
    subprocess.run([program("svm-predict"), "-q", points, model, answers], check=True)
    expected = [
        data.classification.classes[place] for place in analysis.classifier.training_classes
    ]
    assert answers.read_text().split() == expected


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =A1", "\t=A1"])
def test_formulas_are_made_inert(text):
    assert escape_formula(text) == "'" + text


@pytest.mark.parametrize("text", ["-3", "-1.5e-7", "+1", "-1,5", "-", "a=b", ""])
def test_numbers_and_words_are_left_alone(text):
    assert escape_formula(text) == text


def test_exported_points():
    header, *rows = records(points_csv(analysis_of(MARKUP)))
    assert header[:4] == ["line", "height <cm>", "'=SUM(A1:A2)", "label"]
    assert header[4:] == ["score", "predicted", "slack", "alpha", "state"]
    assert rows[2] == ["4", "1", "1", "50%_off & $5", "-1", "50%_off & $5", "0", "0.25", "fine"]


@pytest.fixture
def scored(write):
    def score(text):
        return predict(
            analysis_of(LI_HANG).trained, read_table(write("new.csv", text), verbatim=True)
        )

    return score


def test_prediction_matches_by_name_and_keeps_every_row(scored):
    prediction = scored("code,X2,x1\n007,4,4.0\n=A1,,\n009,-1,0\n")
    assert records(prediction_csv(prediction)) == [
        ["code", "X2", "x1", "score", "predicted", "warning"],
        ["007", "4", "4.0", "2", "1", ""],
        ["'=A1", "", "", "", "", "every feature is missing"],
        ["009", "-1", "0", "-2.5", "-1", "X2: “-1” is far outside the training range, 1 to 3"],
    ]
    assert prediction.confusion is None


@pytest.mark.parametrize("text", ["5,5\n0,0\n", "5,5,1\n0,0,1\n"])
def test_prediction_matches_by_position_without_a_header(scored, text):
    assert scored(text).decisions.scores.tolist() == [3, -2]


def test_prediction_reports_accuracy_on_labelled_rows(scored):
    assert "2 labelled rows: 50.0%" in prediction_summary(scored("x1,x2,y\n5,5,1\n0,0,1\n1,1,\n"))


@pytest.mark.parametrize(("text", "words"), [("x1,z\n1,2\n", "“x2”"), ("1,2,3,4\n", "position")])
def test_prediction_names_what_is_missing(scored, text, words):
    with pytest.raises(InputError, match=words):
        scored(text)
