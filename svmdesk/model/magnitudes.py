"""The sizes of numbers that double precision can work with."""

from collections.abc import Sequence

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Matrix
from svmdesk.model.errors import InputError, Remedy

# Past these, squares overflow or lose their digits, and nothing can be measured or drawn.
LARGEST, SMALLEST = 1e153, 1e-155
_LARGEST_CONSTANT = 1e300  # a constant column is only summed, never squared
_SAMPLE_ROWS = 256


def check_magnitudes(X: Matrix, names: Sequence[str], *, standardize: bool) -> None:
    """Refuse columns whose standard deviation cannot be computed. Missing values (NaN) pass."""
    if not X.size:
        return
    limit = LARGEST / X.shape[0] ** 0.5
    if not isinstance(X, np.ndarray):  # only a column with an extreme value needs a closer look
        sizes = np.abs(X.data)
        is_extreme = (sizes > limit) | (standardize & (sizes < 4 * SMALLEST / EPSILON))
        for index in np.unique(X.indices[is_extreme]).tolist():
            check_magnitudes(X[:, [index]].toarray(), [names[index]], standardize=standardize)
        return
    if max(map(abs, _extremes(X))) > limit:
        for name, column in zip(names, X.T, strict=True):
            low, high = _extremes(column)
            if max(-low, high) > (limit if low < high else _LARGEST_CONSTANT):
                raise InputError(
                    f"“{name}” reaches {max(low, high, key=abs):g}. That is beyond 1e100, "
                    "too far even to be standardised. "
                    "Use larger units, correct the cell, or leave the column out.",
                    Remedy("features"),
                )
    if not standardize:
        return
    # A column with a value of ordinary size cannot have so small a spread, and need not be read.
    is_ordinary = (np.abs(X[:: 1 + len(X) // _SAMPLE_ROWS]) > 4 * SMALLEST / EPSILON).any(axis=0)
    for index in np.flatnonzero(~is_ordinary).tolist():
        low, high = _extremes(X[:, index])
        if 0 < high - low < SMALLEST:
            raise InputError(
                f"“{names[index]}” varies by less than {SMALLEST:g}, too little to be "
                "standardised. Use smaller units, or leave the column out.",
                Remedy("features"),
            )


def _extremes(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
