"""Formats counts, lists and quoted cells for messages."""

import re
from collections.abc import Iterator, Sequence

NUMBER = re.compile(r"[-−+]?\.?\d+(?:(?:[.,/:–]|[eE][-−+]?)\d+)*%?")
_NUMBER_LOOKAHEAD = 4  # characters: enough to see “e−7” after a cut


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], total: int | None = None, last: str = "and") -> str:
    """“a, b and c”, or “a, b and 7 more” if `total` is larger."""
    more = (total or len(items)) - len(items)
    parts = [*items, f"{more:,} more"] if more else list(items)
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def first_few(names: Sequence[str], most: int = 12) -> str:
    """The first `most` names as a list in a sentence, ending in “and more” if any are left out."""
    return listed([*names[:most], "more"] if len(names) > most else names)


def quoted(text: str) -> str:
    """A cell's text as messages show it: in quotes, on one line, and cut to 60 characters."""
    return f"“{shortened(' '.join(text.split()), 60)}”"


def shortened(text: str, most: int) -> str:
    """The text in at most this many characters, ending in an ellipsis if it was cut."""
    return text if len(text) <= most else f"{without_cut_number(text, most - 1)}…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def without_cut_number(text: str, length: int) -> str:
    """The first `length` characters, less any number that they would end in.

    Before an ellipsis, a number that is cut reads as another one, and a whole one as cut.
    """
    for start, end in _numbers_in(text[: length + _NUMBER_LOOKAHEAD]):
        if start < length and not text[end:length].strip(",.;:)"):
            return text[:start]
    return text[:length]


def mended(short: str, text: str) -> str:
    """A text that was shortened at its end or in its middle, less any number that was cut."""
    cut = next((k for k, char in enumerate(short) if char != text[k : k + 1]), None)
    if cut is None or short[cut] != "…":
        return short
    rest = len(text) - (len(short) - cut - 1)
    ends = (end for start, end in _numbers_in(text) if start < rest < end)
    return f"{without_cut_number(text, cut)}…{text[next(ends, rest) :]}"


def _numbers_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. Digits that go on from letters, as in gene0042, are a name."""
    for found in NUMBER.finditer(text):
        if not text[max(0, found.start() - 1) : found.start()].isalpha():
            yield found.span()
