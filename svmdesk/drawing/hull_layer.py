"""Both classes' convex hulls, with the shortest segment that the hard margin bisects."""

import math

import numpy as np

from svmdesk.drawing.figure import Figure
from svmdesk.drawing.hulls import shortest_segment
from svmdesk.drawing.label_placement import around
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Marks, Polygon, Segments, Shape, Symbol, outline
from svmdesk.drawing.style import Layer
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.notation import number


def has_hulls(figure: Figure) -> bool:
    return figure.plane.kind is Kind.PLAIN and figure.analysis.pair is not None


def gap_between(figure: Figure) -> tuple[Floats, float] | None:
    """The shortest segment's ends and its length, which is measured as the solver measures."""
    machine = figure.analysis.linear
    if machine is None:
        return None
    scale = machine.encoder.scale
    ends = shortest_segment(*(hull / scale for hull in figure.cloud.hulls))
    return None if ends is None else (ends * scale, math.dist(*ends))


def hull_shapes(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """What lies under the points, and what lies over them."""
    figure, view, style = scene.figure, scene.view, scene.style
    if not (style.shows(Layer.HULLS) and has_hulls(figure)):
        return [], []
    under: list[Shape] = []
    for place, hull in enumerate(figure.cloud.hulls):
        corners, colour = view.pixels(hull), style.class_colour(place)
        edges = view.clipped(outline(corners, style.pen(colour)).ends)
        scene.labels.avoid_line(edges)
        under += [
            Polygon(view.inside(corners), colour, 0.14),
            Segments(edges, style.pen(colour, 1.6)),
        ]
    if (gap := gap_between(figure)) is None:
        return under, []
    (ends, length), pen = gap, style.hull_gap_pen
    seen = view.clipped(view.pixels(ends).reshape(1, 4))
    scene.labels.avoid_line(seen, strictly=True)
    units = " (standardised)" if figure.analysis.document.settings.standardize else ""
    for x, y, to_x, to_y in seen.tolist():
        spots = [(x + share * (to_x - x), y + share * (to_y - y)) for share in (0.5, 0.25, 0.75)]
        places = [p for gap in (8, 20) for spot in spots for p in around(*spot, gap * style.zoom)]
        scene.labels.beside(f"gap {number(length)}{units}", pen.colour, places, insist=True)
    tip = Symbol("circle", 5 * style.zoom, pen.colour, style.pen(pen.colour))
    return under, [
        Segments(seen, pen),
        Marks(view.pixels(ends[np.flatnonzero(view.holds(ends))]), tip),
    ]
