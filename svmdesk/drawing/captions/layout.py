"""Breaks a caption into rows of words and formulas, and turns them into shapes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmdesk.data.wording import shortened
from svmdesk.drawing.captions.formula import BadFormula, DigitSlot, Typeset, typeset, with_zeros
from svmdesk.drawing.shapes.primitives import Measure, Region, Shape, Text
from svmdesk.drawing.shapes.style import Palette
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.captions import (
    Direction,
    Formula,
    Line,
    formulas_in,
    has_stray_tex,
    parse_caption,
    with_unbreakable_sums,
)

# All in font sizes.
_FORMULA_SCALE = 1.14  # the formulas' font has smaller letters than that of the words
_ASCENT, _DESCENT = 0.98, 0.36  # of a row of words
_CLEARANCE = 0.2  # above and below a taller formula
_LINE_GAP, _EMPTY_LINE = 0.42, 0.6
_MIDDLE = 0.35  # a Text's y is this far above its baseline

_SMALLEST_FONT = 9
_QUOTED_LENGTH = 30


class _Piece(NamedTuple):
    content: str | Typeset
    width: float
    scale: float = 0.0  # pixels for each unit of a formula
    colour: str = ""  # of words


class _PlacedDigit(NamedTuple):
    slot: DigitSlot
    origin: Floats
    scale: float


@dataclass(eq=False)
class _LaidLine:
    shapes: list[Shape] = field(default_factory=list)
    digits: list[_PlacedDigit] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class CaptionLayout:
    """A caption whose top left corner is at (0, 0). It has room for all its lines.

    `count` is how many of its lines are drawn, not counting empty ones; None draws them all.
    """

    lines: list[_LaidLine]
    width: float
    height: float
    size: float
    ink: str

    def fixed_shapes(self, count: int | None = None) -> list[Shape]:
        """All but the digits of live values."""
        return [shape for line in self.lines[:count] for shape in line.shapes]

    def digit_shapes(self, values: Mapping[str, str], count: int | None = None) -> list[Shape]:
        """The values may differ from those that it was laid out with only in their digits."""
        return [
            Region([origin + scale * ring for ring in slot.rings(values)], self.ink)
            for line in self.lines[:count]
            for slot, origin, scale in line.digits
        ]

    def shapes(self, values: Mapping[str, str], count: int | None = None) -> list[Shape]:
        return self.fixed_shapes(count) + self.digit_shapes(values, count)


def lay_out_caption(
    caption: str,
    values: Mapping[str, str],
    width: float,
    size: float,
    palette: Palette,
    measure: Measure,
    max_height: float = np.inf,
) -> CaptionLayout:
    """Lay out at this font size, or at the largest below it at which the caption is low enough.

    The result is cached, and is the same object while only the digits of the values change.
    """
    return _fitted(caption, with_zeros(values), width, round(size), palette, measure, max_height)


def formula_colour(name: str, palette: Palette) -> str:
    """The names for \\color are those of the picture's own colours."""
    colours = {"blue": palette.positive, "orange": palette.negative}
    return (colours | {"red": palette.alarm, "green": palette.accent}).get(name, palette.ink)


def caption_hints(caption: str) -> list[str]:
    """A sentence for each formula that shows as typed."""
    hints = []
    for formula in dict.fromkeys(formulas_in(caption)):
        try:
            typeset(formula, {})
        except BadFormula as error:
            hints.append(f"{shortened(formula.as_typed, _QUOTED_LENGTH)} shows as typed: {error}.")
    if has_stray_tex(caption):
        hints.append("A formula needs a $ at each end, with no space just inside, as in $x^2$.")
    return hints


@lru_cache(maxsize=32)
def _fitted(
    caption: str,
    patterns: tuple[tuple[str, str], ...],
    width: float,
    size: int,
    palette: Palette,
    measure: Measure,
    max_height: float,
) -> CaptionLayout:
    while True:
        setter = _Setter(dict(patterns), width, size, palette, measure)
        lines = [setter.rows(line) for line in parse_caption(caption)]
        if setter.height(lines) <= max_height or size <= _SMALLEST_FONT:
            return setter.layout(lines)
        size = min(size - 1, round(0.95 * size))


class _Row(NamedTuple):
    pieces: list[_Piece]
    is_centred: bool = False

    @property
    def width(self) -> float:
        return sum(piece.width for piece in self.pieces)


@dataclass(frozen=True)
class _Setter:
    values: Mapping[str, str]
    width: float
    size: float
    palette: Palette
    measure: Measure

    def rows(self, line: Line) -> list[_Row]:
        rows: list[_Row] = []
        space = _Piece(" ", self.measure(" ", self.size))
        for word in self._words(line):
            is_open = bool(rows) and not (rows[-1].is_centred or word.is_centred)
            if is_open and rows[-1].width + space.width + word.width <= self.width:
                rows[-1].pieces.extend([space, *word.pieces])
                continue
            rows.append(_Row([], word.is_centred))
            for piece in word.pieces if word.width <= self.width else self._letters(word):
                if rows[-1].pieces and rows[-1].width + piece.width > self.width:
                    rows.append(_Row([]))
                rows[-1].pieces.append(piece)
        return rows

    def height(self, lines: list[list[_Row]]) -> float:
        rows = sum(sum(self._extent(row)) for line in lines for row in line)
        gaps = sum(_LINE_GAP if line else _EMPTY_LINE for line in lines[:-1])
        return rows + gaps * self.size

    def layout(self, lines: list[list[_Row]]) -> CaptionLayout:
        laid, top = [], 0.0
        widest = max((row.width for line in lines for row in line), default=0.0)
        for line in lines:
            laid += [_LaidLine()] if line else []
            for row in line:
                ascent, descent = self._extent(row)
                self._draw(row, (widest - row.width) / 2 * row.is_centred, top + ascent, laid[-1])
                top += ascent + descent
            top += (_LINE_GAP if line else _EMPTY_LINE) * self.size
        return CaptionLayout(laid, widest, self.height(lines), self.size, self.palette.ink)

    def _words(self, line: Line) -> Iterator[_Row]:
        """What stands between spaces, such as a formula with the comma that follows it."""
        word: list[_Piece] = []
        ink = self.palette.accent if isinstance(line, Direction) else self.palette.ink
        for part in line:
            text, colour = part, ink
            if isinstance(part, Formula):
                try:
                    piece = self._formula(part)
                except BadFormula:
                    text, colour = part.as_typed, self.palette.alarm
                else:
                    if part.is_display:
                        yield from filter(lambda row: row.pieces, (_Row(word), _Row([piece], True)))
                    word = [] if part.is_display else [*word, piece]
                    continue
            for token in re.findall(" |[^ ]+", with_unbreakable_sums(str(text))):
                if token != " ":
                    word.append(_Piece(token, self.measure(token, self.size), colour=colour))
                elif word:
                    yield _Row(word)
                    word = []
        if word:
            yield _Row(word)

    def _formula(self, formula: Formula) -> _Piece:
        result = typeset(formula, self.values)
        scale = min(_FORMULA_SCALE * self.size, self.width / result.width)
        return _Piece(result, scale * result.width, scale)

    def _letters(self, word: _Row) -> Iterator[_Piece]:
        """The parts of a word that is wider than a row, as in a script without spaces."""
        for piece in word.pieces:
            if isinstance(piece.content, str) and piece.width > self.width:
                for letter in piece.content:
                    yield piece._replace(content=letter, width=self.measure(letter, self.size))
            else:
                yield piece

    def _extent(self, row: _Row) -> tuple[float, float]:
        """How far the row reaches above and below its baseline."""
        ascent, descent = _ASCENT * self.size, _DESCENT * self.size
        for content, _, scale, _ in row.pieces:
            if isinstance(content, Typeset):
                ascent = max(ascent, scale * content.ascent + _CLEARANCE * self.size)
                descent = max(descent, scale * content.descent + _CLEARANCE * self.size)
        return ascent, descent

    def _draw(self, row: _Row, x: float, baseline: float, line: _LaidLine) -> None:
        palette = self.palette
        for content, width, scale, colour in self._joined(row.pieces):
            if isinstance(content, str):
                y = baseline - _MIDDLE * self.size
                line.shapes.append(
                    Text(x + width / 2, y, content, colour or palette.ink, self.size)
                )
            else:
                origin = np.array([x, baseline])
                line.shapes += [
                    Region([origin + scale * r for r in rings], formula_colour(name, palette))
                    for rings, name in content.glyphs
                ]
                line.digits += [_PlacedDigit(slot, origin, scale) for slot in content.slots]
            x += width

    def _joined(self, pieces: list[_Piece]) -> list[_Piece]:
        """Words in a row become one text, which can be searched and may run from right to left."""
        joined: list[_Piece] = []
        for piece in pieces:
            last = joined[-1] if joined else None
            if (
                last
                and isinstance(last.content, str)
                and isinstance(piece.content, str)
                and (last.colour == piece.colour or " " in (last.content, piece.content))
            ):
                text, colour = last.content + piece.content, last.colour or piece.colour
                joined[-1] = _Piece(text, self.measure(text, self.size), colour=colour)
            else:
                joined.append(piece)
        return joined
