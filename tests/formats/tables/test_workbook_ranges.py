"""Merged cells, and formulas without saved values."""

import io
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text
from tables import cells, names
from workbooks import xlsx

from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.model.errors import InputError
from svmdesk.phrasing.table_notes import column_notes, reading_notes

pytestmark = pytest.mark.usefixtures("in_process")


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def write_xlsx(rows, merges=()):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    for top, left, bottom, right in merges:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book)


def write_xls(rows, merges=()):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Daten α", cell_overwrite_ok=True)
    for top, left, bottom, right in merges:
        sheet.merge(top, bottom, left, right)
    for line, row in enumerate(rows):
        for position, value in enumerate(row):
            if isinstance(value, str) and value.startswith("="):
                sheet.write(line, position, xlwt.Formula(value[1:]))
            elif value is not None:
                sheet.write(line, position, value)
    return saved(book)


def write_ods(rows, merges=()):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(odf_table.Table(name="Empty"))
    book.spreadsheet.addElement(sheet := odf_table.Table(name="Data"))
    spans = {(top, left): (bottom - top, right - left) for top, left, bottom, right in merges}
    for line, row in enumerate(rows):
        sheet.addElement(element := odf_table.TableRow())
        for position, value in enumerate(row):
            if value is None:
                cell = odf_table.CoveredTableCell()
            elif not isinstance(value, str):
                cell = odf_table.TableCell(valuetype="float", value=value)
            elif value.startswith("="):
                cell = odf_table.TableCell(formula=f"of:{value}")
            else:
                cell = odf_table.TableCell(valuetype="string")
                cell.addElement(odf_text.P(text=value))
            if span := spans.get((line, position)):
                cell.setAttribute("numberrowsspanned", span[0] + 1)
                cell.setAttribute("numbercolumnsspanned", span[1] + 1)
            element.addElement(cell)
    return saved(book)


WRITERS = [write_xlsx, write_xls, write_ods]


@pytest.mark.parametrize("write", WRITERS)
def test_a_merged_cell_counts_in_each_of_its_rows(write, read):
    rows = [
        [],
        [None, "A title over all columns"],
        [None, "class", "Size"],
        [None, None, "width", "height"],
        [None, "ash", 1.5, 7],
        [None, None, 2.5, None],
        [None, "elm", 3.5, 8],
        [],  # merged into the row above, to make it taller
        [None, None, 4.5, 9],
        [None, None, 5.5, 6],
    ]
    merges = [(1, 1, 1, 3), (2, 1, 3, 1), (2, 2, 2, 3), (4, 1, 5, 1), (4, 3, 5, 3), (6, 1, 8, 1)]
    table = read(write(rows, merges))
    assert names(table) == ["class", "width", "height"]
    assert [" ".join(row) for row in cells(table)] == [
        *("ash 1.5 7", "ash 2.5 7", "elm 3.5 8", "elm 4.5 9", " 5.5 6")
    ]


@pytest.mark.parametrize("units", [("cm", "kg"), ("cm", "cm"), ("standing", "at birth")])
@pytest.mark.parametrize("values", [(170, 180.5, 165, 190), ("low", "high", "high", "low")])
def test_a_name_merged_down_beside_units_leaves_the_header_on_top(units, values, read, in_process):
    body = [[value, value, "ab"[row % 2]] for row, value in enumerate(values * 2)]
    table = read(write_xlsx([["height", "weight", "class"], units, *body], [(0, 2, 1, 2)]))
    assert names(table) == ["height", "weight", "class"]
    assert cells(table) == [list(map(str, row)) for row in body]


@pytest.mark.parametrize("write", WRITERS)
def test_classes_merged_across_a_transposed_table(write, read):
    rows = [["Title"], ["class", "ash", None, "elm", None], ["width", 1.5, 2.5, 3.5, 4.5]]
    table = read(write(rows, [(0, 0, 0, 4), (1, 1, 1, 2), (1, 3, 1, 4)]), transpose=True)
    assert cells(table) == [["ash", "1.5"], ["ash", "2.5"], ["elm", "3.5"], ["elm", "4.5"]]


@pytest.mark.parametrize("write", WRITERS)
def test_formulas_without_values_are_named_as_such(write, read):
    rows = [[size, "=1+1", "ab"[size % 2]] for size in (3, 8, 5, 6)]
    table = read(write([["size", "area", "kind"], *rows]))
    plan = guess_plan(table).plan
    assert plan.features == (0,)
    assert "Formulas in area have no saved values" in reading_notes(table)[-1].text
    assert column_notes(table, plan)[0].text == "Left out: area (uncalculated formulas)."
    with pytest.raises(InputError, match=r"area has no values.*recalculate"):
        guess_plan(table, Request(features="area"))


@pytest.mark.parametrize("write", WRITERS)
def test_formulas_outside_the_cells_with_values_are_kept(write, read):
    rows = [["=1", 1.5, 7, "=1"], ["=1", 2.5, 8, "=1"], [None, "=1", "=1"]]
    table = read(write(rows))
    gap = "(uncalculated formula)"
    assert cells(table) == [[gap, "1.5", "7", gap], [gap, "2.5", "8", gap], ["", gap, gap, ""]]
    assert [column.position for column in table.columns] == [0, 1, 2, 3]


def test_formulas_in_a_row_of_totals_need_no_warning(read):
    rows = [["kind", "size"], ["a", 1.5], ["b", 2.5], ["a", 3.5], ["Total", "=SUM(B2:B4)"]]
    table = read(write_xlsx(rows))
    assert len(table.lines) == 3
    assert not any("Formulas" in note.text for note in reading_notes(table))


def test_no_other_column_replaces_a_label_of_formulas(read):
    table = read(write_xlsx([["a", "b", "kind"], *([n, n % 3, "=A2>1"] for n in range(2, 9))]))
    with pytest.raises(InputError, match="Formulas in kind have no saved values"):
        guess_plan(table)


@pytest.mark.parametrize(
    ("results", "recalculates", "shown"),
    [
        (["<v>0</v>", "<v>0</v>"], True, ["(uncalculated formula)"] * 2),  # as XlsxWriter saves
        (["<v>0</v>", "<v>0</v>"], False, ["0", "0"]),
        (["<v>0</v>", "<v>4</v>"], True, ["0", "4"]),
        (["<v>4</v>", ""], False, ["4", "(uncalculated formula)"]),
    ],
)
def test_saved_results_are_told_from_placeholders(results, recalculates, shown, read):
    rows = "".join(f"<row><c><v>1.5</v></c><c><f>A1</f>{result}</c></row>" for result in results)
    flag = b'<calcPr fullCalcOnLoad="1"/>' if recalculates else b""
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(xlsx(rows))) as plain, zipfile.ZipFile(content, "w") as out:
        for name in plain.namelist():
            out.writestr(name, plain.read(name).replace(b"</workbook>", flag + b"</workbook>"))
    assert [row[1] for row in cells(read(content.getvalue()))] == shown


def test_a_formula_may_give_empty_text(read):
    rows = '<row><c><v>1</v></c><c t="str"><f>""</f><v></v></c><c><v>2</v></c></row>' * 2
    assert reading_notes(read(xlsx(rows))) == []


def test_empty_text_is_a_real_result_in_an_xls_file_that_was_calculated(read):
    content = write_xls([["size", "flag", "kind"], [1.5, '=""', "a"], [2.5, '=""', "b"]])
    # Relabel the unneeded DSF record as RecalcId, which spreadsheet programs write.
    calculated = content.replace(b"\x61\x01\x02\0", b"\xc1\x01\x02\0")
    assert cells(read(content))[0][1] == "(uncalculated formula)"
    assert cells(read(calculated))[0][1] == ""
