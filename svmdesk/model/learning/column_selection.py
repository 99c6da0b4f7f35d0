"""Chooses the most useful columns of a dataset, from its own rows alone."""

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, dense
from svmdesk.model.dataset import Dataset
from svmdesk.model.learning.encoder import Encoder

_MOST_CELLS, _FEWEST_ROWS = 2_000_000, 500  # of the sample that decides
_SCREENED = 1000  # the columns of sparse rows among which it decides
_LEAST_RELEVANCE = 1e-9


def most_useful_columns(dataset: Dataset, count: int | None) -> Indices:
    """The indices of `count` columns, in ascending order. With None, those of all the columns.

    Each step takes the column with the highest relevance × (1 − r²), where r is its strongest
    correlation with a column that was taken before. So a column's twin is passed over.
    """
    width = len(dataset.columns)
    if count is None or count >= width or not dataset.count:
        return np.arange(min(width, count or width))
    is_sparse, screened = not isinstance(dataset.cells, np.ndarray), max(_SCREENED, 2 * count)
    if is_sparse and width > screened and dataset.count * width > _MOST_CELLS:
        kept = _most_relevant(dataset, screened)
        return kept[most_useful_columns(dataset.with_columns(kept), count)]
    sample = dataset.subset(
        stratified_sample(dataset.task.strata, max(_FEWEST_ROWS, _MOST_CELLS // width))
    )
    encoder = Encoder.learn(sample)
    X, sources = dense(encoder.points(sample).X), encoder.sources
    Z = _normalised(X)
    contrasts = sample.task.contrasts
    by_feature = _relevance(Z, contrasts)
    # A class may also differ from the others in how far it lies from the mean.
    by_spread = _relevance(_normalised(np.abs(Z)), contrasts)
    by_feature = np.where(encoder.is_indicator, by_feature, np.maximum(by_feature, by_spread))
    # With these weights, a category's features add up to its φ², the counterpart of a number's η².
    by_feature[encoder.is_indicator] *= 1 - X[:, encoder.is_indicator].mean(axis=0)
    relevance = np.bincount(sources, by_feature, width).clip(_LEAST_RELEVANCE)
    relevance[np.bincount(sources, Z.any(axis=0), width) == 0] = 0  # a constant column comes last
    is_taken, redundancy = np.zeros(width, np.bool_), np.zeros(width)
    for _ in range(count):
        best = int(np.where(is_taken, -np.inf, relevance * (1 - redundancy)).argmax())
        is_taken[best] = True
        shared = np.square(Z[:, sources == best].T @ Z).max(axis=0, initial=0)
        np.maximum.at(redundancy, sources, shared.clip(0, 1))
    return np.flatnonzero(is_taken)


def _most_relevant(dataset: Dataset, count: int) -> Indices:
    """The columns with the highest η² over all rows, found without making sparse cells dense."""
    encoder, contrasts = Encoder.learn(dataset), dataset.task.contrasts
    points = encoder.points(dataset)
    sums = np.asarray(contrasts @ points.X) - np.outer(contrasts.sum(axis=1), points.means)
    explained = np.square(sums / np.where(points.spreads > 0, points.spreads, np.inf)).sum(axis=0)
    relevance = np.bincount(encoder.sources, explained, len(dataset.columns))
    return np.sort(np.argsort(-relevance, kind="stable")[:count])


def stratified_sample(strata: Codes, most: int) -> Indices:
    """About `most` rows at most. Large strata are thinned first, so a rare one keeps its rows."""
    if len(strata) <= most:
        return np.arange(len(strata))
    order, present = np.random.default_rng(0).permutation(len(strata)), np.unique(strata)
    share = max(2, most // len(present))
    return np.sort(np.concatenate([order[strata[order] == each][:share] for each in present]))


def _normalised(X: Floats) -> Floats:
    """Each feature with a mean of 0 and a length of 1, or all 0 if it is constant."""
    sizes = np.abs(X).max(axis=0)
    centred = X / np.where(sizes > 0, sizes, 1)  # first, so that no square overflows
    centred -= centred.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    normalised: Floats = centred / np.where(lengths > 1e-14 * np.sqrt(len(X)), lengths, np.inf)
    return normalised


def _relevance(Z: Floats, contrasts: Floats) -> Floats:
    """The share of each feature's variance that the label explains (η²), less that of noise."""
    explained: Floats = np.square(contrasts @ Z).sum(axis=0)
    return explained - (len(contrasts) - 1) / max(1, len(Z) - 1)
