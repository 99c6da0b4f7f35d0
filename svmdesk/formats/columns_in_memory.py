"""A DataFrame, or a dict of columns, as a table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmdesk.data.table import Table
from svmdesk.formats.reading import Reading
from svmdesk.formats.typed import add_array, as_texts, start_table
from svmdesk.model.errors import InputError

_NAME = "The table"
_GAPS = ("nan", "<NA>", "NaT")  # as pandas prints them


def table_of(columns: Any) -> Table:
    """Every row is kept, even an empty one. Columns named 0, 1, 2… count as having no header."""
    pairs = list(
        columns.items() if hasattr(columns, "items") else ((n, columns[n]) for n in columns.columns)
    )
    arrays = [_array(cells) for _, cells in pairs]
    if not arrays or any(array.ndim != 1 or len(array) != len(arrays[0]) for array in arrays):
        raise InputError(f"{_NAME} must have columns, each a list of cells, all of one length.")
    names = [name for name, _ in pairs]
    assembly = start_table([str(name) for name in names], Reading(_NAME, verbatim=True))
    assembly.add_lines(np.arange(len(arrays[0])) + 1)
    for cells, array in zip(assembly.columns, arrays, strict=True):
        if array.dtype.kind in "iuf":
            add_array(cells, array, None)
        else:
            cells.add_texts(["" if text in _GAPS else text for text in as_texts(_values(array))])
    try:
        table = assembly.finish()
    except InputError as error:
        raise error.about(_NAME) from None
    is_numbered = names == list(range(len(names))) and not isinstance(columns, Mapping)
    return replace(table, has_header=not is_numbered)


def _array(cells: Any) -> Any:
    """A list's cells keep their own types, where NumPy would give them all one."""
    return np.asarray(cells) if hasattr(cells, "dtype") else np.array(cells, object)


def _values(array: Any) -> list[object]:
    """Times that are all midnight become dates, as pandas writes them to a file."""
    if array.dtype.kind == "M":
        days = array.astype("datetime64[D]")
        are_dates = np.array_equal(days, array, equal_nan=True)
        array = days if are_dates else array.astype("datetime64[us]")
    return list(array.tolist())
