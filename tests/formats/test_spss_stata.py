"""SPSS and Stata, with their value labels."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables import cells, names

from svmdesk.data import limits
from svmdesk.formats import spss_stata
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
    monkeypatch.setattr(spss_stata, "_BLOCK_CELLS", block_cells)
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


def test_an_unknown_encoding(content, read):
    with pytest.raises(InputError, match="“klingon”") as refusal:
        read(content("write_sav"), encoding="klingon")
    assert refusal.value.remedy.setting == "encoding"


def test_the_size_is_checked_before_any_row_is_read(content, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 14)
    monkeypatch.setattr(spss_stata, "_blocks", None)
    with pytest.raises(InputError, match="past the limit"):
        read(content("write_dta"))
