"""95% confidence intervals for held-out scores."""

import math
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask

_Z = 1.959963984540054  # the standard normal's 97.5th percentile

# Cross-validated predictions are not independent trials: each row also trains the models that
# predict the others. Dividing the number of rows by this factor restores the interval's coverage,
# as tests/benchmarks/measure_coverage.py shows. With 1.5, leave-one-out falls short of 93%.
FOLD_VARIANCE_FACTOR = 1.75


class Interval(NamedTuple):
    score: float
    low: float
    high: float


def normal_interval(score: float, error: float) -> Interval:
    """The 95% interval of a mean with this standard error."""
    return Interval(score, score - _Z * error, score + _Z * error)


def student_quantile(freedom: float) -> float:
    """The 97.5th percentile of Student's t."""
    from scipy.special import stdtrit  # late, as SciPy is slow to import

    return float(stdtrit(freedom, 0.975))


def wilson(share: float, rows: float) -> Interval:
    """Wilson's 95% interval, which keeps a sensible width at 0% and 100%."""
    pull = _Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = _Z * math.sqrt(share * (1 - share) / rows + pull / (4 * rows)) / (1 + pull)
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return Interval(share, min(low, share), max(high, share))


def effective_rows(is_right: Mask, strata: Codes | None, groups: Indices | None) -> float:
    """The effective sample size: how many independent rows would give an equally precise score.

    It is below the number of rows if `strata` of unequal sizes have equal weight, as classes do in
    balanced accuracy, or if the errors within a group are correlated.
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
            rows = min(rows, _equivalent_rows(share, deviations))
    if groups is None:
        return rows
    fewest = 1 / float(np.square(np.bincount(groups, weights)).sum())  # one trial per group
    if is_uniform:
        return min(rows, fewest)
    by_group = np.bincount(groups, deviations).astype(np.float64)
    measured = _equivalent_rows(share, by_group) * _student_factor(len(by_group), count)
    return min(rows, max(fewest, measured))


def _equivalent_rows(share: float, deviations: Floats) -> float:
    variance = float(deviations @ deviations)
    return share * (1 - share) / variance if variance else math.inf


def _student_factor(groups: int, strata: int) -> float:
    """The factor on the sample size that replaces _Z by Student's t, as groups may be few."""
    freedom = max(1, groups - strata)
    return freedom / groups * (_Z / student_quantile(freedom)) ** 2
