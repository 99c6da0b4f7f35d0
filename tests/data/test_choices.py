"""The rules that choose label, classes and features, and the points that follow from them."""

import numpy as np
import pytest

from svmdesk.data.choices import Choices
from svmdesk.data.choosing import Request, choose, revise
from svmdesk.data.classes import ClassCount, classes_of, has_value, rows_of_class
from svmdesk.data.feature_rules import identifier_suspects
from svmdesk.data.first_picture import first_picture, with_label
from svmdesk.data.kinds.registry import guess_kinds
from svmdesk.data.selection import select
from svmdesk.data.table import Column, Table
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError, Remedy
from svmdesk.phrasing.table_notes import (
    column_notes,
    reasons_left_out,
    row_notes,
    skip_reason,
)

BIRDS = "species,mass,sex,year/A,1,m,7/A,2,f,8/B,3,m,9/B,4,f,7/C,5,m,8/C,6,f,9/C,7,m,9"


def table_of(rows):
    return read_text(rows.replace("/", "\n"), "t.csv")


def test_classes_compare_as_numbers_and_without_case():
    column = table_of("x,y/1,Yes/2, yes/3,yes/4,+1/5,1.0/6,NA/7,").columns[1]
    assert classes_of(column) == [ClassCount("1", 2), ClassCount("yes", 3)]
    assert classes_of(column, limit=1) == [ClassCount("1", 2)]
    assert np.flatnonzero(rows_of_class(column, "YES")).tolist() == [0, 1, 2]
    assert np.flatnonzero(~has_value(column)).tolist() == [5, 6]


def test_an_edited_column_may_have_unused_texts():
    column = Column("y", "y", np.array([1, np.nan, np.nan]), np.int32([-1, 1, -1]), ("old", "b"))
    assert [each.name for each in classes_of(column)] == ["1", "b"]
    assert has_value(column).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("rows", "positive", "label", "doubts"),
    [
        ("Target,x,z/5,1,0/6,2,1/5,3,1", None, 0, []),
        ("s,x,z/a,1,0/b,2,1/a,3,1", None, 2, []),
        ("s,x,z/a,1,5/b,2,6/a,3,6", None, 0, []),
        ("s,x,z/a,1,0/b,2,1/c,3,1", "b", 0, []),
        ("s,t,x/a,u,1/b,v,2/a,v,3", None, 0, ["label"]),
        ("x,z/1,a/2,b/3,c", None, 1, []),
        ("s,x/a,1/b,2/a,3/Source: a survey,", None, 0, []),
        ("kind,x/a,1/a,2/b,3/b,4/c,5/c,6", None, 0, []),
        (BIRDS, None, 2, []),
    ],
)
def test_the_label(rows, positive, label, doubts):
    guess = choose(table_of(rows), Request(positive=positive))
    assert (guess.choices.label, [doubt.topic for doubt in guess.doubts]) == (label, doubts)


def test_the_first_picture_prefers_species_to_sex():
    guess = first_picture(table := table_of(BIRDS))
    assert guess.choices == chosen(table, 0, ("A", "B", "C"), (1, 3))
    assert [doubt.remedy for doubt in guess.doubts] == [Remedy("label", ("species", "sex", "year"))]


@pytest.mark.parametrize(
    "pair", ["circle|square", "+|−", "o|x", "TRUE|unsure", "a|no", "ill|not ill", "10|9", "M|b"]
)
def test_the_positive_class_ignores_row_order(pair):
    positive, negative = pair.split("|")
    for first, second in ((positive, negative), (negative, positive)):
        choices = choose(table_of(f"x,class/1,{first}/2,{second}")).choices
        assert choices.classes == (positive, negative)


def test_identifiers_are_left_out():
    table = table_of(
        "n,PassengerId,user_id,width,acid,name,y/1,4,4,1,2,a,0/2,6,5,3,1,b,1/3,5,9,0,0,c,1"
    )
    choices = choose(table).choices
    assert choices.features == (3, 4)
    reasons = {0: "row number", 1: "identifier", 2: "identifier", 5: "text that hardly repeats"}
    assert reasons_left_out(table, choices) == reasons
    assert choose(table_of("n,x,y/1,5,0/2,3,1/3,4,1")).choices.features == (0, 1)


def test_a_kept_identifier_gets_a_warning():
    table = table_of("/".join(f"{842301 + 7919 * row},{row / 4},{row % 2}" for row in range(30)))
    choices = choose(table).choices
    assert (choices.features, identifier_suspects(table, choices)) == ((0, 1), (0,))
    assert "column 1 looks like" in column_notes(table, choices)[0].text


@pytest.mark.parametrize(
    ("typed", "features"),
    [("A, B,4", (0, 3)), ("2-3", (1,)), ("1", (2,)), ("1-3", (0, 1, 2)), ("D,d", (3,))],
)
def test_features_by_name_position_or_range(typed, features):
    table = table_of('"a, b",2-3,1,d,class/1,2,3,4,u/5,6,7,8,v')
    assert choose(table, Request(features=typed)).choices.features == features


@pytest.mark.parametrize(
    ("rows", "asked", "cause"),
    [
        ("x,class/1,a/2,A", Request(), "only one class"),
        ("s,t/a,b/c,d", Request(), "no column of numbers"),
        (BIRDS, Request(label="9"), "no column “9”"),
        (BIRDS, Request(label="1", positive="D"), "no class “D”. Choose among A, B and C"),
        (BIRDS, Request(positive="A", negative="a"), "both"),
        (BIRDS, Request(label="year", features="2-4"), "is the label"),
        (BIRDS, Request(label="year", features="year"), "is the label"),
    ],
)
def test_refusals(rows, asked, cause):
    with pytest.raises(InputError, match=f"^t.csv: .*{cause}"):
        choose(table_of(rows), asked)


def test_revising_keeps_what_is_not_given():
    table = table_of(BIRDS)
    choices = chosen(table, 0, ("A", "B"), (1,))
    assert revise(table, choices, Request()) == choices
    assert revise(table, choices, Request(negative="c")) == chosen(table, 0, ("A", "C"), (1,))
    assert revise(table, choices, Request(features="4")) == chosen(table, 0, ("A", "B"), (3,))


def test_a_new_label_trades_places_with_the_old():
    table = table_of(BIRDS)
    by_year = with_label(table, chosen(table, 2, ("m", "f"), (1, 3)), 3)
    assert by_year == chosen(table, 3, ("7", "8", "9"), (1,))
    assert with_label(table, by_year, 2) == chosen(table, 2, ("m", "f"), (1, 3))


def test_selection_accounts_for_every_row():
    table = table_of("x,unused,class/1,NA,a/O.5,1,a/3,1,b/NA,1,c/5,1,/6,1,b/?,1,b")
    choices = chosen(table, 2, ("a", "b"), (0,))
    selection = select(table, choices, removed=np.array([5, 6]))
    points = selection.dataset
    assert (points.cells.tolist(), points.classification.membership.tolist()) == (
        [[1], [3]],
        [1, 0],
    )
    assert (points.rows.tolist(), points.lines.tolist()) == ([0, 2], [2, 4])
    assert (selection.skipped.tolist(), selection.other_classes) == ([1, 4], 1)
    assert skip_reason(table, choices, 1) == "line 3: “O.5” in x is not a number"
    assert "line 6: class is empty" in row_notes(table, choices, selection)[0].text


def test_the_rest_is_named_if_it_is_one_class():
    table = table_of(BIRDS)
    assert (
        select(table, chosen(table, 0, ("A",), (1,))).dataset.classification.classes[0] == "not A"
    )
    assert select(table, chosen(table, 2, ("m",), (1,))).dataset.classification.classes[0] == "f"


def test_an_empty_table_selects_no_points():
    columns = tuple(Column(name, name, np.empty(0)) for name in "xzy")
    table = Table("New", columns, np.empty(0, np.intp))
    choices = chosen(table, 2, ("1", "-1"), (0, 1))
    assert select(table, choices).dataset.cells.shape == (0, 2)
    assert column_notes(table, choices) == []


def chosen(table, label, classes, features):
    return Choices(label, classes, features, guess_kinds(table))
