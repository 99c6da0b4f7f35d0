from fractions import Fraction

import pytest

from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import linear_form, number, parse_cost, parse_vector, worked_sum


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (0.83333, "0.8333"),
        (-2.97e-5, "−2.97e−5"),
        (123456.7, "123457"),
        (1e20, "1e20"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


def test_equations():
    assert linear_form([-1.0, 0.0, 2.5], -3.0, "abc") == "−a + 2.5·c − 3"
    assert linear_form([Fraction(5, 6)], Fraction(-10, 3), "a") == "(5/6)·a − 10/3"


@pytest.mark.parametrize("text", ["-1/2, 3", "(−0.5, 3)", "-0.5 3", "-0,5; 3", "[-1 / 2,3e0]"])
def test_typed_vectors(text):
    assert parse_vector(text, "ab", "w").tolist() == [-0.5, 3]


@pytest.mark.parametrize(("text", "C"), [("0", 0), ("1e6", 1e6), ("0,001", 0.001), ("2,5", 2.5)])
def test_typed_costs(text, C):
    assert parse_cost(text) == C


@pytest.mark.parametrize("text", ["", "-1", "nan", "inf", "1/0", "ten", "1,000"])
def test_costs_that_are_refused(text):
    with pytest.raises(InputError):
        parse_cost(text)


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        (0.514286, 1.847394, "0.51429 + 1.84739 = 2.36168"),
        (29 / 72, 17 / 3, "0.40278 + 5.66667 ≈ 6.06944"),
        (0.25, 2.0, "0.25 + 2 = 2.25"),
        (3e-9, 100.0, "3e−9 + 100 = 100"),
        (0.0, 0.0, "0 + 0 = 0"),
        (1e-300, 2e-300, "1e−300 + 2e−300 = 3e−300"),
    ],
)
def test_a_worked_sum_rounds_all_terms_alike_and_marks_an_inexact_total(first, second, text):
    assert worked_sum(first, second) == text
