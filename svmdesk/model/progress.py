"""How long work reports its progress and is stopped."""

from collections.abc import Callable

Watch = Callable[[float | None], None]
"""Called often with the fraction done, or None if unknown. It cancels the work by raising."""


def unwatched(fraction: float | None) -> None:
    """The watch for work that nobody is waiting to stop."""
