"""Draws the arrows for the margin's width and for w, where the boundary is least crowded."""

import math

import numpy as np

from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.label_placement import around
from svmdesk.drawing.shapes.primitives import Shape, arrow, path
from svmdesk.drawing.shapes.style import Layer
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import number

_HEAD_LENGTH = 9  # length of an arrowhead, in pixels
_NORMAL_LENGTH = 52  # length of the arrow w, in pixels
_CLEARANCE = 9  # free pixels wanted around an arrow
_MAX_MARGIN = 1e4  # pixels; a wider margin gets no arrows
# Positions to try along the visible boundary, as fractions of its length, best first.
_WIDTH_POSITIONS = (0.25, 0.17, 0.33, 0.1, 0.42, 0.06)
_NORMAL_POSITIONS = (0.7, 0.62, 0.78, 0.55, 0.86, 0.93, 0.48)


def annotation_arrows(scene: Scene) -> list[Shape]:
    """The arrows for the margin's width and for w, if the boundary is a visible line."""
    line, shapes = scene.figure.line, list[Shape]()
    if line is None or (ends := scene.view.line(*line)) is None:
        return shapes
    to_margin, machine = scene.view.to_margin(line[0]), scene.machine
    if machine is not None and scene.style.shows(Layer.MARGIN_BAND):
        across = _across_margin(scene, machine, line[0])
        if math.hypot(*across) < _MAX_MARGIN:
            shapes += _width_arrows(scene, ends, across, _width_text(scene, machine))
    if scene.style.shows(Layer.NORMAL) and scene.figure.analysis.kernel_machine is None:
        shapes += _normal_arrow(scene, ends, _unit(to_margin))
    return shapes


def _across_margin(scene: Scene, machine: Machine, w: Floats) -> Floats:
    """The vector in pixels from the boundary to the margin line, shortest in the solver's units."""
    if scene.figure.plane.kind is not PlaneKind.PLAIN:
        return scene.view.to_margin(w)
    return scene.view.to_margin(w * machine.encoder.scale) * machine.encoder.scale


def _width_text(scene: Scene, machine: Machine) -> str:
    text = f"d = {number(machine.solution.margin)}"
    if not machine.settings.is_linear:
        text += " after the lift"
    elif machine.settings.standardize:
        text += " (standardised)"
    return f"{text} in this fold" if scene.figure.trial and scene.figure.trial.fold else text


def _width_arrows(scene: Scene, ends: Floats, to_margin: Floats, text: str) -> list[Shape]:
    style, (along_x, along_y) = scene.style, _unit(ends[1] - ends[0]).tolist()
    foot = _place_arrow(scene, ends, -to_margin, to_margin, _WIDTH_POSITIONS)
    (x, y), (out_x, out_y), gap = foot.tolist(), to_margin.tolist(), 7 * style.zoom
    beyond = 1 + 22 * style.zoom / math.hypot(out_x, out_y)
    dx, dy = (max(-1, min(1, 2 * part)) for part in (along_x, along_y))
    anchors = (
        (
            x + t * out_x + side * gap * along_x,
            y + t * out_y + side * gap * along_y,
            side * dx,
            side * dy,
        )
        for t in (0.5, -0.5, 1, -1, beyond, -beyond)
        for side in (1, -1)
    )
    pen, head = style.pen(style.palette.ink, 1), _HEAD_LENGTH * style.zoom * 0.85
    scene.labels.beside(text, pen.colour, anchors, insist=True)
    return arrow(foot, foot - to_margin, pen, head) + arrow(foot, foot + to_margin, pen, head)


def _normal_arrow(scene: Scene, ends: Floats, unit: Floats) -> list[Shape]:
    style, along = scene.style, _unit(ends[1] - ends[0])
    step, head, colour = (
        _NORMAL_LENGTH * style.zoom * unit,
        _HEAD_LENGTH * style.zoom,
        style.palette.accent,
    )
    foot = _place_arrow(scene, ends, 0 * unit, step, _NORMAL_POSITIONS)
    tip, right_angle = foot + step, foot + head * np.array([unit, unit + along, along])
    scene.labels.avoid_line(np.hstack([right_angle[:-1], right_angle[1:]]), strictly=True)
    scene.labels.beside("w", colour, around(tip[0], tip[1], 8 * style.zoom), insist=True)
    return [
        *arrow(foot, tip, style.pen(colour, 2), head * 1.2),
        path(right_angle, style.pen(colour, 1.2)),
    ]


def _place_arrow(
    scene: Scene, ends: Floats, start: Floats, stop: Floats, positions: tuple[float, ...]
) -> Floats:
    """Choose the pixel on the boundary at which an arrow stands, and keep labels off the arrow.

    `start` and `stop` are the arrow's ends relative to that pixel. The first of `positions` at
    which the arrow is fully visible and least crowded is chosen.
    """
    grid, clearance = scene.labels.grid, _CLEARANCE * scene.style.zoom
    (x, y), (end_x, end_y) = ends.tolist()
    (from_x, from_y), (to_x, to_y) = start.tolist(), stop.tolist()
    best, fewest, template = None, math.inf, None
    for t in positions:
        foot = x + t * (end_x - x), y + t * (end_y - y)
        first = foot[0] + from_x, foot[1] + from_y
        if not (grid.fits(*first, 0, 0) and grid.fits(foot[0] + to_x, foot[1] + to_y, 0, 0)):
            continue
        if template is None:  # every position has the same shape, and shifting it is quick
            shaft = grid.segment(*first, to_x - from_x, to_y - from_y)
            template = foot, shaft, grid.dilated(shaft, clearance, clearance)
        origin, shaft, surroundings = template
        shift = foot[0] - origin[0], foot[1] - origin[1]
        if (occupied := scene.labels.count_occupied(grid.shifted(surroundings, *shift))) < fewest:
            best, fewest = (foot, grid.shifted(shaft, *shift)), occupied
            if not occupied:
                break
    if best is None:  # the arrow is clipped at every position
        fallback: Floats = ends[0] + positions[0] * (ends[1] - ends[0])
        visible = scene.view.clipped(np.append(fallback + start, fallback + stop)[None])
        scene.labels.avoid_line(visible, strictly=True)
        return fallback
    scene.labels.avoid_cells(best[1], strictly=True)
    return np.array(best[0])


def _unit(vector: Floats) -> Floats:
    return vector / math.hypot(*vector)
