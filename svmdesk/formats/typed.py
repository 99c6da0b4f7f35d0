"""Helps the readers of formats that name their columns and know each one's type."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.limits import check_shape
from svmdesk.data.table import number_text
from svmdesk.formats.grid.assembly import Assembly
from svmdesk.formats.grid.cells import ColumnCells
from svmdesk.formats.grid.shape import Layout
from svmdesk.formats.reading import Reading
from svmdesk.model.arrays import Floats

_SINGLE_DIGITS = range(6, 10)  # six always survive single precision, and nine always suffice
_LARGEST_EXACT_POWER = 22  # of ten, in double precision


def start_table(names: Sequence[str], reading: Reading) -> Assembly:
    check_shape(0, len(names))
    layout = Layout(1, len(names), len(names), tuple(names))
    return Assembly(layout, reading, trust_points=True, first_position=None)


def add_array(cells: ColumnCells, values: NDArray[Any], gaps: NDArray[np.bool_] | None) -> None:
    """Add booleans as TRUE and FALSE, and numbers as they are."""
    if values.dtype == bool:
        texts = np.where(values, "TRUE", "FALSE")
    elif values.dtype.kind in "iu" and cells.verbatim:
        texts = values.astype(str)  # a long identifier does not fit a double
    else:
        numbers = as_doubles(values)
        cells.add_numbers(numbers if gaps is None else np.where(gaps, np.nan, numbers))
        return
    cells.add_texts((texts if gaps is None else np.where(gaps, "", texts)).tolist())


def as_texts(values: Iterable[object]) -> list[str]:
    return [_as_text(value) for value in values]


def as_doubles(values: NDArray[Any]) -> Floats:
    """A new array, with NaN for what is not finite. Single precision gives its short decimals."""
    with np.errstate(invalid="ignore"):  # a signalling NaN
        numbers = values.astype(np.float64)
    numbers[~np.isfinite(numbers)] = np.nan
    if values.dtype.kind == "f" and values.dtype.itemsize == 4:
        _shorten(numbers)
    return numbers


def _shorten(numbers: Floats) -> None:
    """Replace each number, such as 5.099999904…, by the shortest with the same single: 5.1."""
    pending = np.flatnonzero((numbers != np.floor(numbers)) & np.isfinite(numbers))
    for digits in _SINGLE_DIGITS:
        exact = numbers[pending]
        places = digits - 1 - np.floor(np.log10(np.abs(exact)))
        scale = 10.0 ** places.clip(0, _LARGEST_EXACT_POWER)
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
