"""Learns how much each feature should count in a model, from the training rows alone.

A kernel treats all features alike, so useless ones blur it. Here a smooth function is fitted to
the labels by kernel ridge regression, and each feature is scaled by the root mean square of that
function's slope along it. Repeating this sharpens the weights. It is the diagonal form of the
recursive feature machines of Radhakrishnan, Beaglehole, Pandit and Belkin.
"""

import hashlib
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import MOST_FILLED_CELLS, Floats, dense
from svmdesk.model.errors import InputError
from svmdesk.model.learning.column_selection import stratified_sample
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.taming import Taming
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings

_RIDGE = 0.03
_MOST_ROUNDS = 10
# Shares of the leave-one-out error. Columns that matter only together emerge slowly, so little
# progress is needed to go on. But the error falls a little even on noise, as the weights have seen
# the row that is left out, so it takes a clear gain for later weights to replace earlier ones.
_LEAST_PROGRESS, _LEAST_GAIN = 0.01, 0.1
_LEAST_WEIGHT = 1e-3  # of the largest. A weight of 0 would make a scale infinite.
_MOST_ROWS, _FEWEST_ROWS = 1000, 200  # of the sample
_MOST_PRODUCTS = 2e9  # in a round: rows² × features × targets
_SAME_ROW = 1e-6  # a distance below this many kernel lengths is rounding error


def why_not_weighed(encoder: Encoder, points: Points) -> str | None:
    """Why these points' features cannot be weighed, or None if they can."""
    if encoder.has_words:
        return "Columns cannot be weighed beside free text, whose words TF-IDF has weighed already."
    if points.count * len(points.features) > max(MOST_FILLED_CELLS, points.X.size):
        return (
            "Weighing the columns would fill these sparse rows past the limit of "
            f"{MOST_FILLED_CELLS:,} cells."
        )
    return None


def weighing(encoder: Encoder, points: Points, settings: Settings) -> Encoder:
    """A copy of the encoder that standardises these points and weighs their features.

    For a kernel of distances it tames them first. That would bend a linear model's boundary.
    """
    if refusal := why_not_weighed(encoder, points):
        raise InputError(refusal)
    X = dense(points.X)
    power = settings.kernel_class.distance_power if settings.kernel_class else None
    targets = points.task.label_columns(settings)
    affordable = int((_MOST_PRODUCTS / (X.shape[1] * targets.shape[1])) ** 0.5)
    rows = stratified_sample(points.task.strata, min(_MOST_ROWS, max(_FEWEST_ROWS, affordable)))
    taming = Taming.learn(X) if power else None
    tamed = points if taming is None else replace(points, X=taming.applied(X))
    encoder = replace(encoder.standardising(tamed), taming=taming)
    weights = _learned_weights(_Sample.of(encoder.standardise(X[rows]), targets[rows]))
    # The typical distance is kept, so that a γ or C suits every fold, weighed or not.
    spreads, power = tamed.spreads / encoder.scale, power or 2
    before, after = np.sum(spreads**power), np.sum((weights * spreads) ** power)
    shrinkage = (after / before) ** (1 / power) if after else 1.0
    return replace(encoder, scale=encoder.scale * shrinkage / weights, weights=weights)


@dataclass(frozen=True)
class _Sample:
    """Rows and their targets, both centred. Samples are equal if their numbers are."""

    X: Floats = field(compare=False)
    targets: Floats = field(compare=False)
    digest: bytes

    @staticmethod
    def of(X: Floats, targets: Floats) -> "_Sample":
        X, targets = (each - each[0] for each in (X, targets))  # a constant becomes exactly 0
        targets /= np.abs(targets).max() or 1.0
        digest = hashlib.blake2b(repr(X.shape).encode() + X.tobytes() + targets.tobytes()).digest()
        return _Sample(X - X.mean(axis=0), targets - targets.mean(axis=0), digest)


@lru_cache(maxsize=12)  # C, γ and ε do not change the weights, and a search revisits its folds
def _learned_weights(sample: _Sample) -> Floats:
    """The largest weight is 1. All are 1 if there is nothing to learn from."""
    weights = np.ones(sample.X.shape[1])
    if not (sample.X.any() and sample.targets.any()):
        return weights
    error, slopes = _ridge_fit(sample.X, sample.targets)
    kept, kept_error = weights, np.inf
    for done in range(_MOST_ROUNDS):
        if not slopes.any():
            break
        weights = weights * slopes
        weights = np.maximum(weights / weights.max(), _LEAST_WEIGHT)
        before, (error, slopes) = error, _ridge_fit(sample.X * weights, sample.targets)
        if error < (1 - _LEAST_GAIN) * kept_error:
            kept, kept_error = weights, error
        if done and error > (1 - _LEAST_PROGRESS) * before:
            break
    return kept


def _ridge_fit(X: Floats, targets: Floats) -> tuple[float, Floats]:
    """The leave-one-out squared error, and the root mean square slope along each feature.

    The kernel is exp(−‖x − z‖/L), where L is twice the root mean square distance between rows.
    """
    from scipy.linalg import lapack  # late, as SciPy is slow to import

    X = X / (2 * np.sqrt(2 * np.square(X).sum(axis=1).mean()))
    norms = np.square(X).sum(axis=1)
    distances = np.sqrt(np.maximum(norms[:, None] + norms - 2 * (X @ X.T), 0))
    K = np.exp(-distances)
    # A row's term has the slope (z − x)·K/distance at x. At its own peak, that is taken as 0.
    pulls = K / np.where(distances > _SAME_ROW, distances, np.inf)
    K.flat[:: len(K) + 1] += _RIDGE
    factor = lapack.dpotrf(K.T, lower=True, overwrite_a=True)[0]
    inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    coefficients = inverse.T @ (inverse @ targets)
    residuals = coefficients / np.einsum("ij,ij->j", inverse, inverse)[:, None]
    squares = np.zeros(X.shape[1])
    for own in coefficients.T:
        squares += np.square(pulls @ (own[:, None] * X) - (pulls @ own)[:, None] * X).mean(axis=0)
    return float(np.square(residuals).sum()), np.sqrt(squares)
