"""Arithmetic with more digits than a double has. A number is a pair of doubles whose sum it is.

NumPy's `longdouble` is no help, because it is a plain double on Windows and Apple silicon.
"""

from decimal import Context, Decimal
from functools import cache

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.runtime.progress import Progress, no_progress

DoubleDouble = tuple[Floats, Floats]

LARGEST_EXPONENT = 80  # exp(−80) is negligible even at this precision
_TABLE_STEPS = 1024  # table entries for each unit of the exponent
_ENTRIES_AT_ONCE = 1 << 17


def constant(value: float) -> DoubleDouble:
    return np.array(value, dtype=np.float64), np.array(0.0)


def exact_sum(first: Floats, second: Floats) -> DoubleDouble:
    """The rounded sum and its rounding error, by Knuth's method."""
    total = first + second
    share = total - first
    return total, (first - (total - share)) + (second - share)


def exact_product(first: Floats, second: Floats) -> DoubleDouble:
    """The rounded product and its rounding error, by Dekker's method."""
    product = first * second
    (a, b), (c, d) = _halves(first), _halves(second)
    return product, ((a * c - product) + a * d + b * c) + b * d


def plus(first: DoubleDouble, second: DoubleDouble) -> DoubleDouble:
    high, lost = exact_sum(first[0], second[0])
    return high, lost + (first[1] + second[1])


def times(first: DoubleDouble, second: DoubleDouble) -> DoubleDouble:
    high, lost = exact_product(first[0], second[0])
    return high, lost + (first[0] * second[1] + first[1] * second[0])


def row_sums(terms: DoubleDouble) -> DoubleDouble:
    """The sum of each row of a matrix."""
    high, low = terms
    # Once they are rounded to a common coarse grid, the terms add up without error.
    grid = np.ldexp(4.0, np.frexp(np.abs(high).sum(axis=1, keepdims=True))[1])
    coarse = (high + grid) - grid
    return coarse.sum(axis=1), ((high - coarse) + low).sum(axis=1)


def weighted_sum(weights: Floats, rows: Floats, progress: Progress = no_progress) -> Floats:
    """`weights @ rows`, correct to rounding even if nearly all of it cancels."""
    width = max(1, _ENTRIES_AT_ONCE // max(1, len(weights)))
    sums = np.empty(rows.shape[1])
    for first in range(0, len(sums), width):
        progress(None)
        columns = np.ascontiguousarray(rows[:, first : first + width].T)
        sums[first : first + width] = np.add(*row_sums(exact_product(columns, weights)))
    return sums


def decay(exponent: DoubleDouble, offset: float) -> DoubleDouble:
    """exp(−exponent) − offset to about 22 digits, from a table and a short series."""
    high = np.minimum(exponent[0], LARGEST_EXPONENT)
    steps = np.rint(high * _TABLE_STEPS)
    rest, lost = exact_sum(steps / _TABLE_STEPS - high, -exponent[1])
    square = times((rest, lost), (rest / 2, lost / 2))
    higher = rest * square[0] * (1 / 3 + rest * (1 / 12 + rest * (1 / 60 + rest / 360)))
    series = plus(plus((rest, lost), square), (higher, np.zeros_like(higher)))
    table, indices = _decay_table(), steps.astype(np.intp)
    entry = table[0].take(indices), table[1].take(indices)
    return plus(plus(entry, constant(-offset)), times(entry, series))


@cache
def _decay_table() -> DoubleDouble:
    """exp(−k/_TABLE_STEPS) for every k, as the products of two short tables."""
    context = Context(prec=40)

    def exponentials(count: int, spacing: int) -> Floats:
        values = [context.exp(context.divide(-k * spacing, _TABLE_STEPS)) for k in range(count)]
        return np.array([(float(v), float(context.subtract(v, Decimal(float(v))))) for v in values])

    fine = exponentials(_TABLE_STEPS // 4, 1)
    coarse = exponentials(4 * LARGEST_EXPONENT + 1, _TABLE_STEPS // 4)
    high, low = times((coarse[:, :1], coarse[:, 1:]), (fine[:, 0], fine[:, 1]))
    return high.ravel(), low.ravel()


def _halves(values: Floats) -> DoubleDouble:
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
