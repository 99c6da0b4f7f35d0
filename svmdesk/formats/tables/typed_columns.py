"""Helpers for formats that declare their columns' names and types, such as Parquet and SPSS."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.limits import check_shape
from svmdesk.data.table import number_text
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.grid.shape import Layout
from svmdesk.formats.tables.grid.table_builder import TableBuilder
from svmdesk.formats.tables.reading import Reading
from svmdesk.model.arrays import Floats

# Significant digits: float32 preserves any 6, and 9 identify any float32.
_FLOAT32_DIGITS = range(6, 10)
_LARGEST_EXACT_POWER = 22  # 10²² is the largest power of ten that float64 holds exactly


def start_table(names: Sequence[str], reading: Reading) -> TableBuilder:
    """A builder for a table whose column names are known, so that no header is searched for."""
    check_shape(0, len(names))
    layout = Layout(1, len(names), len(names), tuple(names))
    return TableBuilder(layout, reading, trust_points=True, first_position=None)


def add_array(cells: ColumnBuilder, values: NDArray[Any], gaps: NDArray[np.bool_] | None) -> None:
    """Append booleans as TRUE and FALSE, and numbers as numbers. `gaps` marks missing values."""
    if values.dtype == bool:
        texts = np.where(values, "TRUE", "FALSE")
    elif values.dtype.kind in "iu" and cells.verbatim:
        texts = values.astype(str)  # a long integer identifier would lose digits as a float
    else:
        numbers = as_doubles(values)
        cells.add_numbers(numbers if gaps is None else np.where(gaps, np.nan, numbers))
        return
    cells.add_texts((texts if gaps is None else np.where(gaps, "", texts)).tolist())


def as_texts(values: Iterable[object]) -> list[str]:
    return [_as_text(value) for value in values]


def as_doubles(values: NDArray[Any]) -> Floats:
    """Copy to float64, with NaN for non-finite values. A float32 becomes its shortest decimal."""
    with np.errstate(invalid="ignore"):  # a signalling NaN
        numbers = values.astype(np.float64)
    numbers[~np.isfinite(numbers)] = np.nan
    if values.dtype.kind == "f" and values.dtype.itemsize == 4:
        _round_to_shortest(numbers)
    return numbers


def _round_to_shortest(numbers: Floats) -> None:
    """In place, replace each number by the shortest decimal that rounds to the same float32.

    For example, 5.099999904… becomes 5.1.
    """
    pending = np.flatnonzero((numbers != np.floor(numbers)) & np.isfinite(numbers))
    for digits in _FLOAT32_DIGITS:
        exact = numbers[pending]
        decimals = digits - 1 - np.floor(np.log10(np.abs(exact)))
        scale = 10.0 ** decimals.clip(0, _LARGEST_EXACT_POWER)
        rounded = np.round(exact * scale) / scale
        is_same = rounded.astype(np.float32) == exact
        numbers[pending[is_same]] = rounded[is_same]
        pending = pending[~is_same]


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return number_text(float(value))
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).replace("\0", "")
