"""Divides the range of a numeric label into bins, each with its colour."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.drawing.shapes.looks import Look, Shade
from svmdesk.drawing.shapes.viewport import on_grid, round_step
from svmdesk.model.arrays import Codes, Floats
from svmdesk.model.magnitudes import LARGEST

_MOST_BINS = 22  # a round step gives between 9 and this many
_LOG_BINS = 16
_LEAST_LOG_RATIO = 10  # over a narrower range, equal steps serve a log model as well
_SMALLEST_SPAN = 1e-200


@dataclass(frozen=True)
class ValueScale:
    edges: tuple[float, ...]  # rising, in the label's units; one more than there are bins

    @staticmethod
    def of(values: Floats, *, is_log: bool) -> "ValueScale":
        """Bins with round edges that cover the values: of equal width, or else of equal ratio."""
        ends = (values.min(), values.max()) if len(values) else (0, 1)
        low, high = np.clip(ends, -LARGEST, LARGEST).tolist()
        if is_log and 0 < _LEAST_LOG_RATIO * low < high:
            edges = np.geomspace(low, high, _LOG_BINS + 1).tolist()
            return ValueScale(tuple(float(f"{edge:.2g}") for edge in edges))
        if high - low <= max(1e-12 * abs(high), _SMALLEST_SPAN):
            return ValueScale((low, high))
        step = round_step((high - low) / _MOST_BINS)
        multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
        return ValueScale(tuple(on_grid(k * step, step) for k in multiples))

    @cached_property
    def looks(self) -> tuple[Look, ...]:
        count = len(self.edges) - 1
        return tuple(Look(Shade((index + 0.5) / count), "circle") for index in range(count))

    def bins(self, values: Floats) -> Codes:
        """Each value's bin. Those beyond the scale belong to its first or last."""
        return np.searchsorted(self.edges[1:-1], values, "right").astype(np.int16)
