"""How far each column moved one row's score."""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernel import Expansion
from svmdesk.model.labelled import pairs_of
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.voting import leads, vote


def column_effects(predictor: Predictor, means: Floats, x: Floats) -> Floats:
    """For each column, the row's score less what it would be with that column at its mean.

    Among several classes, the score is the winner's against the class that came closest.
    """
    encoder, boundaries, count = predictor.encoder, predictor.boundaries, len(predictor.classes)
    pair, side = 0, 1.0
    if count > 2:
        pair_scores = predictor.pair_scores(x[None])
        winners = vote(pair_scores, count)
        pair = int(leads(pair_scores, winners, count).argmin())
        side = 1.0 if pairs_of(count)[pair][1] == winners[0] else -1.0
    firsts = encoder.sources.searchsorted(np.arange(len(encoder.columns)))
    if isinstance(boundaries, Hyperplanes):
        return side * np.add.reduceat(boundaries.weights[:, pair] * (x - means), firsts)
    scaled, usual = encoder.standardise(np.array([x, means]))
    with np.errstate(all="ignore"):  # a polynomial overflows far from its points
        return side * _kernel_effects(boundaries.expansions[pair], scaled, usual, firsts)


def _kernel_effects(expansion: Expansion, x: Floats, usual: Floats, firsts: Indices) -> Floats:
    """K is a function of a sum over the features, so one column's part of that is exchanged."""
    kernel, vectors = expansion.kernel, expansion.vectors
    if kernel.name == "rbf":
        own, other = -np.square(vectors - x), -np.square(vectors - usual)
    else:
        own, other = vectors * x, vectors * usual
    whole = own.sum(axis=1, keepdims=True)
    sums = kernel.gamma * np.hstack([whole, whole + np.add.reduceat(other - own, firsts, axis=1)])
    K = np.exp(sums) if kernel.name == "rbf" else (sums + kernel.coef0) ** kernel.degree
    effects: Floats = expansion.coefficients @ (K[:, :1] - K[:, 1:])
    return effects
