"""Generates distinct problems, each a set of support vectors plus points outside the margin."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from numpy.random import RandomState

from svmdesk.homework.generator.support_sets import (
    TOLERANCE,
    SupportCounts,
    SupportSet,
    random_support_sets,
)
from svmdesk.model.arrays import Floats
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

LabelledPoints = tuple[Floats, Floats]
"""Points in the plane with integer coordinates, and their classes as ±1."""

MAX_EMPTY_ROUNDS = 25  # after this many rounds without a new problem, requirements are relaxed
_MAX_PER_ROUND = 3  # for each SupportCounts, so that the commonest does not dominate
_MAX_W_NORM = 3.0  # a narrower margin is hard to see
_MIN_CLASS_SHARE = 1 / 3
_POLYNOMIAL_SUPPORT_SPAN = range(-2, 3)  # keeps kernel values small enough to work by hand


def generate_problems(
    settings: Settings, size: int, seed: int, progress: Progress
) -> Iterator[LabelledPoints]:
    """Yield problems of `size` points, until no new one can be found.

    The kernel is linear or (x·z + 1)². Under a soft margin, problems with slack come first. Within
    each of those groups, problems whose decision function is new come first.
    """
    generator = _Generator(settings, size, seed)
    on_margin = (2, 3) if settings.is_linear else (2, 3, 4)
    for slack_counts in [(0,)] if settings.hard else [(1, 2), (0,)]:
        all_counts = [
            SupportCounts(*pair) for pair in product(on_margin, slack_counts) if sum(pair) <= size
        ]
        for needs_new_answer in (True, False):
            empty_rounds = 0
            while all_counts and empty_rounds < MAX_EMPTY_ROUNDS:
                progress(None)
                found = generator.round(all_counts, needs_new_answer=needs_new_answer)
                empty_rounds = 0 if found else empty_rounds + 1
                yield from found


class _Generator:
    """Draws random problems, and remembers them so that none is repeated."""

    def __init__(self, settings: Settings, size: int, seed: int) -> None:
        self._settings, self._size = settings, size
        # Unlike NumPy's newer generators, RandomState gives the same numbers in every version.
        self._random = RandomState(seed)
        if settings.is_linear:
            span = self._support_span = range(7 if size <= 12 else 10)
        else:
            limit = 2 if size <= 8 else 3 if size <= 16 else 4
            span, self._support_span = range(-limit, limit + 1), _POLYNOMIAL_SUPPORT_SPAN
        self._grid = np.array(list(product(span, span)), float)
        self._answers: set[bytes] = set()
        self._problems: set[frozenset[tuple[float, ...]]] = set()

    def round(
        self, all_counts: list[SupportCounts], *, needs_new_answer: bool
    ) -> list[LabelledPoints]:
        found: list[LabelledPoints] = []
        for counts in all_counts:
            found += islice(self._new_problems(counts, needs_new_answer), _MAX_PER_ROUND)
        return [found[index] for index in self._random.permutation(len(found))]

    def _new_problems(
        self, counts: SupportCounts, needs_new_answer: bool
    ) -> Iterator[LabelledPoints]:
        batch = random_support_sets(self._random, counts, self._support_span, self._settings)
        for support in batch:
            scores = support.scores(self._grid, self._settings)
            answer = (scores.round(5) + 0.0).tobytes()
            if needs_new_answer and answer in self._answers:
                continue
            problem = self._with_other_points(support, scores)
            if problem is None or not self._is_instructive(support, problem):
                continue
            rows = frozenset(map(tuple, np.column_stack(problem).tolist()))
            if rows not in self._problems:
                self._answers.add(answer)
                self._problems.add(rows)
                yield problem

    def _with_other_points(self, support: SupportSet, scores: Floats) -> LabelledPoints | None:
        """The support vectors plus grid points outside the margin, shuffled.

        Each point is added to the smaller class if possible. None if the grid has too few such
        points, or the classes end up too unequal.
        """
        is_taken = (self._grid[:, None] == support.X).all(axis=2).any(axis=1)
        candidates = {
            sign: list(
                self._random.permutation(self._grid[(sign * scores > 1 + TOLERANCE) & ~is_taken])
            )
            for sign in (1, -1)
        }
        X, y = list(support.X), support.y.tolist()
        while len(y) < self._size:
            if not (signs := [sign for sign in candidates if candidates[sign]]):
                return None
            y.append(sign := min(signs, key=y.count))
            X.append(candidates[sign].pop())
        if min(y.count(1), y.count(-1)) < _MIN_CLASS_SHARE * self._size - TOLERANCE:
            return None
        order = self._random.permutation(self._size)
        return np.array(X)[order], np.array(y, float)[order]

    def _is_instructive(self, support: SupportSet, problem: LabelledPoints) -> bool:
        """Whether the problem makes a good exercise.

        Each class must have a correctly classified point. A linear boundary must be parallel to
        neither axis, with a margin wide enough to see. A kernel problem must not be linearly
        separable.
        """
        X, y = problem
        if len(set(y[y * support.scores(X, self._settings) > 0])) < 2:
            return False
        if not self._settings.is_linear:
            return not _is_separable(X, y)
        w = (support.alpha * support.y) @ support.X
        return bool(np.abs(w).min() > TOLERANCE and np.hypot(*w) <= _MAX_W_NORM)


def _is_separable(X: Floats, y: Floats) -> bool:
    """Whether a line separates the classes, by trying every short integer normal.

    That is enough: if integer points are separable, some separating line has an integer normal
    whose entries are at most twice the range of the coordinates.
    """
    limit = 2 * int(np.ptp(X))
    normals = np.mgrid[-limit : limit + 1, -limit : limit + 1].reshape(2, -1)
    values = X @ normals
    return bool((values[y > 0].min(axis=0) > values[y < 0].max(axis=0)).any())
