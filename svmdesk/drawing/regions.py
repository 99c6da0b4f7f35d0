"""Among several classes: where each wins the vote, and the borders between them."""

import math

import numpy as np

from svmdesk.drawing.field import grid_over, nodes_of, trace
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Curve, Region, Shape
from svmdesk.drawing.style import Layer
from svmdesk.model.arrays import Codes, Floats

_FINEST_STEP = 5.0  # pixels
_MOST_SCORES = 2e6  # with many pairs, the grid is coarser
_TINT = 0.1


def vote_regions(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The tints, and the borders."""
    figure, view, style = scene.figure, scene.view, scene.style
    rule = figure.analysis.rule
    if rule is None or scene.machine is not None or not figure.plane.shows_features:
        return [], []

    def winners(pixels: Floats) -> Codes:
        return rule.vote(rule.pair_scores(view.places(pixels) @ figure.plane.axes.T))

    scores = view.box.width * view.box.height * len(rule.machines)
    across, down = grid_over(view.box, max(_FINEST_STEP, math.sqrt(scores / _MOST_SCORES)))
    grid = winners(nodes_of(across, down)).reshape(len(down), len(across))
    regions = trace(across, down, grid, winners, list(np.eye(len(rule.classes), dtype=np.bool_)))
    tints, borders = list[Shape](), list[Shape]()
    for place, rings in enumerate(regions):
        if style.shows(Layer.SIDES) and rings:
            tints.append(Region(rings, style.class_colour(place), _TINT))
        if style.shows(Layer.BOUNDARY):
            borders += [Curve(ring, style.border_pen) for ring in rings]
    return tints, borders
