"""Chooses projection axes for data with many features: principal axes and discriminants."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.model.arrays import Floats, Matrix, column_ranges
from svmdesk.model.points import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_EXACT_FEATURES = 500
_EXTRA_DIRECTIONS = 16
_FEWEST_DIRECTIONS = 12
_POWER_ITERATIONS = 3
_MAX_DIRECTIONS = 128
_MAX_POINTS = 2000  # sample size for estimating the skewness
_MIN_SKEWNESS = 1e-9  # a smaller skewness counts as zero
# Added to the within-class covariance, so that a direction without variance cannot collapse the
# picture.
_SHRINKAGE = 0.01


def centred(data: Points, scale: Floats | None = None) -> Matrix:
    """The points less their mean, over `scale`. A constant column becomes exactly 0.

    Sparse points would be filled, so their mean is left for `principal_axes` to allow for.
    """
    X = data.X
    if isinstance(X, np.ndarray):
        shifted: Floats = X - X[0]
        if scale is not None:
            shifted /= scale
        shifted -= shifted.mean(axis=0)
        return shifted
    factors = (data.spreads > 0) / (1.0 if scale is None else scale)
    return type(X)((X.data * factors[X.indices], X.indices, X.indptr), shape=X.shape)


def principal_axes(X: "Floats | csr_array", max_count: int) -> tuple[Floats, Floats]:
    """The first `max_count` principal axes as unit columns, and their singular values.

    The means are subtracted from products with X, not from X, so sparse rows stay sparse. With many
    features the axes come from randomised subspace iteration (Halko, Martinsson and Tropp, 2011).
    """
    (rows, features), means = X.shape, np.asarray(X.mean(axis=0))
    if features <= _MAX_EXACT_FEATURES:
        variances, directions = np.linalg.eigh(X.T @ X - rows * np.outer(means, means))
        return directions[:, ::-1][:, :max_count], np.sqrt(variances[::-1].clip(0))[:max_count]

    count = max_count + _EXTRA_DIRECTIONS
    if not isinstance(X, np.ndarray):  # the dense directions must not dwarf the sparse rows
        count = int(np.clip(X.nnz // max(rows, features), _FEWEST_DIRECTIONS, count))

    def combined(weights: Floats) -> Floats:
        """Weighted sums of the centred rows, as columns."""
        return np.asarray(X.T @ weights - np.outer(means, weights.sum(axis=0)))

    weights = np.random.default_rng(0).normal(size=(rows, count))
    for _ in range(_POWER_ITERATIONS):
        sums = combined(weights)
        sums /= np.abs(sums).max() or 1  # so that the next product cannot overflow
        weights = np.linalg.qr(X @ sums - means @ sums)[0]
    directions, spreads, _ = np.linalg.svd(combined(weights), full_matrices=False)
    return directions[:, :max_count], spreads[:max_count]


@lru_cache(maxsize=1)  # the data stay the same while C moves
def discriminants(data: Points) -> tuple[Floats, Floats]:
    """Fisher's first two discriminants, and the map from them back to the features.

    Both are features × 2 matrices, and the second is a least-squares regression. The discriminants
    are sought among fewer principal axes than there are points, as otherwise any classes would
    appear separable.
    """
    spreads = np.where(data.spreads > 0, data.spreads, 1.0)
    if not isinstance(data.X, np.ndarray):  # by its spread, each rare word would weigh the most
        is_rare = 2 * np.bincount(data.X.indices, minlength=len(spreads)) < data.count
        sizes = np.abs(column_ranges(data.X)).max(axis=1)
        spreads = np.where(is_rare & (sizes > 0), sizes, spreads)
    scaled = centred(data, spreads)
    max_count = int(
        np.clip((data.count - len(data.classification.classes)) // 2, 3, _MAX_DIRECTIONS)
    )
    directions = principal_axes(scaled, max_count)[0]
    reduced = np.asarray(scaled @ directions)
    reduced -= reduced.mean(axis=0)
    class_indices = range(len(data.classification.classes))
    centres = np.array(
        [reduced[data.classification.membership == k].mean(axis=0) for k in class_indices]
    )
    residuals = reduced - centres[data.classification.membership]
    within = residuals.T @ residuals / data.count + _SHRINKAGE * np.eye(reduced.shape[1])
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    weighted = centres * np.sqrt(data.classification.sizes)[:, None] @ whitening
    best = whitening @ np.linalg.svd(weighted, full_matrices=False)[2][:2].T
    axes = np.column_stack([oriented(axis, None, scaled) for axis in (directions @ best).T])
    coords = np.asarray(scaled @ axes)
    inverse = np.asarray(scaled.T @ np.linalg.pinv(coords - coords.mean(axis=0)).T)
    return axes / spreads[:, None], inverse * spreads[:, None]


def oriented(axis: Floats, earlier: Floats | None, X: "Matrix | None" = None) -> Floats:
    """Return `axis` or its negative, so that the picture does not flip between updates.

    The axis points the same way as `earlier`, if given. Otherwise it points toward the longer tail
    of the points X projected on it. That direction, unlike the sign of the axis's largest entry,
    seldom changes when a feature is added or removed. If X is None, `axis` itself holds the
    projected values.
    """
    if earlier is not None:
        return -axis if axis @ earlier < 0 else axis
    values = axis if X is None else np.asarray(X[:: 1 + X.shape[0] // _MAX_POINTS] @ axis)
    values = values - values.mean()
    skew = np.mean((values / (np.abs(values).max() or 1)) ** 3)
    agreement = skew if abs(skew) > _MIN_SKEWNESS else axis[np.abs(axis).argmax()]
    return -axis if agreement < 0 else axis
