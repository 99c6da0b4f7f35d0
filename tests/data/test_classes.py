"""The classes of a column, and the rows that a plan selects."""

import numpy as np
import pytest
from analyses import document_of
from datasets import csv_text
from plans import BIRDS, table_of

from svmdesk.analysis.analysis import unsolved
from svmdesk.data.class_editing import with_class_renamed, with_new_class
from svmdesk.data.classes import ClassCount, classes_of, has_value, rows_of_class
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.data.kinds.registry import guess_kinds
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.request import Request
from svmdesk.data.selection import select
from svmdesk.data.table import Column, Table
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError
from svmdesk.phrasing.table_notes import column_notes, row_notes, skip_reason


def chosen(table, label, classes, features):
    return Plan(label, classes, features, guess_kinds(table))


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
    "pair", ["circle|square", "+|−", "o|x", "TRUE|unsure", "a|no", "ill|not ill", "10|9", "M|b"]
)
def test_the_positive_class_ignores_row_order(pair):
    positive, negative = pair.split("|")
    for first, second in ((positive, negative), (negative, positive)):
        plan = guess_plan(table_of(f"x,class/1,{first}/2,{second}")).plan
        assert plan.classes == (positive, negative)


def test_selection_accounts_for_every_row():
    table = table_of("x,unused,class/1,NA,a/O.5,1,a/3,1,b/NA,1,c/5,1,/6,1,b/?,1,b")
    plan = chosen(table, 2, ("a", "b"), (0,))
    selection = select(table, plan, removed=np.array([5, 6]))
    points = selection.dataset
    assert (points.cells.tolist(), points.classification.membership.tolist()) == (
        [[1], [3]],
        [1, 0],
    )
    assert (points.rows.tolist(), points.lines.tolist()) == ([0, 2], [2, 4])
    assert (selection.skipped.tolist(), selection.other_classes) == ([1, 4], 1)
    assert skip_reason(table, plan, 1) == "line 3: “O.5” in x is not a number"
    assert "line 6: class is empty" in row_notes(table, plan, selection)[0].text


def test_the_rest_is_named_if_it_is_one_class():
    table = table_of(BIRDS)
    assert (
        select(table, chosen(table, 0, ("A",), (1,))).dataset.classification.classes[0] == "not A"
    )
    assert select(table, chosen(table, 2, ("m",), (1,))).dataset.classification.classes[0] == "f"


def test_an_empty_table_selects_no_points():
    columns = tuple(Column(name, name, np.empty(0)) for name in "xzy")
    table = Table("New", columns, np.empty(0, np.intp))
    plan = chosen(table, 2, ("1", "-1"), (0, 1))
    assert select(table, plan).dataset.cells.shape == (0, 2)
    assert column_notes(table, plan) == []


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([*range(44), *"abcde"], Kind.TEXT),
        ([*range(45), *"abcde"], Kind.NUMBERS),  # a tenth, and no more
        ([*range(20), *"abcd" * 3], Kind.NUMBERS),
        ([*range(20), *["NA", "?", "n/a", "null", "nan"] * 9], Kind.NUMBERS),
        (["170 cm", "165.5cm", "NA"], Kind.MEASURES),
        (["36 months", "60 months"], Kind.MEASURES),
        (["170 cm", "1.7 m"], Kind.TEXT),
        (["1st", "2nd", "1st"], Kind.TEXT),
        (["True", "FALSE", "true"], Kind.TEXT),
        (["NA", ""], Kind.EMPTY),
    ],
)
def test_what_a_column_holds(cells, kind):
    table = read_text(csv_text([(1, cell) for cell in cells], "x,cells"), "t.csv")
    assert profile(table.columns[1]).kind is kind


def test_fifty_classes_are_taken_and_more_are_refused():
    def classes(count):
        table = table_of(csv_text([(k / 7, k) for k in range(count)] * 2, "x,class"))
        return guess_plan(table, Request(task="classify")).plan.classes

    assert classes(50) == tuple(map(str, range(50)))
    with pytest.raises(InputError, match="class, has more than 50 different") as refusal:
        classes(51)
    assert refusal.value.remedy.setting == "regress"


def test_classes_are_added_and_renamed():
    document = with_new_class(document_of("x,class\n1,no\n2,yes\n"), "  maybe so ")
    assert unsolved(document).points.classification.classes == ("no", "yes")
    document = with_class_renamed(document.with_point([5], "maybe so"), "yes", "Aye")
    points = unsolved(document).points
    assert (points.classification.classes, points.classification.membership.tolist()) == (
        ("Aye", "maybe so", "no"),
        [2, 0, 1],
    )
    for name, cause in (("NO", "already"), ("NA", "stands for a gap")):
        with pytest.raises(InputError, match=cause):
            with_new_class(document, name)
