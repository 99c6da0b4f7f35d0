"""The exported points."""

import csv
import io

from analyses import MARKUP, analysis_of
from exported import EVERYTHING, TABLES, predicted, records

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
