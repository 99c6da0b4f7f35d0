"""A supply of different problems, each a tidy core with further points around it."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from numpy.random import RandomState

from svmdesk.model.arrays import Floats
from svmdesk.model.progress import Watch
from svmdesk.model.settings import Settings
from svmdesk.model.tidy.cores import NOISE, Core, Plan, tidy_cores

Problem = tuple[Floats, Floats]
"""Whole points in the plane, and their classes as ±1."""

_PATIENCE = 25  # rounds without a find, after which less is asked
_PER_PLAN = 3  # in a round, so that the commonest plan does not crowd out the others
_STEEPEST = 3.0  # ‖w‖: a narrower margin is hard to see
_SMALLEST_CLASS = 1 / 3
_POLYNOMIAL_CORE = range(-2, 3)  # farther out, the kernel's values grow tiresome


def tidy_problems(settings: Settings, size: int, seed: int, watch: Watch) -> Iterator[Problem]:
    """For the linear kernel or (x·z + 1)². It ends only when no new problem turns up.

    Under a soft margin, problems with slack come first. So do those with a new answer.
    """
    supply = _Supply(settings, size, seed)
    on_margin = (2, 3) if settings.is_linear else (2, 3, 4)
    for slack_counts in [(0,)] if settings.hard else [(1, 2), (0,)]:
        plans = [
            Plan(*counts) for counts in product(on_margin, slack_counts) if sum(counts) <= size
        ]
        for needs_new_answer in (True, False):
            idle = 0
            while plans and idle < _PATIENCE:
                watch(None)
                found = supply.round(plans, needs_new_answer=needs_new_answer)
                idle = 0 if found else idle + 1
                yield from found


class _Supply:
    def __init__(self, settings: Settings, size: int, seed: int) -> None:
        self._settings, self._size = settings, size
        # Unlike NumPy's newer generators, this one promises the same numbers in every version.
        self._random = RandomState(seed)
        if settings.is_linear:
            span = self._core_span = range(7 if size <= 12 else 10)
        else:
            reach = 2 if size <= 8 else 3 if size <= 16 else 4
            span, self._core_span = range(-reach, reach + 1), _POLYNOMIAL_CORE
        self._grid = np.array(list(product(span, span)), float)
        self._answers: set[bytes] = set()
        self._problems: set[frozenset[tuple[float, ...]]] = set()

    def round(self, plans: list[Plan], *, needs_new_answer: bool) -> list[Problem]:
        found: list[Problem] = []
        for plan in plans:
            found += islice(self._new_problems(plan, needs_new_answer), _PER_PLAN)
        return [found[place] for place in self._random.permutation(len(found))]

    def _new_problems(self, plan: Plan, needs_new_answer: bool) -> Iterator[Problem]:
        for core in tidy_cores(self._random, plan, self._core_span, self._settings):
            scores = core.scores(self._grid, self._settings)
            answer = (scores.round(5) + 0.0).tobytes()
            if needs_new_answer and answer in self._answers:
                continue
            problem = self._around(core, scores)
            if problem is None or not self._is_instructive(core, problem):
                continue
            rows = frozenset(map(tuple, np.column_stack(problem).tolist()))
            if rows not in self._problems:
                self._answers.add(answer)
                self._problems.add(rows)
                yield problem

    def _around(self, core: Core, scores: Floats) -> Problem | None:
        """The core and places clear of its margin, in classes of like size and in random order."""
        is_taken = (self._grid[:, None] == core.X).all(axis=2).any(axis=1)
        room = {
            sign: list(
                self._random.permutation(self._grid[(sign * scores > 1 + NOISE) & ~is_taken])
            )
            for sign in (1, -1)
        }
        X, y = list(core.X), core.y.tolist()
        while len(y) < self._size:
            if not (signs := [sign for sign in room if room[sign]]):
                return None
            y.append(sign := min(signs, key=y.count))
            X.append(room[sign].pop())
        if min(y.count(1), y.count(-1)) < _SMALLEST_CLASS * self._size - NOISE:
            return None
        order = self._random.permutation(self._size)
        return np.array(X)[order], np.array(y, float)[order]

    def _is_instructive(self, core: Core, problem: Problem) -> bool:
        """The boundary must pass between points, a line be slanted, and a kernel be needed."""
        X, y = problem
        if len(set(y[y * core.scores(X, self._settings) > 0])) < 2:
            return False
        if not self._settings.is_linear:
            return not _is_separable(X, y)
        w = (core.alpha * core.y) @ core.X
        return bool(np.abs(w).min() > NOISE and np.hypot(*w) <= _STEEPEST)


def _is_separable(X: Floats, y: Floats) -> bool:
    """If any line parts whole points, one does whose normal is whole and no longer than this."""
    reach = 2 * int(np.ptp(X))
    normals = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    values = X @ normals
    return bool((values[y > 0].min(axis=0) > values[y < 0].max(axis=0)).any())
