"""A new table is read by the model's kinds, and each doubtful row gets a warning."""

import csv
import io
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from analyses import analysis_of
from datasets import csv_text

from svmdesk.analysis.prediction import predict
from svmdesk.data.plan.request import Request
from svmdesk.export.points import points_csv
from svmdesk.export.predictions import prediction_csv
from svmdesk.formats.saved.model_file import load_model, save_model
from svmdesk.formats.tables.registry import read_table, read_text
from svmdesk.model.errors import InputError
from svmdesk.phrasing.prediction import prediction_caveats

MOMENTS = [datetime(2024, 1, 3) + timedelta(hours=53 * (k * 7 % 40)) for k in range(40)]


def dated(spelling, moments=MOMENTS):
    rows = [
        (each.strftime(spelling), k % 5, "ab"[each.month > 1]) for k, each in enumerate(moments)
    ]
    return csv_text(rows, "made,size,class")


@pytest.fixture
def scored(write, tmp_path):
    def score(analysis, text):
        save_model(tmp_path / "m.json", analysis.trained, analysis.classifier)
        table = read_table(write("new.csv", text), verbatim=True)
        return records(prediction_csv(predict(load_model(tmp_path / "m.json"), table)))

    return score


def records(blocks):
    return list(csv.DictReader(io.StringIO("".join(blocks))))


def test_a_date_is_its_standardised_days_its_month_its_weekday_and_its_hour():
    points, times = analysis_of(dated("%Y-%m-%d %H:%M")).points, pd.DatetimeIndex(MOMENTS)
    features = dict(zip(points.features, points.X.T, strict=True))
    days = (times - pd.Timestamp(0)).days.to_numpy()
    assert features.pop("made (days)") == pytest.approx((days - days.mean()) / days.std())
    assert features.pop("made (hour)").tolist() == times.hour.tolist()
    for aspect, names in (("month", times.month_name()), ("weekday", times.day_name())):
        for name in set(names):
            assert np.array_equal(features.pop(f"made ({aspect})={name}"), names == name)
    assert list(features) == ["size"]


def test_a_part_of_a_date_that_never_varies_is_dropped():
    mondays = [datetime(2024, 1, 1) + timedelta(weeks=k) for k in (3, 0, 6, 1, 5)]
    assert analysis_of(dated("%Y-%m-%d", mondays)).points.features == (
        *("made (days)", "made (month)=January", "made (month)=February", "size"),
    )


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y"])
def test_dates_in_another_spelling_give_the_same_scores(scored, spelling):
    analysis = analysis_of(dated("%d/%m/%Y"))
    scores = [float(row["score"]) for row in scored(analysis, dated(spelling))]
    assert scores == pytest.approx(analysis.classifier.training.scores)


def test_unsettled_dates_take_the_order_of_training_or_are_refused(scored):
    day_first, new = analysis_of(dated("%d/%m/%Y")), "made,size\n{},1\n"
    (short,), (iso,) = (scored(day_first, new.format(day)) for day in ("01/03/24", "2024-03-01"))
    assert short["score"] == iso["score"]
    with pytest.raises(InputError, match="“01/03/24” could have the day or the month first"):
        scored(analysis_of(dated("%Y-%m-%d")), new.format("01/03/24"))


def test_each_doubtful_row_gets_its_warning(scored):
    rows = [(10, "red", "a"), (-999, "red", "a"), (-999, "blue", "b"), (30, "", "b")]
    analysis = analysis_of(csv_text(rows, "age,colour,class"))
    new = "age,colour\n40,red\n0,\n-999,RED\n40.5,red\n-1,mauve\nold,red\n-999,NA\n"
    assert [(bool(row["predicted"]), row["warning"]) for row in scored(analysis, new)] == [
        *[(True, "")] * 3,
        (True, "age: “40.5” is far outside the training range, 10 to 30"),
        (
            True,
            "age: “-1” is far outside the training range, 10 to 30; "
            "colour: “mauve” was not seen in training",
        ),
        (True, "age: “old” is not a number"),
        (False, "every feature is missing"),
    ]


def test_a_date_warns_of_its_distance_and_of_an_unseen_month(scored):
    (row,) = scored(analysis_of(dated("%Y-%m-%d")), "made,size\n2024-08-01,1\n")
    assert row["warning"] == (
        "made: “2024-08-01” is far outside the training range, 2024-01-03 to 2024-03-29; "
        "made: the month of “2024-08-01” was not seen in training"
    )


def test_exported_points_end_with_the_identifiers_and_the_group():
    rows = [(f"{k:03}", f"P{k // 2}", k % 7, k % 3, "ab"[k % 2]) for k in range(24)]
    text = csv_text([(99, "P0", 0, 0, ""), *rows], "id,patient,x,z,class")
    exported = records(points_csv(analysis_of(text, Request(label="class"))))
    assert list(exported[0])[-3:] == ["state", "id", "patient"]
    assert [(row["id"], row["patient"]) for row in exported] == [row[:2] for row in rows]


def test_codes_that_differ_only_in_case_are_features_of_their_own(scored):
    analysis = analysis_of("gene,x,class\n" + "AA,1,a\nAa,1,a\naa,1,b\nAA,2,a\naa,2,b\n" * 2)
    rows = scored(analysis, "gene,x\nAA,1\naa,1\naA,1\n")
    assert [row["predicted"] for row in rows[:2]] == ["a", "b"]
    assert [row["warning"] for row in rows] == ["", "", "gene: “aA” was not seen in training"]


def test_a_new_table_never_changes_the_order_of_day_and_month(scored):
    month_first, new = analysis_of(dated("%m/%d/%Y")), "made,size\n{},1\n13/02/2024,1\n"
    (short, odd), (iso, _) = (scored(month_first, new.format(d)) for d in ("3/1/24", "2024-03-01"))
    assert (short["score"], short["warning"]) == (iso["score"], "")
    assert odd["warning"] == "made: “13/02/2024” is not a date with the month first"
    with pytest.raises(InputError, match="the day first, but the model was trained with the month"):
        scored(month_first, dated("%d/%m/%Y"))


@pytest.mark.parametrize(
    ("sign", "warnings"),
    [
        ("", ["share: “90%” has a percent sign, but training had none", "", ""]),
        ("%", ["", "share: “1” has no percent sign, but training had them", ""]),
    ],
)
def test_a_percent_sign_that_differs_from_training_gets_a_warning(scored, sign, warnings):
    rows = [(f"{k}{sign}", k % 3, "ab"[k > 50]) for k in range(0, 100, 7)]
    found = scored(analysis_of(csv_text(rows, "share,x,class")), "share,x\n90%,1\n1,1\n0,1\n")
    assert [row["warning"] for row in found] == warnings


def test_a_row_that_is_mostly_gaps_is_scored_with_a_warning(scored):
    analysis = analysis_of("a,b,c,d,class\n0,0,0,0,no\n1,1,1,1,yes\n")
    rows = scored(analysis, "a,b,c,d\n1,1,,\n1,,,\n")
    assert [row["warning"] for row in rows] == ["", "3 of the 4 features are missing"]
    assert all(row["predicted"] for row in rows)


def test_unseen_values_share_a_sentence():
    model = analysis_of("a,b,class\n" + "u,v,no\nw,x,yes\n" * 2).trained
    assert prediction_caveats(predict(model, read_text("a,b\nq,r\n", "new.csv"))) == [
        "Training had no such value, so it matches none of the categories: “q” in a; “r” in b."
    ]


def test_percentages_among_sums_of_money_are_categories(scored):
    offers = [("10%", "yes"), ("$5", "no"), ("none", "no"), ("$20", "yes")] * 3
    analysis = analysis_of(csv_text(offers, "offer,class"), C=100)
    assert set(analysis.points.features) == {f"offer={offer}" for offer, _ in offers}
    for offer, expected in offers[:4]:
        (row,) = scored(analysis, f"offer,id\n{offer},1\n")
        assert (row["predicted"], row["warning"]) == (expected, "")
