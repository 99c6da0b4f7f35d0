"""The callback through which long work reports its progress and is cancelled."""

from collections.abc import Callable

Progress = Callable[[float | None], None]
"""Called often with the fraction done, or None if unknown. It cancels the work by raising."""


def no_progress(fraction: float | None) -> None:
    """The callback for work that nobody follows or cancels."""


def subtask(progress: Progress, done: float, share: float = 0.0) -> Progress:
    """The callback for one step of longer work, which starts at `done` and makes up `share`."""
    return lambda fraction: progress(done + share * (fraction or 0.0))
