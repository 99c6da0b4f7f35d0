"""A sheet names and draws each class in the shape that the window gives it."""

import pytest
from analyses import analysis_of

from svmdesk.drawing.picture.figure import figure_of
from svmdesk.homework.sheets.as_latex import handout_latex
from svmdesk.homework.sheets.blocks import Drawing
from svmdesk.homework.sheets.question import question
from svmdesk.homework.sheets.solution import solution

TREES = "x1,x2,kind\n0,0,ash\n2,2,ash\n4,0,birch\n5,0,birch\n1,1,cedar\n0,5,cedar\n"


@pytest.mark.parametrize("sheet", [question, solution])
def test_a_pair_keeps_its_shapes(sheet):
    analysis = analysis_of(TREES).with_pair(("birch", "cedar"))
    handout = sheet(analysis)
    (drawing,) = (block for block in handout.blocks if isinstance(block, Drawing))
    assert drawing.figure.looks == figure_of(analysis).looks
    assert [look.form for look in drawing.figure.looks] == ["square", "triangle"]
    text = handout_latex(handout)
    assert "2 triangles with $y = +1$ (class “cedar”) and 2 squares with $y = -1$" in text


def test_the_proof_of_an_overlap_names_the_same_shapes():
    text = handout_latex(solution(analysis_of(TREES, hard=True).with_pair(("ash", "cedar"))))
    assert r"the triangles gives $w\cdot p + b \ge  1$" in text
    assert r"the circles gives $w\cdot p + b \le  -1$" in text
