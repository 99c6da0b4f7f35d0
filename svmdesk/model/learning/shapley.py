"""Shapley values of a kernel expansion, Σ c·K(v, x), between a reference row and a row x.

K is a function of a sum with one term for each player, such as a column. `before` and `after` are
players × vectors matrices of those terms, at the reference row and at x.
"""

import math
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.base import Kernel

_SEED = 0
_MOST_EXACT_PLAYERS = 32
_MOST_ENUMERATED_PLAYERS = 8
_FEWEST_ORDERS, _MOST_ORDERS = 2, 32  # each is also taken in reverse
_KERNEL_VALUES = 2_000_000  # more orders are drawn as long as they take no more than this


def shapley_values(kernel: Kernel, coefficients: Floats, before: Floats, after: Floats) -> Floats:
    """Each player's mean effect on the sum, over the orders in which the players could change."""
    if kernel.distance_power is not None:
        return _of_products(coefficients, *map(kernel.from_term_sums, (before, after)))
    start, steps = before.sum(axis=0), after - before
    if len(steps) <= _MOST_ENUMERATED_PLAYERS:
        return _enumerated(kernel, coefficients, start, steps)
    return _sampled(kernel, coefficients, start, steps)


def _of_products(coefficients: Floats, before: Floats, after: Floats) -> Floats:
    """For a K that is a product of one factor for each player, no order need be drawn.

    A Shapley value is the integral, along the diagonal, of the slope of the game's multilinear
    extension (Owen, 1972). Here that is a polynomial of a degree below the number of players.
    """
    steps, others = after - before, np.zeros_like(before)
    for share, weight in _quadrature(len(steps)):
        factors = np.maximum(before + share * steps, np.finfo(np.float64).tiny)
        others += weight * factors.prod(axis=0) / factors
    return (steps * others) @ coefficients


@lru_cache(maxsize=256)
def _quadrature(players: int) -> list[tuple[float, float]]:
    """Gauss–Legendre nodes and weights on 0 to 1.

    Half as many nodes as players are exact. They crowd towards the ends, where alone such a product
    can be steep, so for many players their number need grow only with the square root.
    """
    count = math.ceil(math.sqrt(players * min(players, _MOST_EXACT_PLAYERS)) / 2)
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return list(zip((nodes + 1) / 2, weights / 2, strict=True))


def _enumerated(kernel: Kernel, coefficients: Floats, start: Floats, steps: Floats) -> Floats:
    count = len(steps)
    members = np.arange(1 << count)[:, None] >> np.arange(count) & 1
    worth = kernel.from_term_sums(start + members.astype(np.float64) @ steps) @ coefficients
    # By the number of other players in a coalition. The 0 is for the indices −1 and `count`.
    weights = np.array([*(1 / (count * math.comb(count - 1, size)) for size in range(count)), 0])
    sizes = members.sum(axis=1, keepdims=True)
    return np.asarray(worth @ np.where(members, weights[sizes - 1], -weights[sizes]))


def _sampled(kernel: Kernel, coefficients: Floats, start: Floats, steps: Floats) -> Floats:
    """With each order's reverse, the mean is exact for a polynomial of degree 2."""
    count = min(max(_KERNEL_VALUES // (2 * steps.size), _FEWEST_ORDERS), _MOST_ORDERS)
    random, values = np.random.default_rng(_SEED), np.zeros(len(steps))
    first = kernel.from_term_sums(start) @ coefficients
    for _ in range(count):
        drawn = random.permutation(len(steps))
        for order in (drawn, drawn[::-1]):
            worth = kernel.from_term_sums(start + steps[order].cumsum(axis=0)) @ coefficients
            values[order] += np.diff(worth, prepend=first)
    return values / (2 * count)
