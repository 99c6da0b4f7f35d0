"""The points, their slacks, and the proof that their classes overlap."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.drawing.cloud import Cloud
from svmdesk.drawing.figure import class_looks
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
_MOST_FAINT_MARKS = 1500
_CLASSES_TO_NAME = 5
_LONGEST_NAME = 16


def density(scene: Scene) -> list[Shape]:
    is_shown = scene.is_dense and scene.style.shows(Layer.POINTS)
    return scene.figure.cloud.shading(scene.view, scene.style) if is_shown else []


def marks(scene: Scene) -> list[Shape]:
    style, machine, points, shapes = scene.style, scene.machine, scene.points, list[Shape]()
    if machine is not None and machine.has_boundary and style.shows(Layer.SUPPORT):
        shapes.append(
            Marks(scene.pixels[machine.solution.alpha[points] > 0], style.ring(scene.size))
        )
    if style.shows(Layer.POINTS):
        count = len(style.looks)
        kinds = count * _states(scene) + scene.figure.cloud.membership[points]
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            state, place = divmod(kind, count)
            shapes.append(Marks(scene.pixels[kinds == kind], style.point(place, state, scene.size)))
    return shapes


def _states(scene: Scene) -> Indices:
    """Among several classes, a point is either fine or misclassified by the vote."""
    rule, points = scene.figure.analysis.rule, scene.points
    if rule is None:
        return np.full(len(points), State.FINE)
    if scene.machine is not None:
        return scene.machine.states[points].astype(np.intp)
    is_right = rule.training_classes[points] == rule.points.membership[points]
    return np.where(is_right, State.FINE, State.MISCLASSIFIED)


def others(scene: Scene) -> list[Shape]:
    """The classes outside the pair, faintly."""
    cloud, analysis = scene.figure.others, scene.figure.analysis
    if cloud is None or not scene.style.shows(Layer.OTHER_CLASSES):
        return []
    looks = class_looks(analysis)
    return [
        Marks(pixels, scene.style.faint_mark(looks[analysis.everyone.classes[place]], size))
        for place, pixels, size in _by_class(scene, cloud, _MOST_FAINT_MARKS, 0.8)
    ]


def predicted(scene: Scene) -> list[Shape]:
    cloud = scene.figure.predicted
    if cloud is None or not scene.style.shows(Layer.PREDICTED):
        return []
    return [
        Marks(pixels, scene.style.predicted(place, size))
        for place, pixels, size in _by_class(scene, cloud, scene.most_marks, 1.1)
    ]


def _by_class(
    scene: Scene, cloud: Cloud, most: int, scale: float
) -> Iterator[tuple[int, Floats, float]]:
    """An even sample of the cloud's points in view: each class, its pixels and its marks' size."""
    points = cloud.visible(scene.view)
    points = points[:: 1 + len(points) // most]
    pixels, membership = scene.view.pixels(cloud.places[points]), cloud.membership[points]
    for place in np.unique(membership).tolist():
        yield place, pixels[membership == place], scale * mark_size(len(points))


def name_classes(scene: Scene) -> None:
    """So many classes cannot be told apart by the legend alone."""
    figure, style = scene.figure, scene.style
    if len(figure.class_names) < _CLASSES_TO_NAME or not style.shows(Layer.POINTS):
        return
    centres = scene.view.pixels(figure.cloud.centres).tolist()
    for name, (x, y) in zip(figure.class_names, centres, strict=True):
        places = [(x, y, 0.0, 0.0), *around(x, y, 4), *around(x, y, 14)]
        text = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        scene.labels.beside(f" {text} ", style.palette.ink, places, insist=True)


def slacks(scene: Scene) -> list[Shape]:
    style, line, shapes = scene.style, scene.figure.line, list[Shape]()
    if scene.machine is None or not scene.machine.has_boundary or scene.is_dense:
        return shapes
    has_slack = scene.machine.solution.slack[scene.points] > 0
    points, starts = scene.points[has_slack], scene.pixels[has_slack]
    slack = scene.machine.solution.slack[points]
    to_margin = np.zeros(2)  # between curves, a slack has no direction
    if line is not None:
        to_margin = scene.view.to_margin(line[0])
    elif scene.figure.plane.kind is Kind.GRAPH:
        to_margin = scene.view.scale * (0, -1)  # from the point's own y back to f(x)
    steps = np.outer(slack * scene.machine.points.y[points], to_margin)
    if style.shows(Layer.SLACKS) and to_margin.any():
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
    places = scene.figure.cloud.places[overlap.points]
    membership = scene.figure.cloud.membership[overlap.points]
    classes = np.unique(membership).tolist()
    pixels, seen, shapes = view.pixels(places), view.holds(places), list[Shape]()
    if scene.figure.plane.kind is Kind.PLAIN and scene.figure.analysis.document.settings.is_linear:
        for place in classes:
            hull, colour = pixels[membership == place], style.class_colour(place)
            edges = outline(hull, style.pen(colour, 2))
            shapes.append(Polygon(hull.clip(-3e3, 5e3), colour, 0.15))
            shapes.append(Segments(view.clipped(edges.ends), edges.pen))
        one_side = membership == classes[0]
        shared, alarm = overlap.weights[one_side] @ pixels[one_side], style.palette.alarm
        scene.labels.avoid(pixels, 12 * style.zoom)
        sides = around(shared[0], shared[1], 17 * style.zoom)
        scene.labels.beside("in both hulls", alarm, sides, insist=True)
        shapes.append(Marks(shared[None], replace(style.predicted(1, 8), fill=alarm)))
    for place in classes:  # in a density they have no marks otherwise
        shapes.append(
            Marks(pixels[seen & (membership == place)], style.point(place, State.FINE, scene.size))
        )
    return [*shapes, Marks(pixels[seen], style.witness())]
