"""Draws a kernel machine's boundary on one or two features, with margins and tinted regions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmdesk.data.pin import Pin
from svmdesk.drawing.picture.layers.lines import level_name
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.contours import Contours, grid_nodes, grid_over
from svmdesk.drawing.shapes.primitives import Curve, Pen, Polygon, Region, Segments, Shape
from svmdesk.drawing.shapes.style import TINT, Layer
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE

STEP = 4.0  # pixels between the lines of the grid on which f is evaluated

# For an RBF kernel, the grid's step is a fraction of the kernel's width, up to this many pixels.
_MAX_STEP, _STEPS_PER_KERNEL_WIDTH = 6.0, 14
_MAX_EXTRA_GRID_LINES = 400  # at most this many points get grid lines through them
_VECTORS_AT_A_TIME = 2000
_MAX_EXPONENT = 289
GRAPH_STEP = 1.5  # pixels between the samples of the graph of f
_EXTRA_TINT = 0.036  # curved regions are harder to follow than two sides of a line


class ContourLine(NamedTuple):
    """A contour line, as polylines in pixels."""

    label: str
    pen: Pen
    pieces: list[Floats]


class KernelShapes(NamedTuple):
    """The filled regions and the lines that show a kernel machine."""

    tints: list[Shape]
    strokes: list[Shape]
    levels: Sequence[ContourLine] = ()  # the contours that need a label


def grid_scores(
    expansion: Expansion, units: Encoder | Pin, view: Viewport, xs: Floats, ys: Floats
) -> Floats:
    """Evaluate f on the grid of pixels `xs` × `ys`, with one row for each of `ys`.

    `units` gives the taming, offset and scale that convert plane coordinates to the solver's units.
    """
    left_to_right = view.coordinates(np.column_stack([xs, 0 * xs]))[:, 0]
    top_to_bottom = view.coordinates(np.column_stack([0 * ys, ys]))[:, 1]
    x = _in_solver_units(left_to_right, 0, units)
    if len(units.offset) == 1:
        return np.tile(expansion.scores(x[:, None]), (len(ys), 1))
    y = _in_solver_units(top_to_bottom, 1, units)
    if (power := expansion.kernel.distance_power) is None:
        return expansion.scores(grid_nodes(x, y)).reshape(len(y), len(x))
    # A kernel of distances factors by axis, so the whole grid is a product of two matrices.
    scores, root = np.full((len(y), len(x)), expansion.b), expansion.kernel.gamma ** (1 / power)
    # Clipping keeps exp, and the product of two factors, from underflowing.
    farthest = _MAX_EXPONENT ** (1 / power)
    for first in range(0, len(expansion.vectors), _VECTORS_AT_A_TIME):
        block = slice(first, first + _VECTORS_AT_A_TIME)
        x_factors, y_factors = (
            np.exp(-((root * np.abs(axis[:, None] - centres)).clip(max=farthest) ** power))
            for axis, centres in zip((x, y), expansion.vectors[block].T, strict=True)
        )
        scores += (y_factors * expansion.coefficients[block]) @ x_factors.T
    return scores


def machine_grid_scores(machine: Machine, view: Viewport, xs: Floats, ys: Floats) -> Floats:
    """Like `grid_scores`, for any machine on the plotted features."""
    if not machine.has_boundary:
        return np.full((len(ys), len(xs)), machine.b)
    if isinstance(machine, KernelMachine):
        return grid_scores(machine.expansion, machine.encoder, view, xs, ys)
    return machine.scores(view.coordinates(grid_nodes(xs, ys))).reshape(len(ys), len(xs))


def _in_solver_units(values: Floats, feature: int, units: Encoder | Pin) -> Floats:
    if units.taming is not None:
        values = units.taming.applied(np.column_stack([values] * len(units.offset)))[:, feature]
    return (values - float(units.offset[feature])) / float(units.scale[feature])


def kernel_shapes(scene: Scene) -> KernelShapes:
    """The shapes for the figure's kernel machine; none if it cannot be drawn as curves."""
    machine, kind = scene.figure.analysis.kernel_machine, scene.figure.plane.kind
    if machine is not None and kind is PlaneKind.GRAPH:
        return _graph(scene, machine)
    if machine is None or not machine.has_boundary or kind is not PlaneKind.PLAIN:
        return KernelShapes([], [])
    style, contours = scene.style, _contours_through_vectors(scene, machine)
    tints = _side_tints(scene, contours)
    if style.shows(Layer.MARGIN_BAND):
        tints.append(Region(contours.between(-1, 1), style.palette.ink, TINT * 0.7))
    levels = [
        _level(scene, score, pen, contours.at(score))
        for score, pen in style.levels(scene.figure.threshold)
    ]
    curves = [Curve(piece, level.pen) for level in levels for piece in level.pieces]
    keep_labels_off(scene, [curve.pixels for curve in curves])
    return KernelShapes(tints, list(curves), levels)


def _level(scene: Scene, score: float, pen: Pen, pieces: list[Floats]) -> ContourLine:
    prefix = "threshold: " if pen == scene.style.threshold_pen else ""
    return ContourLine(f"{prefix}f = {level_name(score)}", pen, pieces)


def _side_tints(scene: Scene, contours: Contours) -> list[Shape]:
    """Tint each side of the threshold with the colour of the class predicted there."""
    style, threshold = scene.style, scene.figure.threshold
    if not style.shows(Layer.SIDES):
        return []
    tint = style.palette.tint + _EXTRA_TINT
    return [
        Region(contours.between(threshold, np.inf), style.class_colour(1), tint),
        Region(contours.between(-np.inf, threshold), style.class_colour(0), tint),
    ]


def keep_labels_off(scene: Scene, curves: list[Floats]) -> None:
    if curves:
        pieces = [np.concatenate([curve[:-1], curve[1:]], axis=1) for curve in curves]
        scene.labels.avoid_line(np.concatenate(pieces))


def _contours_through_vectors(scene: Scene, machine: KernelMachine) -> Contours:
    """The contours of f, on a grid that has a node at each point on the margin.

    The margin's curve then passes through those points, however narrow the kernel is.
    """
    view, coords, on_margin = scene.view, scene.figure.cloud.coordinates, machine.solution.on_margin
    on_margin = on_margin[view.contains(coords[on_margin])][:_MAX_EXTRA_GRID_LINES]
    x, y = view.pixels(coords[on_margin]).T
    xs, ys = grid_over(view.box, grid_step(machine, view))
    xs, ys = np.union1d(xs, x), np.union1d(ys, y)
    scores = grid_scores(machine.expansion, machine.encoder, view, xs, ys)
    # Set f just beyond its level, so that rounding cannot make the contour miss the point.
    just_beyond: Floats | float = BOUNDARY_TOLERANCE
    if scene.figure.analysis.has_classes:
        just_beyond = np.nextafter(1, 2) * machine.points.classification.y[on_margin]
    scores[ys.searchsorted(y), xs.searchsorted(x)] = just_beyond
    return Contours(xs, ys, scores)


def grid_step(machine: Machine, view: Viewport) -> float:
    """The grid's step in pixels. A wide RBF kernel gives smooth curves and can use a larger one."""
    if not isinstance(machine, KernelMachine):
        return _MAX_STEP
    if machine.kernel.distance_power != 2 or machine.encoder.taming:
        return STEP
    pixels_per_unit = float(np.abs(view.scale * machine.encoder.scale).min())
    kernel_width = pixels_per_unit / math.sqrt(machine.kernel.gamma)
    return max(STEP, min(kernel_width / _STEPS_PER_KERNEL_WIDTH, _MAX_STEP))


def _graph(scene: Scene, machine: KernelMachine) -> KernelShapes:
    """For one feature: the graph of f, with horizontal lines for the boundary and margins."""
    view, style, box = scene.view, scene.style, scene.view.box
    xs = np.union1d(grid_over(box, GRAPH_STEP)[0], scene.pixels[:_MAX_EXTRA_GRID_LINES, 0])
    x = view.coordinates(np.column_stack([xs, 0 * xs]))[:, :1]
    scores, tints, strokes = machine.scores(x), list[Shape](), list[Shape]()
    if machine.has_boundary:
        heights = np.array([box.top, box.bottom])
        tints += _side_tints(scene, Contours(xs, heights, np.tile(scores, (2, 1))))
    upward, levels = np.array([0.0, 1.0]), []
    if style.shows(Layer.MARGIN_BAND):
        tints.append(Polygon(view.band(upward, 0, -1, 1), style.palette.ink, TINT * 0.7))
    for score, pen in style.levels(scene.figure.threshold):
        if (ends := view.line(upward, 0, score)) is not None:
            strokes.append(
                Segments(ends.reshape(1, 4), pen if score else style.pen(style.palette.faint))
            )
            scene.labels.avoid_line(ends)
            if pen == style.threshold_pen:
                levels.append(_level(scene, score, pen, [np.linspace(ends[1], ends[0], 12)]))
    if style.shows(Layer.BOUNDARY):
        strokes.append(graph := graph_of(view, x[:, 0], scores, style.boundary_pen))
        scene.labels.avoid(graph.pixels, style.zoom * 3, strictly=False)
    return KernelShapes(tints, strokes, levels)


def graph_of(view: Viewport, x: Floats, heights: Floats, pen: Pen) -> Curve:
    """The curve through (x, heights), clipped well outside the viewport.

    Distant vertices are slow to paint.
    """
    bottom, top = view.ranges[2:]
    heights = heights.clip(bottom - 3 * (top - bottom), top + 3 * (top - bottom))
    return Curve(view.pixels(np.column_stack([x, heights])), pen)
