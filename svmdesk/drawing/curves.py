"""A kernel machine on one or two features: its boundary and margins as curves, and their tints."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmdesk.data.pin import Pin
from svmdesk.drawing.field import Contours, grid_over, nodes_of
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Curve, Pen, Polygon, Region, Segments, Shape
from svmdesk.drawing.style import TINT, Layer
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.kernel import Expansion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine

STEP = 4.0  # pixels between the lines of the grid

_COARSEST_STEP, _STEPS_IN_A_BUMP = 6.0, 14
_MOST_OWN_LINES = 400
_VECTORS_AT_A_TIME = 2000
_GRAPH_STEP = 1.5
_SIDE_TINT = 1.6 * TINT  # curved regions are harder to follow than two sides of a line


class Level(NamedTuple):
    score: float
    pen: Pen
    pieces: list[Floats]


class Curved(NamedTuple):
    tints: list[Shape]
    strokes: list[Shape]
    levels: Sequence[Level] = ()  # to be named


def grid_scores(
    expansion: Expansion, units: Encoder | Pin, view: Viewport, across: Floats, down: Floats
) -> Floats:
    """f at the nodes of a grid of pixels, with a row for each of `down`."""
    left_to_right = view.places(np.column_stack([across, 0 * across]))[:, 0]
    top_to_bottom = view.places(np.column_stack([0 * down, down]))[:, 1]
    x = (left_to_right - units.offset[0]) / units.scale[0]
    if len(units.offset) == 1:
        return np.tile(expansion.scores(x[:, None]), (len(down), 1))
    y = (top_to_bottom - units.offset[1]) / units.scale[1]
    if expansion.kernel.name == "poly":
        return expansion.scores(nodes_of(x, y)).reshape(len(y), len(x))
    # An RBF is a product of one factor for each axis, so a grid is a product of two matrices.
    scores, root = np.full((len(y), len(x)), expansion.b), np.sqrt(expansion.kernel.gamma)
    for first in range(0, len(expansion.vectors), _VECTORS_AT_A_TIME):
        block = slice(first, first + _VECTORS_AT_A_TIME)
        wide, high = (
            np.exp(-np.square((root * (axis[:, None] - centres)).clip(-17, 17)))  # no underflow
            for axis, centres in zip((x, y), expansion.vectors[block].T, strict=True)
        )
        scores += (high * expansion.coefficients[block]) @ wide.T
    return scores


def kernel_curves(scene: Scene) -> Curved:
    machine, kind = scene.figure.analysis.curved, scene.figure.plane.kind
    if machine is not None and kind is Kind.GRAPH:
        return _graph(scene, machine)
    if machine is None or not machine.has_boundary or kind is not Kind.PLAIN:
        return Curved([], [])
    style, contours = scene.style, _contours_through_vectors(scene, machine)
    tints = _sides(scene, contours)
    if style.shows(Layer.MARGIN_BAND):
        tints.append(Region(contours.between(-1, 1), style.palette.ink, TINT * 0.7))
    levels = [
        Level(score, pen, contours.at(score)) for score, pen in style.levels(scene.figure.threshold)
    ]
    curves = [Curve(piece, level.pen) for level in levels for piece in level.pieces]
    _avoid(scene, [curve.places for curve in curves])
    return Curved(tints, list(curves), levels)


def _sides(scene: Scene, contours: Contours) -> list[Shape]:
    style, threshold = scene.style, scene.figure.threshold
    if not style.shows(Layer.SIDES):
        return []
    return [
        Region(contours.between(threshold, np.inf), style.class_colour(1), _SIDE_TINT),
        Region(contours.between(-np.inf, threshold), style.class_colour(0), _SIDE_TINT),
    ]


def _avoid(scene: Scene, curves: list[Floats]) -> None:
    if curves:
        pieces = [np.concatenate([curve[:-1], curve[1:]], axis=1) for curve in curves]
        scene.labels.avoid_line(np.concatenate(pieces))


def _contours_through_vectors(scene: Scene, machine: KernelMachine) -> Contours:
    """With a node on each point of the margin: its curve then meets it, however narrow its bump."""
    view, places, tied = scene.view, scene.figure.cloud.places, machine.solution.on_margin
    tied = tied[view.holds(places[tied])][:_MOST_OWN_LINES]
    x, y = view.pixels(places[tied]).T
    across, down = grid_over(view.box, _step_for(machine, view))
    across, down = np.union1d(across, x), np.union1d(down, y)
    scores = grid_scores(machine.expansion, machine.encoder, view, across, down)
    # Just past ±1, or rounding would decide whether the curve comes by.
    past = np.nextafter(1, 2) * machine.points.y[tied]
    scores[down.searchsorted(y), across.searchsorted(x)] = past
    return Contours(across, down, scores)


def _step_for(machine: KernelMachine, view: Viewport) -> float:
    """Wide bumps make gentle curves, for which a coarser grid will do."""
    if machine.kernel.name != "rbf":
        return STEP
    pixels_per_unit = float(np.abs(view.scale * machine.encoder.scale).min())
    bump = pixels_per_unit / math.sqrt(machine.kernel.gamma)
    return max(STEP, min(bump / _STEPS_IN_A_BUMP, _COARSEST_STEP))


def _graph(scene: Scene, machine: KernelMachine) -> Curved:
    view, style, box = scene.view, scene.style, scene.view.box
    across = np.union1d(grid_over(box, _GRAPH_STEP)[0], scene.pixels[:_MOST_OWN_LINES, 0])
    x = view.places(np.column_stack([across, 0 * across]))[:, :1]
    scores, tints, strokes = machine.scores(x), list[Shape](), list[Shape]()
    if machine.has_boundary:
        heights = np.array([box.top, box.bottom])
        tints += _sides(scene, Contours(across, heights, np.tile(scores, (2, 1))))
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
                levels.append(Level(score, pen, [np.linspace(ends[1], ends[0], 12)]))
    if style.shows(Layer.BOUNDARY):
        strokes.append(graph := graph_of(view, x[:, 0], scores, style.boundary_pen))
        scene.labels.avoid(graph.places, style.zoom * 3, strictly=False)
    return Curved(tints, strokes, levels)


def graph_of(view: Viewport, x: Floats, heights: Floats, pen: Pen) -> Curve:
    """Cut off well above and below the view, as far ends are slow to paint."""
    bottom, top = view.ranges[2:]
    heights = heights.clip(bottom - 3 * (top - bottom), top + 3 * (top - bottom))
    return Curve(view.pixels(np.column_stack([x, heights])), pen)
