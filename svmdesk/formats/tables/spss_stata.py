"""Reads the data files of SPSS (.sav, .zsav) and Stata (.dta), with pyreadstat."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np

from svmdesk.data.limits import check_shape, check_unpacked_size
from svmdesk.data.table import Column, Table
from svmdesk.data.value_labels import shows_labels, with_value_labels
from svmdesk.data.wording import first_few, quoted
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.formats.tables.typed_columns import add_array, as_texts, start_table
from svmdesk.model.errors import InputError, Remedy

# A pyreadstat reader. It returns each variable's cells, and the file's metadata.
Load = Callable[..., tuple[dict[str, list[Any]], Any]]

# Stata up to 12 starts with the format's number, the byte order and two fixed bytes.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0")
_SPSS = re.compile(rb"\$FL[23].{60}(?:[\x02\x03]\0\0\0|\0\0\0[\x02\x03])", re.DOTALL)
BLOCK_CELLS = 2_000_000
_ENCODING_FAILURE = re.compile(r"encoding|character set|byte sequence", re.IGNORECASE)


def is_spss(data: bytes) -> bool:
    return bool(_SPSS.match(data))


def is_stata(data: bytes) -> bool:
    return bool(_STATA.match(data))


def read_spss(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(partial(_read, "read_sav"), data, reading, "SPSS file")


def read_stata(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(partial(_read, "read_dta"), data, reading, "Stata file")


def _read(function: str, data: bytes, reading: Reading) -> Table:
    load = partial(_load, function, data, reading.options.encoding)
    _, metadata = load(metadataonly=True)
    names = metadata.column_names
    check_shape(metadata.number_rows or 0, len(names))
    builder = start_table(names, reading)
    for cells, name in zip(builder.columns, names, strict=True):
        # SPSS calls every string nominal, a date that is stored as one too.
        is_number = metadata.readstat_variable_types[name] != "string"
        if is_number and metadata.variable_measure[name] == "nominal":
            cells.declared = "category"
    text_size = 0
    for lines, block in _blocks(load, len(names)):
        builder.add_lines(np.array(lines))
        for cells, name in zip(builder.columns, names, strict=True):
            reading.progress(lines[-1] / metadata.number_rows if metadata.number_rows else None)
            values = block[name]
            if set(map(type, values)) <= {float, int, type(None)}:
                is_single = metadata.readstat_variable_types[name] == "float"
                add_array(cells, np.array(values, np.float32 if is_single else np.float64), None)
            else:
                texts = as_texts(values)
                text_size += sum(map(len, texts))
                check_unpacked_size(text_size)
                cells.add_texts(texts)
    return _with_value_labels(builder.finish(), metadata.variable_value_labels)


def _load(function: str, data: bytes, encoding: str | None, **options: object) -> Any:
    import pyreadstat

    load = getattr(pyreadstat, function)
    try:
        return load(BytesIO(data), output_format="dict", encoding=encoding, **options)
    except (pyreadstat.ReadstatError, UnicodeDecodeError) as error:
        if not (isinstance(error, UnicodeDecodeError) or _ENCODING_FAILURE.search(str(error))):
            raise
    tried = "that it declares" if encoding is None else quoted(encoding)
    raise InputError(
        f"it is damaged, or its text cannot be read in the encoding {tried}.", Remedy("encoding")
    )


def _blocks(load: Load, width: int) -> Iterator[tuple[range, dict[str, list[Any]]]]:
    """Yield (row numbers, cells by variable) in blocks, as each cell is a costly Python object.

    A file need not declare its number of rows, so this reads until a block comes back short.
    """
    block_rows = BLOCK_CELLS // width
    done = 0
    while True:
        block, _ = load(row_offset=done, row_limit=block_rows)
        rows = len(next(iter(block.values())))
        if rows:
            yield range(done + 1, done + rows + 1), block
        done += rows
        if rows < block_rows:
            return


def _with_value_labels(table: Table, labels: Mapping[str, Mapping[Any, str]]) -> Table:
    """Apply the file's value labels, and add notes on codes that have no label."""
    columns: list[Column] = []
    as_codes: list[str] = []
    bare_codes: list[str] = []
    for column in table.columns:
        if column.header in labels:
            column, unlabelled = with_value_labels(column, labels[column.header])
            if shows_labels(column):
                column = replace(column, declared="category")
                bare_codes += [f"{quoted(code)} in {column.name}" for code in unlabelled]
            elif unlabelled:
                as_codes.append(column.name)
        columns.append(column)
    notes = list(table.notes)
    if as_codes:
        notes.append(
            f"Only some values have labels in {first_few(as_codes)}, so the codes are read."
        )
    if bare_codes:
        notes.append(f"A code without a label stands for itself: {first_few(bare_codes)}.")
    return replace(table, columns=tuple(columns), notes=tuple(notes))
