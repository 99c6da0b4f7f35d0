"""Which columns matter to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.cross_validation import HeldOutSample
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.learning.model import Model
from svmdesk.model.tasks.task import Labels
from svmdesk.runtime.progress import Progress, subtask

_MOST_SHUFFLES = 10
_SHUFFLED_CELLS = 300_000_000  # the budget over all columns, which limits the shuffles
_SHUFFLED_ROWS = 4000  # the budget for one column


@dataclass(frozen=True, eq=False)
class Importance:
    """How much each feature or column matters, from the most important down."""

    kind: Literal["weights", "spreads", "shuffling"]
    names: tuple[str, ...]
    values: Floats


def by_weight(model: Model) -> Importance:
    """For a linear model of one machine: each feature's weight × its standard deviation.

    With several classes: the standard deviation of each column's part of the score, averaged over
    the pairs.
    """
    points, encoder = model.points, model.encoder
    weights = np.column_stack([machine.w for machine in model.linear_machines])
    if len(model.machines) == 1:
        values = weights[:, 0] * points.spreads
        return _ranked("weights", points.features, values, np.abs(values))
    variances = np.square(weights * points.spreads[:, None])
    for _, part, own in encoder.layout():
        if part.values:  # one-hot features are dependent, so their variances do not add up
            shares, effects = points.means[own], weights[own]
            variances[own] = shares[:, None] * np.square(effects - shares @ effects)
    by_pair = [np.sqrt(np.bincount(encoder.sources, own)) for own in variances.T]
    values = np.mean(by_pair, axis=0)
    return _ranked("spreads", encoder.columns, values, values)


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
    cells = len(columns) * sum(sample.X.size for sample in samples)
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
            X = np.tile(sample.X, (shuffles, 1))
            donors = rng.integers(len(sample.donors), size=len(X))
            X[:, features] = sample.donors[np.ix_(donors, features)]
            predictions.append(_predicted(sample, X, step))
        values[column] = unshuffled - score(predictions, shuffles)
    return _ranked("shuffling", columns, values, values)


def _predicted(sample: HeldOutSample, X: Floats, progress: Progress) -> Labels:
    return sample.predictor.decide(X, progress).predicted


def _ranked(
    kind: Literal["weights", "spreads", "shuffling"],
    names: Sequence[str],
    values: Floats,
    sizes: Floats,
) -> Importance:
    order = np.argsort(-sizes, kind="stable")
    return Importance(kind, tuple(names[index] for index in order), values[order])
