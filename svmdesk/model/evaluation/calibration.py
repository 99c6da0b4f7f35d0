"""Platt scaling: a curve for each pair of classes turns the scores into probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats, Mask, Matrix
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.voting import against_each_other
from svmdesk.runtime.progress import Progress, no_progress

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
        return _logistic(self.log_odds(scores))

    def log_odds(self, scores: Floats) -> Floats:
        reach: Floats = scores.clip(-_FARTHEST_SCORE, _FARTHEST_SCORE)
        return self.slope * reach + self.offset

    def probability(self, score: float) -> float:
        return float(self.probabilities(np.array([score]))[0])

    def threshold_for(self, miss: float, false_alarm: float) -> float | None:
        """The threshold of least expected cost, given each error's cost. None if the slope is 0."""
        if not self.slope:
            return None
        return (math.log(false_alarm) - math.log(miss) - self.offset) / self.slope


def calibrate(held_out: HeldOut) -> Calibration:
    """The curve of two classes."""
    return _platt_curve(held_out.scores.astype(np.float64), held_out.rows.task.truth == 1)


def calibrate_pairs(held_out: HeldOut) -> tuple[Calibration, ...]:
    """A curve for each pair of classes, from the held-out scores of that pair's rows."""
    if held_out.class_scores is None:
        return (calibrate(held_out),)
    task, leads = held_out.rows.classification, held_out.class_scores.of_true_class
    rows_of = [leads[task.truth == index] for index in range(len(task.classes))]
    curves = []
    for negative, positive in task.parts:
        scores = np.append(-rows_of[negative][:, positive], rows_of[positive][:, negative])
        is_positive, known = np.arange(len(scores)) >= task.sizes[negative], ~np.isnan(scores)
        if known.any():
            curves.append(_platt_curve(scores[known], is_positive[known]))
        else:  # no fold was trained on both classes, so only their sizes are known
            odds = (task.sizes[positive] + 1) / (task.sizes[negative] + 1)
            curves.append(Calibration(0.0, math.log(odds)))
    return tuple(curves)


def class_probabilities(
    curves: Sequence[Calibration], predictor: Predictor, X: Matrix, progress: Progress = no_progress
) -> Floats:
    """A points × classes matrix, each of whose rows sums to 1."""
    count = len(predictor.vote.classes)
    return np.vstack([coupled(curves, each, count) for each in predictor.score_blocks(X, progress)])


def coupled(curves: Sequence[Calibration], pair_scores: Floats, class_count: int) -> Floats:
    """The classes' probabilities p that agree best with the pairs' probabilities r.

    This is the second method of Wu, Lin and Weng (2004): minimise Σ(rⱼᵢpᵢ − rᵢⱼpⱼ)² = 2pᵀQp subject
    to Σp = 1. The minimum is proportional to the solution of (Q + 11ᵀ)p = 1.
    """
    logits = np.column_stack([c.log_odds(s) for c, s in zip(curves, pair_scores.T, strict=True)])
    if class_count == 2:  # the same answer, but a tiny probability keeps its digits
        return _logistic(logits * [-1, 1])
    r = _logistic(np.nan_to_num(against_each_other(logits, class_count), nan=-np.inf))
    Q, diagonal = -r * r.transpose(0, 2, 1), np.arange(class_count)
    Q[:, diagonal, diagonal] = np.square(r).sum(axis=1)
    p: Floats = np.linalg.solve(Q + 1, np.ones(class_count)).clip(0)
    p /= p.sum(axis=1, keepdims=True)
    return p


def _platt_curve(scores: Floats, is_positive: Mask) -> Calibration:
    """The maximum-likelihood curve for Platt's smoothed targets, with a slope of at least 0."""
    positives = np.count_nonzero(is_positive)
    negatives = len(scores) - positives
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    level = math.log(targets.mean() / (1 - targets.mean()))
    scores = scores.clip(-_FARTHEST_SCORE, _FARTHEST_SCORE)
    centre, spread = float(scores.mean()), float((scores - scores[0]).std())
    if (
        not (spread and positives and negatives)
        or (scores - centre) @ (targets - targets.mean()) <= 0
    ):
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
