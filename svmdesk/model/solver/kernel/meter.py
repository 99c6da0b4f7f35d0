"""One rising fraction for the whole of a solve, from the fractions of its parts."""

from svmdesk.model.progress import Watch, unwatched


class Meter:
    """A watch that places what it is told within the stretch that the current part was given."""

    def __init__(self) -> None:
        self.restart(unwatched)

    def restart(self, watch: Watch) -> None:
        self._watch = watch
        self._start = self._end = self.done = 0.0

    def __call__(self, fraction: float | None) -> None:
        if fraction is not None:
            self.done = max(self.done, self._start + fraction * (self._end - self._start))
        self._watch(self.done or None)

    def begin(self, end: float) -> None:
        """The next part goes from here to `end`."""
        self._start, self._end = self.done, max(self.done, end)

    def reach(self, done: float) -> None:
        """Report this much as done, and stay there whatever the next part reports."""
        self.done = self._start = self._end = max(self.done, done)
        self(None)
