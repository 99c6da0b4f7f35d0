"""The Result panel lists what can differ from 0, and has room for it."""

import numpy as np
import pytest
from analyses import table_text
from datasets import ISLR, csv_text
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest


def test_a_hard_margin_has_no_slacks_and_no_c(user):
    user.drop(csv_text(ISLR))
    panel, details = user.window.model_panel, user.details()
    user.enter(panel.cost.box, "100")
    assert "ξ = 0:  3 fine, 4 on the margin" in details.slack.accessibleDescription()
    assert details.slack.isVisible() and "total slack Σξ" in details.values
    user.press(panel.hard)
    assert not [title for title in details.values if "ξ" in title or "separable" in title]
    assert not (details.slack.isVisible() or panel.cost.isVisible())


def test_a_b_that_is_only_rounding_error_is_shown_as_0(user):
    half = np.random.default_rng(3).normal(size=(40, 3)) + 1
    user.drop(table_text(np.vstack([half, -half]), np.repeat([1, -1], 40)))  # so b = 0
    panel = user.window.result_panel
    assert "e−" not in panel.headline.text()
    for kernel in ("Linear", "RBF"):
        user.choose_kernel(kernel)
        assert user.details().values["b"].text() == "0"


def test_the_point_panel_counts_the_columns_that_it_leaves_out(user):
    user.drop(table_text(np.arange(80.0).reshape(4, 20) ** 2 / 7, np.array([-1, -1, 1, 1])))
    user.workspace.select(np.array([0]))
    user.do("Point panel")
    lines = user.window.point_panel.projection.text().splitlines()
    assert lines[16].endswith("= 32.14285714")
    assert lines[17] == "and 4 more columns"


def test_a_number_can_be_selected_with_the_mouse(user):
    user.drop(csv_text(ISLR))
    user.enter(user.window.model_panel.cost.box, "100")
    value, screen = user.details().values["support vectors"], user.window.windowHandle()
    first, last = (value.mapTo(user.window, QPoint(x, 7)) for x in (0, value.width() - 1))
    QTest.mouseMove(screen, last)
    QTest.mousePress(screen, Qt.MouseButton.LeftButton, pos=last)
    QTest.mouseMove(screen, first)
    QTest.mouseRelease(screen, Qt.MouseButton.LeftButton, pos=first)
    QTest.mouseMove(screen, QPoint(200, 200))
    user.settle()
    assert value.selectedText().endswith("(4 points on the margin)")


@pytest.mark.parametrize(
    "name", ["x", "a name so long that the boundary's equation takes three lines"]
)
def test_no_label_is_clipped_or_overlaps_another(user, name):
    user.drop(csv_text(ISLR, f"{name} one,{name} two,y"))
    user.enter(user.window.model_panel.cost.box, "0.37")
    panel, bottom = user.window.result_panel, 0
    for label in (panel.headline, panel.certificate, *panel.details.values.values()):
        top = label.mapTo(panel, QPoint()).y()
        assert top > bottom
        assert label.height() >= label.heightForWidth(label.width()) > 0
        assert label.geometry().bottom() < label.parentWidget().height()
        bottom = top + label.height()
