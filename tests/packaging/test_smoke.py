"""The smoke test's data have the properties that its checks rely on."""

import pytest
from smoke import CLUSTERS, ROWS, SAMPLES, Installation
from tables import cells, names

from svmdesk.cli.arguments import parse
from svmdesk.cli.evaluation import run_best
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.model.tuning import fits


@pytest.mark.parametrize("ending", ["mat", "parquet", "sav", "xlsx"])
def test_each_sample_file_holds_the_smoke_tests_rows(ending):
    table = read_table(SAMPLES / f"points.{ending}")
    assert [names(table), *cells(table)] == [list(map(str, row)) for row in ROWS]


def test_the_smoke_tests_search_starts_worker_processes(tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError("a worker was asked for")

    monkeypatch.setattr(fits, "in_subprocess", refuse)
    Installation("", "", tmp_path).write("clusters.csv", CLUSTERS)
    with pytest.raises(InputError, match="a worker"):
        run_best(parse(["best", str(tmp_path / "clusters.csv")]))
