"""Σ αy K with six digits more than a double has, for when a large C magnifies K's own rounding.

A number is a pair of doubles whose sum it is.
"""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.double_double import exact_sum, row_sums, times
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.gram import Gram

Pair = tuple[Floats, Floats]

GAIN = 2.0**-22  # the rounding here over that of doubles
_ENTRIES_AT_ONCE = 1 << 13


def precise_scores(gram: Gram, points: Indices, beta: Pair, watch: Watch) -> Pair:
    """K[points] @ β, less the same offset as the Gram matrix."""
    support = beta[0].nonzero()[0]
    weights = beta[0][support], beta[1][support]
    columns = gram.columns.restricted(support)
    high, low = np.zeros(len(points)), np.zeros(len(points))
    step = 1 + _ENTRIES_AT_ONCE // (1 + len(support))
    for first in range(0, len(points), step):
        run = slice(first, first + step)
        entries = columns.precise(gram.X[points[run]], watch)
        high[run], low[run] = row_sums(times(entries, weights))
    return exact_sum(high, low)
