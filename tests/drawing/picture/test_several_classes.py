"""The picture of three or more classes."""

import numpy as np
import pytest
from analyses import analysis_of
from datasets import blobs, blobs_csv
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF, Qt
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.plot import plot
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.looks import looks_of
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Region
from svmdesk.drawing.shapes.style import DARK, LIGHT, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.drawing.tikz import estimate_width


def drawn(analysis, kind):
    figure = figure_of(analysis)
    view = Viewport(figure.ranges, Box(0, 0, 800, 600))
    scene = Scene(figure, view, Style(LIGHT, estimate_width))
    return scene, [shape for shape in plot(scene) if isinstance(shape, kind)]


def contains(region, pixel):
    rings = (QPolygonF([QPointF(*corner) for corner in ring]) for ring in region.rings)
    return sum(ring.containsPoint(QPointF(*pixel), Qt.FillRule.OddEvenFill) for ring in rings) % 2


@pytest.mark.parametrize("features", [1, 2])
def test_each_region_is_tinted_by_the_class_that_wins_the_vote(features):
    X, y = blobs(np.random.default_rng(1), 120, features, 4, 4)
    scene, regions = drawn(analysis_of(blobs_csv(X, y)), Region)
    pixels = np.random.default_rng(0).uniform(0, [800, 600], (150, 2))
    model = SVC(kernel="linear", tol=1e-9, break_ties=True).fit(X, y)
    expected = model.predict(scene.view.coordinates(pixels)[:, :features])
    tints = [[region.colour for region in regions if contains(region, pixel)] for pixel in pixels]
    assert tints == [[scene.style.class_colour(place)] for place in expected]


def test_a_border_lies_on_the_line_between_its_classes():
    text = "x,z,class\n0,0,a\n4,0,b\n0,4,c\n"  # the borders are x = 2, z = 2 and x = z
    scene, borders = drawn(analysis_of(text, hard=True), Curve)
    places = scene.view.coordinates(np.concatenate([border.pixels for border in borders]))
    x, z = places[scene.view.contains(places)].T
    off = np.min([abs(x - 2), abs(z - 2), abs(x - z)], axis=0)
    assert len(off) > 6
    assert off.max() * scene.view.scale[0] < 0.2  # pixels


def test_the_projection_is_fishers_and_misclassified_rows_are_crossed():
    X, y = blobs(np.random.default_rng(2), 200, 6, 4)
    X *= [1, 100, 1, 0.01, 1, 1]
    analysis = analysis_of(blobs_csv(X, y), standardize=True)
    scene, marks = drawn(analysis, Markers)
    assert scene.figure.plane.kind is PlaneKind.DISCRIMINANT
    assert "separates the classes" in scene.figure.plane.titles[0]
    expected = LinearDiscriminantAnalysis().fit_transform(X, y)
    for ours, theirs in zip(scene.figure.cloud.coordinates.T, expected.T, strict=False):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) > 0.999
    crossed = np.concatenate([each.pixels for each in marks if each.symbol.inner == "cross"])
    wrong = scene.pixels[analysis.classifier.training_classes != y]
    assert sorted(crossed.tolist()) == sorted(wrong.tolist())


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_fifty_classes_have_fifty_colours_and_neighbours_differ_in_shape(palette):
    looks = list(looks_of([f"class {k}" for k in range(50)]).values())
    assert len({palette.colour(look.hue) for look in looks}) == 50
    assert len({look.form for look in looks[:11]}) == 11


@pytest.mark.parametrize("names", [["Red", "Blue"], ["other", "GREEN", "blue", "red"]])
def test_a_class_named_for_a_colour_has_it(names):
    text = "x,class\n" + "".join(f"{place},{name}\n" for place, name in enumerate(names))
    scene, _ = drawn(analysis_of(text), Markers)
    colours = {
        name.lower(): scene.style.class_colour(k) for k, name in enumerate(scene.figure.class_names)
    }
    assert len(set(colours.values())) == len(names)
    for channel, name in enumerate(["red", "green", "blue"]):
        assert name not in colours or np.argmax(list(bytes.fromhex(colours[name][1:]))) == channel


@pytest.mark.parametrize(("new", "changed"), [("oak", []), ("Green", ["c"]), ("red", [])])
def test_a_new_class_restyles_only_the_class_whose_colour_it_takes(new, changed):
    before, after = looks_of(list("abcde")), looks_of([*"abcde", new])
    assert [name for name in before if before[name] != after[name]] == changed
    assert len({look.hue for look in after.values()}) == 6
