"""With a kernel: a selected support vector's bump, and the ones that count most at the probe."""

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
    (x, y), (across, down) = view.pixels(figure.cloud.places[point]), grid_over(view.box, STEP)
    across, down = np.union1d(across, x), np.union1d(down, y)
    if not (peak and view.holds(figure.cloud.places[[point]])[0]):
        return []
    labels.beside(
        f"α·y·K = {number(peak, 3)} here", colour, around(x, y, 17 * style.zoom), insist=True
    )
    if figure.plane.kind is Kind.GRAPH:
        values = grid_scores(single, machine.encoder, view, across, down[:1])[0]
        places = view.places(np.column_stack([across, 0 * across]))[:, 0]
        return [graph_of(view, places, values, style.pen(colour, 2))]
    contours = Contours(
        across, down, grid_scores(single, machine.encoder, view, across, down) / peak
    )
    shapes: list[Shape] = [
        Region(contours.between(share, np.inf), colour, 0.09) for share in _SHARES_OF_THE_PEAK
    ]
    return shapes + [Curve(curve, style.pen(colour, 1.2)) for curve in contours.at(0.5)]


def probe_links(figure: Figure, x: Floats, view: Viewport, style: Style) -> list[Shape]:
    """A stroke to each of the support vectors that count most, as thick as it counts."""
    machine = figure.analysis.curved
    if machine is None or not (strongest := strongest_vectors(machine, x)):
        return []
    start, largest, shapes = view.pixels(figure.plane.place(x[None]))[0], abs(strongest[0][1]), []
    for point, part in strongest:
        ends = np.append(start, view.pixels(figure.cloud.places[point]))[None]
        colour = style.class_colour(figure.cloud.membership[point])
        pen = style.pen(colour, 0.8 + 3 * abs(part) / largest, opacity=0.6)
        shapes.append(Segments(view.clipped(ends), pen))
    return list(shapes)
