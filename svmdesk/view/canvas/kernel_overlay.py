"""With a kernel: a selected support vector's bump, and the ones that count most at the probe."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.drawing.curves import STEP, graph_of, grid_scores
from svmdesk.drawing.field import Contours, grid_over
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.label_placement import LabelPlacer, around
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.shapes import Curve, Region, Segments, Shape
from svmdesk.drawing.style import Layer, Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing.decision import strongest_vectors
from svmdesk.phrasing.notation import number

_SHARES_OF_THE_PEAK = (0.1, 0.3, 0.5, 0.7, 0.9)
_LARGEST_ELLIPSE = 700  # pixels; on a larger one the corners would show
_TURN = np.linspace(0, math.tau, 145)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def bump(
    figure: Figure, points: Indices, view: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """What one support vector adds to the score: α·y·K(its place, x)."""
    machine = figure.analysis.curved
    if machine is None or len(points) != 1 or not style.shows(Layer.BUMP):
        return []
    point = int(points[0])
    if not (machine.solution.alpha[point] and figure.plane.shows_features):
        return []
    own = machine.support == point
    whole = machine.expansion
    single = replace(whole, vectors=whole.vectors[own], coefficients=whole.coefficients[own], b=0.0)
    peak, colour = float(single.scores(single.vectors)[0]), style.palette.accent
    if not (peak and view.holds(figure.cloud.places[[point]])[0]):
        return []
    (x, y), (across, down) = view.pixels(figure.cloud.places[point]), grid_over(view.box, STEP)
    across, down = np.union1d(across, x), np.union1d(down, y)
    labels.beside(
        f"α·y·K = {number(peak, 3)} here", colour, around(x, y, 17 * style.zoom), insist=True
    )
    if figure.plane.kind is Kind.GRAPH:
        values = grid_scores(single, machine.encoder, view, across, down[:1])[0]
        places = view.places(np.column_stack([across, 0 * across]))[:, 0]
        return [graph_of(view, places, values, style.pen(colour, 2))]
    radii = view.scale * machine.encoder.scale / math.sqrt(machine.kernel.gamma)
    if machine.kernel.name == "rbf" and np.abs(radii).max() < _LARGEST_ELLIPSE:
        # Its levels are known ellipses, which are far quicker than tracing.
        reaches = (math.sqrt(-math.log(share)) for share in _SHARES_OF_THE_PEAK)
        ellipses = [[_CIRCLE * (reach * radii) + (x, y)] for reach in reaches]
        return _shaded(ellipses, ellipses[_SHARES_OF_THE_PEAK.index(0.5)], style)
    scores = grid_scores(single, machine.encoder, view, across, down)
    contours = Contours(across, down, scores / peak)
    areas = [contours.between(share, np.inf) for share in _SHARES_OF_THE_PEAK]
    return _shaded(areas, contours.at(0.5), style)


def _shaded(areas: list[list[Floats]], half: list[Floats], style: Style) -> list[Shape]:
    """Darker toward the peak, with a line at half of it."""
    colour = style.palette.accent
    shapes: list[Shape] = [Region(rings, colour, 0.09) for rings in areas]
    return shapes + [Curve(curve, style.pen(colour, 1.2)) for curve in half]


def probe_links(
    figure: Figure, x: Floats, view: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """A stroke to each of the support vectors that count most, as thick as it counts."""
    machine = figure.analysis.curved
    if machine is None or not (strongest := strongest_vectors(machine, x)):
        return []
    start, largest = view.pixels(figure.plane.place(x[None]))[0], abs(strongest[0][1])
    links = []
    for point, part in strongest:
        ends = np.append(start, view.pixels(figure.cloud.places[point]))[None]
        colour = style.class_colour(figure.cloud.membership[point])
        pen = style.pen(colour, 0.8 + 3 * abs(part) / largest, opacity=0.6)
        links.append(Segments(view.clipped(ends), pen))
    labels.keep_line_clear(np.concatenate([link.ends for link in links]))
    return list(links)
