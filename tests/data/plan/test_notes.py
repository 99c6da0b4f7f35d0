"""Whatever a plan leaves out, fills or doubts gets a note."""

from analyses import analysis_of, document_of
from datasets import csv_text, passengers

from svmdesk.analysis.analysis import unsolved
from svmdesk.data.plan.request import Request
from svmdesk.phrasing.table_notes import table_notes


def notes_of(text, request):
    return {note.text: note for note in table_notes(unsolved(document_of(text, request)))}


def note_with(notes, words):
    (note,) = [note for text, note in notes.items() if words in text]
    return note


def test_na_is_a_class_only_if_it_is_named():
    text = "x,class\n1,EU\n2,NA\n3,AS\n4,NA\n5,\n"
    assert (
        note_with(notes_of(text, Request()), "“NA” in class is a gap").remedy.setting == "classes"
    )
    assert analysis_of(text, Request(positive="na", negative="EU")).points.classification.sizes == (
        1,
        2,
    )
    assert analysis_of(text, Request(positive="NA")).points.classification.sizes == (2, 2)
    assert analysis_of(text, Request(positive="EU")).points.classification.sizes == (1, 1)


def test_nothing_is_left_out_or_filled_without_a_note():
    text = passengers() + "P99x,3O,male,1,S,1,True,yse\n"
    plain = notes_of(text, Request(positive="yes", text=False, fill=False))
    assert note_with(plain, "Sex, Port and Alone (text)").remedy.setting == "text"
    assert note_with(plain, "rows skipped").remedy.setting == "fill"
    full = notes_of(text, Request())
    for words in (
        "Name (text that",
        "Sex, Port and Alone",
        "in Age with",
        "“3O” in Age of point 91 (line 92)",
        "“yse” (1)",
    ):
        assert note_with(full, words).brief


def test_a_shuffled_row_number_gets_a_warning():
    text = csv_text([(k * 7 % 30, k / 3, k % 4, k % 2) for k in range(30)], "n,x,z,class")
    assert note_with(notes_of(text, Request()), "n looks like a row number")
