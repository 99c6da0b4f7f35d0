"""The lift view: the lifted points and the hyperplane that separates them.

One feature is lifted onto a curve in the plane, and two onto a surface in three dimensions.
"""

import numpy as np

from svmdesk.analysis.lifting import Lifting, LiftKind
from svmdesk.drawing.charts.frame import Axis, frame, text_from
from svmdesk.drawing.companions.lift_3d import solid_sketch
from svmdesk.drawing.companions.sketch import (
    Sketch,
    footnotes,
    halos,
    marker_size,
    point_markers,
    points_to_draw,
    sampled,
    split_text_and_chart,
)
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.primitives import Box, Curve, Polygon, Segments, Shape, path
from svmdesk.drawing.shapes.style import TINT, Style
from svmdesk.model.arrays import Indices
from svmdesk.phrasing.lifting import lift_heading, lift_remark, lift_titles

_PADDING = 0.08  # padding above and below the curve, as a fraction of its range


def lift_sketch(
    figure: Figure,
    lifting: Lifting,
    selected: Indices,
    angles: tuple[float, float],
    box: Box,
    style: Style,
) -> Sketch:
    """Draw the lift view. `angles` is the 3D camera's (azimuth, elevation) in degrees."""
    remark = lift_remark(figure.analysis, lifting)
    below, box = split_text_and_chart(
        box, style, lambda rest: footnotes([(remark, style.palette.ink)], rest, style)
    )
    titles = lift_titles(figure.analysis, lifting)
    if len(titles) == 2:
        sketch = _curve_sketch(figure, lifting, titles, selected, box, style)
        return Sketch(sketch.shapes + below, sketch.point_boxes)
    font = style.font
    title = shortened(lift_heading(lifting), box.width - font, style)
    heading = text_from(box.left + font / 2, box.top + 1.05 * font, title, style.palette.ink, style)
    rest = Box(box.left, box.top + 2 * font, box.width, max(box.height - 2 * font, 4 * font))
    sketch = solid_sketch(figure, lifting, titles, selected, angles, rest, style)
    return Sketch([heading, *sketch.shapes, *below], sketch.point_boxes)


def _curve_sketch(
    figure: Figure,
    lifting: Lifting,
    titles: tuple[str, ...],
    selected: Indices,
    box: Box,
    style: Style,
) -> Sketch:
    """Draw the lift of one feature as a 2D chart."""
    curve, heights = lifting.surface, lifting.coordinates[:, 1]
    bottom, top = min(curve[:, 1].min(), heights.min()), heights.max()
    if lifting.kind is LiftKind.SCORE:
        bottom, top = min(bottom, -1), max(curve[:, 1].max(), top, 1)
    padding = _PADDING * (top - bottom) if top - bottom > 1e-9 * abs(top) else 1 + abs(top)
    x_axis = Axis(titles[0], curve[0, 0], curve[-1, 0])
    y_axis = Axis(titles[1], bottom - 1.5 * padding, top + padding)
    chart = frame(box, style, lift_heading(lifting), x_axis, y_axis)
    view, shapes = chart.viewport, list[Shape]()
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
    clipped = view.pixels(curve).clip(-10 * box.height, 10 * (box.bottom + box.right))
    shapes.append(Curve(clipped, style.pen(style.palette.faint, 1.3)))
    points, selected_pixels = (
        points_to_draw(figure),
        view.pixels(lifting.coordinates[sampled(selected)]),
    )
    if len(selected_pixels) == 1:
        ends = np.array([[*selected_pixels[0], selected_pixels[0, 0], view.box.bottom]])
        shapes.append(Segments(ends, style.pen(style.palette.accent, 1.3, 2, 2)))
    markers = point_markers(
        figure,
        points,
        view.pixels(lifting.coordinates[points]),
        style,
        marker_size(len(points)),
        as_solved=lifting.kind is not LiftKind.ILLUSTRATION,
    )
    whole = chart.holding(shapes, [*markers, halos(selected_pixels, style)])
    return Sketch(whole.shapes, lambda: np.tile(view.pixels(lifting.coordinates), 2))
