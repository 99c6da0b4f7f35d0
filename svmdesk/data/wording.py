"""Counts, lists and a user's own text, as any message words them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], total: int | None = None, last: str = "and") -> str:
    """“a, b and c”, or “a, b and 7 more” if `total` is larger."""
    more = (total or len(items)) - len(items)
    parts = [*items, f"{more:,} more"] if more else list(items)
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def first_few(names: Sequence[str], most: int = 12) -> str:
    """Names for a sentence, cut short if there are many."""
    return listed([*names[:most], "more"] if len(names) > most else names)


def quoted(text: str) -> str:
    """A cell's text as messages show it: on one line and not too long."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"
