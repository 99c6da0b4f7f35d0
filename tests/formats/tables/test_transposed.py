"""Tables with a column for each point."""

import io

import openpyxl
import pytest
from tables import cells, names

SIDEWAYS = "sample,s1,s2,s3,s4\nkind,ill,ill,well,well\nurea,1.5,2,3,4\niron,5,6,,8\n"
ROWS = [
    ["s1", "ill", "1.5", "5"],
    ["s2", "ill", "2", "6"],
    ["s3", "well", "3", ""],
    ["s4", "well", "4", "8"],
]


@pytest.mark.parametrize(
    "text",
    [
        SIDEWAYS,
        SIDEWAYS.replace(",", ";").replace(".", ","),
        "sep=,\n" + SIDEWAYS.replace("\n", ",,\n\n"),
        "Serum, morning\n# raw\n" + SIDEWAYS,
    ],
)
def test_text(text, read):
    table = read(text, transpose=True)
    assert (names(table), cells(table)) == (["sample", "kind", "urea", "iron"], ROWS)
    assert (table.lines.tolist(), table.transposed, table.doubts) == ([2, 3, 4, 5], True, ())
    assert table.columns[0].position is None
    assert [doubt.topic for doubt in read(text).doubts] == ["transpose"]


def test_a_sheet(read):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for line in SIDEWAYS.split():
        row = [float(cell) if cell[:1].isdigit() else cell for cell in line.split(",")]
        book.active.append([None, *row])
    book.save(content)
    table = read(content.getvalue(), transpose=True)
    assert (cells(table), table.lines.tolist()) == (ROWS, [3, 4, 5, 6])
    assert [doubt.topic for doubt in read(content.getvalue()).doubts] == ["transpose"]


def test_without_names_and_in_a_format_with_named_columns(read):
    assert cells(read("1.5,2,3\n0,1,0\n", transpose=True)) == [["1.5", "0"], ["2", "1"], ["3", "0"]]
    arff = "@attribute gene string\n@attribute a real\n@attribute b real\n@data\ng,1,2\nh,3,4\n"
    table = read(arff, transpose=True)
    assert (names(table), cells(table)) == (["gene", "g", "h"], [["a", "1", "3"], ["b", "2", "4"]])


@pytest.mark.parametrize(
    "text",
    [
        "gene,ALL,ALL,AML,AML\ng1,1.5,2,3,4\ng2,5,6,7,8\n",
        ",s1,s2,s3,s4\ng1,1.5,2,3,4\ng2,5,6,7,8\nclass,0,0,1,1\n",
        "kind,ill,ill,well,well\nsample,s1,s2,s3,s4\ng1,1.5,2,3,4\ng2,5,6,7,8\n",
    ],
)
def test_the_classes_may_stand_in_other_rows(text, read):
    assert [doubt.topic for doubt in read(text).doubts] == ["transpose"]
    assert read(text, header=True).doubts == ()


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b,c,d\nAl,1,1,2,2\nBo,5,6,7,8\n",
        ",left,left,right,right\nname,a,b,c,ill\nAl,1,2,3,0\nBo,5,6,7,1\nCy,2,3,4,0\nDi,6,7,8,1\n",
        "name,a,b,c,d\n,cm,cm,kg,kg\nAl,1,2,3,4\nBo,5,6,7,8\n",
    ],
)
def test_ordinary_tables_are_not_doubted(text, read):
    assert read(text).doubts == ()
