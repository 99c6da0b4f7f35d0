"""Detects columns that give the label away."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, dense, dense_row
from svmdesk.model.dataset import Dataset
from svmdesk.runtime.progress import Progress

_SAMPLE = 5000  # rows
_MOST_CELLS = 5_000_000  # of the sample in which a sum is sought
_MOST_SPARSE_COLUMNS = 100  # in sparse rows, it is sought among the best filled
_FEWEST_ROWS, _FEWEST_RARER_ROWS = 30, 10  # with fewer, some column would fit by chance
_FEWEST_COLUMNS = 3  # with fewer, the user can see such a column in the plot
_MOST_MISFITS = 0.02  # as a share of the rows outside the largest class
_MOST_UNEXPLAINED = 0.01  # of the variance of a number's ranks
_MOST_TERMS, _MOST_TRIED = 6, 10  # columns in a sum, and among those that it is sought in
_SUM_TOLERANCE = 1e-3  # relative to the label's standard deviation; it allows for rounded cells


@dataclass(frozen=True)
class Leak:
    """Columns that each give the label away alone or, with `weights`, that add up to it."""

    columns: tuple[str, ...]
    weights: tuple[float, ...] = ()
    constant: float = 0.0


def class_leak(dataset: Dataset, progress: Progress) -> Leak | None:
    """The columns that each predict nearly every row's class on their own."""
    rows = _sample(dataset)
    classes = dataset.classification.membership[rows]
    if not _is_checked(dataset, classes):
        return None
    found, most = [], _MOST_MISFITS * _rarer_rows(classes)
    for column, cells in _suspects(dataset, rows, classes, progress):
        if _misfits(cells, classes, is_ordered=dataset.values[column] is None) <= most:
            found.append(dataset.columns[column])
    return Leak(tuple(found)) if found else None


def number_leak(dataset: Dataset, progress: Progress) -> Leak | None:
    """The few columns that add up to the label, or else those that each nearly decide its rank."""
    rows = _sample(dataset)
    y: Floats = dataset.task.truth[rows]
    if not _is_checked(dataset, labels := np.unique(y, return_inverse=True)[1]):
        return None
    if (total := _exact_sum(dataset, rows, progress)) is not None and len(total.columns) > 1:
        return total
    found, ranks = [], _ranks(y)
    for column, cells in _suspects(dataset, rows, labels, progress):
        is_ordered = dataset.values[column] is None
        if _unexplained(cells, ranks, is_ordered=is_ordered) <= _MOST_UNEXPLAINED:
            found.append(dataset.columns[column])
    return Leak(tuple(found)) if found else total and Leak(total.columns)


def _sample(dataset: Dataset) -> Indices:
    return np.random.default_rng(0).permutation(dataset.count)[:_SAMPLE]


def _suspects(
    dataset: Dataset, rows: Indices, labels: Codes | Indices, progress: Progress
) -> Iterator[tuple[int, Floats]]:
    """The columns that could give the label away, each with its cells in these rows.

    All the rows in which a sparse column is 0 get one answer, so it needs enough other rows.
    """
    if isinstance(dataset.cells, np.ndarray):
        for column, cells in enumerate(dataset.cells.T):
            progress(None)
            yield column, cells[rows]
        return
    by_column = dataset.cells[rows].T.tocsr()
    for column in np.flatnonzero(2 * np.diff(by_column.indptr) >= _rarer_rows(labels)).tolist():
        progress(None)
        yield column, dense_row(by_column, column)


def _rarer_rows(labels: Codes | Indices) -> int:
    """How many rows do not have the commonest label."""
    return len(labels) - int(np.bincount(labels).max())


def _is_checked(dataset: Dataset, labels: Codes | Indices) -> bool:
    is_enough = len(labels) >= _FEWEST_ROWS and _rarer_rows(labels) >= _FEWEST_RARER_ROWS
    return is_enough and len(dataset.columns) >= _FEWEST_COLUMNS


def _misfits(cells: Floats, classes: Codes, *, is_ordered: bool) -> int:
    """How badly one column predicts the class, counted in rows.

    Each row counts if it is not of the majority class at its value. So that a column cannot fit by
    memorising, each range of numbers beyond one per class counts too, as does each category that
    occurs only once.
    """
    count = int(classes.max()) + 1
    values, value_indices = np.unique(cells, return_inverse=True)
    votes = np.bincount(value_indices * count + classes, minlength=len(values) * count).reshape(
        -1, count
    )
    outvoted = len(cells) - int(votes.max(axis=1).sum())
    if is_ordered:
        parts = 1 + int(np.count_nonzero(np.diff(votes.argmax(axis=1))))
    else:
        parts = count + int(np.count_nonzero(votes.sum(axis=1) == 1))
    return outvoted + max(0, parts - count)


def _ranks(values: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    _, indices, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - counts / 2)[indices]
    return ranks


def _unexplained(cells: Floats, ranks: Floats, *, is_ordered: bool) -> float:
    """The share of the ranks' variance that one column leaves. A gap explains nothing."""
    is_known = ~np.isnan(cells)
    known, deviations = cells[is_known], ranks - ranks.mean()
    own, left = deviations[is_known], deviations.copy()
    values, indices = np.unique(known, return_inverse=True)
    if len(values) < 2:
        return 1.0
    if is_ordered:
        places, parameters = _ranks(known) - len(known) / 2, 2
        left[is_known] -= own.mean() + places * (places @ own) / (places @ places)
    else:
        parameters = len(values)
        left[is_known] -= (np.bincount(indices, own) / np.bincount(indices))[indices]
    if (freedom := len(ranks) - parameters) < len(ranks) / 2:  # it could fit by memorising
        return 1.0
    return float(left @ left / freedom / deviations.var())


def _exact_sum(dataset: Dataset, rows: Indices, progress: Progress) -> Leak | None:
    """Forward selection finds columns that fit exactly, and those not needed are then dropped."""
    numeric = np.flatnonzero([values is None for values in dataset.values])
    if not isinstance(dataset.cells, np.ndarray):
        filled = np.bincount(dataset.cells.indices, minlength=len(dataset.columns))[numeric]
        numeric = np.sort(numeric[np.argsort(-filled, kind="stable")[:_MOST_SPARSE_COLUMNS]])
    rows = rows[: max(4 * _FEWEST_ROWS, _MOST_CELLS // max(1, len(numeric)))]
    cells, y = dense(dataset.cells[rows][:, numeric]), dataset.task.truth[rows]
    X, left, chosen = _standardised(cells)[0], _standardised(y[:, None])[0][:, 0], list[int]()
    for _ in range(min(_MOST_TRIED, len(numeric))):
        progress(None)
        lengths = np.linalg.norm(X, axis=0)
        gains = np.abs(left @ X) / np.where(lengths > 1e-8, lengths, np.inf)
        if not gains.any():
            return None
        chosen.append(int(gains.argmax()))
        if _fit(cells[:, chosen], y) is not None:
            break
        direction = X[:, chosen[-1]] / lengths[chosen[-1]]
        X -= np.outer(direction, direction @ X)
    else:
        return None
    for column in chosen.copy():
        if (others := [each for each in chosen if each != column]) and _fit(cells[:, others], y):
            chosen = others
    chosen.sort()
    if len(chosen) > _MOST_TERMS or (fit := _fit(cells[:, chosen], y)) is None:
        return None
    return Leak(tuple(dataset.columns[index] for index in numeric[chosen]), *fit)


def _fit(cells: Floats, y: Floats) -> tuple[tuple[float, ...], float] | None:
    """The weights and constant that give y in every row without a gap, if there are such."""
    is_whole = ~np.isnan(cells).any(axis=1)
    if np.count_nonzero(is_whole) < max(_FEWEST_ROWS, len(y) / 2):
        return None
    table, means, spreads = _standardised(np.column_stack([cells, y])[is_whole])
    slopes = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
    if not table[:, -1].any() or (table @ np.append(slopes, -1)).std() > _SUM_TOLERANCE:
        return None
    weights = slopes * spreads[-1] / spreads[:-1]
    constant = float(means[-1] - weights @ means[:-1])
    is_negligible = abs(constant) < _SUM_TOLERANCE * spreads[-1]
    return tuple(weights.tolist()), 0.0 if is_negligible else constant


def _standardised(cells: Floats) -> tuple[Floats, Floats, Floats]:
    """The columns with a mean of 0 and a spread of 1, then their means and spreads. A gap is 0."""
    is_known = ~np.isnan(cells)
    sizes = np.abs(cells).max(axis=0, where=is_known, initial=np.finfo(float).tiny)
    scaled = np.where(is_known, cells / sizes, 0)  # first, so that no square overflows
    means = scaled.sum(axis=0) / np.maximum(1, is_known.sum(axis=0))
    centred = np.where(is_known, scaled - means, 0)
    spreads = np.where(centred.any(axis=0), centred.std(axis=0), 1)
    return centred / spreads, means * sizes, spreads * sizes
