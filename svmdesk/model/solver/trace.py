"""The record of one solve: its route, its steps and its progress."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.runtime.progress import Progress, no_progress

FAILURES = (ArithmeticError, np.linalg.LinAlgError)  # NotCertified is among them
FALLBACK = "fallback"  # in a route: the usual method failed, and another took over


def chunks(count: int, size: int, progress: Progress = no_progress) -> Iterator[slice]:
    """Slices of `size` that cover `count` items, with a chance to cancel before each."""
    for first in range(0, count, size):
        progress(None)
        yield slice(first, min(first + size, count))


class Trace:
    """A progress callback that keeps the reported fraction rising across the parts of a solve."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.route: list[str] = []
        self.steps = 0
        self._last_step = math.inf
        self._start = self._end = self.done = 0.0

    def __call__(self, fraction: float | None = None) -> None:
        """Report this fraction of the current part as done, and allow the caller to cancel."""
        if fraction is not None:
            self.done = max(self.done, self._start + fraction * (self._end - self._start))
        self._progress(self.done or None)

    def enter(self, method: str) -> None:
        if method not in self.route:
            self.route.append(method)

    def step(self, method: str) -> None:
        """Count one linear system that the method solves."""
        self.enter(method)
        self.steps += 1
        self()
        if self.steps > self._last_step:
            raise NotCertified

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Go on after a numerical failure within this, and record it in the route."""
        try:
            yield
        except FAILURES:
            self.enter(FALLBACK)

    @contextmanager
    def limited(self, steps: int) -> Iterator[None]:
        """Within this, every step beyond so many raises NotCertified."""
        self._last_step = self.steps + steps
        try:
            yield
        finally:
            self._last_step = math.inf

    def begin(self, end: float) -> None:
        """Let the next part's progress run from the present fraction to `end`."""
        self._start, self._end = self.done, max(self.done, end)

    def advance_to(self, done: float) -> None:
        """Report this much as done, and stay there whatever the next part reports."""
        self.done = self._start = self._end = max(self.done, done)
        self()
