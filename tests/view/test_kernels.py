"""Kernels in the window."""

import pytest

from svmdesk.phrasing.summary import figures

XOR = "x1,x2,y\n1,1,-1\n-1,-1,-1\n1,-1,1\n-1,1,1\n"
LINEAR, POLYNOMIAL, RBF = range(3)


def test_gamma_and_degree_appear_only_when_they_apply(user):
    panel = user.window.model_panel
    user.drop(XOR)
    shown = []
    for kernel in (POLYNOMIAL, RBF, LINEAR):
        user.press(panel.kernels.buttons[kernel])
        shown.append((panel.gamma.box.isVisible(), panel.degree.isVisible()))
    assert shown == [(True, True), (True, False), (False, False)]


def test_the_quadratic_kernel_solves_xor(user):
    user.drop(XOR)
    user.press(user.window.model_panel.kernels.buttons[POLYNOMIAL])
    assert user.settle().required_machine().solution.alpha == pytest.approx([1 / 8] * 4)
    assert figures(user.settle().machine, user.settle().exact, 4)["b"] == "0"


def test_past_the_row_limit_the_refusal_offers_the_linear_machine(user, write):
    user.drop(write("large.csv", "x,y\n" + "0,-1\n2,1\n" * 50_001))
    user.press(user.window.model_panel.kernels.buttons[RBF])
    line = user.banner("100,000")
    assert "linear" in line.button.text()
    user.press(line.button)
    assert user.machine.w == pytest.approx([1])
