"""The shapes inside the axes, from back to front."""

import math

import numpy as np

from svmdesk.drawing import lines, points
from svmdesk.drawing.curves import kernel_curves
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.regions import vote_regions
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Polygon, Segments, Shape
from svmdesk.drawing.style import TINT, Layer, Style
from svmdesk.drawing.viewport import Viewport, ticks

GRID_SPACING = 32


def plot(scene: Scene) -> list[Shape]:
    """Labels go to whatever asks first, so the parts are made in order of importance."""
    regions, borders = vote_regions(scene)
    sides, curves = kernel_curves(scene)
    strokes = borders + curves + lines.strokes(scene)
    measures = lines.measures(scene)
    lines.label(scene)
    points.name_classes(scene)
    shapes = (
        _grid(scene)
        + _tints(scene)
        + regions
        + sides
        + points.others(scene)
        + points.density(scene)
    )
    shapes += points.slacks(scene) + points.witness(scene)
    # A few points lie on top of the lines, but a crowd would bury them.
    marks = points.marks(scene)
    shapes += marks + strokes if scene.is_crowded else strokes + marks
    return shapes + points.predicted(scene) + measures + scene.labels.shapes


def axis_ticks(
    figure: Figure, viewport: Viewport, style: Style
) -> tuple[list[tuple[float, str]], list[tuple[float, str]]]:
    across, up = viewport.grid_steps(GRID_SPACING * style.zoom)
    upward = [] if figure.plane.kind is Kind.STRIP else ticks(*viewport.ranges[2:], up)
    return ticks(*viewport.ranges[:2], across), upward


def _grid(scene: Scene) -> list[Shape]:
    view, style = scene.view, scene.style
    if not style.shows(Layer.GRID):
        return []
    left, right, bottom, top = view.ranges
    across, up = axis_ticks(scene.figure, view, style)
    ends = [(x, bottom, x, top) for x, _ in across] + [(left, y, right, y) for y, _ in up]
    pixels = view.pixels(np.reshape(ends, (-1, 2))).reshape(-1, 4)
    return [Segments(pixels, style.pen(style.palette.grid))]


def _tints(scene: Scene) -> list[Shape]:
    view, style, line = scene.view, scene.style, scene.figure.line
    rule, areas = scene.figure.analysis.rule, []
    if line is not None and style.shows(Layer.SIDES):
        areas.append((view.band(*line, 0, math.inf), style.class_colour(1)))
        areas.append((view.band(*line, -math.inf, 0), style.class_colour(0)))
    elif rule and scene.machine and not scene.machine.has_boundary and style.shows(Layer.SIDES):
        areas.append((view.box.corners, style.class_colour(rule.training_classes[0])))
    if line is not None and style.shows(Layer.MARGIN_BAND):
        areas.append((view.band(*line, -1, 1), style.palette.ink))
    return [Polygon(corners, colour, TINT) for corners, colour in areas]
