"""The points, their names, and the proof that their classes overlap."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.drawing.cloud import Cloud
from svmdesk.drawing.figure import class_looks
from svmdesk.drawing.label_placement import around
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene, mark_size
from svmdesk.drawing.shapes import Marks, Polygon, Segments, Shape, outline
from svmdesk.drawing.style import RING, Layer
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.machine import State

_MOST_NUMBERS = 30
_MOST_FAINT_MARKS = 1500
_CLASSES_TO_NAME = 5
_LONGEST_NAME = 16


def density(scene: Scene) -> list[Shape]:
    is_shown = scene.is_dense and scene.style.shows(Layer.POINTS)
    return scene.figure.cloud.shading(scene.view, scene.style) if is_shown else []


def marks(scene: Scene) -> list[Shape]:
    style, points, shapes = scene.style, scene.points, list[Shape]()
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


def number_points(scene: Scene) -> None:
    """For a sheet, whose text names them."""
    data, style = scene.figure.analysis.points, scene.style
    if not scene.figure.is_numbered or data.count > _MOST_NUMBERS:
        return
    gap = (RING * scene.size / 2 + 1) * style.zoom
    for point, (x, y) in zip(scene.points.tolist(), scene.pixels.tolist(), strict=True):
        text, places = str(data.point_number(point)), around(x, y, gap)
        scene.labels.beside(text, style.palette.faint, places[4:] + places[:4], insist=True)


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
            shapes.append(Polygon(view.inside(hull), colour, 0.15))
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
