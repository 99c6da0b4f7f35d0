"""What the views beside the picture share: their words, their marks, and what can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.drawing.charts.frame import text_from
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.shapes import Box, Marks, Shape, Symbol, Text
from svmdesk.drawing.style import Layer, Style
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.machine import State

LINE = 1.45  # the height of a line of text, in font sizes
MOST_MARKS = 1200

_FEW_MARKS = 80
_LEAST_CHART = 8  # in font sizes, as are the next two
_SHORT = 27
_WORDS_WIDTH = 20


@dataclass(frozen=True, eq=False)
class Sketch:
    shapes: list[Shape]
    # Each point's left, top, right and bottom. It waits for the mouse, as there may be millions.
    locate: Callable[[], Floats] = lambda: np.empty((0, 4))
    why_empty: str = ""  # for one that holds only a notice

    @cached_property
    def extents(self) -> Floats:
        return self.locate()

    def nearest(self, pixel: Floats, reach: float) -> int | None:
        near = self.within(pixel - reach, pixel + reach)
        if not len(near):
            return None
        extents = self.extents[near]
        gaps = pixel - pixel.clip(extents[:, :2], extents[:, 2:])
        return int(near[np.hypot(*gaps.T).argmin()])

    def within(self, corner: Floats, opposite: Floats) -> Indices:
        (left, top), (right, bottom) = np.minimum(corner, opposite), np.maximum(corner, opposite)
        lefts, tops, rights, bottoms = self.extents.T
        return np.flatnonzero(
            (rights >= left) & (lefts <= right) & (bottoms >= top) & (tops <= bottom)
        )


def sampled(points: Indices, most: int = MOST_MARKS) -> Indices:
    return points[:: 1 + len(points) // (most + 1)]


def points_to_draw(figure: Figure) -> Indices:
    """An even sample of each class, so that a rare one still shows."""
    membership = figure.cloud.membership
    return np.concatenate(
        [sampled(np.flatnonzero(membership == k), MOST_MARKS // 2) for k in (0, 1)]
    )


def mark_size(count: int) -> float:
    return 10 if count <= _FEW_MARKS else 7 if count <= 400 else 5.5


def point_marks(
    figure: Figure,
    points: Indices,
    pixels: Floats,
    style: Style,
    size: float,
    *,
    as_solved: bool = True,
) -> list[Shape]:
    """As on the canvas; or all plain, where they are not shown `as_solved` by its machine."""
    machine, shapes = figure.analysis.machine, list[Shape]()
    states = np.full(len(points), State.FINE.value)
    if machine is not None and as_solved:
        states = machine.states[points].astype(np.intp)
        is_ringed = machine.solution.alpha[points] > 0
        has_room = size >= mark_size(_FEW_MARKS)
        if has_room and machine.has_boundary and style.shows(Layer.SUPPORT):
            shapes.append(Marks(pixels[is_ringed], style.ring(size)))
    kinds = 2 * states + figure.cloud.membership[points]
    for kind in np.unique(kinds).tolist():
        state, place = divmod(kind, 2)
        shapes.append(Marks(pixels[kinds == kind], style.point(place, state, size)))
    return shapes


def halos(pixels: Floats, style: Style) -> Marks:
    """Round the selected points."""
    size, width = (22, 4.5) if len(pixels) < _FEW_MARKS else (9, 2)
    pen = style.pen(style.palette.accent, width, opacity=0.55)
    return Marks(pixels, Symbol("circle", size * style.zoom, None, pen))


def wrapped(text: str, width: float, size: float, style: Style) -> list[str]:
    """A word that is wider than a line is broken too."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and style.measure(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and style.measure(lines[-1] + letter, size) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def footnotes(notes: Sequence[tuple[str, str]], box: Box, style: Style) -> tuple[list[Shape], Box]:
    """Texts, each with its colour, at the foot of the box. Returns the room that is left too."""
    gap, line = style.font / 2, LINE * style.font
    lines = [
        (part, colour)
        for text, colour in notes
        for part in wrapped(text, box.width - 2 * gap, style.font, style)
    ]
    top = box.bottom - gap / 2 - line * len(lines)
    shapes: list[Shape] = [
        text_from(box.left + gap, top + line * (row + 0.5), text, colour, style)
        for row, (text, colour) in enumerate(lines)
    ]
    return shapes, replace(box, height=top - box.top)


def with_words(
    box: Box, style: Style, write: Callable[[Box], tuple[list[Shape], Box]]
) -> tuple[list[Shape], Box]:
    """The words, and the room for the chart: above them, or in a low box beside them.

    `write` puts them at the foot of a box and returns what is left. Without room, they give way.
    """
    font = style.font
    shapes, rest = write(box)
    if box.height >= _SHORT * font and rest.height >= _LEAST_CHART * font:
        return shapes, rest
    width = box.width - _WORDS_WIDTH * font
    if width >= 1.7 * _LEAST_CHART * font:
        beside, above = write(Box(box.left + width, box.top, box.width - width, box.height))
        if above.height >= 0:
            return beside, replace(box, width=width)
    return (shapes, rest) if rest.height >= _LEAST_CHART * font else ([], box)


def notice(text: str, box: Box, style: Style) -> Sketch:
    """In place of a view that there is nothing to draw for."""
    lines = wrapped(text, 0.8 * box.width, style.font, style)
    x, line = box.left + box.width / 2, LINE * style.font
    top = box.top + (box.height - line * (len(lines) - 1)) / 2
    faint = style.palette.faint
    return Sketch(
        [Text(x, top + line * row, part, faint, style.font) for row, part in enumerate(lines)],
        why_empty=text,
    )
