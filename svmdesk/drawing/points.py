"""The points, their slacks, and the proof that their classes overlap."""

from dataclasses import replace

import numpy as np

from svmdesk.drawing.label_placement import around
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene, mark_size
from svmdesk.drawing.shapes import Marks, Polygon, Segments, Shape, outline
from svmdesk.drawing.style import Layer
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.machine import State
from svmdesk.phrasing.notation import number

_MOST_LABELS = 60
_FEW_SLACKS = 80


def density(scene: Scene) -> list[Shape]:
    is_shown = scene.is_dense and scene.style.shows(Layer.POINTS)
    return scene.figure.cloud.shading(scene.view, scene.style) if is_shown else []


def marks(scene: Scene) -> list[Shape]:
    style, machine, points, shapes = scene.style, scene.machine, scene.points, list[Shape]()
    if machine is not None and machine.has_line and style.shows(Layer.SUPPORT):
        shapes.append(
            Marks(scene.pixels[machine.solution.alpha[points] > 0], style.ring(scene.size))
        )
    if style.shows(Layer.POINTS):
        states = np.zeros(len(points)) if machine is None else machine.states[points]
        kinds = 2 * states + (scene.figure.cloud.signs[points] > 0)
        for kind in range(2 * len(State)):
            if (members := kinds == kind).any():
                symbol = style.point(1 if kind % 2 else -1, kind // 2, scene.size)
                shapes.append(Marks(scene.pixels[members], symbol))
    return shapes


def predicted(scene: Scene) -> list[Shape]:
    cloud = scene.figure.predicted
    if cloud is None or not scene.style.shows(Layer.PREDICTED):
        return []
    points = cloud.visible(scene.view)
    points = points[:: 1 + len(points) // scene.most_marks]
    pixels, size = scene.view.pixels(cloud.places[points]), 1.1 * mark_size(len(points))
    signs = cloud.signs[points]
    return [Marks(pixels[signs == sign], scene.style.predicted(sign, size)) for sign in (1, -1)]


def slacks(scene: Scene) -> list[Shape]:
    style, line, shapes = scene.style, scene.figure.line, list[Shape]()
    if scene.machine is None or line is None or scene.is_dense:
        return shapes
    has_slack = scene.machine.solution.slack[scene.points] > 0
    points, starts, w = scene.points[has_slack], scene.pixels[has_slack], line[0]
    slack = scene.machine.solution.slack[points]
    steps = np.outer(slack * scene.figure.cloud.signs[points], scene.view.to_margin(w))
    if style.shows(Layer.SLACKS):
        few = len(points) <= _FEW_SLACKS
        width, opacity = (1.4, 0.9) if few else (1 / style.zoom, min(0.3, 90 / len(points)))
        for members, colour in (
            (slack <= 1, style.palette.faint),
            (slack > 1, style.palette.alarm),
        ):
            ends = scene.view.clipped(np.hstack([starts, starts + steps])[members])
            shapes.append(Segments(ends, style.pen(colour, width, opacity=opacity)))
            for segment in ends if few else ():
                scene.labels.avoid_line(segment.reshape(2, 2))
    if style.shows(Layer.SLACK_LABELS):
        shapes.append(_label_slacks(scene, points, slack, np.hstack([starts, steps])))
    return shapes


def _label_slacks(scene: Scene, points: Indices, slack: Floats, rays: Floats) -> Segments:
    """Label the largest slacks that have room. Returns the leaders from points to labels."""
    style, palette = scene.style, scene.style.palette
    gap, leaders = (scene.size + 7) * style.zoom, []
    roomy = scene.labels.have_room(rays[:, :2], gap, "ξ = 1.5")
    tries = _MOST_LABELS // 4 if scene.is_crowded else _MOST_LABELS
    for place in roomy[np.argsort(-slack[roomy], kind="stable")[:tries]].tolist():
        x, y, dx, dy = rays[place].tolist()
        # The side away from the segment comes first.
        sides = sorted(around(x, y, gap), key=lambda side: side[2] * dx + side[3] * dy)
        text = f"ξ = {_slack_text(scene, int(points[place]), slack[place])}"
        colour = palette.alarm if slack[place] > 1 else palette.faint
        if anchor := scene.labels.beside(text, colour, sides):
            leaders.append((x, y, *anchor))
    return Segments(np.reshape(leaders, (-1, 4)), style.pen(palette.faint, 0.8, 1.5, 1.5))


def _slack_text(scene: Scene, point: int, value: float) -> str:
    exact = scene.figure.analysis.exact
    if exact is not None and (fraction := 1 - exact.margins[point]).denominator <= 12:
        return number(fraction)
    # Enough digits that a slack near 1 does not look like a point on the boundary.
    return next(t for n in range(3, 18) if (t := number(value, n)) != "1" or value == 1)


def witness(scene: Scene) -> list[Shape]:
    """Each class's few points with their hull, and the place that both hulls hold."""
    overlap, view, style = scene.figure.analysis.overlap, scene.view, scene.style
    if overlap is None:
        return []
    places, signs = (
        scene.figure.cloud.places[overlap.points],
        scene.figure.cloud.signs[overlap.points],
    )
    pixels, seen, shapes = view.pixels(places), view.holds(places), list[Shape]()
    if scene.figure.plane.kind is Kind.PLAIN:
        for sign in (1, -1):
            hull, colour = pixels[signs == sign], style.class_colour(sign)
            edges = outline(hull, style.pen(colour, 2))
            shapes.append(Polygon(hull.clip(-3e3, 5e3), colour, 0.15))
            shapes.append(Segments(view.clipped(edges.ends), edges.pen))
        shared, alarm = overlap.weights[signs > 0] @ pixels[signs > 0], style.palette.alarm
        scene.labels.avoid(pixels, 12 * style.zoom)
        sides = around(shared[0], shared[1], 17 * style.zoom)
        scene.labels.beside("in both hulls", alarm, sides, insist=True)
        shapes.append(Marks(shared[None], replace(style.predicted(1, 8), fill=alarm)))
    for sign in (1, -1):  # in a density they have no marks otherwise
        shapes.append(
            Marks(pixels[seen & (signs == sign)], style.point(sign, State.FINE, scene.size))
        )
    return [*shapes, Marks(pixels[seen], style.witness())]
