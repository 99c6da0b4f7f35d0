"""A kernel machine on one or two features: its boundary and margins as curves, and their tints."""

import numpy as np

from svmdesk.drawing.field import Contours, grid_over, nodes_of
from svmdesk.drawing.lines import LEVEL_NAMES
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

_MOST_OWN_LINES = 400
_VECTORS_AT_A_TIME = 2000
_PLACES_FOR_A_LABEL = 24
_GRAPH_STEP = 1.5
_SIDE_TINT = 1.6 * TINT  # curved regions are harder to follow than two sides of a line


def grid_scores(
    expansion: Expansion, encoder: Encoder, view: Viewport, across: Floats, down: Floats
) -> Floats:
    """f at the nodes of a grid of pixels, with a row for each of `down`."""
    left_to_right = view.places(np.column_stack([across, 0 * across]))[:, 0]
    top_to_bottom = view.places(np.column_stack([0 * down, down]))[:, 1]
    x = (left_to_right - encoder.offset[0]) / encoder.scale[0]
    if len(encoder.offset) == 1:
        return np.tile(expansion.scores(x[:, None]), (len(down), 1))
    y = (top_to_bottom - encoder.offset[1]) / encoder.scale[1]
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


def kernel_curves(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The tints, and the strokes."""
    machine, kind = scene.figure.analysis.curved, scene.figure.plane.kind
    if machine is not None and kind is Kind.GRAPH:
        return _graph(scene, machine)
    if machine is None or not machine.has_boundary or kind is not Kind.PLAIN:
        return [], []
    style, (across, down) = scene.style, _grid_through_vectors(scene, machine)
    scores = grid_scores(machine.expansion, machine.encoder, scene.view, across, down)
    contours, tints = Contours(across, down, scores), list[Shape]()
    if style.shows(Layer.SIDES):
        tints.append(Region(contours.between(0, np.inf), style.class_colour(1), _SIDE_TINT))
        tints.append(Region(contours.between(-np.inf, 0), style.class_colour(0), _SIDE_TINT))
    if style.shows(Layer.MARGIN_BAND):
        tints.append(Region(contours.between(-1, 1), style.palette.ink, TINT * 0.7))
    curves = {level: contours.at(level) for level in style.levels}
    _label(scene, curves)
    pens = {level: style.margin_pen if level else style.boundary_pen for level in curves}
    return tints, [Curve(curve, pens[level]) for level in curves for curve in curves[level]]


def _grid_through_vectors(scene: Scene, machine: KernelMachine) -> tuple[Floats, Floats]:
    """With a node on each point of the margin: its curve then meets it, however narrow its bump."""
    across, down = grid_over(scene.view.box, STEP)
    places = scene.figure.cloud.places[machine.solution.on_margin]
    pixels = scene.view.pixels(places[scene.view.holds(places)][:_MOST_OWN_LINES])
    return np.union1d(across, pixels[:, 0]), np.union1d(down, pixels[:, 1])


def _label(scene: Scene, curves: dict[int, list[Floats]]) -> None:
    """Each level is named on its own curve, where that is farthest from the others."""
    seen = {}
    for level, pieces in curves.items():
        if pieces:
            pixels = np.concatenate(pieces)
            seen[level] = pixels[scene.view.holds(scene.view.places(pixels))]
            scene.labels.avoid(seen[level], 2, strictly=False)
    for level, pixels in seen.items():
        spots = pixels[:: 1 + len(pixels) // _PLACES_FOR_A_LABEL]
        others = [each[:: 1 + len(each) // 300] for other, each in seen.items() if other != level]
        room = np.abs((spots[:, None] - np.concatenate([*others, [[-1e9, -1e9]]])) / (36, 9))
        room = room.max(axis=2).min(axis=1, initial=np.inf)  # in half sizes of the label
        spots = spots[np.argsort(-room, kind="stable")][: np.count_nonzero(room > 1)]
        places = [(x, y, 0.0, 0.0) for x, y in spots.tolist()]
        scene.labels.beside(f"f = {LEVEL_NAMES[level]}", scene.style.palette.ink, places)


def _graph(scene: Scene, machine: KernelMachine) -> tuple[list[Shape], list[Shape]]:
    view, style, box = scene.view, scene.style, scene.view.box
    across = np.union1d(grid_over(box, _GRAPH_STEP)[0], scene.pixels[:_MOST_OWN_LINES, 0])
    x = view.places(np.column_stack([across, 0 * across]))[:, :1]
    scores, tints, strokes = machine.scores(x), list[Shape](), list[Shape]()
    if style.shows(Layer.SIDES) and machine.has_boundary:
        contours = Contours(across, np.array([box.top, box.bottom]), np.tile(scores, (2, 1)))
        tints.append(Region(contours.between(0, np.inf), style.class_colour(1), _SIDE_TINT))
        tints.append(Region(contours.between(-np.inf, 0), style.class_colour(0), _SIDE_TINT))
    upward = np.array([0.0, 1.0])
    if style.shows(Layer.MARGIN_BAND):
        tints.append(Polygon(view.band(upward, 0, -1, 1), style.palette.ink, TINT * 0.7))
    for level in style.levels:
        if (ends := view.line(upward, 0, level)) is not None:
            pen = style.margin_pen if level else style.pen(style.palette.faint)
            strokes.append(Segments(ends.reshape(1, 4), pen))
    if style.shows(Layer.BOUNDARY):
        strokes.append(graph := graph_of(view, x[:, 0], scores, style.boundary_pen))
        scene.labels.avoid(graph.places, 0, strictly=False)
    return tints, strokes


def graph_of(view: Viewport, x: Floats, heights: Floats, pen: Pen) -> Curve:
    """Cut off well above and below the view, as far ends are slow to paint."""
    bottom, top = view.ranges[2:]
    heights = heights.clip(bottom - 3 * (top - bottom), top + 3 * (top - bottom))
    return Curve(view.pixels(np.column_stack([x, heights])), pen)
