"""How far a measured share may be from the true one."""

import math
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Codes, Indices, Mask

_Z = 1.959963984540054  # standard errors, either way, that hold 95%


class Interval(NamedTuple):
    score: float
    low: float
    high: float


def wilson(share: float, rows: float) -> Interval:
    """Wilson's 95% interval, which stays honest at 0% and 100%."""
    pull = _Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = _Z * math.sqrt(share * (1 - share) / rows + pull / (4 * rows)) / (1 + pull)
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return Interval(share, min(low, share), max(high, share))


def effective_rows(is_right: Mask, strata: Codes | None, groups: Indices | None) -> float:
    """How many independent rows would give as sure a score.

    That is fewer if each of the `strata` counts alike, or if the rows of a group err together.
    """
    if strata is None:
        weights = np.full(len(is_right), 1 / len(is_right))
    else:
        sizes = np.bincount(strata)
        weights = 1 / (np.count_nonzero(sizes) * sizes[strata])
    rows = float(len(is_right)) if strata is None else 1 / float(weights @ weights)
    if groups is None:
        return rows
    share = float(weights @ is_right)
    deviations = np.bincount(groups, weights * (is_right - share))
    variance = float(deviations @ deviations)
    if is_right.all() or not is_right.any():
        return min(rows, len(deviations))
    return min(rows, share * (1 - share) / variance) if variance else rows
