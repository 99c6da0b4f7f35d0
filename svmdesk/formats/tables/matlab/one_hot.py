"""Turns a one-hot matrix, which has a 0/1 column for each class, into class numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Mask


def class_indicators(matrix: NDArray[Any]) -> Mask | None:
    """The matrix as booleans, points × classes; None unless it holds only 0/1 or only ±1.

    The longer side is taken for the points, because MATLAB's own data sets have a column per point.
    """
    is_set = matrix == 1
    if not is_set.any() or not any((is_set | (matrix == unset)).all() for unset in (0, -1)):
        return None
    return np.asarray(is_set if len(matrix) >= matrix.shape[1] else is_set.T)


def class_numbers(indicators: Mask) -> Floats:
    """Each row's class, counted from 1 as MATLAB's vec2ind does; NaN for a row without one."""
    return np.where(indicators.any(axis=1), indicators.argmax(axis=1) + 1, np.nan)
