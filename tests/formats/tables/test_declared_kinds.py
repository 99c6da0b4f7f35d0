"""What a file declares about a column comes before any guess."""

from datetime import date

import pandas as pd
import pyreadstat
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from tables import cells, read_content

from svmdesk.data.kinds.registry import guess_kinds
from svmdesk.formats.tables.registry import read_table


def kinds(table):
    return [kind.name for kind in guess_kinds(table)]


def test_arff_declares_categories_their_case_and_the_order_of_a_date(tmp_path):
    table = read_content(
        tmp_path,
        "@relation r\n@attribute a {1,2}\n@attribute b numeric\n@attribute c date dd/MM/yyyy\n"
        "@attribute d {big,Big,small}\n@data\n1,1,01/02/2024,big\n2,2,?,Big\n1,3,?,small\n",
    )
    assert kinds(table) == ["category", "number", "date", "category"]
    assert date.fromisoformat(cells(table)[0][2]) == date(2024, 2, 1)
    assert guess_kinds(table)[3].keeps_case


@pytest.mark.parametrize("header", ["a\tb\ty\nd\tc\td\n\t\tclass", "D#a\tC#b\tcD#y"])
def test_orange_declares_categories(tmp_path, header):
    table = read_content(tmp_path, f"{header}\n1\t1\tno\n2\t2\tyes\n")
    assert kinds(table) == ["category", "number", "category"]


def test_spss_declares_categories_by_measure_and_by_value_labels(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({name: [1.0, 2.0] for name in "abc"}),
        tmp_path / "f.sav",
        variable_measure={"a": "nominal", "b": "scale"},
        variable_value_labels={"c": {1: "2019", 2: "2020"}},
    )
    assert kinds(read_table(tmp_path / "f.sav")) == ["category", "number", "category"]


def test_parquet_declares_categories_and_dates(tmp_path):
    numbers = Array([1, 2], DataType.int64())
    columns = {
        "a": numbers.cast(DataType.dictionary(DataType.int32(), DataType.int64())),
        "b": numbers,
        "c": numbers.cast(DataType.timestamp("s")),
    }
    write_parquet(Table.from_pydict(columns), tmp_path / "f.parquet")
    assert kinds(read_table(tmp_path / "f.parquet")) == ["category", "number", "date"]
