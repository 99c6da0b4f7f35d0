"""Draws the points, their labels, and the proof that two classes overlap."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.data.wording import shortened
from svmdesk.drawing.picture.cloud import Cloud
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.drawing.picture.scene import Scene, marker_size
from svmdesk.drawing.shapes.label_placement import around
from svmdesk.drawing.shapes.primitives import Markers, Polygon, Segments, Shape, Symbol, outline
from svmdesk.drawing.shapes.style import RING, Layer, Style
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.sides import SlackState

_MAX_NUMBERS = 30  # more points than this are not numbered
_MAX_FAINT_MARKERS = 1500
_MIN_CLASSES_TO_NAME = 5  # from this many classes on, each is named in the plot
_MAX_NAME_LENGTH = 16  # characters


def density_images(scene: Scene) -> list[Shape]:
    """The density images that replace the markers when too many points are visible."""
    is_shown = scene.is_dense and scene.style.shows(Layer.POINTS)
    return scene.figure.cloud.density_images(scene.view, scene.style) if is_shown else []


def markers(scene: Scene) -> list[Shape]:
    """The points' markers, as one shape for each combination of class and state."""
    style, points, shapes = scene.style, scene.points, list[Shape]()
    if style.shows(Layer.POINTS):
        count = len(style.looks)
        groups = count * scene.states + scene.figure.cloud.membership[points]
        for group in np.flatnonzero(np.bincount(groups)).tolist():
            state, class_index = divmod(group, count)
            shapes.append(
                Markers(
                    scene.pixels[groups == group],
                    style.point_marker(class_index, state, scene.size),
                )
            )
    return shapes


def other_class_markers(scene: Scene) -> list[Shape]:
    """Faint markers for the classes outside the shown pair."""
    cloud, analysis = scene.figure.others, scene.figure.analysis
    if cloud is None or not scene.style.shows(Layer.OTHER_CLASSES):
        return []
    looks = class_looks(analysis)
    return [
        Markers(
            pixels,
            scene.style.faint_marker(
                looks[analysis.all_points.classification.classes[class_index]], size
            ),
        )
        for class_index, pixels, size in _by_class(scene, cloud, _MAX_FAINT_MARKERS, 0.8)
    ]


def predicted_markers(scene: Scene) -> list[Shape]:
    """Markers for the new rows, coloured by their prediction."""
    cloud = scene.figure.predicted
    if cloud is None or not scene.style.shows(Layer.PREDICTED):
        return []
    return [
        Markers(pixels, predicted_symbol(scene.figure, scene.style, class_index, size))
        for class_index, pixels, size in _by_class(scene, cloud, scene.max_markers, 1.1)
    ]


def predicted_symbol(figure: Figure, style: Style, class_index: int, size: float) -> Symbol:
    """A new row's marker. An unusual row's has a cross, and a number's stands out from the rest."""
    symbol = style.predicted(class_index, size)
    if figure.finds_outliers and class_index == 0:
        return replace(symbol, size=1.3 * symbol.size, inner="cross")
    return replace(symbol, fill=style.palette.accent) if figure.plane.shows_label else symbol


def _by_class(
    scene: Scene, cloud: Cloud, max_count: int, scale: float
) -> Iterator[tuple[int, Floats, float]]:
    """Sample the cloud's visible points evenly, and yield (class index, pixels, marker size)."""
    points = cloud.visible(scene.view)
    points = points[:: 1 + len(points) // max_count]
    pixels, membership = scene.view.pixels(cloud.coordinates[points]), cloud.membership[points]
    for class_index in np.unique(membership).tolist():
        yield class_index, pixels[membership == class_index], scale * marker_size(len(points))


def name_classes(scene: Scene) -> None:
    """Write each class's name at its centre, if there are too many to tell apart by colour."""
    figure, style = scene.figure, scene.style
    if len(figure.class_names) < _MIN_CLASSES_TO_NAME or not style.shows(Layer.POINTS):
        return
    centres = scene.view.pixels(figure.cloud.centres).tolist()
    for name, (x, y) in zip(figure.class_names, centres, strict=True):
        anchors = [(x, y, 0.0, 0.0), *around(x, y, 4), *around(x, y, 14)]
        text = shortened(name, _MAX_NAME_LENGTH)
        scene.labels.beside(f" {text} ", style.palette.ink, anchors, insist=True)


def number_points(scene: Scene) -> None:
    """Label each point with its number, for question and solution sheets that refer to it."""
    data, style = scene.figure.analysis.points, scene.style
    if not scene.figure.is_numbered or data.count > _MAX_NUMBERS:
        return
    gap = (RING * scene.size / 2 + 1) * style.zoom
    for point, (x, y) in zip(scene.points.tolist(), scene.pixels.tolist(), strict=True):
        text, anchors = str(data.point_number(point)), around(x, y, gap)
        scene.labels.beside(text, style.palette.faint, anchors[4:] + anchors[:4], insist=True)


def overlap_proof(scene: Scene) -> list[Shape]:
    """Draw the proof of overlap: a few points of each class, and a point in both their hulls."""
    overlap, view, style = scene.figure.analysis.overlap, scene.view, scene.style
    if overlap is None:
        return []
    coords = scene.figure.cloud.coordinates[overlap.points]
    membership = scene.figure.cloud.membership[overlap.points]
    classes = np.unique(membership).tolist()
    pixels, is_visible, shapes = view.pixels(coords), view.contains(coords), list[Shape]()
    if (
        scene.figure.plane.kind is PlaneKind.PLAIN
        and scene.figure.analysis.document.settings.is_linear
    ):
        for class_index in classes:
            hull, colour = pixels[membership == class_index], style.class_colour(class_index)
            edges = outline(hull, style.pen(colour, 2))
            shapes.append(Polygon(view.clip_polygon(hull), colour, 0.15))
            shapes.append(Segments(view.clipped(edges.ends), edges.pen))
        one_side = membership == classes[0]
        shared, alarm = overlap.weights[one_side] @ pixels[one_side], style.palette.alarm
        scene.labels.avoid(pixels, 12 * style.zoom)
        sides = around(shared[0], shared[1], 17 * style.zoom)
        scene.labels.beside("in both hulls", alarm, sides, insist=True)
        shapes.append(Markers(shared[None], replace(style.predicted(1, 8), fill=alarm)))
    for class_index in classes:  # a density image gives these points no markers of their own
        shapes.append(
            Markers(
                pixels[is_visible & (membership == class_index)],
                style.point_marker(class_index, SlackState.FINE, scene.size),
            )
        )
    if is_visible.any():
        scene.drawn.add("proof")
    return [*shapes, Markers(pixels[is_visible], style.witness())]
