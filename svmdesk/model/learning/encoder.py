"""Turns a dataset's columns into features: filling, one-hot encoding, TF-IDF and standardising."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import overload

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask, Matrix, dense, dense_row, stored
from svmdesk.model.dataset import Dataset, Vocabulary
from svmdesk.model.learning.parts import (
    MOSTLY_ZERO,
    UNFILLED_NUMBER,
    Encoding,
    Entries,
    WordEncoding,
    learn_encodings,
)
from svmdesk.model.learning.taming import Taming
from svmdesk.model.points import Points

_FEW_FEATURES = 4  # so few are drawn and written out one by one, and are never sparse
_MOST_DENSE_FEATURES = 500  # of a table of categories
_MOST_SPARSE_SHARE = 0.1  # of the cells that are not 0; with more, dense rows are quicker


@dataclass(frozen=True, eq=False)
class Encoder:
    """The preprocessing of a model, learned from its training rows only."""

    columns: tuple[str, ...]
    parts: tuple[tuple[Encoding, ...], ...]  # of each column
    offset: Floats  # the solver's points are (x − offset)/scale, after any taming
    scale: Floats
    taming: Taming | None = None
    weights: Floats | None = None  # if features are weighed; `scale` already allows for them

    @staticmethod
    def learn(dataset: Dataset) -> "Encoder":
        """Learn the categories and medians. The result does not standardise."""
        usual = MOSTLY_ZERO if dataset.fills_gaps else UNFILLED_NUMBER
        names, values, dates = dataset.columns, dataset.values, dataset.dates
        others = [
            index
            for index, is_mostly_zero in enumerate(_mostly_zero(dataset.cells).tolist())
            if not is_mostly_zero or values[index] is not None or names[index] in dates
        ]
        parts: list[tuple[Encoding, ...]] = [usual] * len(names)
        for index, cells in zip(others, dataset.each_column(others), strict=True):
            aspects, fills_gaps = dates.get(names[index], ()), dataset.fills_gaps
            parts[index] = learn_encodings(cells, values[index], aspects, fills_gaps=fills_gaps)
        width = sum(part.width for own in parts for part in own)
        return Encoder(names, tuple(parts), np.zeros(width), np.ones(width))

    @staticmethod
    def of_numbers(columns: tuple[str, ...]) -> "Encoder":
        """For columns of numbers without gaps, which are the features as they stand."""
        width = len(columns)
        return Encoder(columns, ((Encoding(),),) * width, np.zeros(width), np.ones(width))

    def standardising(self, points: Points, *, centres_all: bool = False) -> "Encoder":
        """A copy that standardises by these encoded points. Categories and words are not scaled.

        A sparse feature that is mostly 0 is not centred, as that would fill it. This shifts the
        points, which matters only to a polynomial kernel: that needs `centres_all`.
        """
        keeps_zeros = self.is_indicator | (_mostly_zero(points.X) & (not centres_all))
        offset = np.where(keeps_zeros, 0.0, points.means)
        scale = np.where(self.is_indicator | (points.spreads == 0), 1.0, points.spreads)
        return replace(self, offset=offset, scale=scale, taming=None, weights=None)

    def layout(self) -> Iterator[tuple[int, Encoding, slice]]:
        """Each part, between the index of its column and the indices of its features."""
        first = 0
        for column, own in enumerate(self.parts):
            for part in own:
                yield column, part, slice(first, first := first + part.width)

    @cached_property
    def sources(self) -> Indices:
        """For each feature, the index of the column that it comes from."""
        widths = [sum(part.width for part in own) for own in self.parts]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def is_indicator(self) -> Mask:
        """For each feature, whether it stands for a category or a word."""
        parts = [part for own in self.parts for part in own]
        flags = np.array([part.values is not None for part in parts], np.bool_)
        return flags.repeat([part.width for part in parts])

    @cached_property
    def is_word(self) -> Mask:
        """For each feature, whether it is a word of a column of free text."""
        return np.array([isinstance(own[0], WordEncoding) for own in self.parts], np.bool_)[
            self.sources
        ]

    @property
    def has_words(self) -> bool:
        return bool(self.is_word.any())

    @cached_property
    def terms(self) -> Indices:
        """For each feature, its term. Reasons name terms: each word, and each other column."""
        return np.cumsum(self.is_word | (np.diff(self.sources, prepend=-1) > 0)) - 1

    @cached_property
    def term_names(self) -> tuple[str, ...]:
        """A word is named with its column if there are several of free text."""
        names, are_several = list[str](), len(set(self.sources[self.is_word].tolist())) > 1
        for column, (part, *_) in zip(self.columns, self.parts, strict=True):
            if not isinstance(part, WordEncoding):
                names.append(column)
            else:
                names += part.feature_names(column) if are_several else part.values
        return tuple(names)

    @cached_property
    def features(self) -> tuple[str, ...]:
        columns = zip(self.columns, self.parts, strict=True)
        return tuple(
            n for column, own in columns for part in own for n in part.feature_names(column)
        )

    def points(self, dataset: Dataset) -> Points:
        X = self.encode(dataset.cells, dataset.values)
        return Points(dataset.task, dataset.rows, dataset.lines, X, self.features)

    def encode(self, cells: Matrix, values: Vocabulary) -> Matrix:
        """The features of these rows, not yet standardised.

        The cells of a text column are indices into its entry in `values`. A category that did not
        occur in training is encoded as all zeros. The cells may have gaps only if this encoder
        fills them. The result is sparse if the cells are, or if most features are always 0.
        """
        if len(self.sources) <= _FEW_FEATURES:
            cells = dense(cells)
        if not self._coded:
            return self._filled(cells)
        shape, blocks = (cells.shape[0], len(self.sources)), self._entries(cells, values)
        if isinstance(cells, np.ndarray) and not self._is_mostly_zeros:
            X = np.zeros(shape)
            for rows, features, numbers in blocks:
                X[rows, features] = numbers
            return X
        from scipy.sparse import csr_array  # SciPy is slow to import

        rows, features, numbers = map(np.concatenate, zip(*blocks, strict=True))
        sparse = csr_array((numbers, (rows.astype(np.int32), features.astype(np.int32))), shape)
        sparse.eliminate_zeros()
        return sparse

    @overload
    def standardise(self, X: Floats) -> Floats: ...
    @overload
    def standardise(self, X: Matrix) -> Matrix: ...
    def standardise(self, X: Matrix) -> Matrix:
        """Encoded rows in the solver's units."""
        if self.taming is not None:
            X = self.taming.applied(dense(X))
        if not self.offset.any() and (self.scale == 1).all():
            return X
        centred = np.flatnonzero(self.offset)
        if isinstance(X, np.ndarray) or 2 * len(centred) > X.shape[1]:
            return (dense(X) - self.offset) / self.scale
        from scipy.sparse import csr_array

        count = X.shape[0]
        offsets = np.tile(self.offset[centred], count), np.tile(centred, count)
        shifted = X - csr_array((*offsets, len(centred) * np.arange(count + 1)), X.shape)
        shifted.data /= self.scale[shifted.indices]
        return shifted

    @cached_property
    def _coded(self) -> dict[int, tuple[Encoding, ...]]:
        """By index, the columns whose features are not just their cells."""
        parts = enumerate(self.parts)
        return {i: own for i, own in parts if own[0].values is not None or own[0].aspect}

    @cached_property
    def _is_mostly_zeros(self) -> bool:
        is_wide = are_mostly_zeros(len(self.sources), sum(map(len, self.parts)))
        return is_wide or (self.has_words and len(self.sources) > _FEW_FEATURES)

    @cached_property
    def _medians(self) -> Floats:
        """Each column's, or NaN where none fills its gaps."""
        medians = np.array([own[0].median for own in self.parts], np.float64)
        medians[list(self._coded)] = np.nan
        return medians

    def _filled(self, cells: Matrix) -> Matrix:
        """The cells, with the gaps filled in the columns of plain numbers."""
        if np.isnan(self._medians).all() or not (gaps := np.isnan(stored(cells))).any():
            return cells
        if isinstance(cells, np.ndarray):
            return np.where(gaps, self._medians, cells)
        filled = cells.copy()
        filled.data[gaps] = self._medians[cells.indices[gaps]]
        filled.eliminate_zeros()
        return filled

    def _entries(self, cells: Matrix, values: Vocabulary) -> Iterator[Entries]:
        firsts = self.sources.searchsorted(np.arange(len(self.columns)))
        if isinstance(cells, np.ndarray):
            singly = dict(enumerate(self.parts))
            columns: Matrix = cells.T
        else:  # its many columns of numbers are taken at once
            from scipy.sparse import csr_array

            singly, held = self._coded, csr_array(self._filled(cells)).tocoo()
            is_plain = ~np.isin(held.col, list(singly))
            rows = held.row[is_plain].astype(np.intp)
            yield Entries(rows, firsts[held.col[is_plain]], held.data[is_plain])
            columns = cells[:, list(singly)].T.tocsr()
        for position, (column, own) in enumerate(singly.items()):
            first = firsts[column]
            for part in own:
                entries = part.entries(dense_row(columns, position), values[column])
                yield entries._replace(features=first + entries.features)
                first += part.width


def are_mostly_zeros(features: int, entries: int) -> bool:
    """Whether rows are kept sparse if only so many of their features can differ from 0."""
    return features > max(_MOST_DENSE_FEATURES, entries / _MOST_SPARSE_SHARE)


def _mostly_zero(X: Matrix) -> Mask:
    """The columns in which most of the known cells are 0, if the matrix is sparse."""
    if isinstance(X, np.ndarray):
        return np.zeros(X.shape[1], np.bool_)
    zeros = X.shape[0] - np.bincount(X.indices, minlength=X.shape[1])
    return zeros > np.bincount(X.indices[~np.isnan(X.data)], minlength=X.shape[1])
