"""Rules for choosing a model by held-out scores, and the correction for the bias of choosing."""

import math
from collections.abc import Callable

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.evaluation.intervals import FOLD_VARIANCE_FACTOR, Interval
from svmdesk.model.tuning.scoring import Outcomes
from svmdesk.runtime.progress import Progress

MOST_DRAWS, FEWEST_DRAWS = 1000, 100
_DRAWN_ROWS = 3_000_000  # the budget over all draws, which limits their number
_BLOCK = 1 << 21  # drawn rows in memory at a time
_TIE = 1e-12
_LINEAR_ALLOWANCE = 0.5  # standard errors of the difference

Rule = Callable[[Outcomes, Floats], Indices]
"""Gives each draw's chosen model, from how often each row was drawn, as draws × rows.

The models are in the order of preference.
"""


def highest_or_linear(outcomes: Outcomes, counts: Floats) -> Indices:
    """The search's rule: the highest score, unless the best linear model is close behind it."""
    scores = outcomes.resampled(counts)[0]
    tops = _first_highest(scores)
    if not outcomes.linear_count:
        return tops
    linear, draws = _first_highest(scores[:, : outcomes.linear_count]), np.arange(len(counts))
    allowances = _LINEAR_ALLOWANCE * outcomes.difference_errors(counts, tops, linear)
    return np.where(scores[draws, tops] - scores[draws, linear] < allowances, linear, tops)


def within_one_error(outcomes: Outcomes, counts: Floats) -> Indices:
    """A grid's rule: the first model within one standard error of the highest score."""
    scores, errors = outcomes.resampled(counts)
    tops = scores.argmax(axis=1)[:, None]
    least = np.take_along_axis(scores - errors, tops, axis=1)
    firsts: Indices = (scores >= least - _TIE).argmax(axis=1)
    return firsts


def highest(outcomes: Outcomes, counts: Floats) -> Indices:
    """The greediest rule, which stands for a user who picks a model from the grid."""
    return _first_highest(outcomes.resampled(counts)[0])


def chosen(outcomes: Outcomes, rule: Rule) -> int:
    """The index of the model that the rule chooses on all the rows."""
    return int(rule(outcomes, np.ones((1, outcomes.row_count)))[0])


def corrected(
    outcomes: Outcomes, rule: Rule, progress: Progress, most_draws: int = MOST_DRAWS
) -> Interval:
    """The score to expect on new rows from the model that the rule chooses, with a 95% interval.

    This is bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis, 2018). Rows, or whole
    groups, are drawn with replacement. The rule chooses on those, and is scored on the rest.
    """
    rng, count, model = np.random.default_rng(0), outcomes.row_count, chosen(outcomes, rule)
    own = outcomes.interval_around(float(outcomes.pooled[0][model]), model)
    units = _resampling_units(outcomes)
    if (unit_count := int(units.max()) + 1) == 1:  # every draw would take the only row
        return own
    draws = max(FEWEST_DRAWS, min(most_draws, _DRAWN_ROWS // count))
    block, found = max(1, _BLOCK // count), []
    # In regression, a rival's one wild prediction would otherwise decide the whole correction.
    evaluated = outcomes.no_worse_than(model)
    for first in range(0, draws, block):
        progress(None)
        picks = rng.integers(unit_count, size=(min(block, draws - first), unit_count))
        counts = np.array([np.bincount(each, minlength=unit_count) for each in picks], float)
        counts = counts[:, units]
        found.append(evaluated.out_of_bag(counts, rule(outcomes, counts)))
    shares = np.concatenate(found)
    # A draw may take every row of a rare class. That class then counts with its mean over the other
    # draws, or else a model that always misses it would score too well.
    scores = np.where(np.isnan(shares), np.nanmean(shares, axis=0), shares).mean(axis=1)
    plain = outcomes.interval_around(float(scores.mean()), model)
    if unit_count < count:
        # A draw is scored on about a third of the groups, which may be two or three. Its spread
        # is far wider than that of a score on all of them, for which `plain` allows. With so few,
        # the correction itself is uncertain, so the top stays where it was.
        return plain._replace(high=max(plain.high, own.high))
    # The percentiles have no width if the rows happen to hold no error, so widen them to Wilson's.
    low, high = np.percentile(scores, [2.5, 97.5]).tolist()
    return Interval(plain.score, min(low, plain.low), max(high, plain.high))


def less_shared_luck(found: Interval, own: float, error: float, baseline: float) -> Interval:
    """Enlarge the correction from `own` to `found`, as far as the labels could be random.

    Each row trains the models that predict the others, so a chance pattern rewards many rows at
    once. On random labels that multiplies a score's variance, which drawing rows cannot see. The
    extra correction is weighted by the likelihood of `found` at the baseline, so it fades once
    there is a signal. `error` is the standard error for independent rows.
    """
    widening = math.sqrt(FOLD_VARIANCE_FACTOR)
    lead = max(0.0, found.score - baseline) / (widening * error) if error else math.inf
    extra = max(0.0, own - found.score) * (widening - 1) * math.exp(-(lead**2) / 2)
    return Interval(max(0.0, found.score - extra), max(0.0, found.low - extra), found.high)


def _first_highest(scores: Floats) -> Indices:
    firsts: Indices = (scores >= scores.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
    return firsts


def _resampling_units(outcomes: Outcomes) -> Indices:
    """Each row's unit in the bootstrap: its group, or the row itself if there is one group.

    The first fold of a search may hold only one group.
    """
    groups = outcomes.groups
    return groups if groups is not None and groups.any() else np.arange(outcomes.row_count)
