"""Explains one prediction by how much each column contributed to its score."""

from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE, UNUSUAL
from svmdesk.model.tasks.voting import leads, pairs_of, vote

_FARTHEST = 1e100  # a standardised feature is clipped to this, so that its square is finite


def column_effects(predictor: Predictor, means: Floats, x: Floats) -> Floats:
    """For each column, the score of x minus its score with that column set to its mean.

    With three or more classes, the score is that of the winner against its closest rival.
    """
    encoder, boundaries = predictor.encoder, predictor.boundaries
    pair, sign = 0, 1.0
    if len(boundaries.biases) > 1:
        count = len(predictor.vote.classes)
        pair_scores = predictor.pair_scores(x[None])
        winners = vote(pair_scores, count)
        pair = int(leads(pair_scores, winners, count).argmin())
        sign = 1.0 if pairs_of(count)[pair][1] == winners[0] else -1.0
    starts = encoder.sources.searchsorted(np.arange(len(encoder.columns)))
    if isinstance(boundaries, Hyperplanes):
        return sign * np.add.reduceat(boundaries.weights[:, pair] * (x - means), starts)
    scaled, scaled_means = encoder.standardise(np.array([x, means]))
    with np.errstate(all="ignore"):  # a polynomial may overflow far from the training data
        return sign * _kernel_effects(boundaries.expansions[pair], scaled, scaled_means, starts)


def shares_of_distance(predictor: Predictor, x: Floats) -> Floats:
    """For a one-class model, each column's share of the distance from x to the usual rows near it.

    All are 0 if x is usual. Those rows are the support vectors on the boundary, each weighted by
    its term αK in the score. Column effects would not do: far from the data, the score is −ρ
    whichever single column is changed.
    """
    encoder, boundaries = predictor.encoder, predictor.boundaries
    assert isinstance(boundaries, KernelSums)
    if predictor.decide(x[None]).predicted[0] != UNUSUAL:
        return np.zeros(len(encoder.columns))
    vectors, alpha = _usual_vectors(boundaries.expansions[0])
    with np.errstate(over="ignore"):
        scaled = encoder.standardise(x[None])[0].clip(-_FARTHEST, _FARTHEST)
        terms = boundaries.kernel.feature_terms(vectors, scaled)
        distances = terms.sum(axis=1)
        weights = alpha * boundaries.kernel.from_term_sums(distances - distances.min())
    by_column = np.bincount(encoder.sources, weights @ terms).astype(np.float64)
    return by_column / (float(by_column.sum()) or 1.0)


@lru_cache(maxsize=1)
def _usual_vectors(expansion: Expansion) -> tuple[Floats, Floats]:
    """The support vectors that are not outliers themselves, or else the nearest to it, with α."""
    scores = expansion.scores(expansion.vectors)
    is_usual = scores >= min(0.0, scores.max()) - BOUNDARY_TOLERANCE
    return expansion.vectors[is_usual], expansion.coefficients[is_usual]


def _kernel_effects(expansion: Expansion, x: Floats, means: Floats, starts: Indices) -> Floats:
    """The same for a kernel expansion. `starts` holds the index of each column's first feature.

    K is a function of a sum with one term for each feature. So a column is set to its mean by
    replacing its terms in that sum, without evaluating the whole kernel again.
    """
    kernel, vectors = expansion.kernel, expansion.vectors
    terms, mean_terms = kernel.feature_terms(vectors, x), kernel.feature_terms(vectors, means)
    total = terms.sum(axis=1, keepdims=True)
    sums = np.hstack([total, total + np.add.reduceat(mean_terms - terms, starts, axis=1)])
    K = kernel.from_term_sums(sums)
    effects: Floats = expansion.coefficients @ (K[:, :1] - K[:, 1:])
    return effects
