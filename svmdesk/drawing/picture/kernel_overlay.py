"""Overlays for kernel machines: one support vector's term, and the largest terms at the probe."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.curves import STEP, graph_of, grid_scores
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.contours import Contours, grid_over
from svmdesk.drawing.shapes.label_placement import LabelPlacer, around
from svmdesk.drawing.shapes.primitives import Curve, Region, Segments, Shape
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing.decision import largest_kernel_terms
from svmdesk.phrasing.notation import number

_CONTOUR_LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)  # as fractions of the peak
_MAX_ELLIPSE_RADIUS = 700  # pixels; beyond this, the polygon's corners would show
_ANGLES = np.linspace(0, math.tau, 145)
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def support_vector_term(
    figure: Figure, points: Indices, view: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """Draw the term α·y·K(v, x) that the selected support vector v adds to the score.

    It is a curve over one feature, and shaded contours over two. Nothing is drawn unless `points`
    is exactly one support vector.
    """
    machine = figure.analysis.kernel_machine
    if machine is None or len(points) != 1 or not style.shows(Layer.BUMP):
        return []
    point = int(points[0])
    if not (machine.solution.alpha[point] and figure.plane.shows_features):
        return []
    is_selected = machine.support == point
    expansion = machine.expansion
    term = replace(
        expansion,
        vectors=expansion.vectors[is_selected],
        coefficients=expansion.coefficients[is_selected],
        b=0.0,
    )
    peak, colour = float(term.scores(term.vectors)[0]), style.palette.accent
    if not (peak and view.contains(figure.cloud.coordinates[[point]])[0]):
        return []
    (x, y), (grid_x, grid_y) = (
        view.pixels(figure.cloud.coordinates[point]),
        grid_over(view.box, STEP),
    )
    grid_x, grid_y = np.union1d(grid_x, x), np.union1d(grid_y, y)
    symbol = "α·K" if figure.finds_outliers else "α·y·K"
    labels.beside(
        f"{symbol} = {number(peak, 3)} here", colour, around(x, y, 17 * style.zoom), insist=True
    )
    if figure.plane.kind is PlaneKind.GRAPH:
        values = grid_scores(term, machine.encoder, view, grid_x, grid_y[:1])[0]
        positions = view.coordinates(np.column_stack([grid_x, 0 * grid_x]))[:, 0]
        return [graph_of(view, positions, values, style.pen(colour, 2))]
    radii = view.scale * machine.encoder.scale / math.sqrt(machine.kernel.gamma)
    is_round = machine.kernel.distance_power == 2 and machine.encoder.taming is None
    if is_round and np.abs(radii).max() < _MAX_ELLIPSE_RADIUS:
        # An RBF's contours are ellipses, which are far quicker to compute than to trace.
        distances = (math.sqrt(-math.log(level)) for level in _CONTOUR_LEVELS)
        ellipses = [[_UNIT_CIRCLE * (distance * radii) + (x, y)] for distance in distances]
        return _shaded_contours(ellipses, ellipses[_CONTOUR_LEVELS.index(0.5)], style)
    scores = grid_scores(term, machine.encoder, view, grid_x, grid_y)
    contours = Contours(grid_x, grid_y, scores / peak)
    areas = [contours.between(level, np.inf) for level in _CONTOUR_LEVELS]
    return _shaded_contours(areas, contours.at(0.5), style)


def _shaded_contours(
    areas: list[list[Floats]], half_peak: list[Floats], style: Style
) -> list[Shape]:
    """Fill nested areas, which darken toward the peak, and outline the half-peak contour."""
    colour = style.palette.accent
    shapes: list[Shape] = [Region(rings, colour, 0.09) for rings in areas]
    return shapes + [Curve(curve, style.pen(colour, 1.2)) for curve in half_peak]


def probe_term_lines(
    figure: Figure, x: Floats, view: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """Lines from the probe x to the support vectors with the largest terms α·y·K there.

    The larger the term, the thicker its line.
    """
    machine = figure.analysis.kernel_machine
    if (
        machine is None
        or figure.predicts_numbers
        or not (strongest := largest_kernel_terms(machine, x))
    ):
        return []
    start, largest = view.pixels(figure.plane.project(x[None]))[0], abs(strongest[0][1])
    links = []
    for point, term in strongest:
        ends = np.append(start, view.pixels(figure.cloud.coordinates[point]))[None]
        colour = style.class_colour(figure.cloud.membership[point])
        pen = style.pen(colour, 0.8 + 3 * abs(term) / largest, opacity=0.6)
        links.append(Segments(view.clipped(ends), pen))
    labels.keep_line_clear(np.concatenate([link.ends for link in links]))
    return list(links)
