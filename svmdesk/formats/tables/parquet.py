"""Reads Parquet, with arro3."""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.data.limits import check_shape, check_unpacked_size
from svmdesk.data.plan.headers import is_named_like_a_label
from svmdesk.data.plan.label import likely_labels
from svmdesk.data.table import Declared, Table
from svmdesk.data.wording import first_few
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.formats.tables.typed_columns import add_array, as_texts, start_table
from svmdesk.model.errors import InputError

if TYPE_CHECKING:
    from arro3.core import Array, DataType

_SIGNATURE = b"PAR1"
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_BATCH_CELLS = 1_000_000
_MIN_BATCH_ROWS = 1024
MAX_BATCH_ROWS = 16_384  # the size limit is checked per batch, so a batch must stay small


def is_parquet(data: bytes) -> bool:
    # A text file may start with the same letters, as the name of its first column.
    return data.startswith(_SIGNATURE) and (data.endswith(_SIGNATURE) or b"\0" in data[:1000])


def read_parquet(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(_read, data, reading, "Parquet file")


def _read(data: bytes, reading: Reading) -> Table:
    from arro3.core import DataType
    from arro3.io import read_parquet as read_batches

    schema = read_batches(BytesIO(data)).schema
    names = schema.names
    is_flat = [
        not DataType.is_nested(kind) or DataType.is_dictionary(kind) for kind in schema.types
    ]
    kept = [index for index, flat in enumerate(is_flat) if flat]
    if not kept:
        raise InputError("it has no column of single values. Give each feature its own column.")
    builder = start_table([names[index] for index in kept], reading)
    for cells, index in zip(builder.columns, kept, strict=True):
        cells.declared = _declared(schema.field(index).type)
    if nested := [name for name, flat in zip(names, is_flat, strict=True) if not flat]:
        builder.notes.append(f"Lists and records are not read: {first_few(nested)}.")
    batch_size = min(max(_MIN_BATCH_ROWS, _BATCH_CELLS // len(names)), MAX_BATCH_ROWS)
    rows = size = 0
    for batch in read_batches(BytesIO(data), batch_size=batch_size):
        check_shape(rows + batch.num_rows, len(kept))
        builder.add_lines(np.arange(rows, rows + batch.num_rows) + 1)
        rows += batch.num_rows
        for cells, index in zip(builder.columns, kept, strict=True):
            reading.progress(None)
            array = _dictionary_decoded(batch.column(index))
            size += array.nbytes
            check_unpacked_size(size)
            _add_column(cells, array)
    return _with_index_ignored(builder.finish(), _named_index(schema.metadata.get(b"pandas")))


def _declared(kind: "DataType") -> Declared:
    from arro3.core import DataType

    if DataType.is_timestamp(kind) or DataType.is_date(kind):
        return "date"
    return "category" if DataType.is_dictionary(kind) else None


def _named_index(pandas_metadata: bytes | None) -> list[str]:
    """The names of the columns that hold the DataFrame's index. A RangeIndex has no column."""
    try:
        entries = json.loads(pandas_metadata or b"")["index_columns"]
        return [entry for entry in entries if isinstance(entry, str)]
    except (ValueError, LookupError, TypeError):
        return []


def _with_index_ignored(table: Table, named: Collection[str]) -> Table:
    """Mark pandas' index columns as ignored, since they identify rows.

    A named index stays in use if it is the likeliest label, and either is named like a label or is
    the only candidate.
    """
    columns = list(table.columns)
    index = [
        i for i, c in enumerate(columns) if c.header in named or _PANDAS_INDEX.fullmatch(c.header)
    ]
    if not index:
        return table
    candidates = likely_labels(table, range(len(columns)))
    has_other_label = not set(candidates) <= set(index)
    for position in index:
        column = columns[position]
        is_label = candidates[:1] == [position] and not _PANDAS_INDEX.fullmatch(column.header)
        if not (is_label and (is_named_like_a_label(column) or not has_other_label)):
            columns[position] = replace(column, role="ignored")
    return replace(table, columns=tuple(columns))


def _dictionary_decoded(array: "Array") -> "Array":
    """Expand a dictionary-encoded array to its values. Other arrays are unchanged."""
    from arro3.core import DataType

    if DataType.is_dictionary(array.type) and array.type.value_type is not None:
        return array.cast(array.type.value_type)
    return array


def _add_column(cells: ColumnBuilder, array: "Array") -> None:
    from arro3.core import DataType

    kind = array.type
    if DataType.is_temporal(kind) or DataType.is_decimal(kind):
        cells.add_texts(as_texts(array.cast(DataType.string()).to_pylist()))
    elif DataType.is_numeric(kind) or DataType.is_boolean(kind):
        if array.null_count:  # NumPy arrays cannot hold nulls
            values = array.to_pylist()
            dtype = array.slice(0, 0).to_numpy().dtype
            gaps = np.array([value is None for value in values])
            add_array(cells, np.array([value or 0 for value in values], dtype), gaps)
        else:
            add_array(cells, array.to_numpy(), None)
    elif DataType.is_null(kind):
        cells.add_numbers(np.full(len(array), np.nan))
    else:
        cells.add_texts(as_texts(array.to_pylist()))
