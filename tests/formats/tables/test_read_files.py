"""Workbooks, and files that are not what they should be."""

import os
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
import xlwt
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text

from svmdesk.data import limits
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.selection import select
from svmdesk.data.table import ReadOptions
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError, Remedy
from svmdesk.phrasing.table_notes import column_notes, row_notes

pytestmark = pytest.mark.usefixtures("in_process")

SHEETS = {
    "Data": [["Results"], [], ["x", "z", "y"], [1.5, "2,5", "a"], [], [3, "NA", "b"]],
    "Other": [["p", "q"], [7, 8]],
}


def write_xlsx(path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in SHEETS.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None, *row])
    book.save(path)


def write_xls(path):
    book = xlwt.Workbook()
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for position, cell in enumerate(row):
                sheet.write(line, position, cell)
    book.save(path)


def write_ods(path):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in SHEETS.items():
        sheet = odf_table.Table(name=name)
        for row in rows:
            element = odf_table.TableRow()
            for value in row:
                if isinstance(value, str):
                    cell = odf_table.TableCell(valuetype="string")
                    cell.addElement(odf_text.P(text=value))
                else:
                    cell = odf_table.TableCell(valuetype="float", value=value)
                element.addElement(cell)
            sheet.addElement(element)
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_a_workbook_is_known_by_its_content(write, tmp_path):
    path = tmp_path / "book.csv"
    write(path)
    table = read_table(path)
    columns = {column.name: [column.text(0), column.text(1)] for column in table.columns}
    assert columns == {"x": ["1.5", "3"], "z": ["2.5", "NA"], "y": ["a", "b"]}
    assert (table.lines.tolist(), table.sheet, table.sheets) == ([4, 6], "Data", tuple(SHEETS))
    assert read_table(path, ReadOptions(sheet="other")).columns[1].numbers.tolist() == [8]
    with pytest.raises(InputError, match="no sheet “absent”") as refusal:
        read_table(path, ReadOptions(sheet="absent"))
    assert refusal.value.remedy == Remedy("sheet", ("Data", "Other"))


def test_an_empty_sheet(tmp_path):
    openpyxl.Workbook().save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="is empty"):
        read_table(tmp_path / "book.xlsx")


def test_an_archive_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(200_000))
    with pytest.raises(InputError, match="unpacks past the limit"):
        read_table(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\x7fELF\x02\x01\0\0", "binary"), (b"PK\x03\x04 cut", "damaged")],
)
def test_files_that_hold_no_table(content, cause, tmp_path):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=f"^f: .*{cause}"):
        read_table(tmp_path / "f")


def test_paths_that_cannot_be_read(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"no such file in .*{tmp_path.name}"):
        read_table(Path("f"))

    def deny(*_):
        raise PermissionError

    (tmp_path / "f").touch()
    with monkeypatch.context() as patch, pytest.raises(InputError, match="permission"):
        patch.setattr(Path, "open", deny)  # root may read any file
        read_table(tmp_path / "f")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_pipe_is_not_read_to_its_end_past_the_limit(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with ThreadPoolExecutor() as threads:
        threads.submit(pipe.write_bytes, b"x,y\n1,2\n")
        assert read_table(pipe).columns[1].numbers.tolist() == [2]
        writing = threads.submit(pipe.write_bytes, b"1,2\n" * 2_000_000)
        with pytest.raises(InputError, match="past the limit of 1 GB"):
            read_table(pipe)
    assert isinstance(writing.exception(), BrokenPipeError)


def test_utf8_wins_over_windows_1252(tmp_path):
    (tmp_path / "f").write_text("x,y\n1,郴沪嘎炒\n2,b\n", encoding="utf-8")
    assert read_table(tmp_path / "f").columns[1].text(0) == "郴沪嘎炒"


@pytest.mark.parametrize("seed", range(4))
def test_mutated_bytes_give_a_table_or_a_refusal(seed, tmp_path):
    chance = random.Random(seed)
    path = tmp_path / "f"
    write_xlsx(path)
    originals = [
        path.read_bytes(),
        b'Title\n# c\nx,y,class\n1.5,"2",a\n3,4,b\n5,NA,a\n',
        b"sep=;\n1,5;2;1\n3;4.000;0\n",
        b"+1 1:0.5 3:2\n-1 2:1\n",
        b"x y\n1 0\n2 1\n",
        b"",
    ]
    pieces = [*(bytes([byte]) for byte in b',;\t |"\n\n\r#:.-019ex%'), b"# ", b"\xff", b"\xc2\xb2"]
    drawn = 0
    for _ in range(300):
        data = bytearray(chance.choice(originals))
        for _ in range(chance.randint(1, 12)):
            start = chance.randint(0, len(data))
            piece = chance.choice(pieces) if chance.random() < 0.95 else chance.randbytes(2)
            data[start : start + chance.choice([0, 1, 1, 4])] = piece
        path.write_bytes(data)
        options = ReadOptions(None, chance.choice([None, True, False]), chance.choice([None, ","]))
        try:
            table = read_table(path, options, verbatim=chance.random() < 0.2)
            assert {len(column.numbers) for column in table.columns} == {len(table.lines)}
            plan = guess_plan(table).plan
        except InputError as error:
            assert str(error).startswith("f: ")
            continue
        selection = select(table, plan)
        used = selection.dataset.count + len(selection.skipped) + selection.other_classes
        assert used == len(table.lines)
        assert all(row_notes(table, plan, selection) + column_notes(table, plan))
        drawn += 1
    assert drawn > 10


COVER = [["Leaf survey"], ["Author", "A. Smith"], ["Version", 2], ["Rows", 4]]
GLOSSARY = [["name", "type", "meaning"], ["x", "real", "length"], ["z", "real", "width"]]
GLOSSARY += [["w", "real", "mass"], ["y", "text", "kind"]]
NUMBERS = [["x", "y"], [1, "a"], [2, "b"], [3, "a"], [4, "b"]]
WORDS = [["cap", "y"], ["flat", "a"], ["bell", "b"], ["flat", "b"], ["bell", "a"]]


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path / "book.xlsx")
    return path / "book.xlsx"


@pytest.mark.parametrize("front", [[], [["Read me"], ["See the next sheet."]], COVER, GLOSSARY])
@pytest.mark.parametrize("data", [NUMBERS, WORDS])
def test_the_first_visible_sheet_that_holds_a_table(front, data, tmp_path):
    path = workbook(tmp_path, ["Old"], Front=front, Old=NUMBERS, Data=data, Later=NUMBERS)
    table = read_table(path)
    assert (table.sheet, table.lines.tolist()) == ("Data", [2, 3, 4, 5])


def test_without_a_table_the_sheets_are_listed(tmp_path):
    path = workbook(tmp_path, ["Old"], Front=[["Read me"], ["Soon."]], Empty=[], Old=NUMBERS)
    with pytest.raises(InputError, match="none of its visible sheets") as refusal:
        read_table(path)
    assert refusal.value.remedy == Remedy("sheet", ("Front", "Empty", "Old"))


def test_positions_and_hashes_in_a_sheet(tmp_path):
    rows = [["part", None, "x"], ["#1", None, 1], ["# a remark"], ["P2", None, 2]]
    table = read_table(workbook(tmp_path, Data=[[None, None, *row] for row in rows]))
    assert [column.position for column in table.columns] == [2, 4]
    assert table.lines.tolist() == [2, 4]
