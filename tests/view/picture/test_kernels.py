"""Kernels in the window."""

import numpy as np
import pytest

from svmdesk.drawing.shapes.primitives import Markers
from svmdesk.phrasing.summary import main_numbers

XOR = "x1,x2,y\n1,1,-1\n-1,-1,-1\n1,-1,1\n-1,1,1\n"
LINEAR, POLYNOMIAL, RBF = "Linear", "Polynomial", "RBF"


def test_gamma_and_degree_appear_only_when_they_apply(user):
    panel = user.window.model_panel
    user.drop(XOR)
    shown = []
    for kernel in (POLYNOMIAL, RBF, LINEAR):
        user.choose_kernel(kernel)
        shown.append((panel.gamma.box.isVisible(), panel.degree.isVisible()))
    assert shown == [(True, True), (True, False), (False, False)]


def test_the_quadratic_kernel_solves_xor(user):
    user.drop(XOR)
    user.choose_kernel("Polynomial")
    assert user.settle().required_machine().solution.alpha == pytest.approx([1 / 8] * 4)
    assert main_numbers(user.settle().machine, user.settle().exact, 4)["b"] == "0"


def test_past_the_row_limit_the_refusal_offers_the_linear_machine(user, write):
    user.drop(write("large.csv", "x,y\n" + "0,-1\n2,1\n" * 50_001))
    user.choose_kernel("RBF")
    line = user.banner("100,000")
    assert "linear" in line.button.text()
    user.press(line.button)
    assert user.machine.w == pytest.approx([1])


def test_each_kernel_keeps_its_own_gamma_until_other_data_come(user):
    panel = user.window.model_panel

    def gamma_under(kernel):
        user.choose_kernel(kernel)
        return panel.gamma.box.text()

    gamma_under(RBF)
    user.enter(panel.gamma.box, "7")
    assert [gamma_under(POLYNOMIAL), gamma_under(RBF), gamma_under(LINEAR)][:2] == ["", "7"]
    user.drop(XOR)
    assert gamma_under(RBF) == ""


def test_with_one_feature_a_hidden_answer_puts_all_points_at_one_height(user):
    def heights():
        marks = [shape for shape in user.canvas.shapes() if isinstance(shape, Markers)]
        places = user.canvas.visible_part().coordinates(np.concatenate([m.pixels for m in marks]))
        return set(places[:, 1].round(6).tolist())

    user.drop("x,y\n-2,-1\n0,1\n2,-1\n")
    user.choose_kernel("Polynomial")
    user.do("Hide the answer")
    assert heights() == {0}
    user.do("Hide the answer")
    assert heights() == {-1, 1}


def test_the_reason_for_no_hard_margin_is_a_sentence(user):
    user.drop(XOR + "1,1,1\n")
    user.choose_kernel("RBF")
    user.press(user.window.model_panel.hard)
    assert user.window.result_panel.notes.text().startswith("Point 5")
