"""Explains one prediction by how much each column contributed to its score."""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.voting import leads, pairs_of, vote


def column_effects(predictor: Predictor, means: Floats, x: Floats) -> Floats:
    """For each column, the score of x minus its score with that column set to its mean.

    With three or more classes, the score is that of the winner against its closest rival.
    """
    encoder, boundaries, count = (
        predictor.encoder,
        predictor.boundaries,
        len(predictor.vote.classes),
    )
    pair, sign = 0, 1.0
    if count > 2:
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
