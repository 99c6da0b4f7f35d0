"""Delimited and LIBSVM text, as people save and type it."""

import csv
import io
import random

import numpy as np
import pytest
from tables import cells, names

from svmdesk.data import limits
from svmdesk.data.spelling import any_number, read_number
from svmdesk.data.table import ReadOptions
from svmdesk.formats.tables.delimited import body
from svmdesk.formats.tables.delimited import reader as delimited
from svmdesk.formats.tables.registry import read_table, read_text
from svmdesk.model.errors import InputError

ROWS = [["1.5", "2", "yes"], ["-3", "4.25", "no"], ["5", "6", "yes"]]
BODY = "1.5,2,yes\n-3,4.25,no\n5,6,yes\n"
CLEAN = "a,b,c\n" + BODY


def read(text, **options):
    return read_text(text, "t.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "first_line"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), 2),
        (CLEAN.replace(",", " ").replace(".", ","), 2),
        (CLEAN.replace(",", " \t  "), 2),
        (CLEAN.replace(",", " , "), 2),
        (CLEAN.replace("\n", "\r"), 2),
        (CLEAN.replace("\n", "\r\r\n"), 2),
        (CLEAN.replace("\n", ",,\n"), 2),
        (CLEAN.replace("-", "−"), 2),
        (CLEAN.replace("1.5", '"1,5"'), 2),
        (CLEAN + ",,\n\n# the end\n", 2),
        (CLEAN + "Total,12.25,\n", 2),
        (CLEAN.replace("no\n", "no\na,b,c\n#7,8,no\n"), 2),
        ("a,b,c,\n" + BODY, 2),
        ("a,b,c\n" + BODY.replace("\n", ",\n"), 2),
        ("# a,b,c\n" + BODY, 2),
        ("sep=;\n" + CLEAN.replace(",", ";"), 3),
        ("Homework 3, part 2\n\n" + CLEAN, 4),
        ("Results,,\nrun,7,\n,,\n" + CLEAN, 5),
        ("Sizes,,Kind\n" + CLEAN, 3),
        ('# a 5" disk, "so to say\n' + CLEAN, 3),
        ("a,b,c\ncm,kg,\n" + BODY, 3),
        ("```csv\n" + CLEAN + "```", 3),
        ("|a|b|c|\n|---|---|---|\n|1.5|2|yes|\n|-3|4.25|no|\n|5|6|yes|", 3),
    ],
)
def test_reads_like_the_clean_file(text, first_line):
    table = read(text)
    assert (names(table), cells(table), table.doubts) == (["a", "b", "c"], ROWS, ())
    assert table.lines[0] == first_line


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234,567.5", 1234567.5),
        ("1.234.567,5", 1234567.5),
        ("1\u00a0234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("-$5", -5),
        ("5,25 €", 5.25),
        ("(7)", -7),
        ("7-", -7),
        ("12.3%", 0.123),
        ("１．５", 1.5),
        ("1e−3", 0.001),
        *((text, None) for text in ["O.5", "1_0", "1..2", "2024-01-05", "1e999", "--1", "2²"]),
    ],
)
def test_spellings_of_a_number(text, number):
    assert any_number(text) == number


def test_the_mark_decides_an_ambiguous_number():
    assert (read_number("1,234", "."), read_number("1,234", ",")) == (1234, 1.234)


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ('x,y\n"1,234",a\n950,b\n', 1234),
        ("x;y\n1,234;a\n950;b\n", 1.234),
        ("x;y\n1.234;a\n950;b\n", 1234),
        ("x\ty\n1.200\ta\n950\tb\n", 1.2),
    ],
)
def test_two_readings_of_a_number_are_a_doubt(text, guess):
    table = read(text)
    assert [doubt.topic for doubt in table.doubts] == ["decimal"]
    assert "line 2" in table.doubts[0].problem
    assert table.columns[0].numbers[0] == guess
    assert read(text, decimal=",").doubts == ()


@pytest.mark.parametrize("delimiter", ";,")
def test_another_column_settles_the_decimal_mark(delimiter):
    table = read('x;z;y\n1.234;"0,5";a\n2.000;1;b\n'.replace(";", delimiter))
    assert (table.columns[0].numbers.tolist(), table.doubts) == ([1234, 2000], ())


def test_the_decimal_mark_may_show_only_at_the_end():
    table = read("x;y\n" + "7;1\n" * 30_000 + "1.200;0\n" + "7;1\n" * 30_000 + "2,5;0\n")
    assert table.columns[0].numbers[[0, 30_000, -1]].tolist() == [7, 1200, 2.5]
    assert table.doubts == ()


@pytest.mark.parametrize(
    ("first", "has_header", "in_doubt"),
    [
        ("0,1,target", True, False),
        ("2,NA,1", False, False),
        ("2,O.5,1", False, True),
        ("2.5,about 3,1", False, True),
        ("0,1,2", True, True),
    ],
)
def test_header_or_data(first, has_header, in_doubt):
    text = first + "\n3,3,1\n4,3,1\n1,1,0\n"
    table = read(text)
    assert (table.has_header, bool(table.doubts)) == (has_header, in_doubt)
    for header in (True, False):
        settled = read(text, header=header)
        assert (len(settled.lines), settled.doubts) == (4 - header, ())


def test_a_hash_may_name_the_first_column():
    assert names(read("#,x,y\n1,2,0\n2,3,1\n")) == ["#", "x", "y"]


def test_a_first_row_without_numbers_is_known_by_its_class():
    assert read("?,?,no\n" + BODY).lines.tolist() == [1, 2, 3, 4]
    assert names(read("a,b,c\nlost,gone,no\n" + BODY)) == ["a", "b", "c"]


def test_too_many_rows_are_refused_before_they_are_read():
    seen = []
    with pytest.raises(InputError, match="5,000,000 rows"):
        read_text("1,0\n" * 5_100_000, "t", progress=seen.append)
    assert set(seen) == {0}


def test_names_are_unique_and_never_empty():
    assert names(read("x,x,,x (2)\n1,2,3,4\n")) == ["x", "x (3)", "column 3", "x (2)"]
    assert names(read(BODY)) == ["column 1", "column 2", "column 3"]


def test_row_names_without_a_header_cell():
    assert names(read('"x" "y"\n"1" 2.5 "a"\n"2" 3.5 "b"\n')) == ["column 1", "x", "y"]


def test_a_short_row_is_padded_and_reported():
    table = read(CLEAN + "7,no\n")
    assert cells(table)[-1] == ["7", "no", ""]
    assert "Line 5" in table.notes[0]


def test_a_cell_may_span_lines():
    table = read('a,b\n1,"two\nlines"\n2,one\n')
    assert (cells(table)[0], table.lines.tolist()) == (["1", "two\nlines"], [2, 4])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n,,\n", "empty"),
        ("a,b,c\n", "no rows"),
        (CLEAN + "1,5,2,no\n", "line 5 has 4 cells"),
        ("a,b,c\n1,5,2,5,no\n3,5,2,5,yes\n", "header on line 1"),
        (CLEAN + '1,"2\n' + BODY, "line 5 opens a quote"),
        (CLEAN + '1,"2,no\n3,4,no\n1,"2,no\n', "line 7 opens a quote"),
        ('[{"a": 1}]', "JSON"),
        (CLEAN + "7,8,n\0o\n", "line 5 has a control character"),
        (CLEAN + "7,8,\x1b[31mno\n", "line 5 has a terminal's colour code"),
        ("1 1:1\n-1 2000000000:1\n", "line 2 .* 1,000,000 features"),
        ("1 1:1\n1,2 1:3\n", "line 2 has several labels, “1,2”"),
        ("10,200 1:1\n3 1:3\n", "line 1 has several labels"),
        ("1 1:1 1:2\n", "twice"),
        ("1 1:1\n1 2:1\n-1 1:2 oops\n", "line 3"),
        pytest.param(("1," * 50_002 + "1\n") * 2, "50,000 features", id="wide"),
    ],
)
def test_refusals_name_the_file_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"^t.csv: .*{cause}"):
        read(text)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CELLS", "MAX_BYTES"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="past the limit"):
        read(CLEAN)


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm(first):
    table = read(f"# note\n+1 {first}:0.5 {first + 2}:2 # why\n\n-1\n-1 qid:3 {first + 1}:x\n")
    assert names(table) == ["label", *(str(first + offset) for offset in range(3))]
    assert cells(table) == [["1", "0.5", "0", "2"], ["-1", "0", "0", "0"], ["-1", "0", "x", "0"]]
    assert (table.sparse, table.lines.tolist()) == (True, [2, 4, 5])


def test_clock_times_are_not_libsvm():
    assert not read("x time\n1 10:30\n2 11:45\n").sparse


def test_verbatim_keeps_spellings(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("id,x\n007,1.50\n")
    table = read_table(path, verbatim=True)
    assert (cells(table), table.columns[1].numbers[0]) == ([["007", "1.50"]], 1.5)


def test_an_empty_line_in_a_single_column_is_a_missing_value():
    assert cells(read("x\n1\n\n3\n\n")) == [["1"], [""], ["3"]]
    assert cells(read("x\n1,5\n2,5\n", decimal=",")) == [["1.5"], ["2.5"]]


def test_the_callback_sees_progress_and_cancels():
    seen = []

    def progress(fraction):
        seen.append(fraction)
        if fraction and fraction > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        read_text("a,b,c\n" + BODY * 30_000, "t", progress=progress)
    assert len(set(seen)) > 3
    known = seen[next(step for step, fraction in enumerate(seen) if fraction) :]
    assert known == sorted(known)


@pytest.mark.parametrize("seed", range(60))
def test_any_dialect_reads_back(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(body, "BLOCK_SIZE", 64)
    monkeypatch.setattr(body, "BLOCK_SIZE_PER_COLUMN", 64)
    monkeypatch.setattr(delimited, "SAMPLE_SIZE", 64)
    chance = random.Random(seed)
    delimiter, mark = chance.choice(",;\t| "), chance.choice(".,")
    count, width = chance.choice([3, 40, 400]), chance.randint(1, 4)
    numbers = np.random.default_rng(seed).normal(size=(count, width)) * 10.0 ** chance.randint(
        -6, 6
    )
    numbers[2:][numbers[2:] > 2 * numbers.std()] = np.nan
    labels = [chance.choice(["Größe", "a, b; c", 'say "x"']) for _ in range(count)]
    rows = [
        [*(repr(number).replace(".", mark) for number in row), label]
        for row, label in zip(numbers.tolist(), labels, strict=True)
    ]
    header = [[*"wxyz"[:width], "kind"]] if chance.random() < 0.5 else []
    ending = chance.choice(["\n", "\r\n", "\r"])
    text = io.StringIO(newline="")
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    lines = []
    for row in header + rows:
        if chance.random() < 0.02:
            text.write(chance.choice(["", "# a remark", delimiter * width]) + ending)
        writer.writerow(row)
        lines.append(text.getvalue().count(ending))
    path = tmp_path / "table"
    path.write_bytes(
        text.getvalue().encode(chance.choice(["utf8", "utf-8-sig", "utf16", "cp1252"]))
    )

    table = read_table(path)

    read_back = np.column_stack([column.numbers for column in table.columns[:-1]])
    np.testing.assert_array_equal(read_back, numbers)
    assert [row[-1] for row in cells(table)] == labels
    assert (table.lines.tolist(), table.doubts) == (lines[len(header) :], ())
