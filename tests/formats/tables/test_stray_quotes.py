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
