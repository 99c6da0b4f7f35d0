"""Parses the prefixes in Orange's one-line header, such as cD#species for a discrete class."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from svmdesk.data.table import Declared

Role = Literal["label", "ignored"]

# A role (class, ignored, meta) and a type, in either order. “C#4” and “C# skills” do not match.
_MARKED = re.compile(r"([cim][CDTS]?|[CDTS][cim]?)#([^\s\d].*)", re.DOTALL)
_ROLE_MARKS = frozenset("cim")


class ParsedHeader(NamedTuple):
    name: str
    role: Role | None = None
    declared: Declared = None


def parse_headers(headers: Sequence[str]) -> list[ParsedHeader]:
    """Split each header into name, role and kind.

    Prefixes are recognised only if one of them gives a role, or if every column has one.
    """
    matches = [_MARKED.fullmatch(header) for header in headers]
    gives_role = any(match and _ROLE_MARKS.intersection(match[1]) for match in matches)
    if not (gives_role or all(matches)):
        return [ParsedHeader(header) for header in headers]
    return [
        ParsedHeader(match[2], _role(match[1]), "category" if "D" in match[1] else None)
        if match
        else ParsedHeader(header)
        for header, match in zip(headers, matches, strict=True)
    ]


def _role(marks: str) -> Role | None:
    if "c" in marks:
        return "label"
    return "ignored" if set(marks) & set("imS") else None
