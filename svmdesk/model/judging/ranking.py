"""How well scores rank two classes, whatever the threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.judging.held_out import HeldOut


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each different score, from the highest down, the rows that score at least that."""

    thresholds: Floats
    hits: Indices  # those of the +1 class
    false_alarms: Indices  # those of the −1 class

    @staticmethod
    def of(held_out: HeldOut) -> "Ranking | None":
        """None unless there are just two classes, each with rows."""
        if len(held_out.rows.classes) != 2 or not all(held_out.rows.sizes):
            return None
        order = np.argsort(-held_out.scores)
        scores = held_out.scores[order].astype(np.float64)
        lasts = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
        hits = np.cumsum(held_out.rows.membership[order], dtype=np.intp)[lasts]
        return Ranking(scores[lasts], hits, lasts + 1 - hits)

    @cached_property
    def recalls(self) -> Floats:
        return self.hits / float(self.hits[-1])

    @cached_property
    def false_alarm_rates(self) -> Floats:
        return self.false_alarms / float(self.false_alarms[-1])

    @cached_property
    def precisions(self) -> Floats:
        return self.hits / (self.hits + self.false_alarms)

    @cached_property
    def auc(self) -> float:
        """The chance that a +1 row outscores a −1 row, with ties counting half."""
        across, up = np.append(0.0, self.false_alarm_rates), np.append(0.0, self.recalls)
        return float(np.trapezoid(up, across))

    @cached_property
    def average_precision(self) -> float:
        return float(np.diff(self.recalls, prepend=0.0) @ self.precisions)

    def threshold_for(self, place: int) -> float:
        """A short decimal that lets through just the scores down to this one."""
        highest = float(self.thresholds[place])
        lowest = (
            float(self.thresholds[place + 1]) if place + 1 < len(self.thresholds) else highest - 1
        )
        middles = (float(f"{(lowest + highest) / 2:.{digits}g}") for digits in range(2, 18))
        return next((middle for middle in middles if lowest < middle <= highest), highest)
