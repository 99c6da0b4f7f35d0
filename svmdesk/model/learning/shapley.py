"""Shapley values of a kernel expansion, Σ c·K(v, x), between a reference row and a row x.

K is a function of a sum with one term for each player, such as a column. `before` and `after` are
players × vectors matrices of those terms, at the reference row and at x.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.base import Kernel

_Worth = Callable[[Floats], Floats]
"""Given the sums of terms of some coalitions (coalitions × vectors), what each is worth."""

_SEED = 0
_MOST_EXACT_PLAYERS = 16
_TINY = float(np.finfo(np.float64).tiny)
_MOST_ENUMERATED_PLAYERS = 8
_FEWEST_ORDERS, _MOST_ORDERS = 2, 32  # each is also taken in reverse
_KERNEL_VALUES = 2_000_000  # more orders are drawn as long as they take no more than this


def shapley_values(kernel: Kernel, coefficients: Floats, before: Floats, after: Floats) -> Floats:
    """Each player's mean effect on the sum, over the orders in which the players could change."""
    if kernel.distance_power is not None:
        return _of_products(coefficients, *map(kernel.from_term_sums, (before, after)))
    return _of_sums(lambda sums: kernel.from_term_sums(sums) @ coefficients, before, after)


def log_shapley_values(
    kernel: Kernel, coefficients: Floats, before: Floats, after: Floats
) -> Floats:
    """Each player's effect on the logarithm of the sum, scaled to add up to the sum's own change.

    It is for a kernel of distances with positive coefficients. Far from the vectors that sum is 0
    whatever the distance, so its own Shapley values are alike for all players that lead far away.
    """
    from scipy.special import exprel, logsumexp  # SciPy is slow to import

    def worth(sums: Floats) -> Floats:
        return np.asarray(logsumexp(np.log(coefficients) - kernel.gamma * sums, axis=-1))

    ends = worth(np.array([before.sum(axis=0), after.sum(axis=0)]))
    slope = np.exp(ends.max()) * exprel(-np.ptp(ends))  # of exp, between the two ends
    return np.asarray(slope * _of_sums(worth, before, after))


def _of_sums(worth: _Worth, before: Floats, after: Floats) -> Floats:
    start, steps = before.sum(axis=0), after - before
    method = _enumerated if len(steps) <= _MOST_ENUMERATED_PLAYERS else _sampled
    return method(worth, start, steps)


def _of_products(coefficients: Floats, before: Floats, after: Floats) -> Floats:
    """For a K that is a product of one factor for each player, no order need be drawn.

    A Shapley value is the integral, along the diagonal, of the slope of the game's multilinear
    extension (Owen, 1972). Here that is a polynomial of a degree below the number of players.
    """
    steps, others, factors = after - before, np.zeros_like(before), np.empty_like(before)
    for share, weight in _quadrature(_node_count(before, after)):
        np.multiply(steps, share, out=factors)
        factors += before
        np.maximum(factors, _TINY, out=factors)
        others += np.divide(weight * factors.prod(axis=0), factors, out=factors)
    return (steps * others) @ coefficients


def _node_count(before: Floats, after: Floats) -> int:
    """Half as many nodes as players are exact.

    Among many players, the product is about as smooth as exp(steepness·t), and the nodes crowd
    towards the ends. So their number need grow only with the square root of the steepness.
    """
    exact = math.ceil(len(before) / 2)
    if len(before) <= _MOST_EXACT_PLAYERS:
        return exact
    changes = np.abs(after - before) / np.maximum(np.maximum(before, after), _TINY)
    steepness = float(np.nan_to_num(changes.sum(axis=0)).max())
    return min(exact, 2 + math.ceil(2 * math.sqrt(steepness)))


@lru_cache(maxsize=256)
def _quadrature(count: int) -> list[tuple[float, float]]:
    """Gauss–Legendre nodes and weights on 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return list(zip((nodes + 1) / 2, weights / 2, strict=True))


def _enumerated(worth: _Worth, start: Floats, steps: Floats) -> Floats:
    count = len(steps)
    members = np.arange(1 << count)[:, None] >> np.arange(count) & 1
    worths = worth(start + members.astype(np.float64) @ steps)
    # By the number of other players in a coalition. The 0 is for the indices −1 and `count`.
    weights = np.array([*(1 / (count * math.comb(count - 1, size)) for size in range(count)), 0])
    sizes = members.sum(axis=1, keepdims=True)
    return np.asarray(worths @ np.where(members, weights[sizes - 1], -weights[sizes]))


def _sampled(worth: _Worth, start: Floats, steps: Floats) -> Floats:
    """With each order's reverse, the mean is exact for a polynomial of degree 2."""
    count = min(max(_KERNEL_VALUES // (2 * steps.size), _FEWEST_ORDERS), _MOST_ORDERS)
    random, values = np.random.default_rng(_SEED), np.zeros(len(steps))
    first = worth(start)
    for _ in range(count):
        drawn = random.permutation(len(steps))
        for order in (drawn, drawn[::-1]):
            values[order] += np.diff(worth(start + steps[order].cumsum(axis=0)), prepend=first)
    return values / (2 * count)
