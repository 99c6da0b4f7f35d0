"""The boundary, its margin lines and measures, and the user's lines."""

import math

import numpy as np

from svmdesk.drawing.figure import Rival
from svmdesk.drawing.label_placement import around
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Polygon, Shape, arrow, path
from svmdesk.drawing.style import Layer, Style
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.kernels import score_symbol
from svmdesk.phrasing.notation import number

LEVEL_NAMES = {-1: "−1", 0: "0", 1: "+1"}

_HEAD = 9  # pixels, of an arrow
_NORMAL = 52


def rival_colour(rival: Rival, style: Style) -> str:
    colours = style.palette.lines
    return colours[(rival.line.number - 1) % len(colours)]


def strokes(scene: Scene) -> list[Shape]:
    view, style, shapes = scene.view, scene.style, list[Shape]()
    for rival in _rivals(scene):
        colour, (w, b) = rival_colour(rival, style), scene.figure.plane.line(rival.w, rival.b)
        levels = [(0.0, style.pen(colour, 2))]
        if (corridor := rival.corridor) is not None:
            shapes.append(Polygon(view.band(w, b, corridor.low, corridor.high), colour, 0.07))
            dotted = style.pen(colour, 1.3, 1.5, 2.5)
            levels += [(corridor.low, dotted), (corridor.high, dotted)]
        for level, pen in levels:
            if (ends := view.line(w, b, level)) is not None:
                shapes.append(path(ends, pen))
                scene.labels.avoid_line(ends)
    for side, ends in _optimum(scene).items():
        shapes.append(path(ends, style.margin_pen if side else style.boundary_pen))
        scene.labels.avoid_line(ends, strictly=not side)
    return shapes


def label(scene: Scene) -> None:
    for rival in _rivals(scene):
        if (ends := scene.view.line(*scene.figure.plane.line(rival.w, rival.b))) is not None:
            width = f": width {number(rival.corridor.width)}" if rival.corridor else ""
            colour, upward = rival_colour(rival, scene.style), np.array([0.01, -1.0])
            scene.labels.along(rival.line.name + width, colour, ends, upward, insist=True)
    if scene.figure.line is None:
        return
    (w, b), ink, box, font = (
        scene.figure.line,
        scene.style.palette.ink,
        scene.view.box,
        scene.style.font,
    )
    for level, ends in _optimum(scene).items():
        text = f"{score_symbol(scene.figure.analysis.document.settings)} = {LEVEL_NAMES[level]}"
        outward = _unit(w) / scene.view.scale * (level or 1)
        if scene.figure.plane.kind is not Kind.STRIP:
            scene.labels.along(text, ink, ends, outward, insist=bool(level))
            continue
        value, side = number((level - b) / float(w[0]), 5), math.copysign(1, outward[0])
        heights = [box.top + font, box.top + 2.6 * font] if level else [box.bottom - font]
        places = [(ends[0, 0] + 6 * s, y, s, 0.0) for y in heights for s in (side, -side)]
        scene.labels.beside(f"{text} at {value}" if level else f"threshold {value}", ink, places)


def measures(scene: Scene) -> list[Shape]:
    """The margin's width and the arrow w, each where the boundary has most room for it."""
    line, shapes = scene.figure.line, list[Shape]()
    if line is None or (ends := scene.view.line(*line)) is None:
        return shapes
    w, curved = line[0], scene.figure.analysis.curved
    to_margin = scene.view.to_margin(w)
    if scene.style.shows(Layer.MARGIN_BAND) and np.hypot(*to_margin) < 1e4:
        text = f"d = {number(2 / math.hypot(*w))}"
        if curved is not None:
            text = f"d = {number(curved.solution.margin)} after the lift"
        shapes += _width(scene, ends, to_margin, text)
    if scene.style.shows(Layer.NORMAL) and curved is None:
        shapes += _normal(scene, ends, _unit(to_margin))
    return shapes


def _rivals(scene: Scene) -> tuple[Rival, ...]:
    is_shown = scene.style.shows(Layer.USER_LINES) and scene.figure.plane.shows_features
    return scene.figure.rivals if is_shown else ()


def _optimum(scene: Scene) -> dict[int, Floats]:
    """The ends of each line w·x + b = level that is on show."""
    line, levels = scene.figure.line, scene.style.levels
    found = {level: scene.view.line(*line, level) for level in levels} if line else {}
    return {level: ends for level, ends in found.items() if ends is not None}


def _width(scene: Scene, ends: Floats, to_margin: Floats, text: str) -> list[Shape]:
    style, along = scene.style, _unit(ends[1] - ends[0])
    foot = _roomiest(scene, ends, -to_margin, to_margin, (0.25, 0.17, 0.33, 0.1, 0.42))
    tips, pen = np.array([foot - to_margin, foot + to_margin]), style.pen(style.palette.ink, 1.1)
    scene.labels.avoid_line(tips, strictly=True)
    spots = [foot + share * to_margin for share in (0.5, -0.5, 1, -1)]
    spots += [foot + side * (to_margin + 22 * _unit(to_margin)) for side in (1, -1)]
    dx, dy = (along * 2).clip(-1, 1)
    places = [
        (x + 7 * side * along[0], y + 7 * side * along[1], side * dx, side * dy)
        for x, y in spots
        for side in (1, -1)
    ]
    scene.labels.beside(text, pen.colour, places, insist=True)
    return [shape for tip in tips for shape in arrow(foot, tip, pen, _HEAD * style.zoom * 0.85)]


def _normal(scene: Scene, ends: Floats, unit: Floats) -> list[Shape]:
    style, along = scene.style, _unit(ends[1] - ends[0])
    step, head, colour = _NORMAL * style.zoom * unit, _HEAD * style.zoom, style.palette.accent
    foot = _roomiest(scene, ends, 0 * unit, step, (0.7, 0.62, 0.78, 0.55, 0.86))
    tip, right_angle = foot + step, foot + head * np.array([unit, unit + along, along])
    scene.labels.avoid_line(np.array([foot, tip]), strictly=True)
    scene.labels.beside("w", colour, around(tip[0], tip[1], 8), insist=True)
    return [
        *arrow(foot, tip, style.pen(colour, 2), head * 1.2),
        path(right_angle, style.pen(colour, 1.2)),
    ]


def _roomiest(
    scene: Scene, ends: Floats, start: Floats, stop: Floats, shares: tuple[float, ...]
) -> Floats:
    """The first place on the boundary where a stroke from start to stop is seen and clear."""
    feet = ends[0] + np.outer(shares, ends[1] - ends[0])
    stroke = feet[:, None] + np.linspace(start, stop, 9)
    faults = 3 * (~scene.view.holds(scene.view.places(stroke.reshape(-1, 2)))).reshape(-1, 9)
    if not scene.is_crowded:
        gaps = np.abs(stroke[:, :, None] - scene.pixels).max(axis=3)
        faults += (gaps < 16 * scene.style.zoom).any(axis=2)
    foot: Floats = feet[faults.sum(axis=1).argmin()]
    return foot


def _unit(vector: Floats) -> Floats:
    return vector / math.hypot(*vector)
