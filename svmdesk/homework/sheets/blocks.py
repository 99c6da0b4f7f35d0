"""The blocks that a handout is made of. In our own text, $…$ encloses a formula in Unicode."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmdesk.drawing.picture.figure import Figure


@dataclass(frozen=True)
class UserText:
    """A user's text. It is never read as markup."""

    text: str
    fallback: str  # printed instead if pdflatex cannot typeset the text


@dataclass(frozen=True)
class SectionHeading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    parts: tuple[str | UserText, ...]


@dataclass(frozen=True)
class Formula:
    """A displayed formula, as pieces between which a line may break."""

    pieces: tuple[str, ...]


@dataclass(frozen=True)
class TableBlock:
    """A table. Its cells are our own text, and may contain formulas."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Equations(TableBlock):
    """Aligned equations. A row's cells are: its origin, left side, “= right side” and name."""


@dataclass(frozen=True, eq=False)
class Drawing:
    figure: Figure


Block = SectionHeading | Paragraph | Formula | TableBlock | Drawing


@dataclass(frozen=True, eq=False)
class Handout:
    title: str  # plain text, which may be the user's
    blocks: list[Block]


def say(*parts: str | UserText) -> Paragraph:
    """A paragraph of these parts."""
    return Paragraph(parts)


def show(*pieces: str) -> Formula:
    """A displayed formula of these pieces."""
    return Formula(pieces)


def maths(cells: Sequence[str]) -> tuple[str, ...]:
    """Mark each cell that is not empty as a formula."""
    return tuple(f"${cell}$" if cell else "" for cell in cells)


def system(rows: Sequence[tuple[str, str, str, str]]) -> Equations:
    """Aligned equations. In each row the origin is prose, and the other cells are formulas."""
    return Equations((), tuple((origin, *maths(formulas)) for origin, *formulas in rows))


def wrapped(formula: Formula, width: int = 72) -> list[str]:
    """Break the formula between its pieces, into lines of at most about `width` characters."""
    lines = [formula.pieces[0]]
    for piece in formula.pieces[1:]:
        if len(lines[-1]) + len(piece) > width:
            lines.append(piece.lstrip())
        else:
            lines[-1] += " " + piece
    return lines
