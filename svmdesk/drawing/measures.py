"""The margin's width and the arrow w, each where the boundary has most room for it."""

import math

import numpy as np

from svmdesk.drawing.label_placement import around
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Shape, arrow, path
from svmdesk.drawing.style import Layer
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.notation import number

_HEAD = 9  # pixels, of an arrow
_NORMAL = 52
_ELBOW_ROOM = 9
_WIDEST_MARGIN = 1e4
_SHARES_FOR_THE_WIDTH = (0.25, 0.17, 0.33, 0.1, 0.42, 0.06)
_SHARES_FOR_W = (0.7, 0.62, 0.78, 0.55, 0.86, 0.93, 0.48)


def measures(scene: Scene) -> list[Shape]:
    line, shapes = scene.figure.line, list[Shape]()
    if line is None or (ends := scene.view.line(*line)) is None:
        return shapes
    w, curved = line[0], scene.figure.analysis.curved
    to_margin = scene.view.to_margin(w)
    if scene.style.shows(Layer.MARGIN_BAND) and math.hypot(*to_margin) < _WIDEST_MARGIN:
        text = f"d = {number(2 / math.hypot(*w))}"
        if curved is not None:
            text = f"d = {number(curved.solution.margin)} after the lift"
        shapes += _width(scene, ends, to_margin, text)
    if scene.style.shows(Layer.NORMAL) and curved is None:
        shapes += _normal(scene, ends, _unit(to_margin))
    return shapes


def _width(scene: Scene, ends: Floats, to_margin: Floats, text: str) -> list[Shape]:
    style, (along_x, along_y) = scene.style, _unit(ends[1] - ends[0]).tolist()
    foot = _claim(scene, ends, -to_margin, to_margin, _SHARES_FOR_THE_WIDTH)
    (x, y), (out_x, out_y), gap = foot.tolist(), to_margin.tolist(), 7 * style.zoom
    beyond = 1 + 22 * style.zoom / math.hypot(out_x, out_y)
    dx, dy = (max(-1, min(1, 2 * part)) for part in (along_x, along_y))
    places = (
        (
            x + share * out_x + side * gap * along_x,
            y + share * out_y + side * gap * along_y,
            side * dx,
            side * dy,
        )
        for share in (0.5, -0.5, 1, -1, beyond, -beyond)
        for side in (1, -1)
    )
    pen, head = style.pen(style.palette.ink, 1), _HEAD * style.zoom * 0.85
    scene.labels.beside(text, pen.colour, places, insist=True)
    return arrow(foot, foot - to_margin, pen, head) + arrow(foot, foot + to_margin, pen, head)


def _normal(scene: Scene, ends: Floats, unit: Floats) -> list[Shape]:
    style, along = scene.style, _unit(ends[1] - ends[0])
    step, head, colour = _NORMAL * style.zoom * unit, _HEAD * style.zoom, style.palette.accent
    foot = _claim(scene, ends, 0 * unit, step, _SHARES_FOR_W)
    tip, right_angle = foot + step, foot + head * np.array([unit, unit + along, along])
    scene.labels.beside("w", colour, around(tip[0], tip[1], 8 * style.zoom), insist=True)
    return [
        *arrow(foot, tip, style.pen(colour, 2), head * 1.2),
        path(right_angle, style.pen(colour, 1.2)),
    ]


def _claim(
    scene: Scene, ends: Floats, start: Floats, stop: Floats, shares: tuple[float, ...]
) -> Floats:
    """The first place on the boundary where a stroke from start to stop is seen and clear."""
    grid, room = scene.labels.grid, _ELBOW_ROOM * scene.style.zoom
    (x, y), (end_x, end_y) = ends.tolist()
    (from_x, from_y), (to_x, to_y) = start.tolist(), stop.tolist()
    best, least = None, math.inf
    for share in shares:
        foot = x + share * (end_x - x), y + share * (end_y - y)
        first = foot[0] + from_x, foot[1] + from_y
        if not (grid.fits(*first, 0, 0) and grid.fits(foot[0] + to_x, foot[1] + to_y, 0, 0)):
            continue
        stroke = grid.stroke(*first, to_x - from_x, to_y - from_y)
        if (crowding := scene.labels.crowding(grid.grown(stroke, room, room))) < least:
            best, least = (foot, stroke), crowding
            if not crowding:
                break
    if best is None:  # it is cut off wherever it stands
        place: Floats = ends[0] + shares[0] * (ends[1] - ends[0])
        seen = scene.view.clipped(np.append(place + start, place + stop)[None])
        scene.labels.avoid_line(seen, strictly=True)
        return place
    scene.labels.avoid_area(best[1], strictly=True)
    return np.array(best[0])


def _unit(vector: Floats) -> Floats:
    return vector / math.hypot(*vector)
