"""The worked solution, read as a student would: every equation on it must be true."""

import re
from fractions import Fraction

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import ISLR, LI_HANG, ZAKI, gaussians

from svmdesk.data.plan.request import Request
from svmdesk.homework.sets.request import ExerciseRequest, exercises
from svmdesk.homework.sheets.as_latex import handout_latex
from svmdesk.homework.sheets.blocks import Equations, Formula, Paragraph, SectionHeading, wrapped
from svmdesk.homework.sheets.formulas import square_root
from svmdesk.homework.sheets.question import question
from svmdesk.homework.sheets.solution import solution
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import no_progress

XOR = [(-1, -1, -1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)]
AS_CODE = str.maketrans("₀₁₂₃₄₅₆₇₈₉−·[]", "0123456789-*()", "$")


class Vector(tuple):
    def __mul__(self, other):
        return np.dot(self, other)

    def __rmul__(self, factor):
        return np.multiply(factor, self)


def value_of(formula, names):
    code = formula.translate(AS_CODE).replace("²", "**2")
    code = re.sub(r"(?<=[\d)])(?=[αwEξ])", "*", code)
    return eval(re.sub(r"\(([^()]*,[^()]*)\)", r"V((\1))", code), {"V": Vector} | names)


def check_every_equation(analysis, tolerance):
    """Check each equation on the solution sheet, and return the names of the derived α."""
    machine, derived, rows = analysis.machine, set(), {}
    names = {f"α{i}": value for i, value in enumerate(machine.solution.alpha, 1)} | {"b": machine.b}
    if analysis.linear:
        names |= {f"w{j}": value for j, value in enumerate(machine.w, 1)}
    blocks = solution(analysis).blocks
    for block in blocks:
        for origin, left, right, name in block.rows if isinstance(block, Equations) else ():
            if not right.startswith("$="):
                continue
            sides = [left, *right.split("=")[1:]]
            first, *others = (value_of(side, names) for side in sides)
            assert others == pytest.approx([first] * len(others), rel=tolerance, abs=tolerance)
            if name:  # it must equal its stated combination of equations at any α
                moved = {key: value + ord(key[-1]) % 7 / 10 for key, value in names.items()}
                rows[name.translate(AS_CODE)] = miss = value_of(left, moved) - others[0]
                if "E" in origin:
                    assert value_of(origin, rows) == pytest.approx(miss, abs=10 * tolerance)
            if origin.startswith("from"):
                derived.add(left.translate(AS_CODE))
        if isinstance(block, Formula):
            parts = re.split("[=≈]", " ".join(block.pieces))[1:]
            values = [value_of(part, {}) for part in parts if not re.search("[a-zA-Zα]", part)]
            for value in values[1:]:
                assert value == pytest.approx(values[0], rel=1e-3, abs=tolerance)
    return derived


def text_of(handout):
    paragraphs = (block.parts for block in handout.blocks if isinstance(block, Paragraph))
    return " ".join(part for parts in paragraphs for part in parts if isinstance(part, str))


@pytest.mark.parametrize("kernel", ["linear", "poly"])
@pytest.mark.parametrize("hard", [False, True])
def test_an_exercise_derives_every_alpha_on_the_margin(kernel, hard):
    for exercise in exercises(
        ExerciseRequest(8, settings=Settings(hard, kernel=kernel)), no_progress
    ):
        tied = exercise.analysis.machine.solution.on_margin
        assert check_every_equation(exercise.analysis, 1e-9) == {f"α{i + 1}" for i in tied}


@pytest.mark.parametrize(
    ("rows", "settings", "derived"),
    [
        (LI_HANG, {"hard": True}, 2),
        (ISLR, {"hard": True}, 3),  # three of four α are derived; one is a free choice
        (XOR, {"hard": True, "kernel": "poly"}, 4),
        (XOR, {"hard": True, "kernel": "rbf"}, 4),
        (LI_HANG, {"C": 0.1}, 0),
        (ZAKI[:14], {"hard": True}, 3),
    ],
)
def test_textbook_problems(rows, settings, derived):
    analysis = analysis_of(rows, **settings)
    assert len(check_every_equation(analysis, 1e-9 if analysis.exact else 1e-3)) == derived


def test_one_decimal_feature_under_a_kernel_is_written_exactly():
    doses = [1, 2, 3.5, 5, 6, 6.5, 7, 8, 11, 12, 14]
    rows = [(dose, 1 if dose in (5, 6, 7, 8) else -1) for dose in doses]
    text = "x,y\n" + "".join(f"{dose},{side}\n" for dose, side in rows)
    latex = handout_latex(solution(analysis_of(text, kernel="poly")))
    assert "175.5625" in latex  # (3.5² + 1)²
    assert "K(3.5," in latex and "0.38" not in latex


def test_li_hangs_equations():
    blocks = solution(analysis_of(LI_HANG, hard=True)).blocks
    rows = [
        "".join(row).replace("$$", " ")
        for b in blocks
        if isinstance(b, Equations)
        for row in b.rows
    ]
    assert "point 1$18α₁ − 6α₃ + b = 1 E₁$" in rows
    assert "point 3$6α₁ − 2α₃ + b = −1 E₂$" in rows


def test_elimination_stops_once_an_equation_has_one_unknown():
    text = text_of(solution(analysis_of([(0, 0, -1), (1, 2, 1)], hard=True)))  # E₄ is 5α₂ = 2
    assert text.count("to remove") == 1


def test_a_range_of_b_is_derived_from_its_tightest_points():
    text = text_of(solution(analysis_of(LI_HANG, C=0.1)))  # w = (1/5, 1/5)
    assert "$b ≥ −2/5$ from point 2, and $b ≤ −1/5$ from point 1" in text


def test_every_question_is_answered():
    for settings, answer in (
        ({"hard": True}, "It has a solution"),
        ({}, "2 misclassified points ($ξᵢ > 1$) and 4 non-separable points"),
    ):
        analysis = analysis_of(ISLR if settings else ZAKI, **settings)
        asked = re.findall(r"\([a-z]\) (?=[A-Z])", text_of(question(analysis)))
        sheet = solution(analysis)
        assert [
            block.text[:4] for block in sheet.blocks if isinstance(block, SectionHeading)
        ] == asked
        assert len(asked) == 6
        assert answer in text_of(sheet)


@pytest.mark.parametrize("features", [2, 4, 7, 40])
def test_no_line_breaks_inside_a_vector(features):
    table = table_text(*gaussians(np.random.default_rng(0), 10, features))
    for block in solution(analysis_of(table, standardize=True)).blocks:
        for line in wrapped(block) if isinstance(block, Formula) else ():
            assert line.count("(") == line.count(")")
            assert len(line) <= 80


def test_a_point_keeps_its_number_in_a_pair():
    table = "x,z,kind\n0,9,ash\n1,1,birch\n?,1,birch\n3,3,cedar\n0,8,ash\n4,3,cedar\n"
    text = handout_latex(
        solution(analysis_of(table, Request(fill=False), hard=True).with_pair(("birch", "cedar")))
    )
    assert "Take points 2 and 4 to lie on the margin" in text
    assert re.findall(r"\n\$(\d)\$ & \$\(", text) == ["2", "4", "2", "4", "6"]


@pytest.mark.parametrize(
    ("square", "root"), [("8", "2√2"), ("1/2", "√2/2"), ("144/29", "12√29/29"), ("9/4", "3/2")]
)
def test_roots(square, root):
    assert square_root(Fraction(square)) == root
