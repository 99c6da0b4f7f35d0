"""The Evaluate page for regression and outliers, through its controls."""

import numpy as np
from datasets import csv_text
from oracle import lopsided_csv

from svmdesk.workspace.choosing import use_task

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3)).round(3)
y = (2 * X[:, 0] + rng.normal(0, 0.5, 60) + 9 * (np.arange(60) == 6)).round(3)
PRICES = csv_text(np.column_stack([X, y]).tolist(), "a,b,c,price")


def titles(page):
    return [page.tabs.tabText(k) for k in range(page.tabs.count()) if page.tabs.isTabVisible(k)]


def cells(table, row):
    model = table.model()
    return [model.index(row, column).data() for column in range(model.columnCount())]


def test_regression_lists_its_worst_row_and_a_click_on_a_residual_selects_it(user):
    user.drop(lopsided_csv())
    user.evaluation("Threshold")
    user.drop(PRICES)
    page = user.evaluation()
    assert titles(page) == ["Errors", "What matters", "More rows?", "Choose C", "Best model"]
    assert page.headline.text().startswith("R² 0.")
    tab = page.residuals
    assert tab.isVisible() and cells(tab.rows, 0)[0] == "line 8"
    user.pick_in(tab.residuals, (2 * X[6, 0], y[6] - 2 * X[6, 0]))
    assert user.workspace.selected_rows.tolist() == [6]
    assert user.evaluation("What matters").importance.shown.importance.names[0] == "a"


def test_outliers_are_ranked_with_their_columns_and_no_search_is_offered(user):
    user.drop(PRICES.replace(f"\n{X[20, 0]},", "\n12,"))
    use_task(user.workspace, "outliers")
    user.workspace.change_settings("Change γ", gamma=0.05)
    page = user.evaluation()
    assert (
        titles(page) == ["Unusual rows", "What matters", "More rows?"]
        and not page.find_best.isVisible()
    )
    rows = page.outliers.rows
    place = [cells(rows, row)[0] for row in range(2)].index("line 22")
    user.qtbot.waitUntil(lambda: cells(rows, place)[-1] != "…")
    row = cells(rows, place)
    assert row[1] == "unusual" and row[-1].startswith(("a 8", "a 9"))
    assert not page.outliers.charts["ROC"].isVisible()


def test_a_lone_row_is_flagged_by_the_offered_nu_and_no_score_is_cut(user):
    user.drop(PRICES.replace(f"\n{X[20, 0]},", "\n30,"))
    use_task(user.workspace, "outliers")
    user.workspace.change_settings("Change ν", nu=0.01)
    user.settle()
    user.press(user.banner("too small to flag").buttons[0])
    rows = user.evaluation().outliers.rows
    assert ["line 22", "unusual"] in [cells(rows, row)[:2] for row in range(3)]
    assert rows.columnWidth(2) > rows.fontMetrics().horizontalAdvance("−0.000888")


def test_the_data_page_speaks_of_predicting_only_with_a_label(user):
    bar = user.data(PRICES).task_bar
    for button, words in ((2, ["Use", "for"]), (1, ["Predict", "as"])):
        user.press(bar.tasks.buttons[button])
        assert [bar.title.text(), bar.joint.text()] == words and bar.title.isVisible()
