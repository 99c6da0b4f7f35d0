"""The held-out line and the Evaluate page, through their controls."""

import csv
import json
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from analyses import table_text
from datasets import ISLR, csv_text, gaussians, passengers
from oracle import held_out, lopsided, lopsided_csv, reference
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import make_moons

from svmdesk.model.evaluation.folds import assign_folds
from svmdesk.workspace import evaluator, searcher

X, y = lopsided()
PREDICTED = held_out(X, y, assign_folds(y, 5), 1, False, False)
MOONS = table_text(*make_moons(100, noise=0.15, random_state=0))


def side_line(user):
    """The score in the side panel, which has it beside the picture."""
    was_evaluating = user.window.evaluating.is_shown
    user.go_to("Picture")
    user.qtbot.waitUntil(lambda: "baseline" in card_text(user), timeout=30_000)
    assert user.window.side.card.isVisible()
    text = card_text(user)
    if was_evaluating:
        user.go_to("Evaluate")
    return text


def card_text(user):
    card = user.window.side.card
    parts = card.caption, card.figure, card.aside, card.line, card.remark
    return " ".join(part.text() for part in parts).strip()


def notice(page, words):
    for _ in page.decisions.notices:
        if words in page.decisions.notice.text:
            return page.decisions
        page.decisions.next.click()
    return next(line for line in page.notes.list.lines if words in line.notice.text)


def test_the_side_panel_shows_the_held_out_score_automatically_and_never_a_stale_one(user):
    user.drop(lopsided_csv())
    assert f"{np.mean(y == PREDICTED):.1%}" in side_line(user)
    assert f"baseline {np.mean(y < 0):.1%}" in side_line(user)
    QTest.keyClick(user.window.model_panel.cost.slider, Qt.Key.Key_Home)
    assert "%" not in card_text(user)
    assert "No better than guessing" in side_line(user)


def test_genes_with_random_labels_are_separated_and_said_to_be_no_use(user):
    user.drop(table_text(np.random.default_rng(0).normal(size=(30, 300)), np.arange(30) % 2))
    assert user.settle().classifier.confusion.accuracy == 1
    assert "better than guessing" in side_line(user)


def test_a_textbook_problem_gets_no_warning(user):
    user.drop(csv_text(ISLR))
    assert side_line(user).endswith("Too few rows to tell it from guessing.")


def test_large_data_are_evaluated_only_on_request(user, monkeypatch):
    monkeypatch.setattr(evaluator, "MAX_AUTOMATIC_WORK", 100)
    user.drop(lopsided_csv())
    user.qtbot.wait(evaluator.PAUSE_MS + 100)
    assert user.window.evaluator.latest is None
    user.press(user.window.side.card.ask)
    assert f"{np.mean(y == PREDICTED):.1%}" in side_line(user)


def test_the_score_stands_once_and_full_screen_enlarges_it(user):
    user.drop(lopsided_csv())
    page = user.evaluation()
    assert not user.window.side.card.isVisible()
    parts = page.sentence, page.headline, page.tabs, page.errors.rows
    before = [part.font().pointSizeF() for part in parts]
    user.keys(Qt.Key.Key_F5)
    assert all(p.font().pointSizeF() > 1.15 * size for p, size in zip(parts, before, strict=True))
    assert page.errors.rows.rowHeight(0) > page.errors.rows.fontMetrics().height() + 2
    user.keys(Qt.Key.Key_F5)
    assert [part.font().pointSizeF() for part in parts] == before
    user.go_to("Picture")
    assert user.window.side.card.isVisible()


def test_a_cell_of_the_matrix_selects_its_rows(user):
    user.drop(lopsided_csv())
    errors = user.evaluation().errors
    user.pick_in(errors.matrix, (0, 1))
    missed = np.flatnonzero((y > 0) & (PREDICTED < 0)).tolist()
    assert user.workspace.selected_rows.tolist() == missed
    scores = errors.shown.held_out.scores
    missed.sort(key=scores.__getitem__)  # the surest mistake comes first
    assert errors.rows.model().index(0, 0).data() == f"line {missed[0] + 2}"
    second = errors.rows.visualRect(errors.rows.model().index(1, 0)).center()
    QTest.mouseClick(errors.rows.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert user.workspace.selected_rows.tolist() == missed[1:2]


def test_dragging_the_threshold_is_one_undo_step_and_changes_predictions(
    user, new_user, write, tmp_path
):
    user.drop(lopsided_csv())
    page = user.evaluation("Threshold")
    solution, before = user.machine.solution, page.headline.text()
    user.pick_in(page.threshold.charts["Scores"], (-0.5, 0.02), (-1, 0.02), (-1.5, 0.02))
    threshold = user.machine.settings.threshold
    assert threshold == pytest.approx(-1.5, abs=0.05)
    assert user.machine.solution is solution and page.headline.text() != before
    user.will_answer(write("new.csv", lopsided_csv()))
    user.do("Predict a table")
    expected = reference(X, y, 1, False, False).decision_function(X) >= threshold
    assert (user.workspace.figure.prediction.decisions.predicted == expected).all()
    user.will_answer(tmp_path / "p.svmdesk")
    user.do("Save")
    other = new_user()
    other.drop(tmp_path / "p.svmdesk")
    assert other.machine.settings.threshold == threshold
    user.do("Undo")
    assert user.machine.settings.threshold == 0


def test_the_threshold_follows_costs_and_the_roc_curve(user):
    user.drop(lopsided_csv())
    tab = user.evaluation("Threshold").threshold
    user.enter(tab.costs[1], "3")
    assert "has a probability of 25.0%" in tab.remark.text()
    assert "costs 3 times as much" in tab.remark.text()
    user.enter(tab.costs[1], "0")
    assert "more than 0" in tab.remark.text()
    user.pick_in(tab.charts["ROC"], (0.9, 1))
    assert user.window.evaluator.evaluation.held_out.confusion.recalls == pytest.approx(
        [0.1, 1], abs=0.03
    )
    assert f"costs {tab.costs[1].text()} times as much" in tab.remark.text()
    for name in ("ROC", "Precision and recall"):
        assert "for finding “1”" in tab.charts[name].drawn().shapes[0].text
    user.press(tab.reset)
    assert user.machine.settings.threshold == 0


def test_a_click_on_the_validation_curve_sets_c(user):
    user.drop(csv_text(ISLR))
    tab = user.evaluation("Choose C").sweep
    user.qtbot.waitUntil(lambda: tab.sweep is not None and tab.sweep.is_whole, timeout=30_000)
    assert "3 folds are used" in tab.notes.text() and "hard from C = 2" in tab.notes.text()
    user.pick_in(tab.accuracy, (0.6, 0.9))
    assert user.machine.settings.C == 5  # the nearest on the grid
    assert "corrected" in user.evaluation().method.text()
    user.press(tab.use_best)
    assert user.machine.settings.C == tab.sweep.best.C
    user.press(user.window.model_panel.balanced)
    assert tab.sweep is None or tab.sweep.balanced


def test_a_click_on_the_heat_map_sets_c_and_gamma(user):
    user.drop(MOONS)
    user.choose_kernel("RBF")
    tab = user.evaluation("Choose C").sweep
    user.qtbot.waitUntil(lambda: tab.sweep is not None and tab.sweep.is_whole, timeout=30_000)
    grid = tab.sweep
    user.pick_in(tab.heat_map, (4, 1))
    assert (user.machine.settings.C, user.machine.settings.gamma) == (10, 0.3)
    assert tab.sweep is grid
    assert "in use" in str(tab.heat_map.drawn().shapes)
    user.enter(user.window.model_panel.cost.box, "6.3")  # no cell has this C
    assert "in use" not in str(tab.heat_map.drawn().shapes)


def test_the_curves_are_for_the_gamma_of_the_model_and_the_star_has_its_reason(user):
    user.drop(table_text(*make_moons(30, noise=0.2, random_state=0)))
    user.choose_kernel("Laplace")
    user.enter(user.window.model_panel.gamma.box, "0.77")
    tab = user.evaluation("Choose C").sweep
    user.qtbot.waitUntil(lambda: tab.sweep is not None and tab.sweep.is_whole, timeout=30_000)
    assert "The star " in tab.notes.text()
    user.pick_in(tab.accuracy, (1, 0.9))
    assert (user.machine.settings.C, user.machine.settings.gamma) == (10, 0.77)
    assert "corrected" in user.evaluation().method.text()


def test_the_weights_that_a_tick_learns_are_listed_under_what_matters(user):
    X = np.random.default_rng(0).normal(size=(40, 3))
    user.drop(table_text(X, np.sign(X[:, 1])))
    user.press(user.window.model_panel.weighs)
    assert user.window.model_panel.standardize.isHidden()
    weights = user.evaluation("What matters").importance.weights
    user.qtbot.waitUntil(lambda: "learned weights are x2 1.00 and at most 0.0" in weights.text())


def test_a_click_on_the_highest_cell_is_corrected_also_once_saved(user, new_user, tmp_path):
    user.drop(table_text(np.random.default_rng(4).normal(size=(40, 8)), np.arange(40) % 2))
    user.choose_kernel("RBF")
    tab = user.evaluation("Choose C").sweep
    user.qtbot.waitUntil(lambda: tab.sweep is not None and tab.sweep.is_whole, timeout=30_000)
    top = max(tab.sweep.trials, key=lambda trial: trial.score)
    user.pick_in(tab.heat_map, (tab.sweep.costs.index(top.C), tab.sweep.gammas.index(top.gamma)))
    page = user.evaluation()
    assert f"among 54 models; uncorrected, {top.score:.1%}" in page.method.text()
    assert user.window.evaluator.evaluation.score.score < top.score - 0.03
    user.will_answer(tmp_path / "p.svmdesk")
    user.do("Save")
    other = new_user()
    other.drop(tmp_path / "p.svmdesk")
    assert other.evaluation().headline.text() == page.headline.text()


def test_values_typed_after_seeing_the_grid_are_corrected_like_a_click(user):
    user.drop(table_text(np.random.default_rng(4).normal(size=(40, 8)), np.arange(40) % 2))
    user.choose_kernel("RBF")
    user.enter(user.window.model_panel.cost.box, "0.77")
    assert "corrected" not in user.evaluation().method.text()
    tab = user.evaluation("Choose C").sweep
    user.qtbot.waitUntil(lambda: tab.sweep is not None and tab.sweep.is_whole, timeout=30_000)
    top = max(tab.sweep.trials, key=lambda trial: trial.score)
    user.evaluation("Errors")
    user.enter(user.window.model_panel.gamma.box, f"{top.gamma:g}")
    user.enter(user.window.model_panel.cost.box, f"{1.01 * top.C:g}")
    assert "corrected" in user.evaluation().method.text()
    evaluation = user.window.evaluator.evaluation
    assert pytest.approx(1.01 * top.C) == user.machine.settings.C
    assert evaluation.score.score < evaluation.held_out.confusion.accuracy - 0.02


def test_the_tabs_stay_where_they_are_as_notes_come_and_go(user):
    user.drop(lopsided_csv())
    page, places, counts = user.evaluation(), set(), set()
    for threshold in (0.0, 99.0):
        user.workspace.change_settings("Move the threshold", threshold=threshold)
        user.evaluation()
        QApplication.processEvents()
        places.add(page.tabs.y())
        counts.add(page.decisions.isVisible())
    assert len(counts) == 2 and len(places) == 1


def test_the_scores_of_a_search_go_once_rows_are_held_out_in_another_way(user, tmp_path):
    user.drop(MOONS)
    page = user.evaluation()
    user.press(page.find_best)
    user.qtbot.waitUntil(lambda: "was chosen:" in page.best.verdict.text(), timeout=60_000)
    user.evaluation()
    user.pick(page.method_bar.groups, "Copies together")
    assert page.headline.text().startswith("Before the last change")
    assert "corrected" in user.evaluation().method.text()
    assert "%" not in page.best.verdict.text() and not page.best.rivals.isVisible()
    user.will_answer(tmp_path / "r.html")
    user.press(page.report)
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "scores are not shown" in html and "uncorrected accuracy" not in html
    user.do("Undo")
    assert user.evaluation().best.rivals.isVisible()


def test_find_best_model_is_one_undo_step_and_its_corrected_score_outlasts_a_change(user):
    user.drop(MOONS)
    page, before = user.evaluation(), user.machine.settings
    user.press(page.find_best)
    user.qtbot.waitUntil(lambda: "was chosen" in page.best.verdict.text(), timeout=60_000)
    assert user.machine.settings.kernel == "rbf" and user.machine.settings.standardize
    rivals = page.best.rivals.model()
    kinds = {rivals.index(row, 0).data().split(",")[0] for row in range(rivals.rowCount())}
    assert kinds > {"Linear", "RBF", "Laplace", "Laplace on weighed columns"}
    assert "corrected" in user.evaluation().method.text()
    user.pick_in(user.evaluation("Threshold").threshold.charts["Scores"], (0.3, 0.02))
    assert user.machine.settings.threshold and "corrected" in user.evaluation().method.text()
    user.do("Undo")
    user.enter(user.window.model_panel.cost.box, "0.77")
    assert "correction was measured on this table for RBF" in user.evaluation().method.text()
    assert user.evaluation("Best model").best.use.isVisible()
    user.do("Undo")
    assert "corrected" in user.evaluation().method.text()
    user.do("Undo")
    assert user.machine.settings == before


@pytest.mark.parametrize("stop", ["button", "change"])
def test_a_search_can_be_stopped(user, monkeypatch, stop):
    find_best = searcher.find_best

    def slow(analysis, scope, progress):
        yield next(find_best(analysis, scope, progress))
        while not threading.Event().wait(0.005):
            progress(None)

    monkeypatch.setattr(searcher, "find_best", slow)
    user.drop(MOONS)
    user.do("Find best model")
    page = user.window.evaluating.page
    user.qtbot.waitUntil(lambda: "best so far" in page.best.verdict.text(), timeout=30_000)
    user.press(page.find_best if stop == "button" else user.window.model_panel.balanced)
    assert page.find_best.text() == "Find best model" and not user.machine.settings.standardize
    assert page.best.use.isVisible() == (stop == "button")
    if stop == "button":
        user.press(page.best.use)
        assert user.machine.settings.standardize
        assert "corrected" in user.evaluation().method.text()


def test_a_cautious_threshold_is_not_called_guessing_and_is_reset_with_the_label(user):
    rng = np.random.default_rng(0)
    X, y = gaussians(rng, 400, 2, 2.0, positive_share=0.1)
    user.drop(table_text(np.column_stack([X, rng.integers(2, size=400)]), y))
    user.workspace.change_settings("Move the threshold", threshold=-2.5)
    user.evaluation()
    confusion = user.window.evaluator.evaluation.held_out.confusion
    assert confusion.accuracy < confusion.baseline
    assert "guessing" not in side_line(user)
    user.pick(user.data().task_bar.label, "x3")
    assert user.machine.settings.threshold == 0


def test_an_evaluation_of_an_earlier_model_is_ignored(user):
    user.drop(lopsided_csv())
    user.evaluation()
    earlier = user.window.evaluator.evaluation
    user.enter(user.window.model_panel.cost.box, "1e-6")
    user.window.evaluator.adopt(earlier)
    assert "No better than guessing" in side_line(user)


def test_warnings_carry_their_remedies(user):
    rng = np.random.default_rng(0)
    classes = np.arange(40) % 2
    cells = np.column_stack([rng.normal(size=(40, 30)), classes * 40 + rng.random(40)])
    user.drop(table_text(cells.repeat(3, axis=0), classes.repeat(3)))
    user.press(notice(user.evaluation(), "“x31” alone").button)
    assert "x31" not in user.settle().dataset.columns
    assert user.evaluation().method_bar.groups.currentText() == "Copies together"
    user.pick(user.evaluation().method_bar.groups, "Rows at random")
    user.press(notice(user.evaluation(), "copies").button)
    assert "better than guessing" in user.evaluation().sentence.text()
    assert user.evaluation().method_bar.groups.currentText() == "Copies together"


def test_rows_in_time_order_are_evaluated_forward_with_the_best_columns_of_each_run(user):
    X = np.random.default_rng(0).normal(size=(60, 4))
    text = table_text(np.column_stack([1950 + np.arange(60), X]), X[:, 1] + X[:, 3] > 0)
    user.drop(text.replace("x1", "year", 1))
    page = user.evaluation()
    assert page.method_bar.groups.currentText() == "Forward in year"
    assert page.sentence.text().startswith("On later years")
    user.press(user.window.model_panel.selects)
    assert user.settle().dataset.columns == ("x3", "x5")
    assert notice(user.evaluation(), "chose its own columns")
    user.pick(page.method_bar.groups, "Rows at random")
    assert user.evaluation().sentence.text().startswith("On new rows")
    user.pick(page.method_bar.groups, "Forward in year")
    assert "Evaluated on 50 rows" in user.evaluation().method.text()


def test_leave_one_out_groups_and_a_dropped_test_file(user, write):
    user.drop(passengers())
    page = user.evaluation()
    user.pick(page.method_bar.groups, "Groups by Port")
    assert "grouped by Port" in user.evaluation().method.text()
    assert "Port" not in user.settle().dataset.columns
    user.pick(page.method_bar.groups, "Rows at random")
    assert "Port" in user.settle().dataset.columns
    assert not any("decides the folds" in note.text for note in user.workspace.figure.table_notes)
    user.pick(page.method_bar.method, "Leave one out")
    assert "one at a time" in user.evaluation().method.text()
    user.drop(write("test.csv", passengers(count=20)))
    assert "20 rows of test.csv" in user.evaluation().method.text()
    assert "on the test file" in side_line(user)
    asked = user.will_answer("Open it instead", "Discard")
    user.drop(write("other.csv", lopsided_csv()))
    user.qtbot.waitUntil(lambda: user.workspace.name == "other.csv")
    assert "no column" in asked[0] and user.canvas.isVisible()
    assert "Held out" in side_line(user)


def test_the_report_a_chart_the_model_and_the_reasons_are_exported(user, write, tmp_path):
    table = write("ship.csv", passengers())
    user.drop(table)
    page = user.evaluation("What matters")
    user.will_answer(tmp_path / "r.html")
    user.press(page.report)
    html = (tmp_path / "r.html").read_text("utf-8")
    assert page.headline.text() in html and "svmdesk evaluate ship.csv" in html
    user.qtbot.waitUntil(lambda: page.importance.curve.chart.chart is not None)
    user.will_answer(tmp_path / "c.svg")
    user.do("Export", "Chart")
    user.choose("What matters")
    assert "Sex=female" in " ".join(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())
    user.will_answer(tmp_path / "m.json")
    user.do("Model file")
    assert json.loads((tmp_path / "m.json").read_text())["classes"] == ["no", "yes"]
    user.will_answer(table)
    user.do("Predict a table")
    user.will_answer(tmp_path / "s.csv")
    user.do("Scored table")
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 90 and 0 < float(rows[0]["probability"]) < 1
    user.workspace.select(np.array([0]))
    user.go_to("Picture")
    user.do("Point panel")
    label = user.window.point_panel.reasons
    user.qtbot.waitUntil(lambda: rows[0]["reasons"].replace("; ", "\n") in label.text())


@pytest.mark.parametrize("C", ["0", "1e-300", "1"])
@pytest.mark.parametrize(
    "rows", [ISLR, ISLR[:5], [(1, 1, 1), (1, 1, -1)] * 3], ids=["few", "one", "same"]
)
def test_every_tab_paints_whatever_the_points(user, rows, C):
    user.drop(csv_text(rows))
    user.enter(user.window.model_panel.cost.box, C)
    user.do("Evaluate")
    page = user.window.evaluating.page
    user.qtbot.waitUntil(lambda: not user.window.evaluator.runner.busy)
    assert (user.window.evaluator.refusal is not None) == (len(rows) == 5)
    for place in range(page.tabs.count()):
        page.tabs.setCurrentIndex(place)
        if page.tabs.currentWidget() is page.sweep:
            user.qtbot.waitUntil(lambda: page.sweep.accuracy.chart is not None, timeout=30_000)
        page.grab()
        QApplication.processEvents()  # a handler's failure is reported from the event loop


def test_a_hidden_answer_stays_hidden(user):
    user.drop(table_text(*gaussians(np.random.default_rng(0), 40, 2)))
    page = user.evaluation()
    user.workspace.hide_answer(True)
    user.settle()
    assert "%" not in page.headline.text()
    assert not page.tabs.isVisible()
