"""What the companion views share: text layout, markers and hit testing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.drawing.charts.frame import text_from
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.primitives import Box, Markers, Shape, Symbol, Text
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.sides import SlackState

LINE_HEIGHT = 1.45  # the height of a line of text, in font sizes
_MAX_MARKERS = 1200

_FEW_MARKERS = 80
_MIN_CHART_HEIGHT = 8  # the smallest height of a chart, in font sizes
_TEXT_WIDTH = 20  # the width of text that stands beside the chart, in font sizes


@dataclass(frozen=True, eq=False)
class Sketch:
    """A companion view's shapes, and where its points are for hit testing."""

    shapes: list[Shape]
    # Returns each point's bounding box in pixels: left, top, right, bottom. It is called only when
    # the mouse needs it, as there may be millions of points.
    point_boxes: Callable[[], Floats] = lambda: np.empty((0, 4))
    why_empty: str = ""  # the message, if the sketch shows nothing else
    axes: Viewport | None = None  # those of a chart in which a value can be picked

    @cached_property
    def extents(self) -> Floats:
        """Each point's bounding box, as rows of left, top, right, bottom."""
        return self.point_boxes()

    def nearest(self, pixel: Floats, radius: float) -> int | None:
        """Index of the point nearest to `pixel`, or None if none is within `radius` pixels."""
        near = self.within(pixel - radius, pixel + radius)
        if not len(near):
            return None
        extents = self.extents[near]
        gaps = pixel - pixel.clip(extents[:, :2], extents[:, 2:])
        return int(near[np.hypot(*gaps.T).argmin()])

    def within(self, corner: Floats, opposite: Floats) -> Indices:
        """Indices of the points that touch the rectangle with these corners, in pixels."""
        (left, top), (right, bottom) = np.minimum(corner, opposite), np.maximum(corner, opposite)
        lefts, tops, rights, bottoms = self.extents.T
        return np.flatnonzero(
            (rights >= left) & (lefts <= right) & (bottoms >= top) & (tops <= bottom)
        )


def sampled(points: Indices, max_count: int = _MAX_MARKERS) -> Indices:
    """At most `max_count` of the points, evenly spaced."""
    return points[:: 1 + len(points) // (max_count + 1)]


def points_to_draw(figure: Figure) -> Indices:
    """Indices of an even sample from each class or colour, so that a rare one still shows."""
    membership, count = figure.cloud.membership, len(figure.looks)
    return np.concatenate(
        [sampled(np.flatnonzero(membership == k), _MAX_MARKERS // count) for k in range(count)]
    )


def marker_size(count: int) -> float:
    return 10 if count <= _FEW_MARKERS else 7 if count <= 400 else 5.5


def point_markers(
    figure: Figure,
    points: Indices,
    pixels: Floats,
    style: Style,
    size: float,
    *,
    as_solved: bool = True,
) -> list[Shape]:
    """Markers for the points at these pixels, as in the main picture.

    Without `as_solved`, they show only each point's class, and not its slack or ring.
    """
    machine, shapes = figure.analysis.machine, list[Shape]()
    states = np.full(len(points), SlackState.FINE.value)
    if machine is not None and as_solved:
        states = figure.states(points)
        is_ringed = machine.beta[points] != 0
        is_large = size >= marker_size(_FEW_MARKERS)
        if is_large and machine.has_boundary and style.shows(Layer.SUPPORT):
            shapes.append(Markers(pixels[is_ringed], style.ring(size)))
    groups = len(figure.looks) * states + figure.cloud.membership[points]
    for group in np.unique(groups).tolist():
        state, class_index = divmod(group, len(figure.looks))
        shapes.append(
            Markers(pixels[groups == group], style.point_marker(class_index, state, size))
        )
    return shapes


def halos(pixels: Floats, style: Style) -> Markers:
    """Highlight rings around the selected points."""
    size, width = (22, 4.5) if len(pixels) < _FEW_MARKERS else (9, 2)
    pen = style.pen(style.palette.accent, width, opacity=0.55)
    return Markers(pixels, Symbol("circle", size * style.zoom, None, pen))


def wrapped(text: str, width: float, size: float, style: Style) -> list[str]:
    """Break text into lines of at most `width` pixels. A word that is too wide is split."""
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
    """Write (text, colour) notes at the bottom of the box.

    Return their shapes and the box that is left above them.
    """
    gap, line = style.font / 2, LINE_HEIGHT * style.font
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


def split_text_and_chart(
    box: Box, style: Style, write: Callable[[Box], tuple[list[Shape], Box]]
) -> tuple[list[Shape], Box]:
    """Divide the box between text and a chart. Return the text's shapes and the chart's box.

    `write` draws the text at the bottom of a box, and returns its shapes and the box that is left.
    The text goes below the chart, or beside it if that makes the chart's shorter side longer. If
    neither fits, the text is left out.
    """
    font = style.font
    shapes, rest = write(box)
    width = box.width - _TEXT_WIDTH * font
    if width >= max(rest.height, 1.7 * _MIN_CHART_HEIGHT * font):
        beside, above = write(Box(box.left + width, box.top, box.width - width, box.height))
        if above.height >= 0:
            return beside, replace(box, width=width)
    return (shapes, rest) if rest.height >= _MIN_CHART_HEIGHT * font else ([], box)


def notice(text: str, box: Box, style: Style) -> Sketch:
    """A sketch that holds only a centred message, for a view with nothing to draw."""
    lines = wrapped(text, 0.8 * box.width, style.font, style)
    x, line = box.left + box.width / 2, LINE_HEIGHT * style.font
    top = box.top + (box.height - line * (len(lines) - 1)) / 2
    faint = style.palette.faint
    return Sketch(
        [Text(x, top + line * row, part, faint, style.font) for row, part in enumerate(lines)],
        why_empty=text,
    )
