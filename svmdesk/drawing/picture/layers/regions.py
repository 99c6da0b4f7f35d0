"""Draws the decision regions of several classes: where each wins the one-vs-one vote."""

import math

import numpy as np

from svmdesk.drawing.picture.layers.curves import machine_grid_scores
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.contours import grid_nodes, grid_over, trace_regions
from svmdesk.drawing.shapes.primitives import Curve, Region, Shape
from svmdesk.drawing.shapes.style import Layer
from svmdesk.model.arrays import Codes, Floats

_MIN_STEP = 5.0  # pixels
_MAX_SCORES = 2e6  # limits the work: with many pairs, the grid gets coarser
# Up to this many kernel machines are each evaluated with `grid_scores`.
_MAX_PAIRS_ON_A_GRID = 45
_EXTRA_TINT = 0.04  # many regions are harder to tell apart than two


def vote_regions(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The tinted regions and their borders, as two lists of shapes."""
    figure, view, style = scene.figure, scene.view, scene.style
    rule = figure.analysis.rule
    if rule is None or scene.machine is not None or not figure.plane.shows_features:
        return [], []

    def winners(pixels: Floats) -> Codes:
        return rule.vote(rule.pair_scores(view.coordinates(pixels) @ figure.plane.axes.T))

    cost = len(rule.machines) if rule.kernel is None else len(rule.machines) + len(rule.support) / 8
    scores = view.box.width * view.box.height * cost
    xs, ys = grid_over(view.box, max(_MIN_STEP, math.sqrt(scores / _MAX_SCORES)))
    if rule.kernel is None or len(rule.machines) > _MAX_PAIRS_ON_A_GRID:
        grid = winners(grid_nodes(xs, ys))
    else:
        grids = [
            machine_grid_scores(machine, view, xs, ys).ravel() for machine in rule.kernel_machines
        ]
        grid = rule.vote(np.column_stack(grids))
    grid = grid.reshape(len(ys), len(xs))
    regions = trace_regions(xs, ys, grid, winners, list(np.eye(len(rule.classes), dtype=np.bool_)))
    tints, borders = list[Shape](), list[Shape]()
    for class_index, rings in enumerate(regions):
        if style.shows(Layer.SIDES) and rings:
            tint = style.palette.tint + _EXTRA_TINT
            tints.append(Region(rings, style.class_colour(class_index), tint))
        if style.shows(Layer.BOUNDARY):
            borders += [Curve(ring, style.border_pen) for ring in rings]
    return tints, borders
