"""How far a measured share may be from the true one."""

import math
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask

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
        strata = np.zeros(len(is_right), np.int16)
    sizes = np.bincount(strata)
    count = int(np.count_nonzero(sizes))
    weights = 1 / (count * sizes[strata])
    share = float(weights @ is_right)
    is_uniform = bool(is_right.all() or not is_right.any())
    deviations = weights * (is_right - np.bincount(strata, is_right)[strata] / sizes[strata])
    rows = float(len(is_right))
    if count > 1:
        rows = 1 / float(weights @ weights)
        if not is_uniform:
            rows = min(rows, _rows_as_sure(share, deviations))
    if groups is None:
        return rows
    fewest = 1 / float(np.square(np.bincount(groups, weights)).sum())  # if each errs as one row
    if is_uniform:
        return min(rows, fewest)
    by_group = np.bincount(groups, deviations).astype(np.float64)
    measured = _rows_as_sure(share, by_group) * _discount(len(by_group), count)
    return min(rows, max(fewest, measured))


def _rows_as_sure(share: float, deviations: Floats) -> float:
    variance = float(deviations @ deviations)
    return share * (1 - share) / variance if variance else math.inf


def _discount(groups: int, strata: int) -> float:
    """A few groups show their own spread only roughly, so Student's t takes the place of _Z."""
    from scipy.special import stdtrit  # late, as SciPy is slow to import

    freedom = max(1, groups - strata)
    return freedom / groups * (_Z / float(stdtrit(freedom, 0.975))) ** 2
