"""Which columns matter to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, dense, dense_row, stacked
from svmdesk.model.evaluation.cross_validation import HeldOutSample
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.evaluation.telling_words import direction, telling_words
from svmdesk.model.learning.explanation import explain
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.parts import WordEncoding
from svmdesk.model.tasks.task import Labels
from svmdesk.runtime.progress import Progress, subtask

_MOST_SHUFFLES = 10
_SHUFFLED_CELLS = 300_000_000  # the budget over all columns, which limits the shuffles
_SHUFFLED_ROWS = 4000  # the budget for one column
_MOST_SPARSE_COLUMNS = 30  # that are shuffled
_MOST_WORDS = 60
_MOST_UNUSUAL_ROWS = 50

Measure = Literal["weights", "spreads", "shuffling", "words", "lowering"]


@dataclass(frozen=True, eq=False)
class Importance:
    """How much each column or word matters, from the most important down."""

    kind: Measure
    names: tuple[str, ...]
    values: Floats
    columns: tuple[str, ...] = ()  # the column that each name belongs to; none for words
    undirected: frozenset[str] = frozenset()  # among weights, the columns that have no one sign

    @property
    def is_of_a_constant(self) -> bool:
        """Whether w is 0. By the other measures, columns may all get 0 and yet move the score."""
        return self.kind in ("weights", "spreads") and not self.values.any()


def by_weight(model: Model) -> Importance:
    """For a linear model: the standard deviation of each column's part of the score.

    For one machine without words it has a sign, and for a number it is the weight × its spread.
    With several classes it is averaged over the pairs.
    """
    points, encoder = model.points, model.encoder
    weights = np.column_stack([machine.w for machine in model.linear_machines])
    has_signs = len(model.machines) == 1 and not encoder.has_words
    if has_signs and len(points.features) == len(encoder.columns):
        return _ranked("weights", points.features, weights[:, 0] * points.spreads, encoder.columns)
    variances = np.square(weights * points.spreads[:, None])
    for _, part, own in encoder.layout():
        if isinstance(part, WordEncoding):
            variances[own] = np.asarray(points.X[:, own] @ weights[own]).var(axis=0) / part.width
        elif part.values:  # one-hot features are dependent, so their variances do not add up
            shares, effects = points.means[own], weights[own]
            variances[own] = shares[:, None] * np.square(effects - shares @ effects)
    by_pair = [np.sqrt(np.bincount(encoder.sources, own)) for own in variances.T]
    values = np.mean(by_pair, axis=0)
    if has_signs:
        return _with_signs(model, weights[:, 0], values)
    return _ranked("spreads", encoder.columns, values)


def _with_signs(model: Model, w: Floats, sizes: Floats) -> Importance:
    """A column of two values is named by the rarer, and has the sign of changing to it."""
    points, encoder = model.points, model.encoder
    names, values, undirected = list(encoder.columns), sizes.copy(), set[str]()
    starts = encoder.sources.searchsorted(np.arange(len(names) + 1)).tolist()
    for column, (start, end) in enumerate(pairwise(starts)):
        parts = encoder.parts[column]
        if end - start == 1:
            values[column] *= np.sign(w[start])
        elif end - start == 2 and len(parts) == 1 and parts[0].values:
            rarer, other = sorted((start + 1, start), key=points.means.__getitem__)
            names[column] = points.features[rarer]
            values[column] *= np.sign(w[rarer] - w[other])
        else:
            undirected.add(names[column])
    ranked = _ranked("weights", names, values, encoder.columns)
    return replace(ranked, undirected=frozenset(undirected))


def by_word(model: Model) -> Importance:
    """The telling words of each class in turn. Of two sides, the first has negative weights."""
    sides = telling_words(model, _MOST_WORDS)
    if len(sides) == 2:
        named = [[(name, -weight) for name, weight in sides[0]], [(n, w) for n, w in sides[1]]]
    else:
        classes = zip(model.points.classification.classes, sides, strict=True)
        named = [[(f"{name} ({of})", weight) for name, weight in own] for of, own in classes]
    words = [word for rank in zip_longest(*named) for word in rank if word] or [("no word", 0.0)]
    return Importance("words", tuple(name for name, _ in words), np.array([w for _, w in words]))


def by_lowering(model: Model, progress: Progress) -> Importance:
    """For outliers: each column's share of all that lowers the scores of the most unusual rows."""
    encoder, scores = model.encoder, model.training.scores
    rows = np.argsort(scores, kind="stable")[: min(_MOST_UNUSUAL_ROWS, int((scores <= 0).sum()))]
    shares = np.zeros(len(encoder.term_names))
    for done, row in enumerate(rows.tolist()):
        progress(done / len(rows))
        found = explain(model.predictor, model.points.means, dense_row(model.points.X, row))
        shares[found.terms] += np.maximum(-found.parts, 0)
    columns = encoder.sources[np.unique(encoder.terms, return_index=True)[1]]
    values = np.bincount(columns, shares) / (float(shares.sum()) or 1.0)
    return _ranked("lowering", encoder.columns, values)


def columns_to_shuffle(model: Model) -> Sequence[str]:
    """All, or of many sparse columns those along which the score rises or falls most."""
    encoder, points = model.encoder, model.points
    if isinstance(points.X, np.ndarray) or len(encoder.columns) <= _MOST_SPARSE_COLUMNS:
        return encoder.columns
    slopes = sum(np.square(direction(machine)) for machine in model.machines)
    sizes = np.bincount(encoder.sources, slopes * np.square(points.spreads / encoder.scale))
    return [encoder.columns[i] for i in np.argsort(-sizes, kind="stable")[:_MOST_SPARSE_COLUMNS]]


def by_shuffling(
    samples: Sequence[HeldOutSample],
    columns: Sequence[str],
    metric: Metric,
    balanced: bool,
    progress: Progress,
) -> Importance:
    """Permutation importance: the held-out score lost if a column takes other rows' values."""
    rng = np.random.default_rng(0)
    truth = np.concatenate([sample.truth for sample in samples])
    cells = 1 + len(columns) * sum(sample.X.size for sample in samples)
    shuffles = max(1, min(_MOST_SHUFFLES, _SHUFFLED_ROWS // len(truth), _SHUFFLED_CELLS // cells))

    def score(predictions: list[Labels], repeats: int) -> float:
        expected = np.concatenate([np.tile(sample.truth, repeats) for sample in samples])
        return metric.score(expected, np.concatenate(predictions), balanced)

    unshuffled = score([_predicted(sample, sample.X, progress) for sample in samples], 1)
    # A fold that chose its own columns may lack one, and then loses nothing by its shuffling.
    indices = [{name: i for i, name in enumerate(s.predictor.encoder.columns)} for s in samples]
    values = np.empty(len(columns))
    for column, name in enumerate(columns):
        step, predictions = subtask(progress, column / len(columns)), []
        for sample, index_of in zip(samples, indices, strict=True):
            features = np.flatnonzero(sample.predictor.encoder.sources == index_of.get(name))
            X = stacked([sample.X] * shuffles)
            donors = rng.integers(sample.donors.shape[0], size=shuffles * len(sample.truth))
            X = _with_features_of(X, sample.donors, donors, features)
            predictions.append(_predicted(sample, X, step))
        values[column] = unshuffled - score(predictions, shuffles)
    return _ranked("shuffling", columns, values)


def _with_features_of(X: Matrix, donors: Matrix, rows: Indices, features: Indices) -> Matrix:
    """X, whose memory is reused, with these features taken from those rows of the donors."""
    if isinstance(X, np.ndarray):
        X[:, features] = dense(donors[:, features])[rows]
        return X
    from scipy.sparse import csr_array  # SciPy is slow to import

    given = csr_array(donors[rows])
    X.data[np.isin(X.indices, features)] = 0
    given.data[~np.isin(given.indices, features)] = 0
    return csr_array(X + given)


def _predicted(sample: HeldOutSample, X: Matrix, progress: Progress) -> Labels:
    return sample.predictor.decide(X, progress).predicted


def _ranked(
    kind: Measure,
    names: Sequence[str],
    values: Floats,
    columns: Sequence[str] = (),
) -> Importance:
    """The names are columns, unless those are given. Only a weight counts by its size alone."""
    order = np.argsort(-np.abs(values) if kind == "weights" else -values, kind="stable")
    names, columns = ([each[index] for index in order] for each in (names, columns or names))
    return Importance(kind, tuple(names), values[order], tuple(columns))
