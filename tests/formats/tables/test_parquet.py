"""Parquet."""

import io
import json

import numpy as np
import pytest
from arro3.core import Array, DataType, Table, fixed_size_list_array
from arro3.io import write_parquet
from tables import cells, names, roles

from svmdesk.data import limits
from svmdesk.formats.tables import parquet
from svmdesk.formats.tables.typed_columns import as_doubles
from svmdesk.model.errors import InputError

pytestmark = pytest.mark.usefixtures("in_process")


def content(columns, metadata=None, **options):
    file = io.BytesIO()
    write_parquet(Table.from_pydict(columns, metadata=metadata), file, **options)
    return file.getvalue()


TEXT = Array(["a", None, "b"], DataType.string())
WHOLE = Array([1, None, 19_727], DataType.int32())


@pytest.mark.parametrize(
    ("array", "shown"),
    [
        (Array([1.5, None, np.inf], DataType.float64()), ["1.5", "", ""]),
        (Array([5.1, None, -0.3], DataType.float32()), ["5.1", "", "-0.3"]),
        (WHOLE, ["1", "", "19727"]),
        (Array([True, None, False], DataType.bool()), ["TRUE", "", "FALSE"]),
        (TEXT, ["a", "", "b"]),
        (TEXT.cast(DataType.dictionary(DataType.int8(), DataType.string())), ["a", "", "b"]),
        (TEXT.cast(DataType.binary()), ["a", "", "b"]),
        (WHOLE.cast(DataType.date32()), ["1970-01-02", "", "2024-01-05"]),
        (
            WHOLE.cast(DataType.int64()).cast(DataType.timestamp("s", tz="UTC")),
            ["1970-01-01T00:00:01Z", "", "1970-01-01T05:28:47Z"],
        ),
        (WHOLE.cast(DataType.decimal128(10, 3)), ["1", "", "19727"]),
    ],
)
def test_types_and_nulls(array, shown, read):
    assert [row[0] for row in cells(read(content({"x": array})))] == shown


@pytest.mark.parametrize("compression", ["snappy", "zstd(1)", "gzip(6)"])
def test_rows_come_in_batches(compression, read, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_BATCH_ROWS", 4)
    table = read(content({"x": Array(np.arange(10.0))}, compression=compression))
    assert table.columns[0].numbers.tolist() == list(range(10))
    assert table.lines.tolist() == list(range(1, 11))


def test_lists_are_noted_and_an_index_is_ignored(read):
    lists = fixed_size_list_array(Array(np.arange(6.0)), 2)
    table = read(content({"v": lists, "x": WHOLE, "__index_level_0__": WHOLE}))
    assert (names(table), roles(table)) == (["x", "__index_level_0__"], [None, "ignored"])
    assert table.notes == ("Lists and records are not read: v.",)


@pytest.mark.parametrize(
    ("others", "index", "expected"),
    [
        (["size", "sick"], ["patient"], [None, None, "ignored"]),
        (["size", "sick"], ["site", "patient"], [None, None, "ignored", "ignored"]),
        (["size", "sick"], [{"kind": "range", "name": "size"}], [None, None]),
        (["size", "site"], ["species"], [None, None, None]),
        (["size"], ["sick"], [None, None]),
    ],
)
def test_a_named_pandas_index_is_ignored_unless_it_is_the_label(others, index, expected, read):
    words = Array(["a", "b", "a", "b"], DataType.string())
    numbers = {"size": Array(np.arange(4) + 0.5), "patient": Array(np.array([7, 3, 9, 4]))}
    stored = others + [name for name in index if isinstance(name, str)]
    metadata = {"pandas": json.dumps({"index_columns": index})}
    table = read(content({name: numbers.get(name, words) for name in stored}, metadata))
    assert roles(table) == expected


def test_verbatim_keeps_a_long_identifier(read):
    table = read(content({"id": Array([2**60 + 1], DataType.int64())}), verbatim=True)
    assert cells(table) == [["1152921504606846977"]]


def test_the_limits_hold(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="past the limit"):
        read(content({"x": WHOLE}))


def test_single_precision_reads_as_numpy_prints_it():
    chance = np.random.default_rng(0)
    singles = (chance.normal(size=5000) * 10.0 ** chance.integers(-9, 5, 5000)).astype(np.float32)
    assert as_doubles(singles).tolist() == [float(str(single)) for single in singles]
