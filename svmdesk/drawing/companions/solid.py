"""Points lifted into three dimensions, projected to flat shapes from back to front."""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from svmdesk.analysis.lifting import Lifting, Way
from svmdesk.drawing.companions.sketch import (
    Sketch,
    halos,
    mark_size,
    point_marks,
    points_to_draw,
    sampled,
)
from svmdesk.drawing.field import Contours
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.legend import shortened
from svmdesk.drawing.shapes import Box, Curve, Pen, Polygon, Segments, Shape, Text, outline
from svmdesk.drawing.style import Style
from svmdesk.model.arrays import Floats, Indices, Mask

LOWEST_PITCH, HIGHEST_PITCH = 0.0, 90.0

_MESH_LINES = 15
_RIM = 0.06
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if (pair[0] != pair[1]).sum() == 1])
_FLOOR = np.array([[-1.0, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]])


@dataclass(frozen=True, eq=False)
class _Camera:
    """Looks at the cube from −1 to 1, without perspective."""

    matrix: Floats  # from the cube to pixels from the centre
    centre: Floats
    towards: Floats  # from the cube to the eye

    @staticmethod
    def of(turn: tuple[float, float], box: Box, border: float) -> "_Camera":
        """The scale does not depend on how far round it is, so turning never pumps the picture."""
        round_by, pitch = (math.radians(angle) for angle in turn)
        right = np.array([math.cos(round_by), math.sin(round_by), 0])
        away = np.array([-right[1], right[0], 0])
        width, height = (max(side / 2 - border, 8) for side in (box.width, box.height))
        tallness = float(np.clip(1.3 * height / width - 0.3, 0.7, 1.5))
        up = away * math.sin(pitch) + (0, 0, tallness * math.cos(pitch))
        reach_up = math.sqrt(2) * abs(math.sin(pitch)) + abs(up[2])
        scale = min(width / math.sqrt(2), height / reach_up)
        centre = np.array([box.left + box.width / 2, box.top + box.height / 2])
        return _Camera(scale * np.column_stack([right, -up]), centre, np.cross(right, up))

    def pixels(self, places: Floats) -> Floats:
        return places @ self.matrix + self.centre


def solid_sketch(
    figure: Figure,
    lifting: Lifting,
    titles: tuple[str, ...],
    selected: Indices,
    turn: tuple[float, float],
    box: Box,
    style: Style,
) -> Sketch:
    middle, half = _bounds(lifting)
    camera, surface = _Camera.of(turn, box, 1.6 * style.font), (lifting.surface - middle) / half
    points = points_to_draw(figure)
    places, size = (lifting.places[points] - middle) / half, mark_size(len(points))
    is_solved = lifting.way is not Way.ILLUSTRATION

    def half_space(is_node: Mask, is_point: Mask, colour: str) -> list[Shape]:
        pixels = camera.pixels(places[is_point])
        mesh = _mesh(surface, is_node, camera, style.pen(colour, 0.7, opacity=0.4))
        return mesh + point_marks(
            figure, points[is_point], pixels, style, size, as_solved=is_solved
        )

    shapes = _cage(titles, camera, box, style)
    if lifting.plane is None:
        everywhere = np.ones(surface.shape[:2], np.bool_)
        shapes += half_space(everywhere, np.ones(len(points), np.bool_), style.palette.faint)
    else:
        w, b = lifting.plane[0] * half, lifting.plane[1] + float(lifting.plane[0] @ middle)
        near = int(w @ camera.towards > 0)  # the class whose side faces the eye
        node_sides, point_sides = surface @ w + b >= 0, places @ w + b >= 0
        shapes += half_space(node_sides != near, point_sides != near, style.class_colour(1 - near))
        shapes += _planes(w, b, camera, style) + _cut(surface, w, b, lifting.way, camera, style)
        shapes += half_space(node_sides == near, point_sides == near, style.class_colour(near))
    chosen = (lifting.places[sampled(selected)] - middle) / half
    if len(chosen) == 1:
        stem = camera.pixels(np.array([chosen[0], (*chosen[0, :2], -1)])).reshape(1, 4)
        shapes.append(Segments(stem, style.pen(style.palette.accent, 1.3, 2, 2)))
    shapes.append(halos(camera.pixels(chosen), style))
    return Sketch(shapes, lambda: np.tile(camera.pixels((lifting.places - middle) / half), 2))


def _bounds(lifting: Lifting) -> tuple[Floats, Floats]:
    """The middle and half the size of the box: it holds the points, and the surface near them."""
    low, high = lifting.ends.copy()
    nodes = lifting.surface.reshape(-1, 3)
    if lifting.way is not Way.PRODUCTS:
        low[:2], high[:2] = nodes[0, :2], nodes[-1, :2]
        # Of a surface that runs away, such as a bowl's rim, only the nearest part is kept.
        reach = (high[2] - low[2]) / 3
        low[2] = max(min(low[2], nodes[:, 2].min()), low[2] - reach)
        if lifting.way is Way.SCORE:
            high[2] = min(max(high[2], nodes[:, 2].max()), high[2] + reach)
    half = (high - low) * (0.5 + _RIM / 2)
    return (low + high) / 2, np.where(half > 1e-12 * np.abs(high), half, 1 + np.abs(high))


def _cage(titles: tuple[str, ...], camera: _Camera, box: Box, style: Style) -> list[Shape]:
    """The floor and one upright edge, each with its title."""
    palette, font, floor = style.palette, style.font, camera.pixels(_FLOOR)
    pen = style.pen(palette.faint, 0.8, opacity=0.7)
    foot = _FLOOR[floor[:, 0].argmin()]
    upright = camera.pixels(np.array([foot, foot * (1, 1, -1)]))
    shapes: list[Shape] = [
        Polygon(floor, palette.grid, 0.5),
        outline(floor, pen),
        Segments(upright.reshape(1, 4), pen),
    ]
    if (length := math.dist(*upright)) > 4 * font:
        x, y = upright.mean(axis=0)
        shapes.append(
            Text(x - 0.9 * font, y, shortened(titles[2], length, style), palette.ink, font, -90)
        )
    for axis, title in enumerate(titles[:2]):
        nearest = np.array([0.0, 0, -1])
        nearest[1 - axis] = 1 if camera.towards[1 - axis] > 1e-9 else -1
        along, (x, y) = camera.matrix[axis], camera.pixels(nearest)
        if (length := 2 * math.hypot(*along)) < 3 * font:
            continue
        outward = np.array([-along[1], along[0]]) * 2 / length
        # Seen from the side the floor is a line, and the titles go below it.
        if (outward @ camera.matrix[1 - axis] * nearest[1 - axis] or outward[1]) < 0:
            outward = -outward
        angle = (math.degrees(math.atan2(along[1], along[0])) + 90) % 180 - 90
        text = shortened(title, min(length, box.width / 2), style)
        shapes.append(
            Text(x + outward[0] * font, y + outward[1] * font, text, palette.ink, font, angle)
        )
    return shapes


def _mesh(surface: Floats, is_wanted: Mask, camera: _Camera, pen: Pen) -> list[Shape]:
    step, shapes = max(1, len(surface) // (_MESH_LINES - 1)), list[Shape]()
    for nodes, wanted in ((surface, is_wanted), (surface.transpose(1, 0, 2), is_wanted.T)):
        for line, is_own in zip(nodes[::step], wanted[::step], strict=True):
            shapes += _pieces(line, is_own, camera, pen)
    return shapes


def _pieces(line: Floats, is_wanted: Mask, camera: _Camera, pen: Pen) -> list[Shape]:
    """The stretches of a line that are wanted and lie in the cube."""
    is_drawn = is_wanted & (np.abs(line) <= 1 + 1e-9).all(axis=1)
    changes = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False)).reshape(-1, 2)
    return [
        Curve(camera.pixels(line[start:stop]), pen) for start, stop in changes if stop - start > 1
    ]


def _planes(w: Floats, b: float, camera: _Camera, style: Style) -> list[Shape]:
    shapes: list[Shape] = []
    for level in (-1, 1, 0):
        values = _EDGES @ w + b - level
        is_crossed = (values[:, 0] < 0) != (values[:, 1] < 0)
        if is_crossed.sum() < 3:
            continue
        starts, ends = _EDGES[is_crossed].transpose(1, 0, 2)
        before, after = values[is_crossed].T
        corners = camera.pixels(starts + (ends - starts) * (before / (before - after))[:, None])
        corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(axis=0)).T))]
        if level:
            shapes.append(outline(corners, style.pen(style.palette.ink, 1, 5, 4, opacity=0.55)))
        else:
            shapes.append(Polygon(corners, style.palette.faint, 0.22))
            shapes.append(outline(corners, style.pen(style.palette.ink, 1.2)))
    return shapes


def _cut(
    surface: Floats, w: Floats, b: float, way: Way, camera: _Camera, style: Style
) -> list[Shape]:
    """Where the plane meets the surface: the canvas's boundary. Its shadow lies on the floor."""
    count, shapes = len(surface), list[Shape]()
    nodes = np.arange(count, dtype=np.float64)
    for curve in Contours(nodes, nodes, surface @ w + b).at(0):
        # Each corner of a contour lies on an edge of the grid.
        first, second = (side(curve.round(9)).astype(np.intp) for side in (np.floor, np.ceil))
        start, end = surface[first[:, 1], first[:, 0]], surface[second[:, 1], second[:, 0]]
        line = start + (end - start) * (curve - first).max(axis=1, keepdims=True)
        whole = np.ones(len(line), np.bool_)
        shapes += _pieces(line, whole, camera, style.boundary_pen)
        if way is not Way.PRODUCTS:
            shadow = line * (1, 1, 0) - (0, 0, 1)
            shapes += _pieces(
                shadow, whole, camera, style.pen(style.palette.faint, 1.2, opacity=0.6)
            )
    return shapes
