"""The sizes of numbers that double precision can work with."""

from collections.abc import Sequence

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError, Remedy

# Past these, squares overflow or lose their digits, and nothing can be measured or drawn.
LARGEST, SMALLEST = 1e153, 1e-155


def check_magnitudes(X: Floats, names: Sequence[str], *, standardize: bool) -> None:
    """Refuse columns whose spread cannot be worked out. NaN stands for a gap, and passes."""
    if not X.size:
        return
    if max(np.fmax.reduce(X, axis=None), -np.fmin.reduce(X, axis=None)) > LARGEST / len(X) ** 0.5:
        name = names[int(np.nanargmax(np.abs(X))) % X.shape[1]]
        raise InputError(
            f"“{name}” reaches beyond 1e100, too far even to be standardised. "
            "Use larger units, correct the cell, or leave the column out.",
            Remedy("features"),
        )
    if not standardize:
        return
    for name, column in zip(names, X.T, strict=True):
        if 0 < np.fmax.reduce(column) - np.fmin.reduce(column) < SMALLEST:
            raise InputError(
                f"“{name}” varies by less than {SMALLEST:g}, too little to be standardised. "
                "Use smaller units, or leave the column out.",
                Remedy("features"),
            )
