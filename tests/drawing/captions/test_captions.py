"""Captions: what counts as a formula, how it is set, and the values that it quotes."""

import numpy as np
import pytest
from analyses import analysis_of
from datasets import LI_HANG

from svmdesk.analysis.unanswered import unanswered
from svmdesk.drawing.captions.formula import typeset
from svmdesk.drawing.captions.layout import caption_hints, lay_out_caption
from svmdesk.drawing.shapes.primitives import Region, Text
from svmdesk.drawing.shapes.style import LIGHT
from svmdesk.phrasing.captions import Formula, parse_caption
from svmdesk.phrasing.live_values import LIVE_VALUES, Subject, live_values


def measure(text, size):
    return len(text) * size / 2


def shapes_of(caption, values=None, width=400):
    return lay_out_caption(caption, values or {}, width, 20, LIGHT, measure).shapes(values)


@pytest.mark.parametrize(
    "text", ["$5 and $10", "$5-$10", "5$/10$", "US$5, or US$6.", "in $ and in $", "<b>$</b>", "$$"]
)
def test_prices_stay_text(text):
    assert parse_caption(text) == ((text,),)
    assert caption_hints(text) == []


def test_a_direction_is_coloured_and_loses_its_mark():
    shapes = shapes_of("a > b\n> Drag $x$ now\n\\> c")
    words = [(each.text.strip(), each.colour) for each in shapes if isinstance(each, Text)]
    assert words[1:] == [("Drag", LIGHT.accent), ("now", LIGHT.accent), ("> c", LIGHT.ink)]
    assert (words[0][0].split(), words[0][1]) == (["a", ">", "b"], LIGHT.ink)


def test_formulas_are_found_beside_prices():
    assert parse_caption("For $5, $C$ is \\$x\\$\n\n$$2x$$") == (
        ("For $5, ", Formula("C"), " is $x$"),
        (),
        (Formula("2x", is_display=True),),
    )


@pytest.mark.parametrize(
    ("caption", "cause"),
    [
        (r"$\alfa$", r"\alfa is unknown"),
        (r"$\frac{1}$", "a part is missing"),
        ("${x$", "braces"),
        (r"$\live{z}$", "no live value “z”"),
        (r"$\text{中}$", "has no “中”"),
        (r"$\def\a{\a}\a$", "not supported"),
        (r"$x\hspace{9999em}y$", "too large"),
        (r"$ x^2 $", "no space just inside"),
        (r"$\alpha", "a $ at each end"),
    ],
)
def test_a_bad_formula_shows_as_typed_with_a_hint(caption, cause):
    assert [shape.text for shape in shapes_of(caption)] == [caption]
    assert cause in caption_hints(caption)[0]


@pytest.mark.parametrize(
    ("typed", "tex"), [("xᵢ²", "x_i^2"), ("5% x", r"5\% x"), (r"\lVert w\rVert", r"\|w\|")]
)
def test_other_spellings_give_the_same_formula(typed, tex):
    own, plain = (typeset(Formula(each), {}) for each in (typed, tex))
    assert (len(own.glyphs), own.width) == (len(plain.glyphs), pytest.approx(plain.width))


def test_a_live_value_looks_as_if_it_had_been_typed():
    def corners(shapes):
        return sorted((*np.vstack(s.rings).min(0), *np.vstack(s.rings).max(0)) for s in shapes)

    live = shapes_of(r"$\frac{\live{b}}{2} = \live{d}$", {"b": "−3.57", "d": "1.09"})
    typed = shapes_of(r"$\frac{{\text{−3.57}}}{2} = {\text{1.09}}$")
    np.testing.assert_allclose(corners(live), corners(typed), atol=0.05)


def test_lines_keep_their_breaks_and_stay_within_the_width():
    shapes = shapes_of("one\ntwo " + "x" * 30 + " $a+b+c+d+e+f+g+h$", width=100)
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    assert [text.text for text in texts] == ["one", "two", *["x" * 10] * 3]
    assert np.all(np.diff([text.y for text in texts]) > 20)
    outlines = np.vstack([ring for s in shapes if isinstance(s, Region) for ring in s.rings])
    assert 90 < outlines[:, 0].max() <= 100


def test_live_values_are_those_of_the_textbook_and_a_hidden_answer_has_none():
    analysis, second = analysis_of(LI_HANG, hard=True), np.array([1])
    values = live_values(LIVE_VALUES, Subject(analysis, second))
    assert {name: text for name, text in values.items() if text != "?"} == {
        **{"w": "(0.500, 0.500)", "w1": "0.500", "w2": "0.500", "b": "−2.00", "d": "2.83"},
        **{"norm": "0.707", "objective": "0.250", "slack": "0", "support": "2", "errors": "0"},
        **{"x": "(4.00, 3.00)", "f": "1.50", "distance": "2.12", "projection": "4.95"},
        **{"alpha": "0", "xi": "0", "accuracy": "100.0%", "n": "3", "C": "∞", "threshold": "0"},
        **{"inner": "3.50", "yf": "1.50", "outside": "0"},
    }
    hidden = live_values(LIVE_VALUES, Subject(unanswered(analysis), second))
    assert {name for name, text in hidden.items() if text != "?"} == {"x", "n", "C", "threshold"}


def test_a_formula_too_deep_to_set_quickly_is_refused():
    (hint,) = caption_hints("$" + "x^{" * 10 + "x" + "}" * 10 + "$")
    assert "nested too deeply" in hint
