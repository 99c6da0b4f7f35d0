"""The costs of errors, typed on the Threshold tab. Either class may be the one that matters."""

import numpy as np
import pytest

CLASSES = "churn", "stay"


def customers():
    """Two classes of equal size that overlap, so that about 30% of each are missed at first."""
    values = np.random.default_rng(0).normal([0, 1], size=(100, 2))
    rows = [f"{x:.3f},{name}" for pair in values for x, name in zip(pair, CLASSES, strict=True)]
    return "\n".join(["visits,class", *rows])


@pytest.mark.parametrize(("dearer", "cheaper"), [CLASSES, CLASSES[::-1]])
def test_the_class_that_costs_more_to_miss_is_missed_less(user, dearer, cheaper):
    user.drop(customers())
    tab = user.evaluation("Threshold").threshold
    (field,) = (
        box for box, name in zip(tab.costs, tab.cost_labels, strict=True) if dearer in name.text()
    )
    assert field.accessibleName() == f"Cost of missing “{dearer}”"
    user.enter(field, "5")
    held_out = user.window.evaluator.evaluation.held_out
    recalls = dict(
        zip(held_out.rows.classification.classes, held_out.confusion.recalls, strict=True)
    )
    assert recalls[dearer] > 0.9 and recalls[cheaper] < 0.5
    assert f"missing “{dearer}” costs 5 times as much as missing “{cheaper}”" in tab.remark.text()


def test_the_costs_follow_the_threshold_after_reopening_and_under_another_c(
    user, new_user, tmp_path
):
    user.drop(customers())
    user.enter(user.evaluation("Threshold").threshold.costs[0], "5")
    user.will_answer(tmp_path / "p.svmdesk")
    user.do("Save")
    other = new_user()
    other.drop(tmp_path / "p.svmdesk")
    tab = other.evaluation("Threshold").threshold
    assert [box.text() for box in tab.costs] == ["5", "1"]
    other.enter(other.window.model_panel.cost.box, "0.01")
    other.evaluation("Threshold")
    ratio = tab.costs[0].text()
    assert ratio != "5" and f"costs {ratio} times as much" in tab.remark.text()
    other.press(tab.reset)
    other.evaluation("Threshold")
    assert [box.text() for box in tab.costs] == ["", ""]


def test_the_result_panel_says_which_threshold_each_figure_uses(user):
    user.drop(customers())
    user.workspace.change_settings("Move the threshold", threshold=1.5)
    user.settle()
    values = user.details().values
    assert values["training accuracy"].text().endswith("% at threshold 1.5")
    assert user.details().slack.accessibleDescription().endswith("misclassified at threshold 0")


def test_a_cost_does_not_pass_to_another_class(user):
    user.drop(customers())
    tab = user.evaluation("Threshold").threshold
    tab.costs[0].setFocus()
    user.keys("5")
    user.do("Evaluate")
    user.drop(customers().replace("churn", "leave"))
    user.evaluation("Threshold")
    assert [box.text() for box in tab.costs] == ["", ""]
    assert "leave" in tab.cost_labels[0].text() + tab.cost_labels[1].text()
