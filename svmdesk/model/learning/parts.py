"""The parts that a column is encoded as. A number or a category is one part; a date has several."""

from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.calendar import ASPECTS

GAP = ""
"""The category that stands for a missing value."""

Values = tuple[str, ...] | None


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

    def encode_into(self, X: Floats, cells: Floats, given: Values) -> None:
        """Write this part's features into X, which is all zeros. See `Encoder.encode`."""
        if self.values is None:
            numbers, _ = _aspect_of(self.aspect, cells, given)
            if self.median is not None:
                numbers = np.where(np.isnan(numbers), self.median, numbers)
            X[:, 0] = (numbers - self.centre) / self.spread
        else:
            features = self.features_set(cells, given)
            known = np.flatnonzero(features >= 0)
            X[known, features[known]] = 1

    def features_set(self, cells: Floats, given: Values) -> Indices:
        """For each cell, the index of its category in `values`, or −1 if training had none such."""
        codes, names = _aspect_of(self.aspect, cells, given)
        assert names is not None and self.values is not None
        feature_of = {value: feature for feature, value in enumerate(self.values)}
        by_code = np.array([feature_of.get(value, -1) for value in (*names, GAP)])
        return by_code.take(np.nan_to_num(codes, nan=len(names)).astype(np.intp))


_UNFILLED_NUMBER = (Encoding(),)


def learn_encodings(
    cells: Floats, values: Values, aspects: tuple[str, ...], *, fills_gaps: bool
) -> tuple[Encoding, ...]:
    """The parts of one column. An aspect that never varies is dropped, unless none varies."""
    if values is None and not aspects and not fills_gaps:
        return _UNFILLED_NUMBER  # shared, since a table may have 50,000 such columns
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
