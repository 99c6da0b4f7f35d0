"""Cuts rows into runs of consecutive times, so that each is predicted from all earlier ones."""

import numpy as np

from svmdesk.model.arrays import Floats, Indices

NO_TIME = -1


def runs_of(times: Floats, wanted: int | None) -> Indices:
    """Each row's run, counted from the earliest; NO_TIME where its time is NaN.

    The runs are as equal in size as they can be without dividing a time. There are fewer than
    `wanted` only if there are fewer times. With None, each time is a run.
    """
    runs, is_known = np.full(len(times), NO_TIME), ~np.isnan(times)
    _, ranks, sizes = np.unique(times[is_known], return_inverse=True, return_counts=True)
    if wanted is None or wanted >= len(sizes):
        runs[is_known] = ranks
        return runs
    rows_before, starts = np.append(0, np.cumsum(sizes)), [0]
    for runs_left in range(wanted, 1, -1):
        used = rows_before[starts[-1]]
        ideal = used + (rows_before[-1] - used) / runs_left
        after = int(rows_before.searchsorted(ideal))
        nearest = after - (ideal - rows_before[after - 1] < rows_before[after] - ideal)
        starts.append(min(max(nearest, starts[-1] + 1), len(sizes) - runs_left + 1))
    runs[is_known] = np.searchsorted(starts, ranks, side="right") - 1
    return runs
