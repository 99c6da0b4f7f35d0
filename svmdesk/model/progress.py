"""How long work reports its progress and is stopped."""

from collections.abc import Callable

Watch = Callable[[float | None], None]
"""Called often with the fraction done, or None if unknown. It cancels the work by raising."""


def unwatched(fraction: float | None) -> None:
    """The watch for work that nobody is waiting to stop."""


def within(watch: Watch, done: float, share: float = 0.0) -> Watch:
    """The watch for one step of longer work, which starts at `done` and makes up this share."""
    return lambda fraction: watch(done + share * (fraction or 0.0))
