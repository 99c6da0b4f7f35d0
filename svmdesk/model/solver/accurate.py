"""Sums of products as if in twice the precision, from doubles alone.

`longdouble` is no help: it is a plain double on Windows and Apple silicon.
"""

import numpy as np

from svmdesk.model.arrays import Floats

_BLOCK = 1 << 17


def weighted_sum(weights: Floats, rows: Floats) -> Floats:
    """weights @ rows, correct to rounding even if nearly all of it cancels."""
    width = max(1, _BLOCK // max(1, len(weights)))
    return np.concatenate(
        [
            _dot(np.ascontiguousarray(rows[:, first : first + width].T), weights)
            for first in range(0, rows.shape[1], width)
        ]
    )


def _dot(rows: Floats, weights: Floats) -> Floats:
    # Dekker's product: what each multiplication rounded away.
    products = rows * weights
    row_high, row_low = _halves(rows)
    weight_high, weight_low = _halves(weights)
    lost = (row_high * weight_high - products) + row_high * weight_low + row_low * weight_high
    lost += row_low * weight_low
    # Rounded to a common coarse grid, the products add up without error.
    grid = np.ldexp(4.0, np.frexp(np.abs(products).sum(axis=1, keepdims=True))[1])
    coarse = (products + grid) - grid
    total: Floats = coarse.sum(axis=1) + ((products - coarse) + lost).sum(axis=1)
    return total


def _halves(values: Floats) -> tuple[Floats, Floats]:
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
