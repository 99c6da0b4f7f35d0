"""The exported points."""

import csv
import io
import math

import pytest
from analyses import MARKUP, analysis_of
from exported import EVERYTHING, TABLES, predicted, records

from svmdesk.cli.main import main
from svmdesk.data.plan.request import Request
from svmdesk.export.points import points_csv


def test_exported_points():
    header, *rows = records(points_csv(analysis_of(MARKUP)))
    assert header[:4] == ["line", "height <cm>", "'=SUM(A1:A2)", "label"]
    assert header[4:] == ["score", "predicted", "slack", "alpha", "state"]
    assert rows[2] == ["4", "1", "1", "50%_off & $5", "-1", "50%_off & $5", "0", "0.25", "fine"]


def test_the_points_keep_their_text_and_gaps_and_get_the_votes_class():
    analysis = analysis_of(TABLES["three"], EVERYTHING)
    rows = list(csv.DictReader(io.StringIO("".join(points_csv(analysis)))))
    typed = list(csv.DictReader(io.StringIO(TABLES["three"])))
    assert [row["predicted"] for row in rows] == predicted(analysis)
    assert [row["Sex"] for row in rows] == [row["Sex"].lower() for row in typed]
    assert [row["Age"] == "" for row in rows] == [row["Age"] in "?" for row in typed]
    assert all((row["state"] == "right") == (row["class"] == row["predicted"]) for row in rows)


@pytest.mark.parametrize("log_target", [False, True])
def test_regression_gives_beta_slack_and_residual(log_target):
    """The line y = 3x/4 + 1/2 has the ends on its tube, and the third row lies 1 above it."""
    label = math.exp if log_target else float
    text = "x,y\n" + "".join(
        f"{x},{label(y)}\n" for x, y in [(0, 0), (2, 2), (2, 3), (4, 3), (0, 0), (4, 3)]
    )
    analysis = analysis_of(text, Request(task="regress"), C=1, epsilon=0.5, log_target=log_target)
    header, *rows = records(points_csv(analysis))
    assert header[3:] == ["score", "predicted", "slack", "beta", "residual", "state"]
    expected = [2, label(2), 0.5, 1, label(3) - label(2)]
    assert list(map(float, rows[2][3:8])) == pytest.approx(expected)
    assert [row[8].split()[0] for row in rows[:4]] == ["on", "inside", "outside", "on"]


def test_outliers_are_ranked():
    text = "a,b\n" + "".join(f"{k % 4 / 10},{k // 4 / 10}\n" for k in range(12)) + "5,5\n"
    analysis = analysis_of(text, Request(task="outliers"), kernel="rbf", nu=0.5)
    header, *rows = records(points_csv(analysis))
    assert header == ["line", "a", "b", "score", "predicted", "slack", "alpha", "rank"]
    score, verdict, slack, alpha, rank = rows[-1][3:]
    assert (verdict, rank, float(slack)) == ("unusual", "1", -float(score))
    assert float(alpha) == pytest.approx(1 / (0.5 * 13))


def test_a_lone_row_on_the_boundary_has_the_first_rank():
    text = "a,b\n" + "".join(f"{k % 4 / 10},{k // 4 / 10}\n" for k in range(12)) + "5,5\n"
    analysis = analysis_of(text, Request(task="outliers"), kernel="rbf", nu=0.01)
    _, *rows = records(points_csv(analysis))
    assert [row[-1] for row in rows].count("1") == 1
    assert (rows[-1][4], rows[-1][-1]) == ("usual", "1")


@pytest.mark.parametrize("task", ["regress", "outliers"])
def test_the_points_of_any_task_replace_themselves(task, write, tmp_path):
    table = write("t.csv", "a,b,y\n1,5,0.5\n2,3,1.5\n4,4,3.5\n3,1,2.25\n")
    words = ["export", str(table), "--task", task, "--as", "points", "-o", str(tmp_path / "p.csv")]
    assert [main(words) for _ in range(2)] == [0, 0]
