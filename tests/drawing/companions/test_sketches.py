"""The companion views draw each point at its value, and their texts do not overlap."""

from itertools import combinations

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import LI_HANG, XOR, ZAKI, arrays, gaussians

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.shapes.primitives import Box, Text
from svmdesk.drawing.shapes.style import LIGHT, Style

STYLE = Style(LIGHT, lambda text, size: 0.55 * size * len(text))
BOX = Box(0, 0, 400, 460)


def sketch_of(analysis, beside, box=BOX, selected=(), **view):
    chosen = np.array(selected, np.intp)
    return companion_sketch(
        figure_of(analysis), ViewState(beside=beside, **view), box, STYLE, chosen
    )


def text_of(sketch):
    return " ".join(shape.text for shape in sketch.shapes if isinstance(shape, Text))


def is_affine(pixels, values):
    slope, start = np.polyfit(values, pixels, 1)
    return abs(slope) > 10 and np.allclose(slope * values + start, pixels)


def test_the_dual_states_its_proof_in_fractions():
    text = text_of(sketch_of(analysis_of(LI_HANG, hard=True), "dual", selected=[2]))
    for part in ("Σαy = 1/4 − 1/4 = 0", "primal: ‖w‖²/2 = 1/4", "dual: Σα − ‖w‖²/2 = 1/4"):
        assert part in text
    assert "α > 0 y·f(x) = 1 2 points α = 0 y·f(x) ≥ 1 1 point" in text
    assert "α = 1/4 and y·f(x) = 1" in text


def test_bars_are_as_high_as_alpha_and_each_can_be_clicked():
    analysis = analysis_of(ZAKI)
    sketch = sketch_of(analysis, "dual")
    assert is_affine(sketch.extents[:, 1], analysis.machine.solution.alpha)
    middles = (sketch.extents[:, :2] + sketch.extents[:, 2:]) / 2
    assert [sketch.nearest(middle, 10) for middle in middles] == list(range(len(ZAKI)))


def test_in_a_short_box_the_text_is_beside_the_bars():
    sketch = sketch_of(analysis_of(ZAKI), "dual", Box(0, 0, 440, 220))
    assert "primal" in text_of(sketch)
    assert np.ptp(sketch.extents[:, 1]) > 120


def test_text_beside_the_bars_never_leaves_them_narrower_than_they_could_be_high():
    sketch = sketch_of(analysis_of(ZAKI), "dual", Box(0, 0, 410, 310))
    assert np.ptp(sketch.extents[:, 0]) > 250


def test_points_lie_on_the_hinge():
    X, y = arrays(ZAKI)
    margins = y * (X @ (5 / 6, 1 / 3) - 10 / 3)
    sketch = sketch_of(analysis_of(ZAKI), "loss")
    assert is_affine(sketch.extents[:, 0], margins)
    assert is_affine(sketch.extents[:, 1], np.maximum(0, 1 - margins))
    assert "Σξ = 17/3, total 0/1 = 2" in text_of(sketch)


def test_a_lift_seen_from_above_is_the_picture_itself():
    X, _ = arrays(ZAKI)
    sketch = sketch_of(analysis_of(ZAKI, kernel="rbf"), "lift", turn=(0.0, 90.0))
    assert is_affine(sketch.extents[:, 0], X[:, 0])
    assert is_affine(sketch.extents[:, 1], X[:, 1])
    assert np.corrcoef(sketch.extents[:, 1], X[:, 1])[0, 1] < 0  # pixels count downward


@pytest.mark.parametrize(
    ("settings", "remark"),
    [
        ({}, "Only an illustration: the linear machine has no lift"),
        ({"kernel": "poly", "degree": 1}, "Only an illustration: degree 1 has no lift"),
        ({"kernel": "poly", "coef0": 0.0}, "This is the kernel's own lift."),
        ({"kernel": "poly"}, "which has 6 dimensions"),
        ({"kernel": "rbf"}, "infinitely many"),
    ],
)
def test_a_lift_says_whether_it_is_the_kernels_feature_map(settings, remark):
    assert remark in text_of(sketch_of(analysis_of(ZAKI, **settings), "lift"))


@pytest.mark.parametrize(("inner", "title"), [(1, "curved part of −f"), (-1, "curved part of f")])
def test_the_height_of_a_bowl_is_named_with_its_sign(inner, title):
    rows = [(0, 0, inner), *((*point, -inner) for point in ((1, 0), (-1, 0), (0, 1), (0, -1)))]
    sketch = sketch_of(analysis_of(rows, kernel="poly", hard=True), "lift", turn=(0.0, 0.0))
    assert sketch.extents[:, 1].argmax() == 0  # the middle is lowest
    assert title in text_of(sketch)


def test_a_lift_without_a_plane_mentions_no_boundary():
    assert "boundary is a plane" in text_of(sketch_of(analysis_of(ZAKI), "lift"))
    assert "boundary" not in text_of(sketch_of(analysis_of(XOR, hard=True), "lift"))


def test_sums_over_a_selection_are_fractions_too():
    assert "Σα = 1/2" in text_of(sketch_of(analysis_of(LI_HANG, hard=True), "dual", BOX, [0, 1, 2]))
    all_points = range(len(ZAKI))
    assert "points: Σξ = 17/3" in text_of(sketch_of(analysis_of(ZAKI), "loss", BOX, all_points))


def test_balanced_bounds_on_alpha_are_labelled_c_i():
    text = text_of(sketch_of(analysis_of(LI_HANG, balanced=True, C=0.1), "dual"))
    assert all(part in text for part in ("Cᵢ = 0.15", "Cᵢ = 0.075", "α = Cᵢ"))
    assert "C = " not in text


def test_a_view_with_nothing_to_show_says_why():
    X, y = gaussians(np.random.default_rng(0), 30, 3)
    assert "not 3" in text_of(sketch_of(analysis_of(table_text(X, y)), "lift"))
    assert "No hard margin" in text_of(sketch_of(analysis_of(XOR, hard=True), "dual"))
    several = analysis_of(table_text(X, np.arange(30) % 3))
    assert "Click two classes" in text_of(sketch_of(several, "loss"))
    assert "primal" in text_of(sketch_of(several.with_pair(("0", "2")), "dual"))


@pytest.mark.parametrize("beside", ["dual", "loss", "lift"])
@pytest.mark.parametrize(
    ("count", "features", "scale", "settings"),
    [
        (12, 2, 1, {"C": 0.0}),
        (12, 1, 1, {"C": 1e6}),
        (12, 1, 1e-30, {"kernel": "rbf"}),
        (40, 2, 1e30, {"standardize": True, "kernel": "poly", "degree": 5}),
        (40, 2, 1e70, {"standardize": True}),
        (40, 2, 1, {"balanced": True, "C": 0.05}),
        (3000, 2, 1, {}),
    ],
)
def test_texts_stay_inside_the_box_and_do_not_overlap(beside, count, features, scale, settings):
    X, y = gaussians(np.random.default_rng(1), count, features, 1.5, positive_share=0.3)
    analysis = analysis_of(table_text(X * scale, y), **settings)
    for box in (Box(0, 0, 300, 420), Box(0, 0, 800, 700), Box(0, 0, 440, 220), Box(0, 0, 260, 170)):
        spans = []
        for text in sketch_of(analysis, beside, box, [1]).shapes:
            if isinstance(text, Text) and text.text and not text.angle:
                half = np.array([STYLE.measure(text.text, text.size), 0.9 * text.size]) / 2
                centre = np.array([text.x, text.y])
                spans.append((text.text, centre - half, centre + half))
        assert spans
        assert not [
            t for t, low, high in spans if min(low) < 0 or any(high > (box.width, box.height))
        ]
        assert not [
            (a[0], b[0]) for a, b in combinations(spans, 2) if all(a[1] < b[2]) and all(b[1] < a[2])
        ]
