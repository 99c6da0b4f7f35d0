"""Support vectors with a tidy optimum, found by solving the margin's equations of many at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.settings import Settings

LARGEST_DENOMINATOR = 20
NOISE = 1e-7

_BATCH = 4096
_LARGEST_SLACK = 3


@dataclass(frozen=True)
class Plan:
    """How many support vectors lie on the margin, and how many have slack."""

    free: int
    bound: int


@dataclass(frozen=True, eq=False)
class Core:
    """Any points that lie clear of its margin can be added, and the optimum stays."""

    X: Floats
    y: Floats
    alpha: Floats
    b: float

    def scores(self, X: Floats, settings: Settings) -> Floats:
        return _products(X, self.X, settings) @ (self.alpha * self.y) + self.b


def tidy_cores(random: RandomState, plan: Plan, span: range, settings: Settings) -> Iterator[Core]:
    """Those of one batch of trials, with coordinates from this span.

    Each has one α and one b, and no point that is on the margin or the boundary by chance.
    """
    free, size, C = plan.free, plan.free + plan.bound, math.inf if settings.hard else settings.C
    X = random.randint(span.start, span.stop, (_BATCH, size, 2), np.int64).astype(float)
    y = 2.0 * random.randint(0, 2, (_BATCH, size), np.int64) - 1
    K = _products(X, X, settings)
    matrix = np.ones((_BATCH, free + 1, free + 1))
    matrix[:, :free, :free], matrix[:, free, free] = K[:, :free, :free], 0
    is_apart = (X[:, :, None] == X[:, None]).all(axis=3).sum(axis=(1, 2)) == size
    usable = is_apart & (np.abs(np.linalg.det(matrix)) > 0.5)  # the determinant is whole
    X, y, K, matrix = X[usable], y[usable], K[usable], matrix[usable]

    signed = y * settings.C  # αy, which stays so for the points with slack
    signed[:, :free] = 0
    right = np.column_stack([(y - _sums(K, signed))[:, :free], -signed.sum(axis=1)])
    solved = np.linalg.solve(matrix, right[..., None])[..., 0]
    signed[:, :free], b = solved[:, :free], solved[:, free]
    alpha = signed * y
    slack = (1 - y * (_sums(K, signed) + b[:, None]))[:, free:]

    is_free = (alpha[:, :free] > NOISE) & (alpha[:, :free] < C - NOISE)
    has_slack = (slack > NOISE) & (slack < _LARGEST_SLACK + NOISE) & (np.abs(slack - 1) > NOISE)
    optimal = np.flatnonzero(is_free.all(axis=1) & has_slack.all(axis=1))
    for trial in optimal[are_tidy(np.column_stack([alpha, b])[optimal])]:
        yield Core(X[trial], y[trial], alpha[trial], float(b[trial]))


def are_tidy(rows: Floats) -> Mask:
    """Whether each row has one small denominator, which w and the slacks then share."""
    multiples = rows[..., None] * np.arange(1, LARGEST_DENOMINATOR + 1)
    tidy: Mask = np.abs(multiples - multiples.round()).max(axis=1).min(axis=1) < NOISE
    return tidy


def _products(A: Floats, B: Floats, settings: Settings) -> Floats:
    dots: Floats = A @ B.swapaxes(-1, -2)
    return dots if settings.is_linear else (dots + 1) ** 2


def _sums(K: Floats, signed: Floats) -> Floats:
    return (K @ signed[..., None])[..., 0]
