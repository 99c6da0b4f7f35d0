"""Reads the marks of Orange's one-line header, such as cD#species for a discrete class."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Role = Literal["label", "ignored"]

# A role (class, ignored, meta) and a type, in either order. “C#4” and “C# skills” are names.
_MARKED = re.compile(r"([cim][CDTS]?|[CDTS][cim]?)#([^\s\d].*)", re.DOTALL)
_ROLE_MARKS = frozenset("cim")


class Heading(NamedTuple):
    name: str
    role: Role | None = None


def read_marks(headers: Sequence[str]) -> list[Heading]:
    """Marks count if one of them gives a role, or if every column has one."""
    matches = [_MARKED.fullmatch(header) for header in headers]
    gives_role = any(match and _ROLE_MARKS.intersection(match[1]) for match in matches)
    if not (gives_role or all(matches)):
        return [Heading(header) for header in headers]
    return [
        Heading(match[2], _role(match[1])) if match else Heading(header)
        for header, match in zip(headers, matches, strict=True)
    ]


def _role(marks: str) -> Role | None:
    if "c" in marks:
        return "label"
    return "ignored" if set(marks) & set("imS") else None
