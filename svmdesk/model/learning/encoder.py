"""Turns a dataset's columns into features: imputation, one-hot encoding and standardisation."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.dataset import Dataset, Vocabulary
from svmdesk.model.points import Points

GAP = ""
"""The category that stands for a missing value in a text column."""


@dataclass(frozen=True, eq=False)
class Encoder:
    """The preprocessing of a model, learned from its training rows only."""

    columns: tuple[str, ...]
    values: Vocabulary  # each text column's categories in training; each gets a 0/1 feature
    medians: Floats | None  # used to fill gaps in numeric columns; None if gaps are not filled
    offset: Floats  # the solver's points are (x − offset)/scale
    scale: Floats

    @staticmethod
    def learn(dataset: Dataset) -> "Encoder":
        """Learn the categories and medians. The result does not standardise."""
        columns = zip(dataset.cells.T, dataset.values, strict=True)
        values = tuple(_categories_in(cells, known) for cells, known in columns)
        medians = None
        if dataset.fills_gaps:
            medians = np.array([_median(cells) for cells in dataset.cells.T])
        width = sum(1 if seen is None else len(seen) for seen in values)
        return Encoder(dataset.columns, values, medians, np.zeros(width), np.ones(width))

    @staticmethod
    def of_numbers(columns: tuple[str, ...]) -> "Encoder":
        """The encoder of numeric columns without missing values, which changes nothing."""
        width = len(columns)
        return Encoder(columns, (None,) * width, None, np.zeros(width), np.ones(width))

    def standardising(self, points: Points) -> "Encoder":
        """A copy that standardises by these encoded points. One-hot features are not scaled."""
        offset = np.where(self.is_indicator, 0.0, points.means)
        scale = np.where(self.is_indicator | (points.spreads == 0), 1.0, points.spreads)
        return replace(self, offset=offset, scale=scale)

    @cached_property
    def sources(self) -> Indices:
        """For each feature, the index of the column that it comes from."""
        widths = [1 if values is None else len(values) for values in self.values]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def is_indicator(self) -> Mask:
        """For each feature, whether it is the one-hot indicator of a category."""
        return np.array([values is not None for values in self.values], np.bool_)[self.sources]

    @cached_property
    def features(self) -> tuple[str, ...]:
        names = []
        for column, values in zip(self.columns, self.values, strict=True):
            if values is None:
                names.append(column)
            else:
                names += [f"{column}={value or '(missing)'}" for value in values]
        return tuple(names)

    def points(self, dataset: Dataset) -> Points:
        X = self.encode(dataset.cells, dataset.values)
        return Points(dataset.task, dataset.rows, dataset.lines, X, self.features)

    def encode(self, cells: Floats, values: Vocabulary) -> Floats:
        """The features of these rows, not yet standardised.

        The cells of a text column are indices into its entry in `values`. A category that did not
        occur in training is encoded as all zeros. The cells may have gaps only if this encoder
        fills them.
        """
        if all(known is None for known in values):
            if self.medians is None or not (gaps := np.isnan(cells)).any():
                return cells
            return np.where(gaps, self.medians, cells)
        X, first = np.zeros((len(cells), len(self.sources))), 0
        for index, (column, given) in enumerate(zip(cells.T, values, strict=True)):
            seen = self.values[index]
            if seen is None or given is None:
                median = np.nan if self.medians is None else self.medians[index]
                X[:, first] = np.where(np.isnan(column), median, column)
                first += 1
                continue
            feature_of = {value: feature for feature, value in enumerate(seen, first)}
            by_code = np.array([feature_of.get(value, -1) for value in (*given, GAP)])
            features = by_code[np.nan_to_num(column, nan=len(given)).astype(np.intp)]
            known = np.flatnonzero(features >= 0)
            X[known, features[known]] = 1
            first += len(seen)
        return X

    def standardise(self, X: Floats) -> Floats:
        if not self.offset.any() and (self.scale == 1).all():
            return X
        return (X - self.offset) / self.scale


def _categories_in(cells: Floats, known: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """The categories that occur in a text column, including GAP. None for a numeric column."""
    if known is None:
        return None
    uses = np.bincount(np.nan_to_num(cells, nan=len(known)).astype(np.intp))
    return tuple((*known, GAP)[code] for code in np.flatnonzero(uses))


def _median(cells: Floats) -> float:
    """The median, ignoring gaps. A column of only gaps is constant however filled, so it gets 0."""
    numbers = cells[~np.isnan(cells)]
    return float(np.median(numbers)) if len(numbers) else 0.0
