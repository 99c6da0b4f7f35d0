"""Tables of text, comments, cells that span lines, encodings and wide tables."""

import csv
import io

import numpy as np
import pytest
from tables import cells, names, roles

from svmdesk.data.spelling import any_number
from svmdesk.model.errors import InputError, Remedy

HEADER = ["cap", "smell", "place", "edible"]
ROWS = [
    ["flat", "none", "Zone 2 north", "yes"],
    ["bell", "foul", "old woods", "no"],
    ["flat", "foul", "Zone 2 north", "no"],
    ["bell", "none", "old woods", "yes"],
    ["flat", "?", "Zone 2 north", "yes"],
    ["bell", "foul", "field", "no"],
    ["cone", "none", "field", "yes"],
]


def written(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t| ")
@pytest.mark.parametrize("header", [[HEADER], []], ids=["header", "bare"])
@pytest.mark.parametrize(
    "above", ["", "Mushrooms\n\n", "# seen, or not\n", "Survey, 2024\n", "2024\n", "Finds|||\n"]
)
def test_a_table_of_text(delimiter, header, above, read):
    table = read(above.replace("|", delimiter) + written(header + ROWS, delimiter))
    assert (cells(table), table.doubts) == (ROWS, ())
    assert names(table) == (HEADER if header else [f"column {n}" for n in (1, 2, 3, 4)])


def test_a_first_row_of_text_may_have_a_value_of_its_own(read):
    assert cells(read(written(ROWS[::-1]))) == ROWS[::-1]


def test_a_header_of_text_may_be_repeated_or_commented(read):
    assert cells(read(written([HEADER, *ROWS, HEADER, *ROWS]))) == ROWS + ROWS
    assert names(read("# " + written([HEADER, *ROWS]))) == HEADER


def test_a_first_row_of_text_that_could_be_either(read):
    text = "smoker,ill\nsmoker,yes\nother,no\nsmoker,no\nother,yes\n"
    assert [doubt.topic for doubt in read(text).doubts] == ["header"]
    assert names(read(text, header=True)) == ["smoker", "ill"]
    assert read(text.replace("ill", "class")).has_header


def test_a_word_among_numbers_in_the_first_row(read):
    rows = [["low", "more", "bad"], ["low", "2", "bad"], ["high", "4", "good"]]
    rows += [["high", "2", "bad"], ["high", "more", "good"], ["low", "4", "good"]]
    assert cells(read(written(rows))) == rows


def test_first_rows_whose_only_number_is_missing(read):
    rows = [["a", "?", "yes"], ["b", "?", "no"], ["a", "3", "no"], ["b", "4", "yes"]]
    assert cells(read(written(rows))) == rows


@pytest.mark.parametrize("delimiter", ";|\t ")
def test_decimal_commas_do_not_split_for_being_regular(delimiter, read):
    rows = [["red", f"{n},5", "yes"] for n in range(5)]
    table = read("Homework, continued\n" + written([list("abc"), *rows], delimiter))
    assert table.columns[1].numbers.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]


def test_a_remark_above_rows_without_a_header(read):
    table = read("|1x3 Cross validator\n25, Private, 11th, <=50K.\n38, Local-gov, 9th, >50K.\n")
    assert (table.lines.tolist(), cells(table)[0]) == ([2, 3], ["25", "Private", "11th", "<=50K."])


def test_classes_in_front_without_a_name(read):
    table = read(";;; -*- Mode:Lisp -*-\n\nA,B\n\nSKY,1.5,2\nSKY,3,4\n;;; more\nPATH,5,6\n")
    assert (names(table), table.lines.tolist()) == (["column 1", "A", "B"], [5, 6, 8])
    assert roles(table) == ["label", None, None]
    with pytest.raises(InputError, match="header on line 1"):
        read("kind,x\nSKY,1,5\nSKY,3,5\nPATH,5,25\n")


@pytest.mark.parametrize("delimiter", ",;\t ")
def test_a_row_may_start_with_a_hash(delimiter, read):
    text = (
        "# run,2024,3\npart,x,y\n#1,1,2\n# a remark\nP2,3,4\n#3,NA,6\n# x,or,y\n#,7,8\nP5,9,10\n"
    ).replace(",", delimiter)
    table = read(text)
    assert names(table) == ["part", "x", "y"]
    assert [row[0] for row in cells(table)] == ["#1", "P2", "#3", "#", "P5"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("count", [3, 3000])
def test_cells_span_lines_in_any_column(delimiter, place, count, read):
    addresses = ["12 High St\nNew York", "4 Elm Rd\nNY, 10001", 'Flat 2\n# 5 "Oak"\n\n7 8 9']
    rows = [[str(n), str(n % 7), "ab"[n % 2]] for n in range(count)]
    for n, row in enumerate(rows):
        row.insert(place, addresses[n % 3])
    assert cells(read(written([list("pqrs"), *rows], delimiter))) == rows


@pytest.mark.parametrize(
    ("text", "number"),
    [("$ -", 0), (" US$\t-   ", 0), ("- €", 0), ("$ (1,200.50)", -1200.5), ("-", None)],
)
def test_accounting(text, number):
    assert any_number(text) == number


def test_positions_count_the_empty_columns(read):
    table = read(",,x,,y\n,,1,,a\n,,2,,b\n")
    assert [(column.name, column.position) for column in table.columns] == [("x", 2), ("y", 4)]


def test_the_encoding_is_reported_and_can_be_named(read):
    text = "рост;класс\n1;да\n2;нет\n"
    table = read(text.encode("cp1251"))
    assert (table.encoding, table.is_encoding_assumed) == ("Windows-1252", True)
    table = read(text.encode("cp1251"), encoding="cp1251")
    assert names(table) == ["рост", "класс"]
    assert (table.encoding, table.is_encoding_assumed) == ("cp1251", False)
    for encoding in ("utf-8", "utf-16"):
        assert read(text.encode(encoding)).encoding is None
    assert names(read(text.encode("utf-16-be"), encoding="UTF-16BE")) == ["рост", "класс"]


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (b"x,y\n1,a\n", "klingon", "not the name of a text encoding"),
        (b"x,y\n1,a\n", "hex", "not the name of a text encoding"),
        (b"x,y\n1,\xe4\n", "utf-8", "line 2 does not fit"),
        (b"x,y\n1,a\n", "utf-16", "not text in the encoding utf-16"),
        ("x,y\n1,a\n".encode("utf-16"), "cp1251", "not text in the encoding cp1251"),
        ("x,y\n1,ä\n".encode("utf-8-sig"), "cp1252", "marked as UTF-8"),
        ("x,y\n1,、\n".encode("shift_jis"), None, "unknown encoding"),
    ],
)
def test_a_wrong_encoding(content, encoding, cause, read):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content, encoding=encoding)
    assert refusal.value.remedy == Remedy("encoding")


def test_a_wide_table_with_one_name_throughout(read):
    numbers = np.random.default_rng(0).integers(100, size=(2, 10_000)) / 4
    table = read(written([["g"] * 10_000, *numbers.tolist()]))
    assert names(table)[-1] == "g (10000)"
    np.testing.assert_array_equal([column.numbers for column in table.columns], numbers.T)


@pytest.mark.parametrize("header", ["height", "body height", "height (cm)", None])
@pytest.mark.parametrize("column", [["185 cm", "170.5 cm", "NA", "9cm"], ["1,85 kg", "1,7 kg"]])
def test_one_column_with_a_unit_stays_whole(header, column, read):
    table = read("\n".join([header, *column] if header else column))
    assert (names(table), cells(table)) == ([header or "column 1"], [[cell] for cell in column])


@pytest.mark.parametrize(
    "text",
    [
        "height sex\n185 m\n170 m\n",
        "length unit\n185 cm\n170 cm\n",
        "185 cm\n" * 5000 + "2 ft\n",
    ],
    ids=["a class", "a column of units", "a late second word"],
)
def test_a_word_after_a_number_may_be_a_column(text, read):
    assert cells(read(text))[0][0] == "185"


def test_a_title_above_one_column_of_measures(read):
    table = read("Class of 2024\n\nheight\n185 cm\n170 cm\n162 cm\n")
    assert (names(table), table.lines.tolist()) == (["height"], [4, 5, 6])


def test_colour_codes_are_named_however_many(read):
    with pytest.raises(InputError, match="line 2 has a terminal's colour code"):
        read("x\n\x1b[31m1\x1b[0m\n")
