"""Choosing among models by their held-out rows, and correcting the score for that choice."""

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.judging.intervals import Interval, effective_rows, wilson
from svmdesk.model.progress import Watch

_MOST_DRAWS, _FEWEST_DRAWS = 1000, 100
_DRAWN_ROWS = 20_000_000  # over all draws, unless that makes too few
_BLOCK = 1 << 21  # drawn rows at a time
_TIE = 1e-12


def scores_of(weights: Floats, is_right: Mask, strata: Codes) -> tuple[Floats, Floats]:
    """Draws × models: the mean over the strata of the share that is right, and its standard error.

    `weights` is draws × rows, and `is_right` is rows × models. A draw without rows gives NaN.
    """
    totals = np.zeros((2, len(weights), is_right.shape[1]))
    present = np.zeros((len(weights), 1))
    for stratum in np.unique(strata):
        own = weights[:, strata == stratum]
        sizes = own.sum(axis=1, keepdims=True)
        shares = own @ is_right[strata == stratum] / np.maximum(sizes, 1)
        totals += shares, shares * (1 - shares) / np.maximum(sizes, 1)
        present += sizes > 0
    present[present == 0] = np.nan
    return totals[0] / present, np.sqrt(totals[1]) / present


def chosen(scores: Floats, errors: Floats) -> Indices:
    """For each draw, the first model within one standard error of the best."""
    tops = scores.argmax(axis=1)[:, None]
    least = np.take_along_axis(scores - errors, tops, axis=1)
    firsts: Indices = (scores >= least - _TIE).argmax(axis=1)
    return firsts


def corrected(is_right: Mask, strata: Codes, groups: Indices | None, watch: Watch) -> Interval:
    """The score to expect of the model that `chosen` takes, with its 95% interval.

    Rows, or whole groups, are drawn with replacement. The choice is made on those, and scored on
    the rest (Tsamardinos, Greasidou and Borboudakis, 2018).
    """
    rng, count = np.random.default_rng(0), len(is_right)
    units = np.arange(count) if groups is None else groups
    unit_count = int(units.max()) + 1
    draws = max(_FEWEST_DRAWS, min(_MOST_DRAWS, _DRAWN_ROWS // count))
    block, found = max(1, _BLOCK // count), []
    for first in range(0, draws, block):
        watch(None)
        picks = rng.integers(unit_count, size=(min(block, draws - first), unit_count))
        weights = np.array([np.bincount(each, minlength=unit_count) for each in picks], float)
        weights = weights[:, units]
        winners = chosen(*scores_of(weights, is_right, strata))
        found.append(_shares_right(weights == 0, is_right.T[winners], strata))
    shares = np.concatenate(found)
    # A rare class must count even in a draw that left none of it over, or missing it would be free.
    scores = np.where(np.isnan(shares), np.nanmean(shares, axis=0), shares).mean(axis=1)
    low, high = np.percentile(scores, [2.5, 97.5]).tolist()
    (own,) = chosen(*scores_of(np.ones((1, count)), is_right, strata))
    # The draws cannot show errors that the rows happen to lack, and Wilson's interval can.
    plain = wilson(float(scores.mean()), effective_rows(is_right[:, own], strata, groups))
    return Interval(plain.score, min(low, plain.low), max(high, plain.high))


def _shares_right(is_unseen: Mask, is_right: Mask, strata: Codes) -> Floats:
    """From draws × rows to draws × strata. It is NaN where a stratum has no unseen row."""
    shares = []
    for stratum in np.unique(strata):
        own = is_unseen & (strata == stratum)
        with np.errstate(invalid="ignore"):
            shares.append((own & is_right).sum(axis=1) / own.sum(axis=1))
    return np.column_stack(shares)
