"""Draws both classes' convex hulls, and the shortest segment between them.

The hard-margin boundary is that segment's perpendicular bisector.
"""

import math

import numpy as np

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.convex_hull import shortest_segment
from svmdesk.drawing.shapes.label_placement import around
from svmdesk.drawing.shapes.primitives import Markers, Polygon, Segments, Shape, Symbol, outline
from svmdesk.drawing.shapes.style import Layer
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.notation import number


def has_hulls(figure: Figure) -> bool:
    """Whether hulls can be drawn, which takes two features and one pair of classes."""
    return figure.plane.kind is PlaneKind.PLAIN and figure.analysis.pair is not None


def gap_between(figure: Figure) -> tuple[Floats, float] | None:
    """The ends of the shortest segment between the hulls, and its length in the solver's units.

    None if the hulls meet, or if there is no linear machine.
    """
    machine = figure.analysis.linear
    if machine is None:
        return None
    scale = machine.encoder.scale
    ends = shortest_segment(*(hull / scale for hull in figure.cloud.hulls))
    return None if ends is None else (ends * scale, math.dist(*ends))


def hull_shapes(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The shapes to draw under the points (the hulls) and over them (the shortest segment)."""
    figure, view, style = scene.figure, scene.view, scene.style
    if not (style.shows(Layer.HULLS) and has_hulls(figure)):
        return [], []
    under: list[Shape] = []
    for class_index, hull in enumerate(figure.cloud.hulls):
        corners, colour = view.pixels(hull), style.class_colour(class_index)
        edges = view.clipped(outline(corners, style.pen(colour)).ends)
        scene.labels.avoid_line(edges)
        under += [
            Polygon(view.clip_polygon(corners), colour, 0.14),
            Segments(edges, style.pen(colour, 1.6)),
        ]
    if (gap := gap_between(figure)) is None:
        return under, []
    (ends, length), pen = gap, style.hull_gap_pen
    visible = view.clipped(view.pixels(ends).reshape(1, 4))
    scene.labels.avoid_line(visible, strictly=True)
    units = " (standardised)" if figure.analysis.document.settings.standardize else ""
    for x, y, to_x, to_y in visible.tolist():
        positions = [(x + t * (to_x - x), y + t * (to_y - y)) for t in (0.5, 0.25, 0.75)]
        anchors = [
            p
            for gap in (8, 20)
            for position in positions
            for p in around(*position, gap * style.zoom)
        ]
        scene.labels.beside(f"gap {number(length)}{units}", pen.colour, anchors, insist=True)
    tip = Symbol("circle", 5 * style.zoom, pen.colour, style.pen(pen.colour))
    return under, [
        Segments(visible, pen),
        Markers(view.pixels(ends[np.flatnonzero(view.contains(ends))]), tip),
    ]
