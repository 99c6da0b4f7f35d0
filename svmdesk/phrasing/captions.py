"""Splits a caption into lines of words and formulas."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from svmdesk.data.lesson import DIRECTION

LIVE = re.compile(r"\\live\s*\{\s*([^{}]*?)\s*\}")  # a live value in a formula, such as \live{d}

# A formula has no space just inside its dollar signs and no digit just outside them.
# So “$5 and $10”, “$5-$10” and “5$/10$” are prices.
_TOKEN = re.compile(
    r"""(?P<dollar>\\\$)
    | \$\$ (?P<display>(?:\\.|[^\\$])+) \$\$
    | (?<!\d) \$ (?!\s) (?P<inline>(?:\\.|[^\\$])+) (?<!\s) \$ (?!\d)""",
    re.VERBOSE,
)
_LINE_MARK = re.compile(rf"^{DIRECTION}|^\\(?=\\*{DIRECTION})")  # or the backslash that escapes it
_OPERATOR = re.compile(r" ([=+−<>≤≥≈]) ")
_BRACKETED_PAIR = re.compile(r"(\([^\s(),]+,) (?=[^\s(),]+[ )])")  # (2, 3) and max(0, 1 − f)
_STRAY_TEX = re.compile(r"\\live\b|(?<!\\)\$.*(\\[a-zA-Z]|[_^=].*\$)|\\[a-zA-Z].*(?<!\\)\$")


class Formula(NamedTuple):
    tex: str
    is_display: bool = False  # set large and centred, on a line of its own

    @property
    def as_typed(self) -> str:
        fence = "$$" if self.is_display else "$"
        return fence + self.tex + fence


Line = tuple[str | Formula, ...]  # a str is plain text, never markup; an empty line is a gap


class Direction(tuple[str | Formula, ...]):
    """A line that says what to do in the app."""


@lru_cache(maxsize=256)
def parse_caption(caption: str) -> tuple[Line, ...]:
    return tuple(map(_parse_line, caption.split("\n"))) if caption else ()


def formulas_in(caption: str) -> list[Formula]:
    return [part for line in parse_caption(caption) for part in line if isinstance(part, Formula)]


def live_names(caption: str) -> frozenset[str]:
    return frozenset(name for each in formulas_in(caption) for name in LIVE.findall(each.tex))


def as_text(caption: str, values: Mapping[str, str], line_count: int | None = None) -> str:
    """The first lines that are not empty, with each formula as TeX that holds its values."""

    def text(part: str | Formula) -> str:
        if isinstance(part, str):
            return part
        return LIVE.sub(lambda found: values.get(found[1], found[0]), part.tex)

    lines = ["".join(map(text, line)) for line in parse_caption(caption) if line]
    return "\n".join(lines[:line_count])


def is_in_formula(start_of_line: str) -> bool:
    """Whether a formula has been opened in this text, and not yet closed."""
    lines = (_parse_line(start_of_line + ending) for ending in ("x$", "x$$"))
    return any(isinstance(line[-1], Formula) and line[-1].tex.endswith("x") for line in lines)


def has_stray_tex(caption: str) -> bool:
    """Whether some text seems meant as a formula, but is not between fitting dollar signs."""
    return any(_STRAY_TEX.search(_TOKEN.sub("", line)) for line in caption.split("\n"))


def with_unbreakable_sums(text: str) -> str:
    """Put no-break spaces in mathematics that is typed as text, so that no line ends inside it."""
    text = _BRACKETED_PAIR.sub("\\1\N{NO-BREAK SPACE}", text)
    return _OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


def _parse_line(line: str) -> Line:
    kind = Direction if line.startswith(DIRECTION) else tuple
    line = _LINE_MARK.sub("", line)
    parts, text, end = list[str | Formula](), "", 0
    for found in _TOKEN.finditer(line):
        text, end = text + line[end : found.start()], found.end()
        if found["dollar"]:
            text += "$"
        else:
            parts += [text, Formula(found["display"] or found["inline"], bool(found["display"]))]
            text = ""
    return kind(part for part in (*parts, text + line[end:]) if part)
