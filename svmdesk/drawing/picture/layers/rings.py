"""Draws rings around the support vectors, leaving some out if they would hide the points."""

import numpy as np

from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Markers, Shape
from svmdesk.drawing.shapes.style import RING, Layer
from svmdesk.model.arrays import Floats, Indices

_MAX_OVERLAPS = 12  # with more overlapping rings than this, some are left out
_MAX_RINGS = 400
_COINCIDENT = 2  # pixels; points in one cell of this size count as one
_LABEL_CLEARANCE = 0.42  # labels stay this many diameters away from a ring's centre
_ALPHA_SIZES = 24  # number of different sizes for rings that show α


def rings(scene: Scene) -> list[Shape]:
    """The rings of the visible support vectors.

    If they are crowded, at most one is kept in each ring-sized cell. Points with slack then get
    none, as their markers already show that they are support vectors. If ring sizes show α,
    each cell keeps its largest α instead.
    """
    machine, style = scene.machine, scene.style
    shows_alpha = style.shows(Layer.ALPHA_RINGS)
    if machine is None or not machine.has_boundary:
        return []
    if not (shows_alpha or style.shows(Layer.SUPPORT)):
        return []
    alpha, diameter = np.abs(machine.beta[scene.points]), RING * scene.size * style.zoom
    ringed = np.flatnonzero(alpha)
    if _are_crowded(scene.pixels[ringed], diameter):
        scene.thinned.append("rings")
        if shows_alpha:
            ringed, diameter = ringed[np.argsort(-alpha[ringed], kind="stable")], 2 * diameter
        else:
            ringed = ringed[machine.slack[scene.points[ringed]] == 0]
        ringed = ringed[_first_in_each_cell(scene.pixels[ringed], diameter)]
    pixels = scene.pixels[ringed]
    if len(pixels):
        scene.drawn.add("rings")
    if not shows_alpha:
        circles = [Markers(pixels, style.ring(scene.size))]
    else:
        steps = np.ceil(_ALPHA_SIZES * alpha[ringed] / machine.solution.alpha.max())
        circles = [
            Markers(pixels[steps == step], style.alpha_ring(scene.size, step / _ALPHA_SIZES))
            for step in np.unique(steps).tolist()
        ]
    for circle in circles:
        grid, radius = scene.labels.grid, _LABEL_CLEARANCE * circle.symbol.size
        cells = grid.dilated(grid.cells_at(circle.pixels), radius, radius)
        scene.labels.avoid_cells(cells, strictly=True)
    return list(circles)


def ring_radius(scene: Scene, point: int) -> float:
    """The radius in pixels of the ring around the support vector with this index."""
    style, machine = scene.style, scene.machine
    if machine is None or not style.shows(Layer.ALPHA_RINGS):
        return RING * scene.size * style.zoom / 2
    share = abs(machine.beta[point]) / (machine.solution.alpha.max() or 1)
    return style.alpha_ring(scene.size, share).size / 2


def _are_crowded(pixels: Floats, diameter: float) -> bool:
    """Whether too many rings overlap. Coincident points count once, as no zoom separates them."""
    if len(pixels) <= _MAX_OVERLAPS:
        return False
    distinct = len(set(_cells(pixels, _COINCIDENT).tolist()))
    if distinct > _MAX_RINGS:
        return True
    return distinct - len(set(_cells(pixels, diameter).tolist())) > _MAX_OVERLAPS


def _first_in_each_cell(pixels: Floats, side: float) -> Indices:
    return np.unique(_cells(pixels, side), return_index=True)[1]


def _cells(pixels: Floats, side: float) -> Floats:
    """For each pixel, a number that identifies its cell in a square grid."""
    return np.floor(pixels / side) @ (1.0, 65536.0)
