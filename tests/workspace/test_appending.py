"""Pasted rows meet the table's columns by name or by order, or are refused with the cause."""

import numpy as np
import pytest
from analyses import document_of
from texts import as_csv, messages

from svmdesk.analysis.analysis import unsolved
from svmdesk.data.project import Project
from svmdesk.formats.saved.project import load_project, save_project
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.appending import with_pasted_rows
from svmdesk.workspace.opening import Source, open_source

TABLE = "who,class,a,b\nAl,yes,1,2\nBo,no,3,5\nCy,no,4,4\n"


def opened(text=TABLE):
    return open_source(Source(text), no_progress).document


@pytest.mark.parametrize(
    "text",
    [
        "7\t0.5\tyes\r\n8\t9\tno\r\n",
        "7,0.5,YES\n\n8,9,no",
        "7;0,5;+1\n8;9;-1\n",
        "7 0.5 yes\n8 9 no\n",
        "a\tb\tclass\n7\t0.5\tyes\n8\t9\tno\n",
        "first\tsecond\tkind\n7\t0.5\tyes\n8\t9\tno\n",
        "line\tB\tA\tClass\tξ\n2\t0.5\t7\tyes\t0\n3\t9\t8\tno\t0\n",
        "Di\tyes\t7\t0.5\nEd\tno\t8\t9\n",
    ],
)
def test_rows_as_people_copy_them(text):
    points = unsolved(with_pasted_rows(opened(), text)).points
    assert points.X.tolist() == [[1, 2], [3, 5], [4, 4], [7, 0.5], [8, 9]]
    assert points.classification.y.tolist() == [1, -1, -1, 1, -1]


def test_whole_rows_keep_their_text_through_a_project(tmp_path):
    document = with_pasted_rows(opened(), "Di\tyes\t7\t0.5\nEd\tno\t8\t\n")
    save_project(tmp_path / "p.svmdesk", Project(document))
    analysis = unsolved(load_project(tmp_path / "p.svmdesk").document)
    assert [analysis.table.columns[0].text(row) for row in (3, 4)] == ["Di", "Ed"]
    assert np.isnan(analysis.dataset.cells).any(axis=1).tolist() == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\t2\n", "2 cells, but a point needs 3"),
        ("1\t2\tyes\n1\t2\n", "Line 2 has 2 cells"),
        ("1\t2\tyse\n", "Line 1 has “yse” for class"),
        ("a\tb\tclass\n", "no row under it"),
        ("b\ta\tkind\n1\t2\tyes\n", "header must name"),
    ],
)
def test_what_does_not_fit_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        with_pasted_rows(opened(), text)


def test_two_possible_orders_are_not_guessed_between():
    document = opened("class,a,b\n1,2,3\n0,4,7\n1,1.5,2\n")
    assert unsolved(with_pasted_rows(document, "1\t5\t6\n")).points.X[-1].tolist() == [5, 6]
    with pytest.raises(InputError, match="column names"):
        with_pasted_rows(document, "1\t5\t0\n")


@pytest.mark.parametrize("text", ["Win 500 now", "call 5,6 or 7; now"])
@pytest.mark.parametrize("row", ["{}\tspam", '"{}",spam', 'text;class\n"{}";spam'])
def test_numbers_in_pasted_free_text_do_not_split_it(row, text):
    document = document_of(as_csv(["text", "class"], messages(20)))
    table = unsolved(with_pasted_rows(document, row.format(text))).table
    assert [column.text(20) for column in table.columns] == [text, "spam"]
