"""The parts of a handout. In our own text, $…$ marks a formula, written in Unicode."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmdesk.drawing.figure import Figure


@dataclass(frozen=True)
class Name:
    """A user's text. It is never read as markup."""

    text: str
    fallback: str  # for where the text cannot be set


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    parts: tuple[str | Name, ...]


@dataclass(frozen=True)
class Formula:
    """A displayed formula, as pieces between which a line may break."""

    pieces: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class System(Grid):
    """Equations, lined up. Each row has an origin, a left side, “= a right side”, and a name."""


@dataclass(frozen=True, eq=False)
class Drawing:
    figure: Figure


Block = Heading | Paragraph | Formula | Grid | Drawing


@dataclass(frozen=True, eq=False)
class Handout:
    title: str  # plain text, which may be the user's
    blocks: list[Block]


def say(*parts: str | Name) -> Paragraph:
    return Paragraph(parts)


def show(*pieces: str) -> Formula:
    return Formula(pieces)


def maths(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"${cell}$" if cell else "" for cell in cells)


def system(rows: Sequence[tuple[str, str, str, str]]) -> System:
    """Each origin is prose, and the rest are formulas."""
    return System((), tuple((origin, *maths(formulas)) for origin, *formulas in rows))


def wrapped(formula: Formula, width: int = 72) -> list[str]:
    """The formula's lines, each of about so many characters at most."""
    lines = [formula.pieces[0]]
    for piece in formula.pieces[1:]:
        if len(lines[-1]) + len(piece) > width:
            lines.append(piece.lstrip())
        else:
            lines[-1] += " " + piece
    return lines
