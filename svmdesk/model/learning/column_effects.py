"""Explains one prediction by how much each column or word contributed to its score."""

from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, dense
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE, LONE_SHARE
from svmdesk.model.tasks.voting import leads, pairs_of, vote

_FARTHEST = 1e100  # a standardised feature is clipped to this, so that its square is finite


def column_effects(predictor: Predictor, means: Floats, x: Floats) -> Floats:
    """For each of `Encoder.terms`, the score of x minus its score without that term.

    A word is left out by setting it to 0, and a column by setting it to its mean. With three or
    more classes, the score is that of the winner against its closest rival.
    """
    encoder, boundaries = predictor.encoder, predictor.boundaries
    pair, sign = 0, 1.0
    if len(boundaries.biases) > 1:
        count = len(predictor.vote.classes)
        pair_scores = predictor.pair_scores(x[None])
        winners = vote(pair_scores, count)
        pair = int(leads(pair_scores, winners, count).argmin())
        sign = 1.0 if pairs_of(count)[pair][1] == winners[0] else -1.0
    means, count = np.where(encoder.is_word, 0.0, means), len(encoder.term_names)
    if isinstance(boundaries, Hyperplanes):
        effects = sign * boundaries.weights[:, pair] * (x - means)
        return np.bincount(encoder.terms, effects, count).astype(np.float64)
    scaled, scaled_means = encoder.standardise(np.array([x, means]))
    with np.errstate(all="ignore"):  # a polynomial may overflow far from the training data
        return sign * _kernel_effects(boundaries.expansions[pair], encoder, scaled, scaled_means)


def shares_of_distance(predictor: Predictor, x: Floats) -> Floats:
    """For a one-class model, each term's share of the distance from x to the usual rows near it.

    Those rows are the support vectors on the boundary, each weighted by its term αK in the score.
    Column effects would not do: far from the data, the score is −ρ whichever single column is
    changed. All are 0 if x is usual, unless it is a lone row that only its own term makes so.
    """
    encoder, boundaries = predictor.encoder, predictor.boundaries
    assert isinstance(boundaries, KernelSums)
    score, none = predictor.decide(x[None]).scores[0], np.zeros(len(encoder.term_names))
    if not score <= 0:
        return none
    vectors, alpha = _usual_vectors(boundaries.expansions[0])
    with np.errstate(over="ignore"):
        scaled = encoder.standardise(x[None])[0].clip(-_FARTHEST, _FARTHEST)
        features, near, rest = _near(boundaries.kernel, vectors, encoder, scaled)
        terms = boundaries.kernel.feature_terms(near, scaled[features])
        distances = terms.sum(axis=1) + rest
        if score == 0:
            rho = -boundaries.biases[0]
            others = alpha * boundaries.kernel.from_term_sums(distances) <= LONE_SHARE * rho
            if others.all() or not others.any():
                return none
            alpha, terms, distances = alpha[others], terms[others], distances[others]
        weights = alpha * boundaries.kernel.from_term_sums(distances - distances.min())
    shares = np.bincount(encoder.terms[features], weights @ terms, len(encoder.term_names))
    return shares / (float(weights @ distances) or 1.0)


@lru_cache(maxsize=1)
def _usual_vectors(expansion: Expansion) -> tuple[Matrix, Floats]:
    """The support vectors that are not outliers themselves, or else the nearest to it, with α."""
    scores = expansion.scores(expansion.vectors)
    is_usual = scores >= min(0.0, scores.max()) - BOUNDARY_TOLERANCE
    return expansion.vectors[is_usual], expansion.coefficients[is_usual]


def _kernel_effects(expansion: Expansion, encoder: Encoder, x: Floats, means: Floats) -> Floats:
    """The same for a kernel expansion.

    K is a function of a sum with one term for each feature. So a column is set to its mean by
    replacing its terms in that sum, without evaluating the whole kernel again.
    """
    kernel = expansion.kernel
    features, near, rest = _near(kernel, expansion.vectors, encoder, x)
    terms, mean_terms = (kernel.feature_terms(near, z[features]) for z in (x, means))
    owners, starts = np.unique(encoder.terms[features], return_index=True)
    total = (terms.sum(axis=1) + rest)[:, None]
    sums = np.hstack([total, total + np.add.reduceat(mean_terms - terms, starts, axis=1)])
    K, effects = kernel.from_term_sums(sums), np.zeros(len(encoder.term_names))
    effects[owners] = expansion.coefficients @ (K[:, :1] - K[:, 1:])
    return effects


def _near(
    kernel: Kernel, vectors: Matrix, encoder: Encoder, x: Floats
) -> tuple[Indices, Floats, Floats]:
    """The features that may be named for x, the vectors in those, and their sums over the others.

    Among sparse rows, only what x has is named: the many things that it lacks each say little.
    """
    if isinstance(vectors, np.ndarray):
        return np.arange(len(x)), vectors, np.zeros(len(vectors))
    is_named = np.isin(encoder.terms, encoder.terms[(x != 0) | (encoder.offset != 0)])
    others = vectors.copy()
    others.data = kernel.feature_terms(vectors.data, np.zeros(1)) * ~is_named[vectors.indices]
    features = np.flatnonzero(is_named)
    return features, dense(vectors[:, features]), others.sum(axis=1)
