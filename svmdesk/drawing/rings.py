"""The rings of the support vectors: all of them, or as many as leave the points in sight."""

import numpy as np

from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Marks, Shape
from svmdesk.drawing.style import RING, Layer
from svmdesk.model.arrays import Floats, Indices

_MOST_CLASHES = 12  # rings that lie on another
_MOST_RINGS = 400
_SAME_PLACE = 2  # pixels
_COVERED = 0.42  # diameters, that labels keep from a ring's centre
_SIZES = 24  # of rings that show α


def rings(scene: Scene) -> list[Shape]:
    """In a crowd only filled marks get one, as a hollow mark is a support vector anyway."""
    machine, style = scene.machine, scene.style
    shows_alpha = style.shows(Layer.ALPHA_RINGS)
    if machine is None or not machine.has_boundary:
        return []
    if not (shows_alpha or style.shows(Layer.SUPPORT)):
        return []
    alpha, diameter = machine.solution.alpha[scene.points], RING * scene.size * style.zoom
    ringed = np.flatnonzero(alpha)
    if _is_crowd(scene.pixels[ringed], diameter):
        scene.thinned.append("rings")
        if shows_alpha:
            ringed, diameter = ringed[np.argsort(-alpha[ringed], kind="stable")], 2 * diameter
        else:
            ringed = ringed[machine.solution.slack[scene.points[ringed]] == 0]
        ringed = ringed[_first_in_each_cell(scene.pixels[ringed], diameter)]
    pixels = scene.pixels[ringed]
    if not shows_alpha:
        circles = [Marks(pixels, style.ring(scene.size))]
    else:
        steps = np.ceil(_SIZES * alpha[ringed] / machine.solution.alpha.max())
        circles = [
            Marks(pixels[steps == step], style.alpha_ring(scene.size, step / _SIZES))
            for step in np.unique(steps).tolist()
        ]
    for marks in circles:
        grid, reach = scene.labels.grid, _COVERED * marks.symbol.size
        area = grid.grown(grid.spots(marks.places), reach, reach)
        scene.labels.avoid_area(area, strictly=True)
    return list(circles)


def ring_radius(scene: Scene, point: int) -> float:
    """In pixels, for a support vector."""
    style, machine = scene.style, scene.machine
    if machine is None or not style.shows(Layer.ALPHA_RINGS):
        return RING * scene.size * style.zoom / 2
    alpha = machine.solution.alpha
    return style.alpha_ring(scene.size, alpha[point] / alpha.max()).size / 2


def _is_crowd(pixels: Floats, diameter: float) -> bool:
    """Equal points do not make one, as no zoom would part them."""
    if len(pixels) <= _MOST_CLASHES:
        return False
    places = len(set(_cells(pixels, _SAME_PLACE).tolist()))
    if places > _MOST_RINGS:
        return True
    return places - len(set(_cells(pixels, diameter).tolist())) > _MOST_CLASHES


def _first_in_each_cell(pixels: Floats, side: float) -> Indices:
    return np.unique(_cells(pixels, side), return_index=True)[1]


def _cells(pixels: Floats, side: float) -> Floats:
    return np.floor(pixels / side) @ (1.0, 65536.0)
