"""Draws a regression on two features as filled contours, in the colours of the points' labels."""

from itertools import pairwise

import numpy as np

from svmdesk.drawing.picture.layers.curves import (
    ContourLine,
    KernelShapes,
    grid_step,
    keep_labels_off,
    machine_grid_scores,
)
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.contours import Contours, grid_over
from svmdesk.drawing.shapes.primitives import Curve, Region, Shape
from svmdesk.drawing.shapes.style import Layer
from svmdesk.phrasing.notation import number

_TINT = 0.3  # pale enough that a point shows on the colour of its own value
_MOST_LABELS = 6


def value_contours(scene: Scene) -> KernelShapes:
    """A band for each bin of the figure's scale, and a contour line between each two."""
    figure, machine, view, style = scene.figure, scene.machine, scene.view, scene.style
    if machine is None or figure.scale is None or figure.plane.kind is not PlaneKind.PLAIN:
        return KernelShapes([], [])
    xs, ys = grid_over(view.box, 1.5 * grid_step(machine, view))
    contours = Contours(xs, ys, machine_grid_scores(machine, view, xs, ys))
    values = figure.scale.edges[1:-1]
    scores = np.nan_to_num(figure.estimate.in_score_units(np.array(values)), nan=-np.inf).tolist()
    tints, levels = list[Shape](), list[ContourLine]()
    if style.shows(Layer.SIDES):
        tints += [
            Region(contours.between(low, high), style.class_colour(index), _TINT)
            for index, (low, high) in enumerate(pairwise([-np.inf, *scores, np.inf]))
        ]
    if style.shows(Layer.BOUNDARY):
        levels += [
            ContourLine(number(value, 14), style.contour_pen, pieces)
            for value, score in zip(values, scores, strict=True)
            if (pieces := contours.at(score))
        ]
    curves = [Curve(piece, level.pen) for level in levels for piece in level.pieces]
    labelled = levels[:: 1 + len(levels) // (_MOST_LABELS + 1)]
    keep_labels_off(scene, [piece for level in labelled for piece in level.pieces])
    return KernelShapes(tints, list(curves), labelled)
