"""The legend names what is drawn, and the marks stay legible."""

import colorsys

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import LI_HANG, gaussians
from pictures import Picture, distances_from_text

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.shapes.primitives import Clipped, Text
from svmdesk.drawing.shapes.style import DARK, LIGHT, Style
from svmdesk.drawing.tikz import estimate_width
from svmdesk.model.learning.sides import SlackState


def cloud(count, seed=0, **settings):
    return analysis_of(table_text(*gaussians(np.random.default_rng(seed), count, 2)), **settings)


def test_only_marks_that_are_in_view_are_listed():
    analysis = analysis_of(LI_HANG)  # (3, 3) and (4, 3) against (1, 1), without slack
    everything = ["y = +1", "y = −1", "boundary", "margin", "support vector"]
    assert list(Picture(analysis).legend()) == everything
    assert list(Picture(analysis, (3.8, 5, 2.8, 4)).legend()) == ["y = +1"]
    hidden = frozenset({"POINTS", "SUPPORT", "MARGIN_LINES"})
    assert list(Picture(analysis, hidden=hidden).legend()) == ["boundary"]
    states = [text for text in Picture(cloud(40)).legend() if "ξ" in text]
    assert states == ["ξ = 0 fine", "0 < ξ < 1 in the margin", "ξ > 1 misclassified"]


def test_an_export_says_in_its_legend_what_the_screen_says_in_a_note():
    analysis = cloud(600)
    assert Picture(analysis).texts("crowded")
    page = page_of(figure_of(analysis), ViewState(), estimate_width, height=300, width=330)
    (plot,) = (shape for shape in page.shapes if isinstance(shape, Clipped))
    texts = [shape for shape in page.shapes + plot.shapes if isinstance(shape, Text)]
    assert not [each for each in texts if "crowded" in each.text or "zoom" in each.text]
    assert "support vector (some are marked)" in [each.text for each in texts]
    assert max(each.y for each in texts) < page.height == pytest.approx(300)


def test_a_misclassified_point_is_filled_with_its_class():
    style = Style(LIGHT, estimate_width)
    fills = [style.point_marker(index, SlackState.MISCLASSIFIED, 11).fill for index in (0, 1)]
    assert fills == [LIGHT.negative, LIGHT.positive]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_slack_labels_keep_off_the_boundary(kernel):
    for seed in range(4):
        picture = Picture(cloud(50, seed, kernel=kernel))
        ends = picture.strokes(picture.style.boundary_pen.__eq__)
        along = np.linspace(ends[:, :2], ends[:, 2:], 1 + 600 // len(ends) + 2).reshape(-1, 2)
        assert min(distances_from_text(text, along).min() for text in picture.texts("ξ")) > 1


def test_on_dark_paper_both_regions_keep_their_hue():
    def channels(code):
        return np.array(list(bytes.fromhex(code[1:]))) / 255

    for colour in map(channels, (DARK.positive, DARK.negative)):
        mixed = DARK.tint * colour + (1 - DARK.tint) * channels(DARK.paper)
        hue, saturation, _ = colorsys.rgb_to_hsv(*mixed)
        assert hue == pytest.approx(colorsys.rgb_to_hsv(*colour)[0], abs=0.03)
        assert saturation > 0.3
