"""What must still be read in full in a window of 1024 × 768."""

import numpy as np
import pytest
from datasets import csv_text
from PySide6.QtCore import Qt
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


def test_panels_that_a_page_has_no_room_for_open_on_the_picture(analyst):
    window = analyst.window
    analyst.go_to("Data")
    analyst.do("Point panel")
    assert window.canvas.isVisible() and window.point_panel.isVisible()
    analyst.evaluation()
    assert window.screen().availableSize().height() <= 800
    analyst.do("Points table")
    assert window.canvas.isVisible() and window.drawer.isVisible()
    analyst.evaluation()
    assert not window.drawer.isVisible() and window.height() == 768

    window.resize(1400, 900)
    analyst.settle()
    assert window.drawer.isVisible()
    analyst.go_to("Data")
    analyst.do("Side panel")
    assert window.data_page.isVisible() and window.side.isVisible()


def test_free_text_takes_the_spare_width_and_pushes_no_column_out(user):
    user.window.resize(1024, 768)
    words = [f"{letter}{ending}" for letter in "bcdfghlmnp" for ending in ("ooming", "umming")]
    rows = [(" ".join(rng.choice(words, 9)), "ab"[k % 2]) for k in range(40)]
    first_rows = user.data(csv_text(rows, "review,liked")).first_rows
    assert first_rows.columnWidth(0) > 450
    mistakes = user.evaluation("Errors").errors.rows
    assert mistakes.model().headerData(1, Qt.Orientation.Horizontal) == "review"
    assert mistakes.horizontalHeader().length() <= mistakes.viewport().width()
    assert mistakes.columnWidth(mistakes.model().columnCount() - 1) > 150


def test_long_class_names_leave_the_text_of_a_mistake_readable(user):
    user.window.resize(1024, 768)
    words = [f"{letter}{ending}" for letter in "bcdfghlmnp" for ending in ("ooming", "umming")]
    queues = "Billing and refunds", "Login and access"
    rows = [(f"T-{k:06}", " ".join(rng.choice(words, 9)), queues[k % 2]) for k in range(40)]
    user.drop(csv_text(rows, "id,message,class"))
    mistakes = user.evaluation("Errors").errors.rows
    assert mistakes.model().headerData(2, Qt.Orientation.Horizontal) == "message"
    assert mistakes.columnWidth(2) > 140 and mistakes.horizontalScrollBar().maximum() > 0
