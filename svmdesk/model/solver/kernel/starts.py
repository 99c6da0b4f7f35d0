"""Make an α from another problem into a feasible start for this one."""

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats

_LARGEST_RISE = 200.0  # of C, past which the old α is nearer the new than its multiple is


def rescaled(start: Floats, y: Floats, cost: Floats) -> Floats:
    """α within its bounds, with those that seem to have been at their old cost at their new one."""
    alpha = np.where(np.isfinite(start) & (start > 0), start, 0.0)
    with np.errstate(all="ignore"):
        shares = np.where(cost > 0, alpha / cost, 0.0)
        tops = np.where(y > 0, shares[y > 0].max(), shares[y < 0].max())
        at_top = (shares >= tops * (1 - 1e-12)) & (alpha > 0)
        if np.count_nonzero(shares >= tops.max() * (1 - 1e-12)) > 1 and tops.min() > 0:
            repeated = [np.count_nonzero(at_top & (y == sign)) > 1 for sign in (1, -1)]
            tops = np.where(np.where(y > 0, *repeated), tops, tops.max())
        elif np.count_nonzero(at_top) <= 2:
            return np.minimum(alpha, cost)
        if not 1 / _LARGEST_RISE < tops.min() <= tops.max() < np.inf:
            return np.minimum(alpha, cost)
        return np.where(shares >= tops * (1 - 1e-12), cost, alpha / tops)


def balanced(alpha: Floats, y: Floats, cost: Floats) -> Floats:
    """α with Σαy = 0, by a change of as few bounded ones as possible."""
    surplus = float(alpha @ y)
    if abs(surplus) <= EPSILON * alpha.sum():
        return alpha
    heavy = y * surplus > 0
    room = np.where(heavy, alpha, np.minimum(cost - alpha, abs(surplus)))
    room[(alpha == 0) | (alpha == cost)] = 0
    if room.sum() > abs(surplus):
        return (alpha - y * room * (surplus / float(room.sum()))).clip(0, cost)
    points = (heavy & (alpha > 0)).nonzero()[0]
    points = points[(alpha[points] / cost[points]).argsort(kind="stable")]
    alpha = alpha.copy()
    alpha[points] = (alpha[points].cumsum() - abs(surplus)).clip(0, alpha[points])
    return alpha
