"""Each kind recognises its columns, and reads their cells as their owners mean them."""

import json
from datetime import date

import numpy as np
import pytest

from svmdesk.data.kinds.base import KindOptions
from svmdesk.data.kinds.registry import guess_kind, kind_from_json, parse_kind
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError

GAP = None


def column_of(cells, header="x"):
    return read_text(f"{header}\tclass\n" + "".join(f"{cell}\ta\n" for cell in cells), "t").columns[
        0
    ]


def read(cells, spelling=None, **options):
    """The kind's name, the cells as it reads them after being saved, and its notes."""
    column, options = column_of(cells), KindOptions(**options)
    kind = parse_kind(spelling, column, options) if spelling else guess_kind(column, options).kind
    kind = kind_from_json(json.loads(json.dumps(kind.to_json())))
    numbers, values = kind.read(column, ".")
    shown = [GAP if np.isnan(n) else values[int(n)] if values else n for n in numbers.tolist()]
    return kind.name, shown, " ".join(note.text for note in kind.notes(column))


def days(*day):
    return (date(*day) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "numbers", "note"),
    [
        (["<0.5", "<0.5", "≤ 1", 2, ">89"], [0.25, 0.25, 0.5, 2, 89], "“<0.5” as 0.25"),
        (["<2 mg", "3 mg", "4mg"], [1, 3, 4], "without the unit mg"),
        ([60, -999, 75, -999, 90], [60, GAP, 75, GAP, 90], "-999 is read as a gap (2 cells)"),
        ([0, -99, 50_000, -99], [0, GAP, 50_000, GAP], "-99 is read as a gap"),
        ([1, -99, -99, -999, -999, 2], [1, GAP, GAP, GAP, GAP, 2], "-999 is read as a gap"),
        ([60, -999, 75], [60, -999, 75], ""),
        ([-80, -99, 40, -99], [-80, -99, 40, -99], ""),
        ([30, 999, 41, 999], [30, 999, 41, 999], "999 lies far above"),
        ([30, 999, 870, 999], [30, 999, 870, 999], ""),
        ([45322, 45401], [45322, 45401], "could be a spreadsheet's dates"),
        ([45000, 48000], [45000, 48000], ""),
        ([1, 2, "1O", 3], [1, 2, GAP, 3], ""),
        ([1, 2, 3, 4, *"---"], [1, 2, 3, 4, GAP, GAP, GAP], ""),
        (["01.5", "02.5", "03"], [1.5, 2.5, 3], ""),
    ],
)
def test_numbers(cells, numbers, note):
    kind, shown, notes = read(cells)
    assert (kind, shown) == ("number", numbers)
    assert note in notes if note else not notes


def test_named_codes_take_the_place_of_guessed_ones():
    cells = [60, -999, 0, -999, "unknown"]
    assert read(cells, missing=("0", "Unknown"))[1] == [60, -999, GAP, -999, GAP]
    assert read(cells, missing=())[1] == [60, -999, 0, -999, GAP]
    assert read(["a", "x", "b"], missing=("x",))[1] == ["a", GAP, "b"]


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["007", "7", "120"], ["007", "007", "120"], "leading 0"),
        ([2, 4, "more"] * 3, ["2", "4", "more"] * 3, "“more”"),
        ([*range(250, 280), "V45", "V58", "E888"], None, "“V45”"),
        (["<5", "5-9", ">9"], None, ""),
        (["Yes", "yes", "Yes", "no"], ["Yes", "Yes", "Yes", "no"], "merged"),
        (["no", "No", "no", "OK", "ok", "ok"], ["no"] * 3 + ["ok"] * 3, "merged"),
        (["AA", "Aa", "aa"], None, "tells values apart"),
        (["big", "BIG"], None, "tells values apart"),
        (["1.2.10", "1.3.11"], None, ""),
    ],
)
def test_categories(cells, values, note):
    kind, shown, notes = read(cells)
    assert (kind, shown) == ("category", values or list(map(str, cells)))
    assert note in notes if note else not notes


def test_letter_case_can_be_kept():
    assert read(["Yes", "yes", "no"], keep_case=True)[1] == ["Yes", "yes", "no"]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %B %Y", "%d%b%Y", "%Y%m%dT000000"),
    ],
)
def test_dates_in_any_spelling(spelling):
    wanted = [(2024, 2, 1), (1999, 12, 31), (2024, 2, 29)]
    cells = [date(*day).strftime(spelling) for day in wanted]
    assert read([*cells, "NA"])[:2] == ("date", [*(days(*day) for day in wanted), GAP])


@pytest.mark.parametrize(
    "cell",
    ["2024-01-31T18:00", "2024-01-31 18:00:00+09:00", "1/31/2024 6:00 PM", "31 Jan 2024, 18:00:00"],
)
def test_times_are_those_of_the_clock(cell):
    assert read([cell])[1] == [days(2024, 1, 31) + 0.75]


def test_one_date_among_thousands_settles_the_order():
    cells = [f"{d}/{m}/{y}" for y in range(2000, 2020) for m in range(1, 13) for d in range(1, 13)]
    assert read([cells[0], "13/1/2000", *cells[1:]])[1][2] == days(2000, 1, 2)


@pytest.mark.parametrize("others", [[], ["13/01/2024", "01/13/2024"]])
def test_an_unsettled_order_is_not_guessed(others):
    cells = ["01/02/2024", "03/04/2024", *others]
    guess = guess_kind(column := column_of(cells))
    assert not guess.kind.can_read(column)
    assert guess.notes[0].remedy.values == ("x=date:dmy", "x=date:mdy")
    assert read(cells, "date:dmy")[1][0] == days(2024, 2, 1)
    assert read(cells, "Date: MDY")[1][0] == days(2024, 1, 2)


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("order_date", [45322, 45400.5], "date"),
        ("OrderDate", [20240131, 20231201], "date"),
        ("date", [20240131, 20231301], "number"),
        ("date", [1, 31], "number"),
        ("spend_to_date", [12000.5, 45400], "number"),
        ("PriceAtDate", [12000, 45400], "number"),
        ("due date balance", [12000, 70000], "number"),
        ("valid_to_date", [20240131, 20231201], "date"),
        ("update", [45322, 45400], "number"),
    ],
)
def test_numbers_are_dates_only_if_the_header_says_so(header, cells, kind):
    assert guess_kind(column_of(cells, header)).kind.name == kind


def test_numbers_can_be_named_as_dates():
    assert read([20240131, 45322], "date")[1] == [days(2024, 1, 31)] * 2


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [("colour", "no kind"), ("number", "holds no number"), ("date", "holds no date")],
)
def test_a_kind_that_cannot_be_is_refused(spelling, cause):
    with pytest.raises(InputError, match=cause):
        read(["red", "blue"], spelling)


@pytest.mark.parametrize("spelling", ["2000Q{}", "2000-q{}", "2000 Q{}", "Q{} 2000", "Q{}/2000"])
def test_a_quarter_is_its_first_day(spelling):
    cells = [spelling.format(quarter) for quarter in (1, 2, 3, 4)]
    assert read(cells)[:2] == ("date", [days(2000, month, 1) for month in (1, 4, 7, 10)])
