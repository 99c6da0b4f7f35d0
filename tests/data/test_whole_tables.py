"""The rules for several classes, text, units and gaps."""

import pytest
from analyses import analysis_of, document_of
from datasets import csv_text, passengers

from svmdesk.analysis.analysis import unsolved
from svmdesk.data import feature_rules
from svmdesk.data.choosing import Request, choose, revise
from svmdesk.data.class_editing import with_class_renamed, with_new_class
from svmdesk.data.first_picture import first_picture, with_label
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError
from svmdesk.phrasing.table_notes import table_notes


def table_of(text):
    return read_text(text.replace("/", "\n"), "t.csv")


def used(table, choices):
    return [table.columns[index].name for index in choices.features]


def notes_of(text, request):
    return {note.text: note for note in table_notes(unsolved(document_of(text, request)))}


def note_with(notes, words):
    (note,) = [note for text, note in notes.items() if words in text]
    return note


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


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ("s,t,x,z/a,u,1,1/b,v,2,2/a,v,3,2", "z"),  # a two-valued last column ends the doubt
        ("kind,x,z/a,1,5/a,2,6/b,3,7/b,4,8/c,5,9/c,6,1", "kind"),
        ("kind,x,sort/a,1,u/a,2,v/b,3,w/b,4,u/c,5,v/c,6,w", "sort"),
        ("name,x,z/a,1,5/b,2,6/c,3,7/d,4,5/e,5,6/f,6,7", "z"),
    ],
)
def test_the_label_among_several_classes(rows, label):
    table = table_of(rows)
    proposal = choose(table)
    assert (table.columns[proposal.choices.label].name, proposal.doubts) == (label, ())


def test_a_refusal_lists_every_two_valued_column():
    (doubt,) = choose(table_of("s,n,t,x/a,1,u,1/b,2,v,2/a,2,v,3")).doubts
    assert doubt.remedy.values == ("s", "n", "t")
    table = table_of("s,t,x/a,u,1/b,v,2/a,v,3")
    assert choose(table, Request(exclude="s")).doubts == ()


def test_fifty_classes_are_taken_and_more_are_refused():
    def classes(count):
        return choose(
            table_of(csv_text([(k / 7, k) for k in range(count)] * 2, "x,class"))
        ).choices.classes

    assert classes(50) == tuple(map(str, range(50)))
    with pytest.raises(InputError, match="class, has more than 50 different") as refusal:
        classes(51)
    assert refusal.value.remedy.setting == "label"


def test_text_is_used_when_asked_for_or_named():
    table = table_of(passengers())
    for request, names in [
        (Request(), "Age Fare Deck"),
        (Request(text=True), "Age Sex Fare Port Deck Alone"),
        (Request(text=True, exclude="port,6-7"), "Age Sex Fare"),
        (Request(features="Fare,Sex"), "Sex Fare"),
        (Request(features="Fare,Age"), "Fare Age"),
        (Request(features="Fare", text=True), "Sex Fare Port Alone"),
    ]:
        assert used(table, choose(table, request).choices) == names.split()
    revised = revise(table, choose(table).choices, Request(text=True, fill=True, exclude="Age"))
    assert (used(table, revised), revised.fill) == (["Sex", "Fare", "Port", "Deck", "Alone"], True)


def test_text_of_too_many_values_is_left_out_or_refused(monkeypatch):
    rows = [(k, f"w{k % 51}", f"v{k % 50}", f"n{k % 1500}", k % 2) for k in range(3000)]
    table = table_of(csv_text(rows, "x,many,few,name,class"))
    assert used(table, choose(table, Request(text=True)).choices) == ["x", "few"]
    assert used(table, choose(table, Request(features="many")).choices) == ["many"]
    with pytest.raises(InputError, match="name is text with over 1,000 different values"):
        choose(table, Request(features="name"))
    monkeypatch.setattr(feature_rules, "MAX_CELLS", 150_000)
    with pytest.raises(InputError, match="51 features, past the limit of 150,000 cells"):
        choose(table, Request(text=True))


def test_a_unit_is_dropped_only_on_request():
    text = "x,height,class\n1,170 cm,a\n2,180.5 cm,b\n3,,b\n"
    assert analysis_of(text).points.features == ("x",)
    for request in (Request(text=True), Request(features="x,height")):
        assert analysis_of(text, request).points.X.tolist() == [[1, 170], [2, 180.5]]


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
    plain = notes_of(text, Request(positive="yes"))
    assert note_with(plain, "Sex, Port and Alone (text)").remedy.setting == "text"
    assert note_with(plain, "rows skipped").remedy.setting == "fill"
    full = notes_of(text, Request(text=True, fill=True))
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


def test_a_drop_uses_everything_unless_there_is_a_plain_picture():
    table = table_of(passengers())
    full = first_picture(table)
    assert (used(table, full.choices)[:2], full.choices.fill, full.doubts) == (
        ["Age", "Sex"],
        True,
        (),
    )
    table = table_of("x,z,s,class/1,,a,u/2,3,b,v/3,4,a,v/5,1,b,u")
    plain = first_picture(table).choices
    assert (used(table, plain), plain.fill) == (["x", "z"], False)
    table = table_of("s,class/a,u/b,v/a,v/b,u")
    assert used(table, first_picture(table).choices) == ["s"]


def test_the_window_asks_which_column_holds_the_classes():
    rows = [
        (k / 2, ["single", "wed"][k % 2], 1 + k % 3 // 2, ["yes", "no"][k // 6], k % 5, k % 7)
        for k in range(12)
    ]
    table = table_of(csv_text(rows, "amount,personal_status,default,telephone,jobs,cars"))
    guess = first_picture(table)
    assert table.columns[guess.choices.label].name == "default"
    assert guess.doubts[0].remedy.values[:3] == ("default", "personal_status", "telephone")
    assert used(table, with_label(table, guess.choices, 3)) == [
        "amount",
        "personal_status",
        "default",
        "jobs",
        "cars",
    ]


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


def test_a_text_column_in_front_is_a_guess_while_the_last_could_hold_classes():
    rows = [("abc"[k % 3], k / 7, k % 15) for k in range(60)]
    (doubt,) = first_picture(table_of(csv_text(rows, "letter,x,edges"))).doubts
    assert doubt.remedy.values == ("letter", "edges")
