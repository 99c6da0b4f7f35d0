"""Pin, the extra layers, and what exported figures hold."""

import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from datasets import ISLR, LI_HANG, csv_text
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.shapes.primitives import Curve, Markers, Polygon, Segments, Text
from svmdesk.drawing.shapes.style import LIGHT
from svmdesk.drawing.tikz import estimate_width, tikz_picture


def shown(user, kind):
    return [shape for shape in user.canvas.shapes() if isinstance(shape, kind)]


def texts(user):
    return [shape.text for shape in shown(user, Text)]


def places_on(user, pen):
    found = [shape.ends.reshape(-1, 2) for shape in shown(user, Segments) if shape.pen == pen]
    found += [shape.pixels for shape in shown(user, Curve) if shape.pen == pen]
    return user.canvas.visible_part().coordinates(np.concatenate([np.empty((0, 2)), *found]))


def exported(user, path):
    user.will_answer(path)
    user.do("Figure")
    return path


def svg_texts(path):
    return ["".join(node.itertext()) for node in ElementTree.parse(path).findall(".//{*}text")]


def test_a_pinned_line_stays_while_the_boundary_moves(user, tmp_path):
    user.drop(csv_text(LI_HANG))
    user.do("Pin")
    user.drag((3, 3), (2.5, 2))
    style = user.canvas.current_style()
    assert places_on(user, style.pinned_pen(0)).sum(axis=1) == pytest.approx([4, 4])
    assert places_on(user, style.boundary_pen).sum(axis=1) != pytest.approx([4, 4], abs=0.1)
    assert "pinned: C = 1" in texts(user)
    assert svg_texts(exported(user, tmp_path / "figure.svg")).count("C = 1") == 2  # with the legend
    user.do("Pin")
    assert not len(places_on(user, style.pinned_pen(0)))


def test_a_pinned_curve_survives_a_change_of_kernel_and_of_standardising(user):
    user.do("Moons")
    panel, style = user.window.model_panel, user.canvas.current_style()
    user.press(panel.standardize)
    before = user.machine
    user.do("Pin")
    user.press(panel.standardize)
    user.choose_kernel("Linear")
    ghost = places_on(user, style.pinned_pen(0))
    assert len(ghost) > 50
    assert before.scores(ghost) == pytest.approx(0, abs=0.01)


def test_a_projection_cannot_be_pinned(user):
    user.drop("a,b,c,y\n0,0,1,-1\n1,0,0,-1\n3,3,2,1\n4,3,5,1\n")
    assert not user.find("Pin").isEnabled()


def test_the_area_that_a_ring_gains_is_in_proportion_to_alpha(user):
    user.drop(csv_text([(0, 0, -1), (2, -1, 1), (2, 3, 1)]))  # α is 1/2, 3/8 and 1/8
    user.do("Ring sizes by α")
    rings = [
        marks for marks in shown(user, Markers) if marks.symbol.fill is None and len(marks.pixels)
    ]
    small, middle, large = (marks.symbol.size**2 for marks in rings)
    places = user.canvas.visible_part().coordinates(
        np.concatenate([marks.pixels for marks in rings])
    )
    assert places == pytest.approx(np.array([[2, 3], [2, -1], [0, 0]]))
    assert (large - middle) / (middle - small) == pytest.approx(1 / 2)


def test_a_selected_point_shows_its_projection_only_when_asked(user):
    user.drop(csv_text(ISLR))
    user.click((3, 4))
    assert not [text for text in texts(user) if text.startswith(("distance", "w·x/"))]
    user.do("Point panel")
    user.press(user.window.point_panel.draw)
    assert [text for text in texts(user) if text.startswith("distance")]


def test_a_support_vectors_term_is_drawn_and_the_probe_lists_the_terms(user):
    user.drop(csv_text([(0, 0, -1), (1, 0, 1)]))
    panel = user.window.model_panel
    user.choose_kernel("RBF")
    user.enter(panel.gamma.box, "4")
    user.click((1, 0))  # its α is C, as 1/(1 − exp(−4)) is more
    half = places_on(user, user.canvas.current_style().pen(LIGHT.accent, 1.2))
    assert "α·y·K = 1 here" in texts(user)
    assert np.hypot(*(half - (1, 0)).T) == pytest.approx(np.sqrt(np.log(2) / 4), abs=0.003)
    user.do("Point panel")
    user.enter(user.window.point_panel.coordinates, "0.75, 0")
    assert user.window.point_panel.reading.text().splitlines()[-2:] == [
        f"+{np.exp(-0.25):.3f}  point 2 (line 3), class 1",
        f"−{np.exp(-2.25):.3f}  point 1 (line 2), class -1",
    ]


def test_a_threshold_is_its_own_line_and_the_tint_follows_it(user):
    user.drop(csv_text(LI_HANG))  # w·x + b = (x1 + x2)/2 − 2
    user.workspace.change_settings("Change the threshold", threshold=0.5)
    user.settle()
    assert places_on(user, user.canvas.current_style().threshold_pen).sum(axis=1) == pytest.approx(
        [5, 5]
    )
    assert "threshold: w·x + b = 0.5" in texts(user)
    sides = {
        shape.colour: user.canvas.visible_part().coordinates(shape.corners).sum(axis=1)
        for shape in shown(user, Polygon)
    }
    assert (sides[LIGHT.positive].min(), sides[LIGHT.negative].max()) == pytest.approx((5, 5))


def test_curves_are_vectors_in_svg_pdf_and_tikz(user, tmp_path):
    user.do("Rings")
    svg = exported(user, tmp_path / "figure.svg")
    curves = ElementTree.parse(svg).findall(".//{*}polyline")
    assert sum(len(curve.get("points").split()) > 40 for curve in curves) == 3
    assert "<image" not in svg.read_text("utf-8")
    pdf = exported(user, tmp_path / "figure.pdf").read_bytes()
    streams = re.findall(rb"stream\r?\n(x.*?)endstream", pdf, re.DOTALL)
    content = b"".join(zlib.decompressobj().decompress(stream) for stream in streams)
    # Qt strokes the solid curve, and fills an outline for each dash of the other two.
    assert len(re.findall(rb"(?:[-\d. ]+ l\n){40,}(?:h\n)?S\n", content)) == 1
    assert content.count(b" l\n") > 1000
    assert b"/Subtype /Image" not in pdf
    tikz = tikz_picture(page_of(user.workspace.figure, ViewState(), estimate_width))
    assert sum(path.count("--") > 40 for path in re.findall(r"line join=round\][^;]*;", tikz)) == 3


def test_a_figure_states_its_settings(user, tmp_path):
    user.enter(user.window.model_panel.cost.box, "0.25")
    assert "Soft margin, C = 0.25" in svg_texts(exported(user, tmp_path / "soft.svg"))
    user.do("Rings")
    user.press(user.window.model_panel.hard)
    assert "Hard margin, K(x, z) = (x·z + 1)²" in svg_texts(exported(user, tmp_path / "hard.svg"))


def test_a_figure_has_the_size_and_the_parts_that_were_chosen(user, tmp_path):
    refusals = []

    def fill_in(dialog):
        dialog.sizes.setFocus()
        QTest.keyClick(dialog.sizes, Qt.Key.Key_End)
        for typed in ("1200x900", "12 x 9,5 cm"):
            dialog.own_size.selectAll()
            QTest.keyClicks(dialog.own_size, typed)
            refusals.append((dialog.problem.text(), dialog.save_button.isEnabled()))
        dialog.title.click()
        dialog.legend.click()
        dialog.save_button.click()

    user.will_answer(fill_in, tmp_path / "figure.png")
    user.do("Figure")
    assert refusals == [("A figure's sides must be from 7 to 60 cm long.", False), ("", True)]
    image = QImage(str(tmp_path / "figure.png"))
    per_cm = image.dotsPerMeterX() / 100
    assert (image.width() / per_cm, image.height() / per_cm) == pytest.approx((12, 9.5), abs=0.02)
    texts = svg_texts(exported(user, tmp_path / "figure.svg"))  # the choices are remembered
    assert "x₁" in texts
    assert not [text for text in texts if "margin" in text]
