"""Splits one row's score into a typical row's score and a part for each column or word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, dense, dense_row
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.shapley import log_shapley_values, shapley_values
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE, LONE_SHARE, Flag
from svmdesk.model.tasks.voting import Pair, leads, pairs_of, vote

_FARTHEST = 1e100  # a standardised feature is clipped to this, so that its square is finite
_ROUNDING = 1e-9  # relative to the scores; a smaller part is rounding error


@dataclass(frozen=True, eq=False)
class Explanation:
    """`typical` + the sum of `parts` + `rest` = `score`."""

    typical: float
    score: float
    terms: Indices  # into `Encoder.term_names`, from the largest part to the smallest
    parts: Floats
    rest: float = 0.0  # under a kernel, the part of all the sparse features that the row lacks
    sides: Pair = (0, 1)  # the classes that a low and a high score speak for
    # Among outliers, an average row that is itself unusual gives way to the nearest usual one.
    is_from_average: bool = True

    @property
    def is_flat(self) -> bool:
        """Whether nothing moves the score from the typical one, as when w is 0."""
        return not (self.parts.any() or self.rest)


def explain(predictor: Predictor, means: Floats, x: Floats) -> Explanation:
    """The Shapley value of each of `Encoder.terms`, which for a linear model is w·(x − mean).

    The typical row has each column at its training mean, and no words. With three or more classes,
    the score is that of the winner against its closest rival.
    """
    encoder, boundaries = predictor.encoder, predictor.boundaries
    reference = np.where(encoder.is_word, 0.0, means)
    with np.errstate(all="ignore"):  # a score may overflow far from the training data
        scores = predictor.pair_scores(np.array([reference, x]))
        pair, sides = _deciding_pair(predictor, scores[1:])
        sign = 1.0 if sides[0] < sides[1] else -1.0
        typical, score = (sign * scores[:, pair] + 0.0).tolist()
        is_from_average, rest = True, 0.0
        if isinstance(boundaries, Hyperplanes):
            effects = sign * boundaries.weights[:, pair] * (x - reference)
            parts = np.bincount(encoder.terms, effects).astype(np.float64)
        else:
            expansion = boundaries.expansions[pair]
            reference, x = encoder.standardise(np.array([reference, x])).clip(-_FARTHEST, _FARTHEST)
            split = shapley_values
            if isinstance(predictor.rule, Flag):
                split = log_shapley_values
                score = float(predictor.rule.decide(scores[1:]).scores[0])
                if typical < 0 and score <= 0:
                    (reference, typical), is_from_average = _nearest_usual(expansion, x), False
            values = sign * _kernel_parts(split, expansion, encoder, reference, x)
            # What rounding and quadrature leave over is shared out, so that the parts add up.
            if total := np.abs(values).sum():
                values += (score - typical - values.sum()) * np.abs(values) / total
            parts, rest = values[:-1], float(values[-1])
    least = _ROUNDING * np.nan_to_num(abs(typical) + abs(score), posinf=0.0) / len(parts)
    terms = np.flatnonzero(np.abs(parts) > least)
    terms = terms[np.argsort(-np.abs(parts[terms]), kind="stable")]
    return Explanation(typical, score, terms, parts[terms], rest, sides, is_from_average)


def is_lone(predictor: Predictor, x: Floats) -> bool:
    """Whether one support vector, as a rule the row itself, makes up most of a one-class sum."""
    assert not isinstance(predictor.boundaries, Hyperplanes)
    expansion = predictor.boundaries.expansions[0]
    K = expansion.kernel.matrix(predictor.encoder.standardise(x[None]), expansion.vectors)
    return bool((K[0] * expansion.coefficients).max() > LONE_SHARE * -expansion.b)


def _deciding_pair(predictor: Predictor, pair_scores: Floats) -> tuple[int, Pair]:
    """The index of the machine to explain. Of several, its classes as (rival, winner)."""
    if pair_scores.shape[1] == 1:
        return 0, (0, 1)
    count = len(predictor.vote.classes)
    winners = vote(pair_scores, count)
    pair = int(leads(pair_scores, winners, count).argmin())
    first, second = pairs_of(count)[pair]
    return pair, (first, second) if second == winners[0] else (second, first)


def _nearest_usual(expansion: Expansion, x: Floats) -> tuple[Floats, float]:
    """The usual support vector that is nearest to x, and its score."""
    vectors, scores = _usual_vectors(expansion)
    features = np.flatnonzero(x) if not isinstance(vectors, np.ndarray) else np.arange(len(x))
    distances = expansion.kernel.feature_terms(dense(vectors[:, features]), x[features]).sum(axis=1)
    nearest = int((distances + _sums_outside(expansion.kernel, vectors, features, x)).argmin())
    return dense_row(vectors, nearest), float(scores[nearest])


@lru_cache(maxsize=1)
def _usual_vectors(expansion: Expansion) -> tuple[Matrix, Floats]:
    """The support vectors that are neither outliers nor lone, or else the nearest to that."""
    scores = Flag().decide(expansion.scores(expansion.vectors)[:, None]).scores
    is_usual = scores >= min(0.0, scores.max()) - BOUNDARY_TOLERANCE
    has_company = is_usual & (expansion.coefficients <= LONE_SHARE * -expansion.b)
    chosen = has_company if has_company.any() else is_usual
    return expansion.vectors[chosen], scores[chosen]


def _kernel_parts(
    split: Callable[[Kernel, Floats, Floats, Floats], Floats],
    expansion: Expansion,
    encoder: Encoder,
    reference: Floats,
    x: Floats,
) -> Floats:
    """Each term's Shapley value, and last that of the features which are not named.

    Among sparse rows, only what x has is named: the many things that it lacks each say little.
    """
    kernel, vectors = expansion.kernel, expansion.vectors
    parts, features = np.zeros(len(encoder.term_names) + 1), np.arange(len(x))
    if not len(expansion.coefficients):
        return parts
    if is_sparse := not isinstance(vectors, np.ndarray):
        named = encoder.terms[(x != 0) | (encoder.offset != 0)]
        features = np.flatnonzero(np.isin(encoder.terms, named))
    near = np.ascontiguousarray(dense(vectors[:, features]).T)
    players, starts = np.unique(encoder.terms[features], return_index=True)

    def term_sums(row: Floats) -> Floats:
        sums = kernel.feature_terms(near, row[features, None])
        if len(players) < len(features):
            sums = np.array([own.sum(axis=0) for own in np.split(sums, starts[1:])])
        if is_sparse:
            sums = np.vstack([sums, _sums_outside(kernel, vectors, features, row)])
        return np.asarray(sums)

    values = split(kernel, expansion.coefficients, term_sums(reference), term_sums(x))
    parts[np.append(players, -1) if is_sparse else players] = values
    return parts


def _sums_outside(kernel: Kernel, vectors: Matrix, features: Indices, row: Floats) -> Floats:
    """Each vector's sum of terms with the row, over all features but these."""
    if isinstance(vectors, np.ndarray):
        return np.zeros(len(vectors))  # among dense rows, every feature is named
    is_outside = np.ones(len(row), np.bool_)
    is_outside[features] = False
    at_zero, changes = kernel.feature_terms(np.zeros(1), row), vectors.copy()
    at_entries = kernel.feature_terms(vectors.data, row[vectors.indices])
    changes.data = (at_entries - at_zero[vectors.indices]) * is_outside[vectors.indices]
    return np.asarray(changes.sum(axis=1) + at_zero[is_outside].sum())
