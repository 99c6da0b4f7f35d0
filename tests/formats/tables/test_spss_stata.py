"""SPSS and Stata, with their value labels."""

import datetime
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables import cells, names

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.prediction import predict
from svmdesk.data import limits
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.formats.tables import spss_stata
from svmdesk.model.errors import InputError

pytestmark = pytest.mark.usefixtures("in_process")

FRAME = pd.DataFrame(
    {
        "size": [1.5, np.nan, 99.0],
        "town": ["Köln", "", "Bonn"],
        "day": [datetime.date(2024, 1, 5)] * 3,
        "agree": [1, 2, 3],
        "kind": [2, np.nan, 1],
    }
)
LABELS = {"kind": {1: "ash", 2: "birch", 3: "unused"}, "agree": {1: "no", 3: "yes"}}


@pytest.fixture
def content(tmp_path):
    def write(function, frame=FRAME, **options):
        getattr(pyreadstat, function)(frame, str(tmp_path / "written"), **options)
        return (tmp_path / "written").read_bytes()

    return write


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("write_sav", {}),
        ("write_sav", {"compress": True}),
        ("write_sav", {"row_compress": True}),
        ("write_dta", {}),
        ("write_dta", {"version": 12}),
    ],
)
@pytest.mark.parametrize("block_cells", [5, 10, 1000])
def test_labels_gaps_and_dates(function, options, block_cells, content, read, monkeypatch):
    monkeypatch.setattr(spss_stata, "BLOCK_CELLS", block_cells)
    data = content(function, variable_value_labels=LABELS, **options)
    table = read(data, encoding="utf-8" if "version" in options else None)
    assert names(table) == list(FRAME)
    assert cells(table) == [
        ["1.5", "Köln", "2024-01-05", "1", "birch"],
        ["", "", "2024-01-05", "2", ""],
        ["99", "Bonn", "2024-01-05", "3", "ash"],
    ]
    assert np.isnan(table.columns[-1].numbers).all()
    assert table.notes == ("Only some values have labels in agree, so the codes are read.",)


def test_missing_values_of_the_users_own_are_gaps(content, read):
    labels = {"size": {99: "refused"}, "town": {"Köln": "west", "Bonn": "south"}}
    data = content("write_sav", missing_ranges={"size": [99]}, variable_value_labels=labels)
    assert [row[:2] for row in cells(read(data))] == [["1.5", "west"], ["", ""], ["", "south"]]
    data = content("write_dta", pd.DataFrame({"x": [1.5, "a"]}), missing_user_values={"x": ["a"]})
    assert cells(read(data)) == [["1.5"], [""]]


JOBS = {1: "clerk", 2: "manager", 3: "nurse"}
ENDS = {1: "never", 5: "always"}
YEARS = {1: "2019", 2: "2020", 3: "2021"}


@pytest.mark.parametrize(
    ("labels", "codes", "shown"),
    [
        (JOBS, [1, 2, 3, 4], "clerk|manager|nurse|4"),
        ({1: "m", 2: "f"}, [1, 2, 2, 9], "m|f|f|9"),
        (YEARS, [1, 2, 3, 4], "2019|2020|2021|code 4"),
        (ENDS, [1, 2, 3, 5], "1|2|3|5"),
        ({0: "none", 98: "unsure", 99: "refused"}, [0, 31, 45, 98, 99], "0|31|45|98|99"),
    ],
)
def test_categories_show_labels_and_measurements_codes(labels, codes, shown, content, read):
    data = content("write_sav", pd.DataFrame({"x": codes}), variable_value_labels={"x": labels})
    assert "|".join(row[0] for row in cells(read(data))) == shown


@pytest.fixture(params=["write_sav", "write_dta"])
def survey(request, content, read):
    def table(codes, labels, classes=None, verbatim=False):
        classes = classes or [int(code > 1) for code in codes]
        frame = pd.DataFrame({"x": codes, "class": classes})
        declared = {"x": labels, "class": {0: "well", 1: "ill"}} if labels else {}
        data = content(request.param, frame, variable_value_labels=declared)
        return read(data, verbatim=verbatim)

    return table


def trained_on(table, **request):
    plan = guess_plan(table, Request(features="x", **request)).plan
    return solved(unsolved(Document(table, plan))).trained


@pytest.mark.parametrize(
    ("trained", "new", "features"),
    [
        (([1, 2, 3], JOBS), ([1, 4, 3], JOBS), [[1, 0, 0], [0, 0, 0], [0, 0, 1]]),
        (([1, 2, 3], JOBS), ([4, 5, 2], JOBS), [[0, 0, 0], [0, 0, 0], [0, 1, 0]]),
        (([1, 2, 4], JOBS), ([1, 2], JOBS), [[0, 1, 0], [0, 0, 1]]),
        (([1, 2, 4], JOBS), ([4, 1], JOBS | {4: "pilot"}), [[1, 0, 0], [0, 1, 0]]),
        (([1, 2, 3, 4, 5], ENDS), ([5, 1], ENDS), [[5], [1]]),
        (([1, 2, 3, 4], None), ([3, 1], JOBS), [[3], [1]]),  # as in a model of release 2.0
        (([1, 2, 3, 4], None), ([3, 1], YEARS), [[3], [1]]),
        (([1, 2, 3], YEARS), ([3, 4], YEARS), [[0, 0, 1], [0, 0, 0]]),
    ],
)
def test_a_new_file_is_read_as_the_training_file_was(trained, new, features, survey):
    prediction = predict(trained_on(survey(*trained)), survey(*new, verbatim=True))
    assert prediction.X.tolist() == features
    assert prediction.unknown_labels == ()


def test_numeric_labels_that_training_read_as_numbers_are_read_so_again(survey):
    model = trained_on(survey([1, 2, 3], YEARS), kinds=("x=number",))
    assert predict(model, survey([3, 4, 5], YEARS, verbatim=True)).X[0].tolist() == [2021]


def test_classes_match_whichever_file_has_an_unlabelled_code(survey):
    whole = partial(survey, [1, 2, 3], JOBS)
    stray = partial(survey, [1, 2, 3, 3], JOBS, [0, 1, 1, 9])
    assert predict(trained_on(whole()), stray(verbatim=True)).unknown_labels == ("9",)
    prediction = predict(trained_on(stray()), whole(verbatim=True))
    assert [prediction.classes[index] for index in prediction.truth] == ["well", "ill", "ill"]


def test_an_unknown_encoding(content, read):
    with pytest.raises(InputError, match="“klingon”") as refusal:
        read(content("write_sav"), encoding="klingon")
    assert refusal.value.remedy.setting == "encoding"


def test_the_size_is_checked_before_any_row_is_read(content, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 14)
    read_dta, loads = pyreadstat.read_dta, []

    def logged(file, metadataonly=False, **options):
        loads.append("metadata" if metadataonly else "rows")
        return read_dta(file, metadataonly=metadataonly, **options)

    monkeypatch.setattr(pyreadstat, "read_dta", logged)
    with pytest.raises(InputError, match="past the limit"):
        read(content("write_dta"))
    assert loads == ["metadata"]
