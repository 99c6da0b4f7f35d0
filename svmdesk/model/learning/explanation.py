"""Splits one row's score into a typical row's score and a part for each column or word."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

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
_BLOCK_CELLS = 1 << 14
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
        return not (len(self.parts) or self.rest)


def explain(predictor: Predictor, means: Floats, x: Floats) -> Explanation:
    """The Shapley value of each of `Encoder.terms`, which for a linear model is w·(x − mean).

    The typical row has each column at its training mean, and no words. With three or more classes,
    the score is that of the winner against its closest rival.
    """
    return next(explanations(predictor, means, x[None]))


def explanations(predictor: Predictor, means: Floats, X: Matrix) -> Iterator[Explanation]:
    """`explain` for each row. A linear model's rows are worked out a block at a time."""
    reference, count = np.where(predictor.encoder.is_word, 0.0, means), X.shape[0]
    is_linear = isinstance(predictor.boundaries, Hyperplanes)
    size = 1 + _BLOCK_CELLS // max(X.shape[1], len(predictor.boundaries.biases))
    for first in range(0, count, size if is_linear else 1):
        with np.errstate(all="ignore"):  # a score may overflow far from the training data
            if is_linear:
                found = _linear(predictor, reference, dense(X[first : first + size]))
            else:
                found = [_under_kernel(predictor, reference, dense_row(X, first))]
        yield from found


def _linear(predictor: Predictor, reference: Floats, X: Floats) -> list[Explanation]:
    assert isinstance(predictor.boundaries, Hyperplanes)
    pair_scores = predictor.pair_scores(np.vstack([reference, X]))
    pairs, signs, sides = _deciding_pairs(predictor, pair_scores[1:])
    typical = signs * pair_scores[0, pairs] + 0.0
    scores = signs * pair_scores[1 + np.arange(len(X)), pairs] + 0.0
    effects = signs[:, None] * predictor.boundaries.weights.T[pairs] * (X - reference)
    starts = np.flatnonzero(np.diff(predictor.encoder.terms, prepend=-1))
    ranked = _ranked(np.add.reduceat(effects, starts, axis=1), typical, scores)
    return [
        Explanation(start, score, terms, parts, 0.0, own)
        for start, score, (terms, parts), own in zip(
            typical.tolist(), scores.tolist(), ranked, sides, strict=True
        )
    ]


def _under_kernel(predictor: Predictor, reference: Floats, x: Floats) -> Explanation:
    assert not isinstance(predictor.boundaries, Hyperplanes)
    encoder, scores = predictor.encoder, predictor.pair_scores(np.array([reference, x]))
    (pair,), (sign,), (sides,) = _deciding_pairs(predictor, scores[1:])
    typical, score = (sign * scores[:, pair] + 0.0).tolist()
    expansion = predictor.boundaries.expansions[pair]
    reference, x = encoder.standardise(np.array([reference, x])).clip(-_FARTHEST, _FARTHEST)
    split, is_from_average = shapley_values, True
    if isinstance(predictor.rule, Flag):
        split = log_shapley_values
        score = float(predictor.rule.decide(scores[1:]).scores[0])
        if typical < 0 and score <= 0:
            (reference, typical), is_from_average = _nearest_usual(expansion, x), False
    values = sign * _kernel_parts(split, expansion, encoder, reference, x)
    # What rounding and quadrature leave over is shared out, so that the parts add up.
    if total := np.abs(values).sum():
        values += (score - typical - values.sum()) * np.abs(values) / total
    ((terms, parts),) = _ranked(values[None, :-1], np.array([typical]), np.array([score]))
    return Explanation(typical, score, terms, parts, float(values[-1]), sides, is_from_average)


def _ranked(parts: Floats, typical: Floats, scores: Floats) -> list[tuple[Indices, Floats]]:
    """Each row's terms and parts from the largest down, without those that are rounding error."""
    least = _ROUNDING * np.nan_to_num(abs(typical) + abs(scores), posinf=0.0) / parts.shape[1]
    rows, terms = np.nonzero(np.abs(parts) > least[:, None])
    terms = terms[np.lexsort((-np.abs(parts[rows, terms]), rows))]
    values, ends = parts[rows, terms], rows.searchsorted(np.arange(len(parts) + 1)).tolist()
    return [(terms[first:last], values[first:last]) for first, last in pairwise(ends)]


def is_lone(predictor: Predictor, x: Floats) -> bool:
    """Whether one support vector, as a rule the row itself, makes up most of a one-class sum."""
    assert not isinstance(predictor.boundaries, Hyperplanes)
    expansion = predictor.boundaries.expansions[0]
    K = expansion.kernel.matrix(predictor.encoder.standardise(x[None]), expansion.vectors)
    return bool((K[0] * expansion.coefficients).max() > LONE_SHARE * -expansion.b)


def _deciding_pairs(
    predictor: Predictor, pair_scores: Floats
) -> tuple[Indices, Floats, list[Pair]]:
    """For each row the machine to explain, the sign for its score, and its `Explanation.sides`.

    Of several machines, the sides are the closest rival and the winner.
    """
    rows, machines = pair_scores.shape
    if machines == 1:
        return np.zeros(rows, np.intp), np.ones(rows), [(0, 1)] * rows
    count = len(predictor.vote.classes)
    winners = vote(pair_scores, count)
    pairs = leads(pair_scores, winners, count).argmin(axis=1)
    rivals = np.array(pairs_of(count))[pairs].sum(axis=1) - winners
    sides = list(zip(rivals.tolist(), winners.tolist(), strict=True))
    return pairs, np.where(rivals < winners, 1.0, -1.0), sides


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
