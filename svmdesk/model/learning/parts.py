"""The parts that a column is encoded as. A number or a category is one part; a date has several."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.calendar import ASPECTS
from svmdesk.model.texts import Texts

GAP = ""
"""The category that stands for a missing value."""

Values = tuple[str, ...] | None


class Entries(NamedTuple):
    """The cells of a matrix that may differ from 0."""

    rows: Indices
    features: Indices
    numbers: Floats


@dataclass(frozen=True)
class Encoding:
    """One numeric feature, or a 0/1 feature for each of `values`."""

    aspect: str = ""  # a key of ASPECTS, or empty for the cell itself
    values: Values = None  # the categories that training had
    median: float | None = None  # fills a gap among numbers; None if gaps are not filled
    centre: float = 0.0  # the feature is (number − centre)/spread
    spread: float = 1.0

    @property
    def width(self) -> int:
        return 1 if self.values is None else len(self.values)

    @property
    def has_range(self) -> bool:
        """Whether the feature grows without bound as the cell does."""
        return self.values is None and (not self.aspect or ASPECTS[self.aspect].is_standardised)

    def name(self, column: str) -> str:
        return f"{column} ({self.aspect})" if self.aspect else column

    def feature_names(self, column: str) -> list[str]:
        if self.values is None:
            return [self.name(column)]
        return [f"{self.name(column)}={value or '(missing)'}" for value in self.values]

    def entries(self, cells: Floats, given: Values) -> Entries:
        """This part's features, counted from 0. See `Encoder.encode`."""
        if self.values is None:
            numbers, _ = _aspect_of(self.aspect, cells, given)
            if self.median is not None:
                numbers = np.where(np.isnan(numbers), self.median, numbers)
            rows = np.arange(len(cells))
            return Entries(rows, np.zeros_like(rows), (numbers - self.centre) / self.spread)
        features = self.features_set(cells, given)
        known = np.flatnonzero(features >= 0)
        return Entries(known, features[known], np.ones(len(known)))

    def features_set(self, cells: Floats, given: Values) -> Indices:
        """For each cell, the index of its category in `values`, or −1 if training had none such."""
        codes, names = _aspect_of(self.aspect, cells, given)
        assert names is not None and self.values is not None
        feature_of = {value: feature for feature, value in enumerate(self.values)}
        by_code = np.array([feature_of.get(value, -1) for value in (*names, GAP)])
        return by_code.take(np.nan_to_num(codes, nan=len(names)).astype(np.intp))


@dataclass(frozen=True)
class WordEncoding(Encoding):
    """A TF-IDF feature for each word of `values`. Each text's features have a length of 1."""

    values: tuple[str, ...] = ()
    idf: tuple[float, ...] = ()  # each word's inverse document frequency

    @staticmethod
    def learn(cells: Floats, texts: Texts) -> "WordEncoding":
        words, counts = texts.counted
        uses = np.bincount(counts[texts.indices(cells)].indices)
        if not (seen := np.flatnonzero(uses)).size:  # every column has at least one feature
            return WordEncoding(values=(GAP,), idf=(1.0,))
        idf = 1 + np.log((1 + len(cells)) / (1 + uses[seen]))
        return WordEncoding(values=tuple(words[i] for i in seen.tolist()), idf=tuple(idf.tolist()))

    def feature_names(self, column: str) -> list[str]:
        return [f"{column}: {word}" for word in self.values]

    def entries(self, cells: Floats, given: Values) -> Entries:
        assert isinstance(given, Texts)
        words, counts = given.counted
        found = counts[given.indices(cells)].tocoo()
        features = np.array([self._feature_of.get(word, -1) for word in words], np.intp)[found.col]
        is_known = features >= 0
        rows, features = found.row[is_known].astype(np.intp), features[is_known]
        numbers = found.data[is_known] * np.array(self.idf)[features]
        return Entries(rows, features, numbers / np.sqrt(np.bincount(rows, numbers**2))[rows])

    @cached_property
    def _feature_of(self) -> dict[str, int]:
        return {word: feature for feature, word in enumerate(self.values)}


# Shared, since a table may have a million such columns.
UNFILLED_NUMBER, MOSTLY_ZERO = (Encoding(),), (Encoding(median=0.0),)


def learn_encodings(
    cells: Floats, values: Values, aspects: tuple[str, ...], *, fills_gaps: bool
) -> tuple[Encoding, ...]:
    """The parts of one column. An aspect that never varies is dropped, unless none varies."""
    if values is None and not aspects and not fills_gaps:
        return UNFILLED_NUMBER
    if isinstance(values, Texts):
        return (WordEncoding.learn(cells, values),)
    varying = [aspect for aspect in aspects if _varies(ASPECTS[aspect].of(cells))]
    return tuple(
        _learn(aspect, cells, values, fills_gaps) for aspect in varying or aspects[:1] or [""]
    )


def _learn(aspect: str, cells: Floats, values: Values, fills_gaps: bool) -> Encoding:
    cells, values = _aspect_of(aspect, cells, values)
    if values is not None:
        uses = np.bincount(np.nan_to_num(cells, nan=len(values)).astype(np.intp))
        return Encoding(aspect, tuple((*values, GAP)[code] for code in np.flatnonzero(uses)))
    numbers = cells[~np.isnan(cells)]
    # A column of only gaps is constant however it is filled.
    # Halved, so that the sum of the two middle numbers cannot overflow.
    median = 2 * float(np.median(numbers / 2)) if len(numbers) else 0.0
    part = Encoding(aspect, median=median if fills_gaps else None)
    if aspect and ASPECTS[aspect].is_standardised and len(cells):
        filled = np.nan_to_num(cells, nan=median)
        return replace(part, centre=float(filled.mean()), spread=float(filled.std()) or 1.0)
    return part


def _aspect_of(aspect: str, cells: Floats, values: Values) -> tuple[Floats, Values]:
    return (ASPECTS[aspect].of(cells), ASPECTS[aspect].values) if aspect else (cells, values)


def _varies(numbers: Floats) -> bool:
    return bool(np.fmin.reduce(numbers, initial=np.inf) < np.fmax.reduce(numbers, initial=-np.inf))
