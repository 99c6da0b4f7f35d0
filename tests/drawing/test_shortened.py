"""A name that is cut to fit must not turn into another name."""

import re

import pytest

from svmdesk.data import wording
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.style import LIGHT, Style

ONE_PIXEL_A_LETTER = Style(LIGHT, lambda text, font: len(text))


@pytest.mark.parametrize(
    ("name", "width", "expected"),
    [
        ("never\nsmoked", 12, "never smoked"),
        ("never smoked", 10, "never smo…"),
        ("smoking_status=never smoked", 22, "smoking_…=never smoked"),
        ("smoking_status=never smoked", 14, "smo…=never sm…"),
        ("the class with the number 17", 12, "the class…17"),
        ("never smoked", 0, "n…"),
    ],
)
def test_the_beginning_of_a_name_and_of_its_value_is_kept(name, width, expected):
    assert shortened(name, width, ONE_PIXEL_A_LETTER) == expected


@pytest.mark.parametrize("text", ["rate −0.125 or 1,250 a day", "dose=12.75 mg", "under 3.5e−12"])
def test_no_way_of_shortening_cuts_a_number(text):
    def numbers(shown):
        return {part for part in re.split("[ =…]", shown) if any(map(str.isdigit, part))}

    for width in range(1, len(text)):
        assert numbers(shortened(text, width, ONE_PIXEL_A_LETTER)) <= numbers(text)
        assert numbers(wording.shortened(text, width)) <= numbers(text)
