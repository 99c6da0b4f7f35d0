"""A student's numbers as they are typed."""

import pytest

from svmdesk.model.errors import InputError
from svmdesk.phrasing.typed_answer import parse_alpha, parse_term, parse_weights

ROOT = 2**0.5


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−10 / 3", -10 / 3),
        ("1/sqrt(2)", 1 / ROOT),
        ("-1/√2", -1 / ROOT),
        ("3√2/4", 3 * ROOT / 4),
        ("1/(2 Sqrt(2))", 1 / (2 * ROOT)),
        ("1/2*sqrt(2)", ROOT / 2),
        ("(1/2)√(2)", ROOT / 2),
        ("sqrt(1/2)", 1 / ROOT),
    ],
)
def test_a_term_is_parsed(text, value):
    assert parse_term(text) == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize(
    "text", ["sqrt(-1)", "1/sqrt(0)", "sqrt(", "9**9**9", "exit()", "1e99*1e99", "(" * 999, "1/2√2"]
)
def test_a_malformed_term_is_refused(text):
    with pytest.raises(InputError):
        parse_term(text)


@pytest.mark.parametrize("text", ["-3 1/3", "1 1 / 2"])
def test_the_parts_of_a_mixed_number_are_not_joined(text):
    with pytest.raises(InputError, match="mixed number"):
        parse_term(text)


@pytest.mark.parametrize(
    "text",
    [
        "-1/sqrt(4), 3",
        "( -1 / sqrt (4), sqrt( 9 ) )",
        "[−0.5 √9]",
        "-0,5; 3",
        "([-0.5,  3. ])",
        "(-0.5, 3,)",
        "(-1/2),(3)",
        "( -1/2; 3 )",
        "-1/(2 sqrt(1)), 3 √1",
    ],
)
def test_weights(text):
    assert parse_weights(text, "ab", "w").tolist() == [-0.5, 3]


def test_an_alpha_is_as_precise_as_it_was_typed():
    typed = parse_alpha("0.5, 0.125, 65.5, 2, 3e-4, 10, 1.2e3", 7, "α")
    assert typed.rounding == pytest.approx([0.005, 0.0005, 0.05, 0.005, 5e-5, 0.005, 50])
    assert parse_alpha("1/3, 10, 0.25", 3, "α").rounding == pytest.approx([0, 0, 0.005])
    with pytest.raises(InputError, match=r"needs 3 numbers, but has 2.*0 for a point"):
        parse_alpha("1/4, 1/4", 3, "α")
