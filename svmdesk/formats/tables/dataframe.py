"""Converts a DataFrame, or a dict of columns, to a Table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmdesk.data.table import Table
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.typed_columns import add_array, as_texts, start_table
from svmdesk.model.errors import InputError

_NAME = "The table"
_MISSING_TEXTS = ("nan", "<NA>", "NaT")  # as pandas prints them


def table_from_columns(columns: Any) -> Table:
    """Convert the columns to a Table, keeping every row, even an empty one.

    A DataFrame whose columns are named 0, 1, 2… counts as having no header.
    """
    pairs = list(
        columns.items() if hasattr(columns, "items") else ((n, columns[n]) for n in columns.columns)
    )
    arrays = [_array(cells) for _, cells in pairs]
    if not arrays or any(array.ndim != 1 or len(array) != len(arrays[0]) for array in arrays):
        raise InputError(f"{_NAME} must have columns, each a list of cells, all of one length.")
    names = [name for name, _ in pairs]
    builder = start_table([str(name) for name in names], Reading(_NAME, verbatim=True))
    builder.add_lines(np.arange(len(arrays[0])) + 1)
    for cells, array in zip(builder.columns, arrays, strict=True):
        if array.dtype.kind in "iuf":
            add_array(cells, array, None)
        else:
            cells.add_texts(
                ["" if text in _MISSING_TEXTS else text for text in as_texts(_values(array))]
            )
    try:
        table = builder.finish()
    except InputError as error:
        raise error.about(_NAME) from None
    is_numbered = names == list(range(len(names))) and not isinstance(columns, Mapping)
    return replace(table, has_header=not is_numbered)


def _array(cells: Any) -> Any:
    """Convert to an array. A list becomes an object array, so each cell keeps its own type."""
    return np.asarray(cells) if hasattr(cells, "dtype") else np.array(cells, object)


def _values(array: Any) -> list[object]:
    """Convert to Python values. If all times are midnight they become dates, as in pandas' CSV."""
    if array.dtype.kind == "M":
        days = array.astype("datetime64[D]")
        are_dates = np.array_equal(days, array, equal_nan=True)
        array = days if are_dates else array.astype("datetime64[us]")
    return list(array.tolist())
