"""Among several classes: where each wins the vote, and the borders between them."""

import math

import numpy as np

from svmdesk.drawing.curves import grid_scores
from svmdesk.drawing.field import grid_over, nodes_of, trace
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Curve, Region, Shape
from svmdesk.drawing.style import Layer
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Codes, Floats
from svmdesk.model.learning.kernel_machine import KernelMachine

_FINEST_STEP = 5.0  # pixels
_MOST_SCORES = 2e6  # with many pairs, the grid is coarser
_MOST_PAIRS_ON_A_GRID = 45
_TINT = 0.1


def vote_regions(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The tints, and the borders."""
    figure, view, style = scene.figure, scene.view, scene.style
    rule = figure.analysis.rule
    if rule is None or scene.machine is not None or not figure.plane.shows_features:
        return [], []

    def winners(pixels: Floats) -> Codes:
        return rule.vote(rule.pair_scores(view.places(pixels) @ figure.plane.axes.T))

    cost = len(rule.machines) if rule.kernel is None else len(rule.machines) + len(rule.support) / 8
    scores = view.box.width * view.box.height * cost
    across, down = grid_over(view.box, max(_FINEST_STEP, math.sqrt(scores / _MOST_SCORES)))
    if rule.kernel is None or len(rule.machines) > _MOST_PAIRS_ON_A_GRID:
        grid = winners(nodes_of(across, down))
    else:
        grids = [_grid_of(machine, view, across, down) for machine in rule.kernel_machines]
        grid = rule.vote(np.column_stack(grids))
    grid = grid.reshape(len(down), len(across))
    regions = trace(across, down, grid, winners, list(np.eye(len(rule.classes), dtype=np.bool_)))
    tints, borders = list[Shape](), list[Shape]()
    for place, rings in enumerate(regions):
        if style.shows(Layer.SIDES) and rings:
            tints.append(Region(rings, style.class_colour(place), _TINT))
        if style.shows(Layer.BOUNDARY):
            borders += [Curve(ring, style.border_pen) for ring in rings]
    return tints, borders


def _grid_of(machine: KernelMachine, view: Viewport, across: Floats, down: Floats) -> Floats:
    if not machine.has_boundary:
        return np.full(len(across) * len(down), machine.b)
    return grid_scores(machine.expansion, machine.encoder, view, across, down).ravel()
