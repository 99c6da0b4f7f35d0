"""The 3D lift view: projects the lifted points and surface to 2D shapes, from back to front.

The lifted coordinates are first scaled to the cube from −1 to 1.
"""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from svmdesk.analysis.lifting import Lifting, LiftKind
from svmdesk.drawing.companions.sketch import (
    Sketch,
    halos,
    marker_size,
    point_markers,
    points_to_draw,
    sampled,
)
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.contours import Contours
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.primitives import (
    Box,
    Curve,
    Pen,
    Polygon,
    Segments,
    Shape,
    Text,
    outline,
)
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats, Indices, Mask

LOWEST_PITCH, HIGHEST_PITCH = 0.0, 90.0  # limits of the camera's elevation, in degrees

_MESH_LINES = 15
_PADDING = 0.06  # padding around the points, as a fraction of their range
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if (pair[0] != pair[1]).sum() == 1])
_FLOOR = np.array([[-1.0, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]])


@dataclass(frozen=True, eq=False)
class _Camera:
    """An orthographic projection of the cube to pixels."""

    matrix: Floats  # 3 × 2; maps cube coordinates to pixel offsets from `centre`
    centre: Floats
    to_viewer: Floats  # the direction from the cube to the viewer

    @staticmethod
    def of(angles: tuple[float, float], box: Box, border: float) -> "_Camera":
        """The camera at `angles`, (azimuth, elevation) in degrees, that fits the cube in the box.

        The scale does not depend on the azimuth, so the picture keeps its size while it rotates.
        """
        azimuth, elevation = (math.radians(angle) for angle in angles)
        right = np.array([math.cos(azimuth), math.sin(azimuth), 0])
        away = np.array([-right[1], right[0], 0])
        width, height = (max(side / 2 - border, 8) for side in (box.width, box.height))
        tallness = float(np.clip(1.3 * height / width - 0.3, 0.7, 1.5))
        up = away * math.sin(elevation) + (0, 0, tallness * math.cos(elevation))
        half_height = math.sqrt(2) * abs(math.sin(elevation)) + abs(up[2])
        scale = min(width / math.sqrt(2), height / half_height)
        centre = np.array([box.left + box.width / 2, box.top + box.height / 2])
        return _Camera(scale * np.column_stack([right, -up]), centre, np.cross(right, up))

    def pixels(self, coords: Floats) -> Floats:
        return coords @ self.matrix + self.centre


def solid_sketch(
    figure: Figure,
    lifting: Lifting,
    titles: tuple[str, ...],
    selected: Indices,
    angles: tuple[float, float],
    box: Box,
    style: Style,
) -> Sketch:
    """Draw the lift of two features in 3D, seen from `angles`: (azimuth, elevation) in degrees."""
    centre, half_size = _bounds(lifting)
    camera, surface = (
        _Camera.of(angles, box, 1.6 * style.font),
        (lifting.surface - centre) / half_size,
    )
    points = points_to_draw(figure)
    coords, size = (lifting.coordinates[points] - centre) / half_size, marker_size(len(points))
    is_solved = lifting.kind is not LiftKind.ILLUSTRATION

    def half_space(is_node: Mask, is_point: Mask, colour: str) -> list[Shape]:
        pixels = camera.pixels(coords[is_point])
        mesh = _mesh(surface, is_node, camera, style.pen(colour, 0.7, opacity=0.4))
        return mesh + point_markers(
            figure, points[is_point], pixels, style, size, as_solved=is_solved
        )

    shapes = _axes(titles, camera, box, style)
    if lifting.plane is None:
        everywhere = np.ones(surface.shape[:2], np.bool_)
        shapes += half_space(everywhere, np.ones(len(points), np.bool_), style.palette.faint)
    else:
        w, b = lifting.plane[0] * half_size, lifting.plane[1] + float(lifting.plane[0] @ centre)
        near = int(w @ camera.to_viewer > 0)  # the class whose half-space faces the viewer
        node_sides, point_sides = surface @ w + b >= 0, coords @ w + b >= 0
        shapes += half_space(node_sides != near, point_sides != near, style.class_colour(1 - near))
        shapes += _planes(w, b, camera, style) + _intersection(
            surface, w, b, lifting.kind, camera, style
        )
        shapes += half_space(node_sides == near, point_sides == near, style.class_colour(near))
    selected_coords = (lifting.coordinates[sampled(selected)] - centre) / half_size
    if len(selected_coords) == 1:
        stem = camera.pixels(np.array([selected_coords[0], (*selected_coords[0, :2], -1)])).reshape(
            1, 4
        )
        shapes.append(Segments(stem, style.pen(style.palette.accent, 1.3, 2, 2)))
    shapes.append(halos(camera.pixels(selected_coords), style))
    return Sketch(
        shapes, lambda: np.tile(camera.pixels((lifting.coordinates - centre) / half_size), 2)
    )


def _bounds(lifting: Lifting) -> tuple[Floats, Floats]:
    """The centre and half-size of a bounding box of the points and the surface near them."""
    low, high = lifting.ends.copy()
    nodes = lifting.surface.reshape(-1, 3)
    if lifting.kind is not LiftKind.PRODUCTS:
        low[:2], high[:2] = nodes[0, :2], nodes[-1, :2]
        # Where the surface goes far beyond the points, as a paraboloid does, cut it off.
        overshoot = (high[2] - low[2]) / 3
        low[2] = max(min(low[2], nodes[:, 2].min()), low[2] - overshoot)
        if lifting.kind is LiftKind.SCORE:
            high[2] = min(max(high[2], nodes[:, 2].max()), high[2] + overshoot)
    half_size = (high - low) * (0.5 + _PADDING / 2)
    return (low + high) / 2, np.where(half_size > 1e-12 * np.abs(high), half_size, 1 + np.abs(high))


def _axes(titles: tuple[str, ...], camera: _Camera, box: Box, style: Style) -> list[Shape]:
    """The axes: the cube's floor and one vertical edge, with the three titles."""
    palette, font, floor = style.palette, style.font, camera.pixels(_FLOOR)
    pen = style.pen(palette.faint, 0.8, opacity=0.7)
    foot = _FLOOR[floor[:, 0].argmin()]
    vertical = camera.pixels(np.array([foot, foot * (1, 1, -1)]))
    shapes: list[Shape] = [
        Polygon(floor, palette.grid, 0.5),
        outline(floor, pen),
        Segments(vertical.reshape(1, 4), pen),
    ]
    if (length := math.dist(*vertical)) > 4 * font:
        x, y = vertical.mean(axis=0)
        shapes.append(
            Text(x - 0.9 * font, y, shortened(titles[2], length, style), palette.ink, font, -90)
        )
    for axis, title in enumerate(titles[:2]):
        nearest = np.array([0.0, 0, -1])
        nearest[1 - axis] = 1 if camera.to_viewer[1 - axis] > 1e-9 else -1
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
    """The surface as a wireframe, through only the nodes where `is_wanted` is set."""
    step, shapes = max(1, len(surface) // (_MESH_LINES - 1)), list[Shape]()
    for nodes, wanted in ((surface, is_wanted), (surface.transpose(1, 0, 2), is_wanted.T)):
        for line, is_own in zip(nodes[::step], wanted[::step], strict=True):
            shapes += _pieces(line, is_own, camera, pen)
    return shapes


def _pieces(line: Floats, is_wanted: Mask, camera: _Camera, pen: Pen) -> list[Shape]:
    """The runs of a 3D polyline whose vertices are wanted and lie in the cube."""
    is_drawn = is_wanted & (np.abs(line) <= 1 + 1e-9).all(axis=1)
    changes = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False)).reshape(-1, 2)
    return [
        Curve(camera.pixels(line[start:stop]), pen) for start, stop in changes if stop - start > 1
    ]


def _planes(w: Floats, b: float, camera: _Camera, style: Style) -> list[Shape]:
    """The sections of the cube by the planes w·x + b = −1, +1 and 0."""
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


def _intersection(
    surface: Floats, w: Floats, b: float, kind: LiftKind, camera: _Camera, style: Style
) -> list[Shape]:
    """The curve where the plane meets the surface, which is the main picture's boundary.

    If the floor's axes are the features, the curve is also projected onto the floor.
    """
    count, shapes = len(surface), list[Shape]()
    nodes = np.arange(count, dtype=np.float64)
    for curve in Contours(nodes, nodes, surface @ w + b).at(0):
        # Each vertex of a contour lies on a grid edge, so interpolate between its two nodes.
        first, second = (side(curve.round(9)).astype(np.intp) for side in (np.floor, np.ceil))
        start, end = surface[first[:, 1], first[:, 0]], surface[second[:, 1], second[:, 0]]
        line = start + (end - start) * (curve - first).max(axis=1, keepdims=True)
        whole = np.ones(len(line), np.bool_)
        shapes += _pieces(line, whole, camera, style.boundary_pen)
        if kind is not LiftKind.PRODUCTS:
            shadow = line * (1, 1, 0) - (0, 0, 1)
            shapes += _pieces(
                shadow, whole, camera, style.pen(style.palette.faint, 1.2, opacity=0.6)
            )
    return shapes
