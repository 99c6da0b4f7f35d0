"""Orange's three header rows."""

import pytest
from tables import cells, names, roles

TAB = (
    "name|kind|size|code|w|note\n"
    "string|big\\ one small|continuous|d|c|d\n"
    "|class|unit=cm|ignore|weight|meta\n"
    "#1|big one|1.200|7|1|x\n"
    "Bo|small|~|8|2|y\n"
)


@pytest.mark.parametrize("delimiter", "\t,")
def test_the_file_marks_its_class_and_what_to_ignore(delimiter, read):
    table = read(TAB.replace("|", delimiter))
    assert names(table) == ["name", "kind", "size", "code", "w", "note"]
    assert roles(table) == ["ignored", "label", None, "ignored", "ignored", "ignored"]
    assert [row[:3] for row in cells(table)] == [["#1", "big one", "1.2"], ["Bo", "small", "?"]]
    assert (table.lines.tolist(), table.doubts) == ([4, 5], ())
    assert [column.position for column in table.columns] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "text",
    [
        "Leaves\n\nx\ty\tz\nc\td\tc\n\tclass\n1.5\ta\t2\n",
        "x;y;z\n;;\nc;d;c\n;class;\n1,5;a;2\n",
        '"x","y","z"\n"c","d","c"\n"","class",""\n"1.5","a","2"\n',
    ],
)
def test_as_a_spreadsheet_saves_it(text, read):
    table = read(text)
    assert (cells(table), roles(table)) == ([["1.5", "a", "2"]], [None, "label", None])


def test_the_row_of_roles_may_be_empty(read):
    table = read("x\ty\nc\td\n\n1\ta\n2\tb\n")
    assert (cells(table), roles(table)) == ([["1", "a"], ["2", "b"]], [None, None])


def test_rows_of_letters_are_data(read):
    assert read("x\ty\nc\td\nm\tc\nc\td\nm\td\n").lines.tolist() == [2, 3, 4, 5]


def test_marks_in_a_header_of_one_line(read):
    table = read("mS#who,cD#kind,C#size,i#code,S#note,age\nAl,a,1.5,7,x,30\nBo,b,2,8,y,40\n")
    assert names(table) == ["who", "kind", "size", "code", "note", "age"]
    assert roles(table) == ["ignored", "label", None, "ignored", "ignored", None]
    assert table.columns[1].header == "cD#kind"
    assert names(read("C#size,D#kind\n1,a\n2,b\n")) == ["size", "kind"]


@pytest.mark.parametrize("header", ["C#4,D#4,c#5", "C#,c# skills,hired", "C#dev,Java,hired"])
def test_other_names_with_a_hash_are_kept(header, read):
    table = read(f"{header}\n1,2,a\n3,4,b\n")
    assert (names(table), roles(table)) == (header.split(","), [None] * 3)
