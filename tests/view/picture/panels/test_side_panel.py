"""The side panel leads with the answer, and folds the mathematics away where it is of no use."""

from itertools import pairwise, product

import numpy as np
import pytest
from analyses import table_text
from datasets import ZAKI, csv_text
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTabBar,
)
from sklearn.svm import SVC

from svmdesk.drawing.shapes.primitives import Polygon, Text
from svmdesk.view.painting.painter import measure
from svmdesk.view.widgets.plain import ALARM
from svmdesk.workspace.opening import FIRST_EXAMPLE


def visible(parent, *kinds):
    return [each for kind in kinds for each in parent.findChildren(kind) if each.isVisible()]


def words(user):
    return " ".join(each.text() for each in visible(user.window.side, QLabel))


def test_the_first_screen_has_few_controls_and_a_margin_that_follows_the_whole_slider(user):
    user.do(FIRST_EXAMPLE.title)
    window, kinds = user.window, (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
    (tabs,) = visible(window.side, QTabBar)
    controls = visible(window.side, *kinds) + visible(window.banner, *kinds)
    assert len(controls) + tabs.count() <= 12

    points, slider = user.machine.points, window.model_panel.cost.slider

    def margin(position):
        fitted = SVC(kernel="linear", C=float(f"{10 ** (position / 20):.2g}"), tol=1e-7)
        return 2 / np.linalg.norm(fitted.fit(points.X, points.classification.y).coef_)

    assert window.side.card.figure.text() == f"d = {margin(slider.value()):.4g}"
    margins = [margin(position) for position in range(slider.minimum(), slider.maximum() + 1, 6)]
    assert len(margins) > 14
    assert min(wide / narrow for wide, narrow in pairwise(margins)) > 1.1  # as C doubles

    (hint,) = window.banner.notices
    assert hint.quiet and [offer.action for offer in hint.offers] == ["unit", "open"]
    user.press(window.banner.button)
    assert user.workspace.lesson.scenes


def test_a_table_leads_with_its_score_and_unfolds_its_mathematics_on_request(user):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 14)).round(2)
    user.drop(table_text(X, np.where(X[:, 0] + rng.normal(size=60) > 0, 1, -1)))
    side, result = user.window.side, user.window.result_panel
    user.qtbot.waitUntil(lambda: "baseline" in side.card.aside.text(), timeout=30_000)
    assert side.card.figure.text() == f"{user.window.evaluator.evaluation.score.score:.1%}"
    assert "a weighted sum of 14 columns" in words(user)
    assert "ξ" not in words(user) and "support vector" not in words(user)
    assert not side.tabs.isTabVisible(1)

    shown = user.details().values["objective"].text()
    user.press(result.fold.title)
    user.enter(side.model.cost.box, "0.1")
    assert result.details.values["objective"].text() == shown  # folded, so nothing is worked out
    assert user.details().values["objective"].text() != shown

    def bar_count():
        return sum(isinstance(shape, Polygon) for shape in result.chart.shapes())

    assert bar_count() == 8
    bars, texts = ([s for s in result.chart.shapes() if isinstance(s, k)] for k in (Polygon, Text))
    assert texts[0].text == "x1"  # it alone decides the class
    names_end = max(name.x + measure(name.text, name.size) / 2 for name in texts[::2])
    assert names_end < min(bar.corners[:, 0].min() for bar in bars)
    user.press(next(each for each in visible(side, QAbstractButton) if "all 14" in each.text()))
    assert bar_count() == 14
    assert len(visible(side, QScrollBar)) == 1
    user.do("Your answer panel")
    assert side.lines.isVisible()


def test_points_in_a_plane_show_their_mathematics_only_beside_the_picture(user):
    result = user.window.result_panel
    assert result.headline.text().startswith("0.9091·x₁ + 0.303·x₂")  # not 10/11 and 10/33
    user.drop(csv_text(ZAKI))
    assert result.details.values["w"].text().startswith("(5/6, 1/3)")
    _, widths, key = zip(*result.details.slack.parts(), strict=True)
    assert key == ("14 without slack", "2 in the margin", "2 misclassified")
    assert widths[0] > 5 * widths[1] and widths[1] == pytest.approx(widths[2])
    user.go_to("Evaluate")
    user.window.frame.show_side_panel(True)
    assert result.isVisible() and "ξ" not in words(user)
    user.go_to("Picture")
    assert "ξ" in words(user)


def test_closed_options_name_those_that_are_on(user):
    panel = user.window.model_panel
    assert not panel.options.is_open
    user.press(panel.standardize)
    user.press(panel.balanced)
    assert panel.options.title.accessibleDescription() == "standardised, balanced"
    assert user.window.side.card.caption.text() == "Margin width, standardised"
    user.drop(table_text(np.eye(6)[:, :3], np.array([1, -1] * 3)))
    assert panel.options.is_open and not panel.options.title.accessibleDescription()
    user.do("Separable")
    assert not panel.options.is_open


def test_the_card_warns_of_a_useless_model_and_keeps_a_hidden_answer(user):
    card = user.window.side.card
    user.do("A rare class")
    user.qtbot.waitUntil(lambda: "baseline" in card.line.text(), timeout=30_000)
    assert card.figure.text() == "No boundary"
    assert "guessing" in card.remark.text() and card.remark.foregroundRole() == ALARM
    user.do("Separable")
    user.qtbot.waitUntil(lambda: "interval" in card.remark.text(), timeout=30_000)
    assert card.figure.text().startswith("d = ") and card.remark.foregroundRole() != ALARM
    user.do("Hide the answer")
    assert not any(map(str.isdigit, "".join(each.text() for each in visible(card, QLabel))))


def test_the_card_gives_the_narrowest_margin_of_several_classes(user):
    rows = [(x, y, name) for x, name in ((0, "a"), (4, "b"), (10, "c")) for y in (0, 1)]
    user.drop(csv_text(rows, "u,v,class"))
    card = user.window.side.card
    shown = [each.text() for each in (card.caption, card.figure, card.aside)]
    assert shown == ["Narrowest margin", "d = 4", "of 3 pairs"]


def test_the_card_is_grey_while_its_numbers_are_not_current(user):
    card = user.window.side.card
    user.workspace.change_settings("Change C", C=5.0)
    user.workspace.trainer.runner.cancel()
    user.qtbot.waitUntil(lambda: not card.isEnabled())
    user.press(user.banner("not current").button)
    assert card.isEnabled()


def test_tabs_follow_the_tool_and_the_page_and_details_stays_as_it_was_left(user):
    side, fold = user.window.side, user.window.result_panel.fold
    user.press(fold.title)
    user.enter(side.model.cost.box, "3")
    assert not fold.is_open
    user.do("Probe")
    assert side.point.isVisible()
    user.go_to("Evaluate")
    assert side.result.isVisible() and not side.tabs.tabBar().isVisible()
    user.do("Your line")
    assert side.lines.isVisible()
    user.do("Separable")
    assert side.result.isVisible()


def test_the_hint_does_not_speak_of_c_under_a_hard_margin(user):
    user.do(FIRST_EXAMPLE.title)
    assert "Slide C" in user.window.banner.text.text()
    user.press(user.window.model_panel.hard)
    assert "C" not in user.window.banner.text.text().split()


def test_in_the_dark_the_filled_part_of_a_slider_is_the_brighter(user):
    user.do("Dark")
    image = user.window.model_panel.cost.slider.grab().toImage()

    def brightest(columns):
        pixels = product(columns, range(image.height()))
        return max(image.pixelColor(x, y).lightness() for x, y in pixels)

    assert brightest(range(10)) > 1.5 * brightest(range(image.width() - 10, image.width()))


def test_a_pin_is_labelled_with_the_settings_of_its_own_task(user):
    user.do("A cloud with strays")
    user.keys("k")
    assert user.workspace.view.pin.title.endswith("ν = 0.1")
    assert "C" not in user.workspace.view.pin.title


def test_commands_follow_at_once_a_change_of_c_that_loses_the_boundary(user):
    pin, states = user.window.commands["pin"], []
    user.workspace.figure_changed.connect(
        lambda: states.append(pin.isEnabled() and pin.isVisible())
    )
    for cost in ("2", "0", "3"):
        user.enter(user.window.model_panel.cost.box, cost)
    assert states == [True, False, True]
