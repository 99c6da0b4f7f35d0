"""Shows how the machines of several classes vote at the probe."""

import numpy as np

from svmdesk.data.wording import shortened
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.label_placement import LabelPlacer
from svmdesk.drawing.shapes.primitives import Box, Polygon, Segments, Shape, Text, outline
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.solution import is_positive
from svmdesk.model.tasks.voting import pairs_of

_MOST_CLASSES = 4  # the list of any more pairs would cover the picture
_NAME_LENGTH = 16
_ROW_HEIGHT, _PADDING = 1.5, 0.6  # in font sizes


def probe_votes(
    figure: Figure, x: Floats, view: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """A card with each pair's vote at x, and each pair's whole boundary if that is a line."""
    rule = figure.analysis.rule
    if rule is None or not 2 < len(rule.classes) <= _MOST_CLASSES:
        return []
    if not view.contains(place := figure.plane.project(x[None]))[0]:
        return []
    names = [shortened(name, _NAME_LENGTH) for name in rule.classes]
    rows = []
    for pair, is_later in zip(
        pairs_of(len(names)), is_positive(rule.pair_scores(x[None])[0]), strict=True
    ):
        winner = pair[int(is_later)]
        question = f"{names[pair[0]]} or {names[pair[1]]}?"
        rows.append((question, names[winner], style.class_colour(winner)))
    shapes = list[Shape]()
    if figure.plane.kind is PlaneKind.PLAIN and rule.kernel is None:
        lines = (view.line(each.w, each.b) for each in rule.linear_machines if each.has_boundary)
        pen = style.pen(style.palette.faint, 1, 4, 4)
        shapes += [Segments(ends.reshape(1, 4), pen) for ends in lines if ends is not None]
    points = view.pixels(figure.cloud.coordinates[:: 1 + len(figure.cloud.coordinates) // 1000])
    return shapes + _card(rows, view.box, points, view.pixels(place), style, labels)


def _card(
    rows: list[tuple[str, str, str]],
    plot: Box,
    points: Floats,
    probe: Floats,
    style: Style,
    labels: LabelPlacer,
) -> list[Shape]:
    """It stands in the corner where it covers the fewest points, and is clear of the probe."""
    font, palette, pad = style.font, style.palette, _PADDING * style.font
    first, second = (max(style.measure(row[k], font) for row in rows) for k in (0, 1))
    second = max(second, first / 2)  # so that it keeps its width when a vote changes
    width, height = first + second + 3 * pad, _ROW_HEIGHT * font * len(rows) + pad

    def covered(box: Box, pixels: Floats, clearance: float) -> int:
        centre = box.left + width / 2, box.top + height / 2
        is_near = np.abs(pixels - centre) < np.array([width, height]) / 2 + clearance
        return int(is_near.all(axis=1).sum())

    box = min(
        (
            Box(left, top, width, height)
            for top in (plot.top + pad, plot.bottom - pad - height)
            for left in (plot.left + pad, plot.right - pad - width)
        ),
        key=lambda each: (covered(each, probe, font), covered(each, points, 0)),
    )
    labels.avoid_cells(
        labels.grid.rectangle(box.left + width / 2, box.top + height / 2, width / 2, height / 2),
        strictly=True,
    )
    shapes: list[Shape] = [
        Polygon(box.corners, palette.paper, 0.94),
        outline(box.corners, style.pen(palette.faint, 0.8)),
    ]
    for index, (question, answer, colour) in enumerate(rows):
        y = box.top + pad / 2 + (index + 0.5) * _ROW_HEIGHT * font
        for left, text, ink in ((pad, question, palette.ink), (first + 2 * pad, answer, colour)):
            shapes.append(Text(box.left + left + style.measure(text, font) / 2, y, text, ink, font))
    return shapes
