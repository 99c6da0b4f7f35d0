"""What must still be read in full in a window of 1024 × 768."""

import numpy as np
import pytest
from datasets import csv_text
from PySide6.QtGui import QFontMetrics

from svmdesk.drawing.shapes.primitives import Text
from svmdesk.view.widgets.plain import elided

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 3)).round(2)
y = (5000 + 400 * X[:, 0] + rng.normal(0, 100, 40)).round(1)


@pytest.fixture
def analyst(user):
    user.window.resize(1024, 768)
    user.drop(csv_text(np.column_stack([X, y]).tolist(), "a,b,c,price"))
    return user


def texts(chart):
    return [shape.text for shape in chart.drawn().shapes if isinstance(shape, Text)]


def is_whole(table):
    columns = range(table.model().columnCount())
    return all(table.columnWidth(k) >= table.sizeHintForColumn(k) for k in columns)


def test_a_shortened_text_has_a_number_whole_or_not_at_all(qapp):
    text, metrics = "rows: 430.5, carat −1,250 (95.5%) end", QFontMetrics(qapp.font())
    shown = {elided(text, metrics, width) for width in range(400)}
    words = {word for each in shown for word in each.split() if any(map(str.isdigit, word))}
    assert words == {"430.5,", "−1,250", "(95.5%)"}


def test_predictions_have_their_error_and_the_count_of_warnings(analyst, write):
    new = write("the_new_prices_of_april.csv", "a,b,c,price\n1,0,oops,5000\n0,900,0,5000\n")
    card = analyst.predictions(new).list
    assert "Mean absolute error" in card.score.text() and "2 with a warning" in card.counts.text()
    assert analyst.window.minimumSizeHint().width() <= 1024


def test_the_classes_of_a_split_are_named_in_full(analyst):
    buttons = analyst.data().task_bar.tasks.buttons
    analyst.press(next(each for each in buttons if each.text() == "Classes"))
    assert is_whole(analyst.evaluation("Errors").errors.classes)


def test_evaluate_after_a_search_for_a_number(analyst):
    page, panel = analyst.evaluation(), analyst.window.model_panel
    place = page.tabs.y()
    analyst.press(page.find_best)
    analyst.qtbot.waitUntil(lambda: "was chosen" in page.best.verdict.text(), timeout=60_000)
    best = analyst.evaluation("Best model").best
    assert is_whole(best.rivals) and "accuracy" not in best.introduction.text()
    assert (page.tabs.y(), analyst.window.width()) == (place, 1024)
    analyst.choose_kernel("RBF")
    analyst.enter(panel.cost.box, "6.3")
    method = analyst.evaluation().method
    assert "correction was measured" in method.text()
    assert method.visibleRegion().boundingRect().height() >= method.heightForWidth(method.width())
    labels = texts(analyst.evaluation("What matters").importance.chart)
    assert "R² lost if shuffled" in labels and not any("%" in each for each in labels)


@pytest.mark.parametrize("page", ["Data", "Picture", "Evaluate"])
def test_no_page_widens_the_window(user, qapp, page):
    user.window.resize(1024, 768)
    rows = [[*x, "present" if x[0] > 0 else "absent"] for x in X.tolist()]
    user.drop(csv_text(rows, "a,b,c,disease"))
    qapp.processEvents()
    user.press(next(each for each in user.window.pages.switch.buttons if each.text() == page))
    user.window.frame.show_side_panel(True)
    qapp.processEvents()
    assert user.window.width() == 1024
