"""Finds the time column by which the rows are sorted."""

from collections.abc import Iterable, Sequence

import numpy as np

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.plan import headers
from svmdesk.data.plan.reason import Reason
from svmdesk.data.table import Table
from svmdesk.model.arrays import Floats

_FEWEST_TIMES = 10
_SAMPLED_ROWS = 20_000  # parsing a million dates takes seconds
# A log may have a few entries slightly out of order. A table that is sorted by something else
# first also steps back seldom, but then by most of its span.
_MOST_STEPS_BACK = 0.02  # of all steps
_MOST_DISTANCE_BACK = 0.05  # of the span, in total


def find_time(
    table: Table, kinds: Sequence[ColumnKind], among: Iterable[int]
) -> tuple[int, Reason] | None:
    """Find the time column. Of several, such as a year and a date, the finest is chosen."""
    steps = {}
    for index in among:
        column, kind = table.columns[index], kinds[index]
        is_a_time = isinstance(kind, DateKind) or headers.names_a_time(column)
        if (
            is_a_time
            and (times := kind.times(column.sampled(_SAMPLED_ROWS), table.decimal)) is not None
        ):
            steps[index] = _steps_in_order(times[np.isfinite(times)], len(times))
    finest = max(steps, key=steps.__getitem__, default=None)
    if finest is None or steps[finest] + 1 < _FEWEST_TIMES:
        return None
    if isinstance(kinds[finest], DateKind):
        return finest, Reason("the time", "The rows stand in the order of its dates.")
    return finest, Reason("the time", "It is named as a time, and the rows stand in its order.")


def _steps_in_order(times: Floats, rows: int) -> int:
    """How often the times change, if they run in one direction; otherwise 0."""
    if 2 * len(times) <= rows:
        return 0
    times = times * np.sign(np.sign(np.diff(times)).sum())
    if np.count_nonzero(np.diff(times) < 0) > max(1, _MOST_STEPS_BACK * len(times)):
        return 0
    times = _without_spikes(times)
    steps = np.diff(times)
    back, forward = steps[steps < 0], int(np.count_nonzero(steps > 0))
    is_seldom = len(back) <= _MOST_STEPS_BACK * forward
    is_slight = -back.sum() <= _MOST_DISTANCE_BACK * (times[-1] - times[0])
    return forward if is_seldom and is_slight else 0


def _without_spikes(times: Floats) -> Floats:
    """Rising times, with a neighbour's in place of each single one that is out of line."""
    padded = np.concatenate([[times.min()], times, [times.max()]])
    return np.asarray(np.median([padded[:-2], times, padded[2:]], axis=0))
