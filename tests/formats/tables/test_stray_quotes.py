"""Quotes that seem to open a cell of several lines, and those that really do."""

import csv
import io
import random

import pytest
from tables import cells

from svmdesk.formats.tables.delimited import body


def joined(rows, delimiter):
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("delimiter", "\t,;| ")
@pytest.mark.parametrize("seed", range(8))
def test_lines_that_have_the_tables_cells_are_rows(delimiter, seed, read, monkeypatch):
    monkeypatch.setattr(body, "BLOCK_SIZE", 100)
    chance = random.Random(seed)
    count = chance.choice([8, 30, 2000])
    rows = [[f"id{row}", str(row % 7), "ab"[row % 2], f"note{row}"] for row in range(count)]
    first, last = sorted(chance.sample(range(count), 2))
    rows[first][chance.choice([0, 3])] = '"loose'
    rows[last][chance.choice([0, 3])] = 'pipe3"'
    table = read(joined([["name", "size", "class", "note"], *rows], delimiter))
    assert (cells(table), table.lines.tolist()) == (rows, list(range(2, count + 2)))


@pytest.mark.parametrize("delimiter", "\t,")
def test_a_table_of_text_alone(delimiter, read):
    rows = [["ham", "hello"], ["spam", '"win now'], ["ham", "see you"], ["spam", 'a 40" screen']]
    assert cells(read(joined([["class", "message"], *rows], delimiter))) == rows


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("notes", [['"a', "b", "c"], ['"a', '"b', "c"], ['"', '"', "c"]])
def test_a_stray_quote_need_not_be_closed(notes, delimiter, read):
    rows = [[f"{row}.5", note, "xy"[row % 2]] for row, note in enumerate(notes)]
    assert cells(read(joined([["size", "note", "class"], *rows], delimiter))) == rows


def test_a_quoted_value_that_has_lost_its_closing_quote(read):
    table = read('"a","class"\n1,"no"\n2,"yes"\n3,"no\n4,"yes"\n')
    assert cells(table) == [["1", "no"], ["2", "yes"], ["3", "no"], ["4", "yes"]]


@pytest.mark.parametrize(
    "rows",
    [
        [["20", "yes", "12 High St\nFlat 2, York, UK"], ["31", "no", "1 Mill Lane\nBath"]],
        [["20", "Dear Sir,\nthanks, and goodbye", "yes"], ["31", "Hi", "no"]],
        [["good", "Nice food\nBut slow, sadly"], ["bad", "Cold"], ["good", "Fine"]],
    ],
)
def test_a_cell_of_several_lines_stays_one_cell(rows, read):
    text = io.StringIO()
    csv.writer(text).writerows([["a", "b", "c"][: len(rows[0])], *rows])
    assert cells(read(text.getvalue(), header=True)) == rows


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("noted", [(), (0, 5, 10, 15)])
def test_rows_that_leave_out_their_empty_last_cells_are_rows(noted, delimiter, read):
    rows = [[str(i), str(2 * i), "ab"[i % 2], "ok" * (i in noted)] for i in range(20)]
    rows[3][3], rows[7][3] = '"big', '12 inch"'
    short = [filter(None, row) for row in rows]
    assert cells(read(joined([["x", "y", "class", "note"], *short], delimiter))) == rows


PHRASES = ["Flat 2", "12 High St", "Leeds", "UK", "cough", "rest", 'a 40" screen', "see you", "4b"]


def prose(chance, delimiter, is_multiline):
    """An address or a note. Its lines often hold just as many separators as a row."""
    lines = (
        f"{delimiter} ".join(chance.choices(PHRASES, k=chance.randint(1, 4)))
        for _ in range(chance.randint(2, 4) if is_multiline else 1)
    )
    return "\n".join(lines)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("seed", [*range(10), 41, 86, 92, 102])
def test_what_the_csv_module_writes_is_read_back(delimiter, seed, read, monkeypatch):
    monkeypatch.setattr(body, "BLOCK_SIZE", 300)
    chance = random.Random(seed)
    share = chance.choice([0.1, 0.5, 1])
    makers = {
        "class": lambda row: ["no", "yes"][row % 2],
        "address": lambda _: prose(chance, delimiter, chance.random() < share),
        "note": lambda _: prose(chance, delimiter, chance.random() < share),
        "spend": lambda _: f"{chance.randrange(900)}.5",
        "name": lambda row: f"P{row}",
    }
    header = ["class", "address", *chance.sample(["note", "spend", "name"], chance.randint(0, 3))]
    chance.shuffle(header)
    rows = [[makers[name](row) for name in header] for row in range(chance.choice([12, 40, 300]))]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([header, *rows])
    assert cells(read(text.getvalue())) == rows


@pytest.mark.parametrize("address", ["Flat 2, 12 High St, Leeds\nUK", "Flat 2, 12, Leeds\nUK"])
def test_the_line_that_opens_the_quote_must_fit_the_columns_too(address, read):
    rows = [[f"{i} High St", f"{i}.5", ["no", "yes"][i % 2]] for i in range(20)]
    rows[8][0] = address
    text = io.StringIO()
    csv.writer(text).writerows([["address", "spend", "churn"], *rows])
    assert cells(read(text.getvalue())) == rows
