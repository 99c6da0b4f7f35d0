"""Σ αy K with six digits more than a double has, for when a large C magnifies K's own rounding.

A number is a pair of doubles whose sum it is.
"""

from decimal import Context, Decimal
from functools import cache

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernel import Kernel
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.gram import Gram

Pair = tuple[Floats, Floats]

GAIN = 2.0**-22  # the rounding here over that of doubles
_ENTRIES_AT_ONCE = 1 << 13
_LARGEST_EXPONENT = 80  # exp(−80) is 0 even here
_STEPS = 1024  # table entries for each unit of the exponent


def precise_scores(gram: Gram, points: Indices, beta: Pair, watch: Watch) -> Pair:
    """K[points] @ β, less the same offset as the Gram matrix."""
    support = beta[0].nonzero()[0]
    weights = beta[0][support], beta[1][support]
    vectors = np.ascontiguousarray(gram.X[support].T)
    high, low = np.zeros(len(points)), np.zeros(len(points))
    step = 1 + _ENTRIES_AT_ONCE // (1 + len(support))
    for first in range(0, len(points), step):
        run = slice(first, first + step)
        entries = _entries(gram.kernel, gram.offset, gram.X[points[run]], vectors, watch)
        terms, lost = _times(entries, weights)
        # Rounded to a common coarse grid, the terms add up without error.
        grid = np.ldexp(4.0, np.frexp(np.abs(terms).sum(axis=1, keepdims=True))[1])
        coarse = (terms + grid) - grid
        high[run], low[run] = coarse.sum(axis=1), ((terms - coarse) + lost).sum(axis=1)
    return exact_sum(high, low)


def _entries(kernel: Kernel, offset: float, rows: Floats, vectors: Floats, watch: Watch) -> Pair:
    total = _pair(0.0)
    farthest = 2 * np.sqrt(_LARGEST_EXPONENT) / np.sqrt(kernel.gamma)
    for mine, theirs in zip(rows.T[:, :, None], vectors, strict=True):
        watch(None)
        if kernel.name == "poly":
            total = _plus(total, _exact_product(mine, theirs))
        else:
            high, low = exact_sum(mine, -theirs)
            low[np.abs(high) > farthest] = 0
            difference = high.clip(-farthest, farthest), low
            total = _plus(total, _times(difference, difference))
    total = _times(total, _pair(kernel.gamma))
    return _power(total, kernel) if kernel.name == "poly" else _decay(total, offset)


def _power(product: Pair, kernel: Kernel) -> Pair:
    """(product + coef0)^degree − coef0^degree."""
    base = _plus(product, _pair(kernel.coef0))
    result = term = product
    for _ in range(1, kernel.degree):
        term = _times(term, _pair(kernel.coef0))
        result = _plus(_times(result, base), term)
    return result


def _decay(exponent: Pair, offset: float) -> Pair:
    """exp(−exponent) − offset, from the nearest entry of a table and a short series."""
    high = np.minimum(exponent[0], _LARGEST_EXPONENT)
    steps = np.rint(high * _STEPS)
    rest, lost = exact_sum(steps / _STEPS - high, -exponent[1])
    square = _times((rest, lost), (rest / 2, lost / 2))
    higher = rest * square[0] * (1 / 3 + rest * (1 / 12 + rest * (1 / 60 + rest / 360)))
    series = _plus(_plus((rest, lost), square), (higher, np.zeros_like(higher)))
    table, places = _table(), steps.astype(np.intp)
    entry = table[0].take(places), table[1].take(places)
    change = _times(entry, series)
    return _plus(_plus(entry, _pair(-offset)), change)


@cache
def _table() -> Pair:
    """exp(−k/_STEPS) for every k, as products of two short tables."""
    context = Context(prec=40)

    def exponentials(count: int, spacing: int) -> Floats:
        values = [context.exp(context.divide(-k * spacing, _STEPS)) for k in range(count)]
        return np.array([(float(v), float(context.subtract(v, Decimal(float(v))))) for v in values])

    fine = exponentials(_STEPS // 4, 1)
    coarse = exponentials(4 * _LARGEST_EXPONENT + 1, _STEPS // 4)
    high, low = _times((coarse[:, :1], coarse[:, 1:]), (fine[:, 0], fine[:, 1]))
    return high.ravel(), low.ravel()


def exact_sum(first: Floats, second: Floats) -> Pair:
    """Knuth's sum: the rounded result, and what it lost."""
    total = first + second
    share = total - first
    return total, (first - (total - share)) + (second - share)


def _exact_product(first: Floats, second: Floats) -> Pair:
    """Dekker's product: the rounded result, and what it lost."""
    product = first * second
    (a, b), (c, d) = _halves(first), _halves(second)
    return product, ((a * c - product) + a * d + b * c) + b * d


def _halves(values: Floats) -> Pair:
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _pair(value: float) -> Pair:
    return np.array(value, dtype=np.float64), np.array(0.0)


def _plus(first: Pair, second: Pair) -> Pair:
    high, lost = exact_sum(first[0], second[0])
    return high, lost + (first[1] + second[1])


def _times(first: Pair, second: Pair) -> Pair:
    high, lost = _exact_product(first[0], second[0])
    return high, lost + (first[0] * second[1] + first[1] * second[0])
