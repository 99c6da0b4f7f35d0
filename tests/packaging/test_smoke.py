"""The smoke test's samples hold the rows from which its answer was worked out."""

import pytest
from smoke import ROWS, SAMPLES
from tables import cells, names

from svmdesk.formats.registry import read_table


@pytest.mark.parametrize("ending", ["mat", "parquet", "sav", "xlsx"])
def test_a_sample_holds_the_rows(ending):
    table = read_table(SAMPLES / f"points.{ending}")
    assert [names(table), *cells(table)] == [list(map(str, row)) for row in ROWS]
