"""`svmdesk check` with an α, and with other conventions."""

import pytest
from datasets import ISLR, LI_HANG, XOR, csv_text


@pytest.fixture
def check(run, write):
    return lambda rows, *options: run("check", write("table.csv", csv_text(rows)), *options)


def test_alpha_alone(check):
    answer = check(LI_HANG, "--hard", "--alpha", "0,2/13,2/13", "--json").json
    assert "point 1 at (3, 3)" in answer.pop("explanation")
    assert answer == {
        "task": "classify",
        "alpha_verdict": "suboptimal",
        "alpha_failing_points": [1],
    }
    assert check(LI_HANG, "--hard", "--alpha", "1/4,0,1/4").out.startswith("Optimal")


def test_alpha_beside_a_line(check):
    words = "--hard", "--w", "-1/sqrt(2),1/sqrt(2)", "--b", "1/(2√2)", "--alpha", "-1,1,3,0,0,4,0"
    answer = check(ISLR, *words, "--json").json
    assert (answer["verdict"], answer["alpha_verdict"]) == ("rescaled", "out_of_range")
    assert answer["failing_lines"] == [3, 4, 6, 7]
    assert answer["failing_points"] == [2, 3, 5, 6]
    for text in (answer["explanation"], " ".join(check(ISLR, *words).out.split())):
        assert "with a unit w" in text
        assert "α: Out of range" in text


def test_alpha_with_a_kernel(check):
    rows = [(x - 2, z - 2, y) for x, z, y in XOR]
    words = "--hard", "--kernel", "poly", "--alpha", "1/8,1/8,1/8,1/8", "--json"
    assert check(rows, *words).json["alpha_verdict"] == "optimal"


def test_an_overlap_has_no_alpha(check):
    assert check(XOR, "--hard", "--alpha", "1,1,1,1").status == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "--w and --b, or --alpha"),
        (["--w", "1,1", "--alpha", "0,0,0"], "--b is missing"),
        (["--b", "1"], "--w is missing"),
        (["--alpha", "1,1"], "--alpha needs 3 numbers"),
        (["--alpha", "1,x,1"], "“x” is not a number"),
        (["--w", "1,1", "--b", "0", "--kernel", "rbf"], "--alpha alone"),
    ],
)
def test_refusals(check, options, words):
    result = check(LI_HANG, *options)
    assert result.status == 2
    assert words in result.err


def test_a_reversed_line_under_a_soft_margin_is_told_its_errors(check):
    words = LI_HANG, "--w", "-1,0", "--b", "2"
    answer = check(*words, "--json").json
    assert (answer["verdict"], answer["misclassified"]) == ("suboptimal", 3)
    for text in (answer["explanation"], " ".join(check(*words).out.split())):
        assert text.startswith("Not the best: it misclassifies all 3 points.")
        assert "slip of sign" in text


@pytest.mark.parametrize("options", ["--b 0", "--b 1", "--b 0 --hard"])
def test_zero_weights_are_no_line(check, options):
    answer = check(LI_HANG, "--w", "0,0", *options.split(), "--json").json
    assert answer["explanation"].startswith("No line: with w = 0")


def test_zero_weights_may_be_the_optimum(check):
    right, wrong = (check(XOR, "--w", "0,0", "--b", b).out for b in (0, 5))
    assert right.startswith("Optimal")
    assert "another b" in " ".join(wrong.split())
