"""Platt scaling: turns a score into the probability of the +1 class."""

import math
from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.held_out import HeldOut

_MOST_STEPS = 100
_SETTLED = 1e-20  # Newton stops when a step would save less loss than this, per row
_SHORTEST_STEP = 1e-10
_FARTHEST_SCORE = 1e100  # scores are clipped to it, so that their squares do not overflow


@dataclass(frozen=True)
class Calibration:
    """The curve 1/(1 + exp(−(slope·score + offset))). The slope is 0 if scores tell nothing."""

    slope: float
    offset: float

    def probabilities(self, scores: Floats) -> Floats:
        reach = scores.clip(-_FARTHEST_SCORE, _FARTHEST_SCORE)
        return _logistic(self.slope * reach + self.offset)

    def probability(self, score: float) -> float:
        return float(self.probabilities(np.array([score]))[0])

    def threshold_for(self, miss: float, false_alarm: float) -> float | None:
        """The threshold of least expected cost, given each error's cost. None if the slope is 0."""
        if not self.slope:
            return None
        return (math.log(false_alarm) - math.log(miss) - self.offset) / self.slope


def calibrate(held_out: HeldOut) -> Calibration:
    """The maximum-likelihood curve for Platt's smoothed targets, with a slope of at least 0."""
    negatives, positives = held_out.rows.classification.sizes
    is_positive = held_out.rows.classification.membership == 1
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    level = math.log(targets.mean() / (1 - targets.mean()))
    scores = held_out.scores.astype(np.float64).clip(-_FARTHEST_SCORE, _FARTHEST_SCORE)
    centre, spread = float(scores.mean()), float((scores - scores[0]).std())
    if not spread or (scores - centre) @ (targets - targets.mean()) <= 0:
        return Calibration(0.0, level)
    design = np.column_stack([(scores - centre) / spread, np.ones(len(scores))])
    slope, offset = _fit_logistic(design, targets, np.array([0.0, level])).tolist()
    return Calibration(slope / spread, offset - slope * centre / spread)


def _fit_logistic(design: Floats, targets: Floats, curve: Floats) -> Floats:
    """Logistic regression by Newton's method with backtracking, starting from `curve`."""

    def loss(trial: Floats) -> float:
        logits = design @ trial
        return float((np.logaddexp(0, logits) - targets * logits).sum())

    for _ in range(_MOST_STEPS):
        fitted = _logistic(design @ curve)
        gradient = design.T @ (fitted - targets)
        hessian = (design.T * (fitted * (1 - fitted))) @ design
        step = np.linalg.lstsq(hessian, gradient)[0]
        length, before = 1.0, loss(curve)
        while length > _SHORTEST_STEP and loss(curve - length * step) > before:
            length /= 2
        curve = curve - length * step
        if length * (gradient @ step) < _SETTLED * len(targets):
            break
    return curve


def _logistic(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
