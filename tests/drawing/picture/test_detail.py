"""Crowded pictures show less detail, and a label is near its own point but covers none."""

from importlib.resources import files

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import ZAKI, gaussians
from pictures import Picture, distances_from_text

from svmdesk.drawing.shapes.style import LIGHT


def example(name):
    return analysis_of(files("svmdesk.resources").joinpath("examples", name).read_text("utf-8"))


def overlapping(count, seed=0):
    return analysis_of(table_text(*gaussians(np.random.default_rng(seed), count, 2, 1.2)))


def on_two_lines():
    """As when one 0/1 column decides: each point lies on a margin line, and every slack is 2."""
    random = np.random.default_rng(0)
    side = random.choice([-1, 1], 600)
    X = np.column_stack([side, random.exponential(size=600), random.integers(0, 2, 600)])
    return analysis_of(table_text(X, np.where(random.random(600) < 0.2, -side, side)))


def slack_segments(picture):
    return picture.strokes(lambda pen: pen.colour in (LIGHT.alarm, LIGHT.faint) and not pen.dash)


def test_crowded_rings_and_slacks_are_thinned_with_a_note_until_zoomed_in():
    analysis = overlapping(300)
    solution = analysis.machine.solution
    whole = Picture(analysis)
    assert np.count_nonzero(solution.slack) > 150
    assert len(whole.rings()) == np.count_nonzero((solution.alpha > 0) & (solution.slack == 0))
    assert 10 < len(slack_segments(whole)) < 60
    assert whole.texts("crowded rings and slacks")
    close = Picture(analysis, (-0.3, 0.3, -0.3, 0.3))
    in_view = (np.abs(analysis.points.X) <= 0.3).all(axis=1)
    assert len(close.rings()) == np.count_nonzero(solution.alpha[in_view]) > 5
    assert len(slack_segments(close)) == np.count_nonzero(solution.slack[in_view])
    assert not close.texts("crowded")


def test_equal_points_keep_their_rings_however_many_they_are():
    picture = Picture(analysis_of([(0, 0, -1), (2, 0, 1)] * 30, C=0.001))
    assert len(picture.rings()) == 60


@pytest.mark.parametrize("zoom", [1, 1.6])
@pytest.mark.parametrize(
    "make",
    [on_two_lines, lambda: example("iris.csv"), lambda: overlapping(200), lambda: overlapping(24)],
)
def test_no_label_covers_a_point_and_none_stands_beside_another_slack(make, zoom):
    analysis = make()
    picture = Picture(analysis, size=(620, 470), zoom=zoom)
    pixels, slack = picture.scene.pixels, analysis.machine.solution.slack
    for text in picture.texts("ξ") + picture.texts("w·x"):
        assert distances_from_text(text, pixels).min() > 0.4 * picture.scene.size * zoom
    leaders = picture.strokes(lambda pen: pen.dash == (1.5, 1.5))
    assert len(leaders) == len(picture.texts("ξ")) > 0
    for text in picture.texts("ξ"):
        value = float(text.text.removeprefix("ξ = "))
        leader = leaders[distances_from_text(text, leaders[:, 2:]).argmin()]
        is_own = np.isclose(slack, value, rtol=0.006)
        assert np.hypot(*(pixels[is_own] - leader[:2]).T).min() < picture.scene.size * zoom
        others = distances_from_text(text, pixels[(slack > 0) & ~is_own])
        assert others.min(initial=np.inf) > picture.scene.size * zoom


def test_many_equal_slacks_are_labelled_once_for_each_class():
    assert [text.text for text in Picture(on_two_lines()).texts("ξ")] == ["ξ = 2", "ξ = 2"]


@pytest.mark.parametrize("size", [(900, 520), (480, 480)])
@pytest.mark.parametrize("make", [lambda: example("overlapping.csv"), lambda: analysis_of(ZAKI)])
def test_a_large_font_keeps_every_slack_label(make, size):
    analysis = make()
    picture = Picture(analysis, size=size, zoom=1.6)
    assert len(picture.texts("ξ")) == np.count_nonzero(analysis.machine.solution.slack) == 4


def test_small_slacks_of_one_class_are_not_thinned_out_by_the_others():
    heights = np.linspace(0, 10, 40)
    inner = [(x, height, y) for x, y in ((-0.1, -1), (0.9, 1)) for height in heights]
    outer = [(x, height, x) for x in (-1, 1) for height in np.linspace(0, 10, 200)]
    picture = Picture(analysis_of(inner + outer, C=0.01), size=(600, 300))
    starts = picture.view.coordinates(slack_segments(picture)[:, :2])
    assert picture.texts("crowded")
    assert set(starts[:, 0].round(6).tolist()) == {-0.1, 0.9}
