"""The Python rule reads cells and headers as the model does."""

import csv
import io
import re

import numpy as np
import pytest
from analyses import MARKUP, analysis_of
from datasets import blobs, blobs_csv
from exported import EVERYTHING, TABLES, predicted

from svmdesk.data.plan.request import Request
from svmdesk.data.spelling import read_number
from svmdesk.export.rule.python import as_python
from svmdesk.export.rule.readable import as_latex, as_text


def rule_of(table, **request):
    exec(as_python(analysis_of(table, Request(**request), C=100)), rule := {})
    return rule


def test_it_reads_the_same_spellings_of_numbers_as_a_table_does():
    parse, random = rule_of("x,class\n1,no\n3,yes\n")["parse"], np.random.default_rng(0)
    pieces = [*"1120.,-+ ()%$€'e−３\xa0", "000", "25", "USD ", " kr", "R$", "x"]
    texts = {"".join(random.choice(pieces, random.integers(1, 6))) for _ in range(6000)}
    for mark in ".,":
        expected = {text: read_number(text, mark) for text in texts}
        assert sum(number is not None for number in expected.values()) > 400
        assert {text: parse(text, mark) for text in texts} == expected


@pytest.mark.parametrize(
    "text",
    [
        "offer,class\n" + "none,no\ngift,no\nvoucher,no\n10%,yes\n$5,yes\n" * 3,
        "days,class\n" + 'none,no\nall,no\nsome,no\n"1,2",yes\n' * 3,
        '"size\n(cm)",class\n1,no\n3,yes\n',
    ],
)
def test_it_gives_the_rows_of_a_separable_file_their_classes(text):
    rule, rows = rule_of(text, text=True), list(csv.DictReader(io.StringIO(text)))
    assert [rule["predict"](row) for row in rows] == [row["class"] for row in rows]


def test_a_mistyped_number_takes_the_median():
    rule = rule_of("x,class\n1,no\n2,no\n7,yes\n", fill=True)
    assert rule["features"]({"x": "1O"}) == {"x": 2}


def test_a_repeated_header_is_refused_because_a_dict_keeps_only_one_of_the_columns():
    rule = rule_of("x,x,class\n1,5,no\n3,1,yes\n")
    with pytest.raises(KeyError, match="repeats a name"):
        rule["predict"]({"x": "5"})


def test_the_python_rule_runs_and_keeps_names_as_text():
    analysis, scope = analysis_of(MARKUP.replace("<cm>", "'\\"), standardize=True), {}
    exec(as_python(analysis), scope)
    data, fit = analysis.points, analysis.machine
    rows = [dict(zip(data.features, x, strict=True)) for x in data.X]
    assert [scope["score"](row) for row in rows] == pytest.approx(fit.scores(data.X), rel=1e-14)
    assert [scope["predict"](row) for row in rows] == ["<b>yes</b>", "<b>yes</b>", "50%_off & $5"]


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


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_the_python_rule_of_a_kernel_predicts_the_same(table, kernel):
    analysis, names = analysis_of(TABLES[table], EVERYTHING, kernel=kernel, standardize=True), {}
    exec(as_python(analysis), names)
    rows = csv.DictReader(io.StringIO(TABLES[table]))
    assert [names["predict"](row) for row in rows] == predicted(analysis)
