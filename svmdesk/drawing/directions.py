"""Directions worth looking along, among many features."""

from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.points import Points

_MOST_DIRECTIONS = 128
_MOST_POINTS = 2000
_SYMMETRIC = 1e-9
_SHRINKAGE = 0.01  # a direction in which no class spreads must not collapse the picture


def principal_axes(centred: Floats, most: int) -> tuple[Floats, Floats]:
    """Unit columns in falling order of the points' spread along them, and those spreads."""
    if len(centred) < centred.shape[1]:
        directions, spreads, _ = np.linalg.svd(centred.T, full_matrices=False)
    else:
        variances, directions = np.linalg.eigh(centred.T @ centred)
        directions, spreads = directions[:, ::-1], np.sqrt(variances[::-1].clip(0))
    return directions[:, :most], spreads[:most]


@lru_cache(maxsize=1)  # the data stay the same while C moves
def discriminants(data: Points) -> tuple[Floats, Floats]:
    """Fisher's first two, as features × 2; and the regression that leads back from them.

    They are sought among fewer principal axes than there are points, or any classes would part.
    """
    spreads = np.where(data.spreads > 0, data.spreads, 1.0)
    scaled = (data.X - data.X[0]) / spreads  # so that a constant column is exactly 0
    scaled -= scaled.mean(axis=0)
    most = int(np.clip((data.count - len(data.classes)) // 2, 3, _MOST_DIRECTIONS))
    directions = principal_axes(scaled, most)[0]
    reduced = scaled @ directions
    places = range(len(data.classes))
    centres = np.array([reduced[data.membership == place].mean(axis=0) for place in places])
    residuals = reduced - centres[data.membership]
    within = residuals.T @ residuals / data.count + _SHRINKAGE * np.eye(reduced.shape[1])
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    weighted = centres * np.sqrt(data.sizes)[:, None] @ whitening
    best = whitening @ np.linalg.svd(weighted, full_matrices=False)[2][:2].T
    axes = np.column_stack([upright(axis, None, scaled) for axis in (directions @ best).T])
    back = np.linalg.lstsq(scaled @ axes, scaled)[0].T
    return axes / spreads[:, None], back * spreads[:, None]


def upright(axis: Floats, earlier: Floats | None, X: Floats | None = None) -> Floats:
    """Pointing as it did before; at first, toward the longer tail of the points X along it.

    That hardly changes with one feature more or less, as the axis's largest part would.
    Without X, the axis holds the points' own values.
    """
    if earlier is not None:
        return -axis if axis @ earlier < 0 else axis
    values = axis if X is None else X[:: 1 + len(X) // _MOST_POINTS] @ axis
    values = values - values.mean()
    skew = np.mean((values / (np.abs(values).max() or 1)) ** 3)
    agreement = skew if abs(skew) > _SYMMETRIC else axis[np.abs(axis).argmax()]
    return -axis if agreement < 0 else axis
