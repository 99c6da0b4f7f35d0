"""Assembles all the shapes inside the axes, from back to front."""

import math
from functools import lru_cache

import numpy as np

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers import lines, points
from svmdesk.drawing.picture.layers.arrows import annotation_arrows
from svmdesk.drawing.picture.layers.curve_labels import label_contours
from svmdesk.drawing.picture.layers.curves import kernel_shapes
from svmdesk.drawing.picture.layers.hulls import hull_shapes
from svmdesk.drawing.picture.layers.pinned import label_pinned_curves, pinned_curves, pinned_lines
from svmdesk.drawing.picture.layers.regions import vote_regions
from svmdesk.drawing.picture.layers.rings import rings
from svmdesk.drawing.picture.layers.slacks import Slacks
from svmdesk.drawing.picture.layers.trial_points import trial_marks
from svmdesk.drawing.picture.layers.tube import Tube
from svmdesk.drawing.picture.layers.value_contours import value_contours
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Pen, Polygon, Segments, Shape
from svmdesk.drawing.shapes.style import TINT, Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport, ticks

GRID_SPACING = 32  # minimum pixels between grid lines
_MAX_MARKERS_OVER_A_TUBE = 80  # points crowd along a tube, unlike along a boundary

Ticks = list[tuple[float, str]]


def plot(scene: Scene) -> list[Shape]:
    """The picture's shapes, in painting order.

    Space for labels is first come, first served. So all lines are registered as obstacles first,
    and the labels are then placed in order of importance.
    """
    slacks, tube, pinned = Slacks(scene), Tube(scene), pinned_curves(scene)
    curved = value_contours(scene) if scene.figure.predicts_numbers else kernel_shapes(scene)
    band, fit = tube.shapes()
    straight = pinned_lines(scene) + lines.user_lines(scene) + lines.optimum(scene)
    regions, borders = vote_regions(scene)
    strokes = [*borders, *pinned, *curved.strokes, *fit, *lines.strokes(scene, straight)]
    if scene.style.shows(Layer.SLACK_LABELS):
        scene.labels.keep_point_labels_off(strokes, scene.style.boundary_pen)
    segments, circles = slacks.segments(), rings(scene)
    hulls, gap = hull_shapes(scene)
    tested_under, tested_over = trial_marks(scene)
    proof = points.overlap_proof(scene)
    # A few slack labels go first: each must be next to its point, whereas arrows and line labels
    # can go anywhere along a line.
    leaders = slacks.label() if slacks.are_few else []
    arrows = annotation_arrows(scene) + tube.annotations()
    points.number_points(scene)
    lines.label(scene, straight)
    label_contours(scene, curved.levels)
    label_pinned_curves(scene, pinned)
    points.name_classes(scene)
    _note_omissions(scene)
    leaders += [] if slacks.are_few else slacks.label()
    shapes = _grid(scene) + _tints(scene) + regions + curved.tints + band + hulls
    shapes += (
        points.other_class_markers(scene)
        + points.density_images(scene)
        + tested_under
        + segments
        + leaders
        + proof
    )
    # Markers are drawn over the lines, unless there are so many that they would hide them.
    markers = circles + points.markers(scene)
    hides_lines = scene.is_crowded and scene.figure.scale is None  # contours have their colours
    hides_lines |= bool(fit) and len(scene.points) > _MAX_MARKERS_OVER_A_TUBE
    shapes += markers + strokes if hides_lines else strokes + markers
    shapes += tested_over
    return shapes + gap + points.predicted_markers(scene) + arrows + scene.labels.shapes


def axis_ticks(figure: Figure, viewport: Viewport, style: Style) -> tuple[Ticks, Ticks]:
    """The ticks of the horizontal and the vertical axis, as (value, label) pairs."""
    return _ticks(viewport, style.zoom, figure.drawn.plane.has_vertical_scale)


def _ticks(viewport: Viewport, zoom: float, has_height: bool) -> tuple[Ticks, Ticks]:
    x_step, y_step = viewport.grid_steps(GRID_SPACING * zoom)
    y_ticks = ticks(*viewport.ranges[2:], y_step) if has_height else []
    return ticks(*viewport.ranges[:2], x_step), y_ticks


def _grid(scene: Scene) -> list[Shape]:
    style, has_height = scene.style, scene.figure.plane.has_vertical_scale
    if not style.shows(Layer.GRID):
        return []
    return [_grid_lines(scene.view, style.zoom, has_height, style.pen(style.palette.grid))]


@lru_cache(maxsize=1)  # the viewport does not change while the user drags C
def _grid_lines(view: Viewport, zoom: float, has_height: bool, pen: Pen) -> Segments:
    left, right, bottom, top = view.ranges
    x_ticks, y_ticks = _ticks(view, zoom, has_height)
    ends = [(x, bottom, x, top) for x, _ in x_ticks] + [(left, y, right, y) for y, _ in y_ticks]
    return Segments(view.pixels(np.reshape(ends, (-1, 2))).reshape(-1, 4), pen)


def _tints(scene: Scene) -> list[Shape]:
    """The tinted sides and margin band of a straight boundary, or one tint if there is none."""
    view, style, line = scene.view, scene.style, scene.figure.line
    rule, threshold, areas = scene.figure.analysis.rule, scene.figure.threshold, []
    if line is not None and style.shows(Layer.SIDES):
        areas.append((view.band(*line, threshold, math.inf), style.class_colour(1)))
        areas.append((view.band(*line, -math.inf, threshold), style.class_colour(0)))
    elif rule and scene.machine and not scene.machine.has_boundary and style.shows(Layer.SIDES):
        areas.append((view.box.corners, style.class_colour(rule.training_classes[0])))
    tints: list[Shape] = [Polygon(corners, colour, style.palette.tint) for corners, colour in areas]
    if line is not None and style.shows(Layer.MARGIN_BAND):
        tints.append(Polygon(view.band(*line, -1, 1), style.palette.ink, TINT))
    return tints


def _note_omissions(scene: Scene) -> None:
    """Add a note in a corner of the plot if some rings or slacks were left out.

    It is a hint to zoom in, so an export leaves that to its legend.
    """
    if scene.is_exported or not scene.thinned:
        return
    box, inset = scene.view.box, 4 * scene.style.zoom
    corners = [
        (x + dx * inset, y + dy * inset, dx, dy)
        for y, dy in ((box.bottom, -1), (box.top, 1))
        for x, dx in ((box.right, -1), (box.left, 1))
    ]
    text = f"crowded {' and '.join(sorted(scene.thinned))} are thinned out"
    scene.labels.beside(text, scene.style.palette.faint, corners, insist=True)
