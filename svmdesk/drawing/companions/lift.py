"""The lifted points with their flat boundary: for one feature on a curve, for two in a box."""

import numpy as np

from svmdesk.analysis.lifting import Lifting, Way
from svmdesk.drawing.charts.frame import Axis, frame, text_from
from svmdesk.drawing.companions.sketch import (
    Sketch,
    footnotes,
    halos,
    mark_size,
    point_marks,
    points_to_draw,
    sampled,
    with_words,
)
from svmdesk.drawing.companions.solid import solid_sketch
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.legend import shortened
from svmdesk.drawing.shapes import Box, Curve, Polygon, Segments, Shape, path
from svmdesk.drawing.style import TINT, Style
from svmdesk.model.arrays import Indices
from svmdesk.phrasing.lifting import lift_heading, lift_remark, lift_titles

_RIM = 0.08


def lift_sketch(
    figure: Figure,
    lifting: Lifting,
    selected: Indices,
    turn: tuple[float, float],
    box: Box,
    style: Style,
) -> Sketch:
    remark = lift_remark(figure.analysis, lifting)
    below, box = with_words(
        box, style, lambda room: footnotes([(remark, style.palette.ink)], room, style)
    )
    titles = lift_titles(figure.analysis, lifting)
    if len(titles) == 2:
        sketch = _on_a_curve(figure, lifting, titles, selected, box, style)
        return Sketch(sketch.shapes + below, sketch.locate)
    font = style.font
    title = shortened(lift_heading(lifting), box.width - font, style)
    heading = text_from(box.left + font / 2, box.top + 1.05 * font, title, style.palette.ink, style)
    room = Box(box.left, box.top + 2 * font, box.width, max(box.height - 2 * font, 4 * font))
    sketch = solid_sketch(figure, lifting, titles, selected, turn, room, style)
    return Sketch([heading, *sketch.shapes, *below], sketch.locate)


def _on_a_curve(
    figure: Figure,
    lifting: Lifting,
    titles: tuple[str, ...],
    selected: Indices,
    box: Box,
    style: Style,
) -> Sketch:
    curve, heights = lifting.surface, lifting.places[:, 1]
    bottom, top = min(curve[:, 1].min(), heights.min()), heights.max()
    if lifting.way is Way.SCORE:
        bottom, top = min(bottom, -1), max(curve[:, 1].max(), top, 1)
    rim = _RIM * (top - bottom) if top - bottom > 1e-9 * abs(top) else 1 + abs(top)
    across = Axis(titles[0], curve[0, 0], curve[-1, 0])
    up = Axis(titles[1], bottom - 1.5 * rim, top + rim)
    drawn = frame(box, style, lift_heading(lifting), across, up)
    view, shapes = drawn.viewport, list[Shape]()
    if lifting.plane is not None:
        w, b = lifting.plane
        shapes += [
            Polygon(view.band(w, b, 0, np.inf), style.class_colour(1), TINT),
            Polygon(view.band(w, b, -np.inf, 0), style.class_colour(0), TINT),
            Polygon(view.band(w, b, -1, 1), style.palette.ink, TINT),
        ]
        for level in (-1, 0, 1):
            if (ends := view.line(w, b, level)) is not None:
                shapes.append(path(ends, style.margin_pen if level else style.boundary_pen))
    in_reach = view.pixels(curve).clip(-10 * box.height, 10 * (box.bottom + box.right))
    shapes.append(Curve(in_reach, style.pen(style.palette.faint, 1.3)))
    points, chosen = points_to_draw(figure), view.pixels(lifting.places[sampled(selected)])
    if len(chosen) == 1:
        ends = np.array([[*chosen[0], chosen[0, 0], view.box.bottom]])
        shapes.append(Segments(ends, style.pen(style.palette.accent, 1.3, 2, 2)))
    marks = point_marks(
        figure,
        points,
        view.pixels(lifting.places[points]),
        style,
        mark_size(len(points)),
        as_solved=lifting.way is not Way.ILLUSTRATION,
    )
    whole = drawn.holding(shapes, [*marks, halos(chosen, style)])
    return Sketch(whole.shapes, lambda: np.tile(view.pixels(lifting.places), 2))
