"""Turns a dataset's columns into features: imputation, one-hot encoding and standardisation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask, dense
from svmdesk.model.dataset import Dataset, Vocabulary
from svmdesk.model.learning.parts import Encoding, learn_encodings
from svmdesk.model.learning.taming import Taming
from svmdesk.model.points import Points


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
        parts = tuple(
            learn_encodings(
                cells, values, dataset.dates.get(name, ()), fills_gaps=dataset.fills_gaps
            )
            for name, cells, values in zip(
                dataset.columns, dense(dataset.cells).T, dataset.values, strict=True
            )
        )
        width = sum(part.width for own in parts for part in own)
        return Encoder(dataset.columns, parts, np.zeros(width), np.ones(width))

    @staticmethod
    def of_numbers(columns: tuple[str, ...]) -> "Encoder":
        """For columns of numbers without gaps, which are the features as they stand."""
        width = len(columns)
        return Encoder(columns, ((Encoding(),),) * width, np.zeros(width), np.ones(width))

    def standardising(self, points: Points) -> "Encoder":
        """A copy that standardises by these encoded points. One-hot features are not scaled."""
        offset = np.where(self.is_indicator, 0.0, points.means)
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
        """For each feature, whether it is the one-hot indicator of a category."""
        parts = [part for own in self.parts for part in own]
        flags = np.array([part.values is not None for part in parts], np.bool_)
        return flags.repeat([part.width for part in parts])

    @cached_property
    def features(self) -> tuple[str, ...]:
        columns = zip(self.columns, self.parts, strict=True)
        return tuple(
            n for column, own in columns for part in own for n in part.feature_names(column)
        )

    def points(self, dataset: Dataset) -> Points:
        X = self.encode(dense(dataset.cells), dataset.values)
        return Points(dataset.task, dataset.rows, dataset.lines, X, self.features)

    def encode(self, cells: Floats, values: Vocabulary) -> Floats:
        """The features of these rows, not yet standardised.

        The cells of a text column are indices into its entry in `values`. A category that did not
        occur in training is encoded as all zeros. The cells may have gaps only if this encoder
        fills them.
        """
        if all(own[0].values is None and not own[0].aspect for own in self.parts):
            medians = [own[0].median for own in self.parts]
            if None in medians or not (gaps := np.isnan(cells)).any():
                return cells
            return np.where(gaps, np.array(medians, np.float64), cells)
        X = np.zeros((len(cells), len(self.sources)))
        for column, part, features in self.layout():
            part.encode_into(X[:, features], cells[:, column], values[column])
        return X

    def standardise(self, X: Floats) -> Floats:
        """Encoded rows in the solver's units."""
        if self.taming is not None:
            X = self.taming.applied(X)
        if not self.offset.any() and (self.scale == 1).all():
            return X
        return (X - self.offset) / self.scale
