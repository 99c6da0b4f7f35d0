"""Finds random sets of support vectors whose α and b are simple fractions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.settings import Settings

MAX_DENOMINATOR = 20
TOLERANCE = 1e-7

_BATCH_SIZE = 4096
_MAX_SLACK = 3


@dataclass(frozen=True)
class SupportCounts:
    """How many support vectors are free (on the margin) and how many are bound (α = C)."""

    free: int
    bound: int


@dataclass(frozen=True, eq=False)
class SupportSet:
    """Support vectors with their optimum. Adding points outside the margin does not change it."""

    X: Floats
    y: Floats
    alpha: Floats
    b: float

    def scores(self, X: Floats, settings: Settings) -> Floats:
        return _kernel_matrices(X, self.X, settings) @ (self.alpha * self.y) + self.b


def random_support_sets(
    random: RandomState, counts: SupportCounts, span: range, settings: Settings
) -> Iterator[SupportSet]:
    """Try one batch of random point sets, and yield those that have a simple optimum.

    The coordinates are integers from `span`. The margin equations of the whole batch are solved at
    once. In each set that is yielded, α and b are unique, and no point with slack lies exactly on
    the margin or the boundary.
    """
    free, size, C = (
        counts.free,
        counts.free + counts.bound,
        math.inf if settings.hard else settings.given_cost,
    )
    X = random.randint(span.start, span.stop, (_BATCH_SIZE, size, 2), np.int64).astype(float)
    y = 2.0 * random.randint(0, 2, (_BATCH_SIZE, size), np.int64) - 1
    K = _kernel_matrices(X, X, settings)
    matrix = np.ones((_BATCH_SIZE, free + 1, free + 1))
    matrix[:, :free, :free], matrix[:, free, free] = K[:, :free, :free], 0
    are_distinct = (X[:, :, None] == X[:, None]).all(axis=3).sum(axis=(1, 2)) == size
    usable = are_distinct & (np.abs(np.linalg.det(matrix)) > 0.5)  # an integer, so this is ≠ 0
    X, y, K, matrix = X[usable], y[usable], K[usable], matrix[usable]

    beta = y * settings.given_cost  # β = αy; this value is final for the bound points
    beta[:, :free] = 0
    right = np.column_stack([(y - _scores_without_b(K, beta))[:, :free], -beta.sum(axis=1)])
    solved = np.linalg.solve(matrix, right[..., None])[..., 0]
    beta[:, :free], b = solved[:, :free], solved[:, free]
    alpha = beta * y
    slack = (1 - y * (_scores_without_b(K, beta) + b[:, None]))[:, free:]

    is_free = (alpha[:, :free] > TOLERANCE) & (alpha[:, :free] < C - TOLERANCE)
    has_slack = (
        (slack > TOLERANCE) & (slack < _MAX_SLACK + TOLERANCE) & (np.abs(slack - 1) > TOLERANCE)
    )
    optimal = np.flatnonzero(is_free.all(axis=1) & has_slack.all(axis=1))
    for trial in optimal[are_simple_fractions(np.column_stack([alpha, b])[optimal])]:
        yield SupportSet(X[trial], y[trial], alpha[trial], float(b[trial]))


def are_simple_fractions(rows: Floats) -> Mask:
    """For each row, whether its numbers are fractions with one small common denominator.

    If α and b have such a denominator, then w and the slacks have it too.
    """
    multiples = rows[..., None] * np.arange(1, MAX_DENOMINATOR + 1)
    is_simple: Mask = np.abs(multiples - multiples.round()).max(axis=1).min(axis=1) < TOLERANCE
    return is_simple


def _kernel_matrices(A: Floats, B: Floats, settings: Settings) -> Floats:
    """The linear kernel or (x·z + 1)², for one pair of point sets or for a batch of them."""
    dots: Floats = A @ B.swapaxes(-1, -2)
    return dots if settings.is_linear else (dots + 1) ** 2


def _scores_without_b(K: Floats, beta: Floats) -> Floats:
    return (K @ beta[..., None])[..., 0]
