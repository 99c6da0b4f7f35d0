"""The spreadsheet formula: the cells that it reads, and what LibreOffice calculates from it."""

import csv
import io
import re

import numpy as np
import openpyxl
import pytest
from analyses import analysis_of
from datasets import blobs, blobs_csv, passengers
from spreadsheets import check_for_excel, last_columns, write_table

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.export.rule.formula import as_formula, formula_cells, is_formula_brief
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError


def training_rows(text, request):
    analysis = analysis_of(text, request)
    classes = [
        analysis.points.classification.classes[index]
        for index in analysis.classifier.training_classes
    ]
    return analysis, list(csv.reader(io.StringIO(text)))[1:], classes


def cases():
    """Each has a name, a model, some rows and their classes."""
    everything = Request(text=True, fill=True)
    yield "two classes", *training_rows(passengers(), everything)
    yield "three classes", *training_rows(passengers(("low", "mid'1", "top")), everything)
    wide = blobs_csv(*blobs(np.random.default_rng(0), 20, 60, 2))
    yield "wide", *training_rows(wide, Request())
    yield (
        "wide, filling gaps",
        *training_rows(re.sub(r"\n[^,]+", "\nNA", wide, count=3), everything),
    )
    codes = "".join(
        f"c{code},{'ny'[code % 2]}\n" for code in range(140)
    )  # more than one SWITCH takes
    yield "many categories", *training_rows(f"code,class\n{codes * 2}", Request(features="code"))
    for threshold, classes in [(0, "nnyyy"), (1.5, "nnnyy"), (-2.5, "nyyyy"), (1e-20, "nnnyy")]:
        analysis = analysis_of("x,class\n1,n\n3,y\n", hard=True, threshold=threshold)  # x − 2
        yield f"threshold {threshold}", analysis, [[-1], [-0.5], [2], [3.5], [9]], list(classes)
    analysis = analysis_of(blobs_csv(*blobs(np.random.default_rng(1), 60, 2, 5)))
    new = np.random.default_rng(0).normal(size=(400, 2)).round(2) * 3
    decisions = analysis.classifier.decide(new)
    assert (decisions.scores < 0).any()  # a winner that lost a pair
    yield "tied votes", analysis, new.tolist(), ["abcde"[index] for index in decisions.predicted]
    analysis = analysis_of('a,b,class\n1,,no\n1,1,no\n3,3,"say ""yes"""\n', Request(fill=False))
    yield from ambiguous_cells()
    yield gaps_that_training_lacked()
    yield "gap in row 2", analysis, [[1, ""], [1, 1], [3, 3]], ["#N/A", "no", 'say "yes"']


def gaps_that_training_lacked():
    """Only x0 decides, and its median is on the side of y. A 0 in its place would give n."""
    header = ",".join(f"x{j}" for j in range(30))
    rows = (f"{x},{'1,' * 29}{c},{'ny'[x > 1]}\n" for x in (0, 1, 8, 9, 9) for c in "uv")
    analysis = analysis_of(f"{header},c,class\n{''.join(rows)}", Request(features=f"{header},c"))
    assert is_formula_brief(analysis)
    cells = [("NA", "u"), (" n/a ", "u"), ("", "u"), ("?", "u"), (0, "NA"), ("0 kg", "u")]
    rows = [[x, *[1] * 29, c] for x, c in cells]
    return "new gaps in the brief formula", analysis, rows, [*"yyyyn", "#N/A"]


def ambiguous_cells():
    """The spreadsheet turns these texts into numbers, which the model would read differently."""
    moments = [["2024-03-01"], ["2024-03-01 09:30"], ["9:30"], ["3/1/2024"]]
    for width in (1, 70):  # the full and the brief formula
        header = ",".join(f"x{j}" for j in range(width))
        rows = (f"{','.join([str(x)] * width)},{'ny'[x > 1]}\n" for x in (0, 1, 50000, 90000))
        analysis = analysis_of(f"{header},class\n{''.join(rows)}", Request(features=header))
        rows = [row + [45352] * (width - 1) for row in [*moments, [45352]]]
        yield f"dates among {width} numbers", analysis, rows, ["#N/A"] * 4 + ["y"]
    text = "x,class\n" + "1,n\n2,n\n5,n\n5+,y\nmany,y\n" * 3
    for kind in ("category", "number"):
        analysis = analysis_of(text, Request(kinds=(f"x={kind}",)))
        yield f"5 and 5+ as {kind}", analysis, [[5], ["5+"], [2]], ["#N/A", "#N/A", "n"]


def test_libreoffice_calculates_the_models_classes(program, tmp_path):
    paths, expected = [], {}
    for number, (name, analysis, rows, classes) in enumerate(cases()):
        check_for_excel(formula := as_formula(analysis))
        header = ["x"] * len(rows[0])
        paths.append(write_table(tmp_path / f"{number}.csv", [header, *rows], formula))
        expected[name] = classes
    columns = last_columns(program("soffice"), paths, tmp_path)
    assert dict(zip(expected, columns, strict=True)) == expected


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("Title\nid,class,a,b\n7,yes,3,3\n8,no,1,1\n", ["C3", "D3"]),
        (",x,,z,class\n,3,,3,yes\n,1,,1,no\n", ["B2", "D2"]),
        ('"two\nlines",z,class\n3,3,yes\n1,1,no\n', ["A2", "B2"]),
        ('"x\n",z,class\n3,3,yes\n1,1,no\n', ["A2", "B2"]),
        ('"My data\n2024",,\n,,\nx,z,class\n3,3,yes\n1,1,no\n', ["A4", "B4"]),
        ('Title\n\n"x\n",z,class\n\n3,3,yes\n1,1,no\n', ["A5", "B5"]),
        ("x,z,class\n3,,yes\n3,3,yes\n1,1,no\n", ["A2", "B2"]),
    ],
)
def test_it_reads_the_files_first_row_of_data(text, cells):
    assert formula_cells(analysis_of(text)) == cells


def test_it_counts_the_empty_rows_and_columns_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line, row in enumerate([("x", "z", "class"), (3, 3, "yes"), (1, 1, "no")], 3):
        for letter, cell in zip("CDE", row, strict=True):
            book.active[f"{letter}{line}"] = cell
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert formula_cells(solved(unsolved(Document(table, guess_plan(table).plan)))) == ["C4", "D4"]


def test_a_formula_too_long_for_excel_is_refused():
    with pytest.raises(InputError, match="at most 8,192"):
        as_formula(analysis_of(blobs_csv(*blobs(np.random.default_rng(0), 20, 150, 3))))
