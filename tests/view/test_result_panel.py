"""The Result panel lists what can differ from 0, and nothing else."""

from datasets import ISLR, csv_text


def test_a_hard_margin_lists_no_slacks(user):
    user.drop(csv_text(ISLR))
    panel = user.window.result_panel
    assert len([title for title in panel.values if "ξ" in title or "separable" in title]) == 6
    user.press(user.window.model_panel.hard)
    assert not [title for title in panel.values if "ξ" in title or "separable" in title]


def test_points_on_the_margin_are_not_counted_as_fine(user):
    user.drop(csv_text(ISLR))
    user.enter(user.window.model_panel.cost.box, "100")
    assert user.window.result_panel.values["ξ = 0"].text() == "3 fine, 4 on the margin"
