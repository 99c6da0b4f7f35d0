"""The panel in which a student checks w, b and α."""

import pytest
from datasets import ISLR, LI_HANG, ZAKI, csv_text

from svmdesk.view.widgets.plain import ALARM, GOOD


@pytest.fixture
def panel(user):
    user.drop(csv_text(ISLR))
    user.press(user.window.model_panel.hard)
    user.do("Your answer panel")
    return user.window.lines_panel


@pytest.fixture
def check(user, panel):
    def check_line(w, b):
        panel.w.setText(w)
        user.enter(panel.b, b)
        return [(line.name, line.b) for line in user.workspace.document.lines]

    return check_line


def test_a_check_replaces_the_last_one_unless_that_is_kept(user, panel, check):
    check("-1, 1", "3")
    assert check("-1, 1", "2") == [("B1", 2)]
    user.do("Undo")
    assert check("-1, 1", "1") == [("B1", 1)]
    user.press(panel.keep)
    check("-1, 1", "4")
    assert check("-1, 1", "5") == [("B1", 1), ("B2", 5)]


def test_an_off_centre_line_shows_both_margins(panel, check):
    check("-1, 1", "0.2")
    assert panel.verdict.text().startswith("Right direction, off centre")
    assert "Margin 0.2828 as it lies, and 0.7071 if centred" in panel.details.text()
    assert "margin 0.2828" in panel.lines.item(0).text()
    assert not panel.rescale.isEnabled()


@pytest.mark.parametrize(
    ("w", "b"),
    [("-0.707, 0.707", "0.354"), ("-1/sqrt(2), 1/sqrt(2)", "1/sqrt(8)"), ("1, -1", "-1/2")],
)
def test_the_right_line_is_no_error_and_can_be_rescaled(user, panel, check, w, b):
    check(w, b)
    assert panel.verdict.text().startswith("The right line")
    assert panel.verdict.foregroundRole() != ALARM
    user.press(panel.rescale)
    (line,) = user.workspace.document.lines
    assert [*line.w, line.b] == pytest.approx([-2, 2, 1])
    assert not panel.rescale.isEnabled()


def test_a_typed_line_is_rescaled_under_a_soft_margin(user):
    user.drop(csv_text(ZAKI))
    user.do("Your answer panel")
    panel = user.window.lines_panel
    panel.w.setText("5, 2")
    user.enter(panel.b, "-20")
    user.press(panel.rescale)
    assert user.workspace.document.lines[0].b == pytest.approx(-10 / 3)


def test_alpha_is_checked_again_when_the_problem_changes(user, panel):
    alpha = panel.alpha
    user.enter(alpha.values, "1, 2")
    assert "needs 7 numbers" in alpha.verdict.text()
    user.enter(alpha.values, "0, 2, 2, 0, 1, 3, 0")
    assert (alpha.verdict.text()[:7], alpha.verdict.foregroundRole()) == ("Optimal", GOOD)
    user.press(user.window.model_panel.soft)
    assert alpha.verdict.text().startswith("Right for the hard margin")
    assert alpha.verdict.foregroundRole() not in (GOOD, ALARM)
    user.enter(alpha.values, "0, 1, 0, 0, 0, 0, 0")
    assert (alpha.verdict.text()[:10], alpha.verdict.foregroundRole()) == ("Unbalanced", ALARM)


def test_a_hidden_answer_is_not_given_away(user, panel, check):
    user.do("Hide the answer")
    check("-2, 2", "1")
    user.enter(panel.alpha.values, "0, 2, 2, 0, 1, 3, 0")
    verdicts = panel.verdict, panel.alpha.verdict
    assert all(verdict.text().startswith("The answer is hidden") for verdict in verdicts)
    assert "optimum" not in panel.details.text()
    user.do("Hide the answer")
    assert all(verdict.text().startswith("Optimal") for verdict in verdicts)


def test_a_line_that_misclassifies_points_is_shown_without_a_margin(user, panel, check):
    user.do("Undo")
    user.drop(csv_text(LI_HANG))
    user.do("Your answer panel")
    assert not user.machine.settings.hard
    user.do("Hide the answer")  # or the optimum's own band is shaded

    def colour_between_the_classes():
        return user.canvas.viewport().grab().toImage().pixelColor(user.spot((2.6, 1.8)))

    unshaded = colour_between_the_classes()
    check("1, 0", "-2")
    assert colour_between_the_classes() != unshaded
    check("1, 0", "-3.5")
    assert colour_between_the_classes() == unshaded
    check("-1, 0", "2")
    assert colour_between_the_classes() == unshaded
    user.do("Hide the answer")
    assert panel.lines.item(0).text() == "B1   not the best, 3 misclassified"
    assert "misclassifies all 3 points" in panel.verdict.text()
    assert "slip of sign" in panel.verdict.text()
    assert "no margin" in panel.details.text()
