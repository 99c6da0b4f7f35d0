"""The shapes inside the axes, from back to front."""

import math
from functools import lru_cache

import numpy as np

from svmdesk.drawing import lines, points
from svmdesk.drawing.curve_labels import label_levels
from svmdesk.drawing.curves import kernel_curves
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.ghost import ghost_curves, ghost_lines, label_ghost
from svmdesk.drawing.hull_layer import hull_shapes
from svmdesk.drawing.measures import measures
from svmdesk.drawing.regions import vote_regions
from svmdesk.drawing.rings import rings
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Pen, Polygon, Segments, Shape
from svmdesk.drawing.slacks import Slacks
from svmdesk.drawing.style import TINT, Layer, Style
from svmdesk.drawing.viewport import Viewport, ticks

GRID_SPACING = 32

Ticks = list[tuple[float, str]]


def plot(scene: Scene) -> list[Shape]:
    """Labels go to whatever asks first: so first all strokes, then the words by importance."""
    slacks, curved, ghost = Slacks(scene), kernel_curves(scene), ghost_curves(scene)
    straight = ghost_lines(scene) + lines.rivals(scene) + lines.optimum(scene)
    regions, borders = vote_regions(scene)
    strokes = [*borders, *ghost, *curved.strokes, *lines.strokes(scene, straight)]
    segments, circles = slacks.segments(), rings(scene)
    hulls, gap = hull_shapes(scene)
    witness = points.witness(scene)
    # Arrows and names have a whole line to choose from, and a point's label only its sides.
    leaders = slacks.label() if slacks.are_few else []
    arrows = measures(scene)
    points.number_points(scene)
    lines.label(scene, straight)
    label_levels(scene, curved.levels)
    label_ghost(scene, ghost)
    points.name_classes(scene)
    _say_what_is_thinned(scene)
    leaders += [] if slacks.are_few else slacks.label()
    shapes = _grid(scene) + _tints(scene) + regions + curved.tints + hulls
    shapes += points.others(scene) + points.density(scene) + segments + leaders + witness
    # A few points lie on top of the lines, but a crowd would bury them.
    marks = circles + points.marks(scene)
    shapes += marks + strokes if scene.is_crowded else strokes + marks
    return shapes + gap + points.predicted(scene) + arrows + scene.labels.shapes


def axis_ticks(figure: Figure, viewport: Viewport, style: Style) -> tuple[Ticks, Ticks]:
    return _ticks(viewport, style.zoom, figure.plane.measures_height)


def _ticks(viewport: Viewport, zoom: float, has_height: bool) -> tuple[Ticks, Ticks]:
    across, up = viewport.grid_steps(GRID_SPACING * zoom)
    upward = ticks(*viewport.ranges[2:], up) if has_height else []
    return ticks(*viewport.ranges[:2], across), upward


def _grid(scene: Scene) -> list[Shape]:
    style, has_height = scene.style, scene.figure.plane.measures_height
    if not style.shows(Layer.GRID):
        return []
    return [_grid_lines(scene.view, style.zoom, has_height, style.pen(style.palette.grid))]


@lru_cache(maxsize=1)  # the view stays put while C moves
def _grid_lines(view: Viewport, zoom: float, has_height: bool, pen: Pen) -> Segments:
    left, right, bottom, top = view.ranges
    across, up = _ticks(view, zoom, has_height)
    ends = [(x, bottom, x, top) for x, _ in across] + [(left, y, right, y) for y, _ in up]
    return Segments(view.pixels(np.reshape(ends, (-1, 2))).reshape(-1, 4), pen)


def _tints(scene: Scene) -> list[Shape]:
    view, style, line = scene.view, scene.style, scene.figure.line
    rule, threshold, areas = scene.figure.analysis.rule, scene.figure.threshold, []
    if line is not None and style.shows(Layer.SIDES):
        areas.append((view.band(*line, threshold, math.inf), style.class_colour(1)))
        areas.append((view.band(*line, -math.inf, threshold), style.class_colour(0)))
    elif rule and scene.machine and not scene.machine.has_boundary and style.shows(Layer.SIDES):
        areas.append((view.box.corners, style.class_colour(rule.training_classes[0])))
    if line is not None and style.shows(Layer.MARGIN_BAND):
        areas.append((view.band(*line, -1, 1), style.palette.ink))
    return [Polygon(corners, colour, TINT) for corners, colour in areas]


def _say_what_is_thinned(scene: Scene) -> None:
    if not scene.thinned:
        return
    box, inset = scene.view.box, 4 * scene.style.zoom
    corners = [
        (x + dx * inset, y + dy * inset, dx, dy)
        for y, dy in ((box.bottom, -1), (box.top, 1))
        for x, dx in ((box.right, -1), (box.left, 1))
    ]
    text = f"crowded {' and '.join(sorted(scene.thinned))} are thinned out"
    scene.labels.beside(text, scene.style.palette.faint, corners, insist=True)
