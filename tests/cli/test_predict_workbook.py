"""`predict -o OUT.xlsx`, read back by openpyxl."""

import openpyxl
import pytest

from svmdesk.export import workbook

TEXTS = ["=1+1", "+cmd", "@SUM(A1)", "http://example.org", "<r>bold</r>", " padded "]


@pytest.fixture
def predict(run, write, tmp_path):
    run("fit", write("t.csv", "x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n"), "--save", tmp_path / "p.svmdesk")

    def to_workbook(text, name="out.xlsx"):
        return run("predict", tmp_path / "p.svmdesk", write("new.csv", text), "-o", tmp_path / name)

    return to_workbook


def test_text_and_codes_stay_text_and_numbers_are_numbers(predict, tmp_path):
    rows = (f"{k * 7:03},1.{k}0,{10**17 + k},{k},{t},4.0,{k}\n" for k, t in enumerate(TEXTS))
    assert predict("id,part,card,n,=note,x1,x2\n" + "".join(rows) + "123,,,,,,\n").status == 0
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    header, *found = sheet.values
    assert header[4:] == ("=note", "x1", "x2", "score", "predicted", "warning")
    assert found[1] == ("007", "1.10", "100000000000000001", 1, "+cmd", 4, 1, 0.5, 1, None)
    assert [row[4].strip() for row in found[:-1]] == [text.strip() for text in TEXTS]
    assert found[-1] == ("123", *[None] * 8, "every feature is missing")
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


def test_a_refusal_or_an_edited_workbook_leaves_the_file(predict, tmp_path, monkeypatch):
    path = tmp_path / "out.xlsx"
    assert [predict("x1,x2\n1,2\n").status for _ in range(2)] == [0, 0]
    before = path.read_bytes()
    with monkeypatch.context() as patch:  # packing a million rows in vain would take a minute
        patch.delattr("xlsxwriter.Workbook.close")
        assert "32,767 characters" in predict(f"note,x1,x2\n{'a' * 32_768},1,2\n").err
    monkeypatch.setattr(workbook, "MOST_ROWS", 1)
    assert "this table has 2. Save it as .csv" in predict("x1,x2\n1,2\n3,4\n").err
    assert path.read_bytes() == before and not list(tmp_path.glob(".svmdesk-*"))
    book = openpyxl.load_workbook(path)
    book.properties.lastModifiedBy = "Student 1"
    book.save(path)
    assert "not replaced" in predict("x1,x2\n1,2\n").err
    assert ".csv or .xlsx" in predict("x1,x2\n1,2\n", "out.ods").err
