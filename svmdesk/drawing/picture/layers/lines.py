"""Draws the plot's straight lines: the boundary, the margins, the threshold and the user's."""

import math
from typing import NamedTuple

import numpy as np

from svmdesk.drawing.picture.assessed_lines import DrawnUserLine
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Pen, Polygon, Segments, Shape
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.kernels import score_symbol
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.verdict import margin_label

HANDLE_PIXELS = 13  # the size in pixels of the handles by which a user's line is dragged

_BAND_AMONG_RIVALS = 0.13  # extra opacity, so that the optimum's band stands out from the user's
_UPWARD = np.array([0.01, -1.0])


class LabelledLine(NamedTuple):
    """A line that is clipped to the viewport, with its label."""

    ends: Floats  # in pixels
    pen: Pen
    names: tuple[str, ...] = ()  # alternative labels; the first that fits is drawn
    outward: Floats = _UPWARD  # points to the side on which the label goes
    band: Polygon | None = None


def user_line_colour(rival: DrawnUserLine, style: Style) -> str:
    colours = style.palette.lines
    return colours[(rival.line.number - 1) % len(colours)]


def handles_of(rival: DrawnUserLine, view: Viewport) -> Floats | None:
    """The data coordinates of a line's two handles. A typed line's are on its visible part."""
    if rival.line.handles is not None:
        return np.array(rival.line.handles)
    if len(rival.w) != 2 or (ends := view.line(rival.w, rival.b)) is None:
        return None
    return view.coordinates(np.array([[0.7, 0.3], [0.3, 0.7]]) @ ends)


def level_name(level: float) -> str:
    return "+1" if level == 1 else number(level)


def optimum(scene: Scene) -> list[LabelledLine]:
    """The visible lines w·x + b = level of the trained SVM: boundary, margins and threshold."""
    figure, view, lines = scene.figure, scene.view, list[LabelledLine]()
    if figure.line is None:
        return lines
    (w, b), score = figure.line, score_symbol(figure.analysis.document.settings)
    rising = w / math.hypot(*w) / view.scale
    has_rivals = bool(figure.user_lines) and scene.style.shows(Layer.USER_LINES)
    for level, pen in scene.style.levels(figure.threshold):
        if (ends := view.line(w, b, level)) is None:
            continue
        name, is_threshold = level_name(level), pen == scene.style.threshold_pen
        names: tuple[str, ...] = (f"{score} = {name}", name)
        if is_threshold:
            names = (f"threshold: {names[0]}", "threshold")
        if figure.plane.kind is PlaneKind.HELD_OUT:  # each fold has its own w and b
            names = ("threshold",) if is_threshold else ()
        if figure.plane.kind is PlaneKind.STRIP:
            what = "threshold" if is_threshold else names[0] if level else "boundary"
            names = (f"{what} at {number((level - b) / float(w[0]), 5)}",)
        band = None
        if pen == scene.style.boundary_pen and has_rivals and scene.style.shows(Layer.MARGIN_BAND):
            band = Polygon(view.band(w, b, -1, 1), scene.style.palette.ink, _BAND_AMONG_RIVALS)
        lines.append(LabelledLine(ends, pen, names, rising if level >= 0 else -rising, band))
    return lines


def user_lines(scene: Scene) -> list[LabelledLine]:
    """The user's lines, each with its parallels through the nearest point of each class."""
    view, style, lines = scene.view, scene.style, list[LabelledLine]()
    if not (style.shows(Layer.USER_LINES) and scene.figure.plane.shows_features):
        return lines
    units = " in the file's units" if scene.figure.analysis.document.settings.standardize else ""
    # In practice the margin's width is one of the answers, which the right line would give away.
    analysis = scene.figure.analysis
    is_asked = analysis.document.practice is not None and analysis.machine is None
    for rival in scene.figure.user_lines:
        colour, (w, b) = user_line_colour(rival, style), scene.figure.plane.line(rival.w, rival.b)
        name, corridor, band = rival.line.name, rival.corridor, None
        if corridor is not None:
            if corridor.margin:  # a line that misclassifies a point has no margin to shade
                band = Polygon(view.band(w, b, corridor.low, corridor.high), colour, 0.07)
            edges = (view.line(w, b, level) for level in (corridor.low, corridor.high))
            dotted = style.pen(colour, 1.3, 1.5, 2.5)
            lines += [LabelledLine(ends, dotted) for ends in edges if ends is not None]
        if (ends := view.line(w, b)) is not None:
            margin = "" if is_asked else margin_label(corridor)
            names = (f"{name}: {margin}{units}", name) if margin else (name,)
            lines.append(LabelledLine(ends, style.pen(colour, 2), names, band=band))
        if (handles := handles_of(rival, view)) is not None:
            scene.labels.avoid(view.pixels(handles), HANDLE_PIXELS * style.zoom / 2)
    return lines


def strokes(scene: Scene, lines: list[LabelledLine]) -> list[Shape]:
    """The shapes for these lines. Labels are told to avoid them, and never cover the boundary."""
    boundary_pen = scene.style.boundary_pen
    scene.labels.avoid_line(np.array([line.ends for line in lines if line.pen != boundary_pen]))
    boundary = np.array([line.ends for line in lines if line.pen == boundary_pen])
    scene.labels.avoid_line(boundary, strictly=True)
    bands: list[Shape] = [line.band for line in lines if line.band is not None]
    return bands + [Segments(line.ends.reshape(1, 4), line.pen) for line in lines]


def label(scene: Scene, lines: list[LabelledLine]) -> None:
    for line in lines:
        if scene.figure.plane.kind is PlaneKind.STRIP and line.names:
            _label_on_a_strip(scene, line)
            continue
        for name in line.names:
            if scene.labels.along(name, line.pen.colour, line.ends, line.outward):
                break


def _label_on_a_strip(scene: Scene, line: LabelledLine) -> None:
    """In the plot of one feature, label dashed lines at the top and solid ones at the bottom."""
    box, font, side = scene.view.box, scene.style.font, math.copysign(1, line.outward[0])
    depths = font, 2.6 * font, 4.2 * font
    heights = [box.top + depth if line.pen.dash else box.bottom - depth for depth in depths]
    positions = [(line.ends[0, 0] + 6 * s, y, s, 0.0) for y in heights for s in (side, -side)]
    scene.labels.beside(line.names[0], line.pen.colour, positions)
