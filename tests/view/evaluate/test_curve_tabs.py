"""From a rare event to a report, and the tabs with curves, through their controls."""

import threading

import numpy as np
from datasets import csv_text, passengers
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea

from svmdesk.drawing.shapes.primitives import Text
from svmdesk.view.evaluate import learning_tab


def texts(chart):
    return [shape.text for shape in chart.drawn().shapes if isinstance(shape, Text)]


def test_a_model_that_never_finds_a_stroke_says_so_and_is_mended_and_reported_in_three_clicks(
    user, tmp_path
):
    strokes = np.arange(300) % 15 == 0
    cells = np.random.default_rng(0).normal(size=(300, 3)) + np.outer(strokes, [1.2, 0, 0])
    rows = [[*row, int(stroke)] for row, stroke in zip(cells.tolist(), strokes, strict=True)]
    user.window.resize(1024, 768)
    user.drop_and_stay(csv_text(rows, "age,bmi,glucose,stroke"))
    page = user.evaluation()
    assert "finds none of the 20 strokes" in page.sentence.text()
    assert page.decisions.isVisible() and page.decisions.button.text() == "Balance classes"
    matrix = page.errors.matrix
    assert (
        matrix.width() < 200
        and matrix.height() < 160
        and {"280", "20"}
        <= {shape.text for shape in matrix.drawn().shapes[-1].shapes if isinstance(shape, Text)}
    )
    for area in page.findChildren(QAbstractScrollArea):  # a header is one too, but never scrolls
        assert not any(
            each.verticalScrollBar().isVisible() for each in area.findChildren(QAbstractScrollArea)
        )
    user.press(page.decisions.button)
    assert user.evaluation().errors.rows.verticalScrollBar().isVisible()
    (_, false), (_, real) = user.evaluation().errors.shown.held_out.confusion.counts
    sentence = f"it finds {real / 20:.0%} of strokes; {real / (real + false):.0%} of its alarms"
    assert real > 10 and sentence in page.sentence.text() and not page.decisions.isVisible()
    user.will_answer(tmp_path / "r.html")
    user.press(page.report)
    html = (tmp_path / "r.html").read_text("utf-8")
    assert page.sentence.text() in html and page.headline.text() in html


def test_the_curves_follow_the_chosen_column_and_the_model_and_can_be_cancelled(user, monkeypatch):
    user.drop(passengers())
    page = user.evaluation("What matters")
    tab, learning = page.importance, page.learning

    def curve():
        user.qtbot.waitUntil(lambda: tab.curve.chart.chart is not None)
        return texts(tab.curve.chart)

    user.pick(tab.curve.column, "Port")
    assert {"Effect of Port", "S", "probability that class is yes"} <= set(curve())
    user.pick_in(tab.chart, (0, tab.shown.importance.names.index("Sex=female")))
    assert "Effect of Sex" in curve() and "where Sex is “male”" in tab.sentence.text()
    user.workspace.change_settings("Change C", C=0.0)
    user.evaluation()
    assert "Effect of Sex" in curve() and "whatever Sex is" in tab.sentence.text()
    assert tab.caution.text().startswith("No column")
    user.workspace.change_settings("Use a hard margin", hard=True)
    user.settle()
    assert page.best.isVisible() and not (page.report.isVisible() or page.tabs.isTabVisible(0))
    user.do("Undo")
    user.do("Undo")
    assert tab.isVisible()
    assert learning.curve is None and not learning.runner.busy
    steps, is_let_go = learning_tab.learning_curve_of, threading.Event()

    def slow(analysis, progress):
        while not is_let_go.wait(0.005):
            progress(None)
        return steps(analysis, progress)

    monkeypatch.setattr(learning_tab, "learning_curve_of", slow)
    user.evaluation("More rows")
    user.qtbot.waitUntil(learning.progress.isVisible)
    user.press(learning.progress.cancel)
    is_let_go.set()
    assert learning.answer.text().endswith("?") and not learning.runner.busy
    user.press(learning.again)
    user.qtbot.waitUntil(lambda: not learning.runner.busy, timeout=30_000)
    assert "From 36 to 72 rows" in learning.evidence.text()
    assert user.window.evaluator.evaluation.score == learning.curve.steps[-1].score
    user.evaluation("Errors").errors.matrix.setFocus()
    user.keys(Qt.Key.Key_Down, Qt.Key.Key_Down)
    assert "of “yes” taken for “no”" in page.errors.caption.text()
