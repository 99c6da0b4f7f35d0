"""Three or more classes in the window."""

import numpy as np
import pytest
from datasets import blobs, blobs_csv
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from svmdesk.drawing.shapes.primitives import Region, Text
from svmdesk.workspace.editing import relabel_selected

LEFT = Qt.MouseButton.LeftButton
CORNERS = "x,z,class\n0,0,ash\n0,1,ash\n4,0,birch\n5,0,birch\n0,5,cedar\n1,6,cedar\n"


@pytest.fixture
def trees(user):
    user.drop(CORNERS)
    user.press(user.window.model_panel.hard)
    return user


def click_legend(user, *names):
    for name in names:
        area = user.window.legend.legend.areas[name]
        QTest.mouseClick(
            user.window.legend, LEFT, pos=QPoint(int(area.left + 9), int(area.top + 9))
        )
    return user.settle()


def click_pair(user, row):
    table = user.window.result_panel.pairs.table
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center()
    )
    return user.settle()


def pair_rows(user):
    model = user.window.result_panel.pairs.table.model()
    return [
        [model.index(row, column).data() for column in range(3)] for row in range(model.rowCount())
    ]


def classes(user):
    data = user.settle().all_points
    return [data.classification.classes[place] for place in data.classification.membership]


def test_all_classes_are_shown_and_each_pair_is_listed(trees):
    assert sum(isinstance(shape, Region) for shape in trees.canvas.shapes()) == 3
    assert "in all 3 pairs" in trees.details().values["primal and dual"].text()
    assert pair_rows(trees) == [
        ["birch against ash", "4", "0"],
        ["cedar against ash", "4", "0"],
        ["cedar against birch", "6.4", "0"],
    ]


def test_a_pair_gets_the_two_class_picture_and_its_tools(trees):
    machine = click_legend(trees, "cedar", "ash").machine
    assert (machine.classes, *machine.w, machine.b) == (("ash", "cedar"), 0, 0.5, -1.5)
    assert "d = 4" in [shape.text for shape in trees.canvas.shapes() if isinstance(shape, Text)]
    assert trees.workspace.figure.others.coordinates.tolist() == [[4, 0], [5, 0]]
    trees.do("Your answer panel")
    panel = trees.window.lines_panel
    panel.w.setText("0, 1/2")
    trees.enter(panel.b, "-3/2")
    assert panel.verdict.text().startswith("Optimal")
    trees.do("Result panel")
    assert click_pair(trees, 0).machine.classes == ("ash", "birch")
    trees.press(trees.banner("Only birch against ash").button)
    assert trees.settle().pair is None
    assert not trees.find("Solution").isVisible()


def test_a_pair_that_overlaps_is_named_and_the_others_can_still_be_seen(user):
    user.drop(CORNERS + "0,0.5,birch\n")
    user.press(user.window.model_panel.hard)
    assert user.banner("No hard margin for ash and birch")
    assert pair_rows(user)[0] == ["birch against ash", "overlap", ""]
    assert click_pair(user, 1).machine.solution.margin == 4


def test_a_drag_refits_only_its_own_pairs(trees):
    before = trees.settle().classifier.machines
    trees.drag((4, 0), (3, 0))
    after = trees.settle().classifier.machines
    assert [old.solution is new.solution for old, new in zip(before, after, strict=True)] == [
        False,
        True,
        False,
    ]
    assert after[0].solution.margin == pytest.approx(3, abs=0.02)


def test_points_of_any_class_are_added_and_relabelled(trees):
    trees.canvas.setFocus()
    trees.keys("3")
    trees.click((3, 5))
    assert classes(trees)[-1] == "cedar"
    trees.keys("v")
    trees.click((5, 0))
    trees.do("Edit", "Set class to", "ash")
    assert classes(trees)[3] == "ash"
    trees.keys("f")
    assert classes(trees)[3] == "birch"


def test_a_class_is_added_and_named_from_an_empty_plane(user):
    user.do("New")
    user.canvas.setFocus()
    for key, place in (("c", (1, 1)), ("s", (5, 1))):
        user.keys(key)
        user.click(place)
    view = user.canvas.visible_part()
    user.will_answer("Green")
    user.do("New class")
    user.click((3, 5))
    assert classes(user) == ["circle", "square", "Green"]
    assert user.canvas.visible_part() == view
    shown = [
        action.iconText() for action in user.window.picture.bar.actions() if action.isVisible()
    ]
    assert ("Add Green" in shown, "Circle" in shown) == (True, False)
    user.will_answer("oak")
    user.do("Edit", "Rename class", "circle")
    assert classes(user) == ["oak", "square", "Green"]
    assert [look.form for look in user.workspace.figure.looks] == ["triangle", "circle", "square"]
    for _ in range(3):
        user.do("Undo")
    assert user.machine.classes == ("square", "circle")
    assert user.canvas.tool.name == "CIRCLE"


def test_the_points_table_shows_the_vote_and_takes_any_class(user):
    user.drop(CORNERS + "0.2,0.5,cedar\n")
    user.do("Points table")
    panel = user.window.drawer.points
    user.press(panel.new)
    user.keys("9", Qt.Key.Key_Tab, "1", Qt.Key.Key_Tab, "bi", Qt.Key.Key_Return)
    assert classes(user)[-1] == "birch"
    user.pick(panel.filter, "misclassified")
    assert [panel.model.index(0, column).data() for column in (0, 3, 4)] == ["7", "cedar", "ash"]
    assert panel.model.rowCount() == 2


def test_validation_prediction_and_the_project_cover_all_classes(user, new_user, write, tmp_path):
    X, y = blobs(np.random.default_rng(0), 60, 4, 3, 6)
    user.drop(write("train.csv", blobs_csv(X, y)))
    table = user.evaluation().errors.classes.model()
    assert [int(table.index(row, 1).data()) for row in range(3)] == np.bincount(y).tolist()
    user.do("Evaluate")
    click_legend(user, "b", "c")
    user.will_answer(write("new.csv", blobs_csv(X, y)))
    user.do("Predict a table")
    assert set(user.workspace.figure.prediction.decisions.predicted) == {0, 1, 2}
    user.do("Plain text")
    assert QApplication.clipboard().text().count("a vote for") == 3
    user.will_answer(tmp_path / "work.svmdesk")
    user.do("Save")
    other = new_user()
    other.drop(tmp_path / "work.svmdesk")
    assert other.machine.classes == ("b", "c")


def test_escape_leaves_a_pair_from_the_pair_table(trees):
    assert len(click_pair(trees, 0).points.classification.classes) == 2
    QTest.keyClick(trees.window.result_panel.pairs.table, Qt.Key.Key_Escape)
    assert trees.settle().points.classification.classes == ("ash", "birch", "cedar")


def test_delete_spares_a_point_that_was_relabelled_out_of_the_pair(trees):
    click_legend(trees, "ash", "birch")
    workspace = trees.window.workspace
    QTest.keyClick(trees.window.canvas, Qt.Key.Key_PageDown)
    relabel_selected(workspace, "cedar")
    trees.settle()
    trees.window.commands["delete"].trigger()
    assert classes(trees) == ["cedar", "ash", "birch", "birch", "cedar", "cedar"]


def test_adding_a_point_outside_the_pair_says_so(trees):
    click_legend(trees, "ash", "birch")
    QTest.keyClick(trees.window.canvas, Qt.Key.Key_3)
    QTest.mouseClick(trees.window.canvas.viewport(), LEFT)
    assert "“cedar”, which is not in this pair" in trees.window.statusBar().currentMessage()


def test_the_legend_follows_the_keys_and_lists_a_class_once_it_has_a_point(user):
    user.drop("x,z,class\n0,0,ash\n4,0,oak\n")
    looks = user.workspace.figure.looks
    user.will_answer("elm")
    user.do("New class")
    legend = user.window.legend
    assert legend.accessibleDescription().startswith("oak (+1), ash (−1), boundary")
    assert user.workspace.figure.looks == looks
    user.click((2, 1))
    assert legend.accessibleDescription().startswith("oak, ash, elm, ")
    assert user.workspace.figure.looks[::2] == looks
    for key, name in zip("123", ("oak", "ash", "elm"), strict=True):
        QTest.keyClick(user.canvas, key)
        assert user.canvas.class_to_add == name


def test_the_pair_table_is_grey_after_cancel_until_it_is_solved_again(trees):
    panel = trees.window.result_panel
    cell = panel.pairs.table.model().index(0, 1)
    QTest.mouseClick(trees.window.model_panel.soft, LEFT)
    trees.workspace.trainer.runner.cancel()
    trees.qtbot.waitUntil(lambda: not panel.details.isEnabled())
    grey = panel.details.palette().text().color()
    assert cell.data(Qt.ItemDataRole.ForegroundRole).color() == grey
    trees.press(trees.banner("Solving was stopped").button)
    assert cell.data(Qt.ItemDataRole.ForegroundRole) is None


def test_with_all_classes_shown_the_chart_averages_the_weights_over_the_pairs(user):
    X, y = blobs(np.random.default_rng(0), 60, 4, 3, 4)
    user.drop(blobs_csv(X, y))
    chart = user.window.result_panel.chart
    expected = np.abs(SVC(kernel="linear", tol=1e-9).fit(X, y).coef_).mean(axis=0) * X.std(axis=0)
    assert chart.isVisible()
    assert [value for _, value in sorted(chart.bars)] == pytest.approx(expected, rel=1e-3)


def test_the_chart_shortens_a_long_column_name_but_keeps_the_category(user):
    long = "how the customer has paid the bills of the last three years and a half"
    user.drop(f"{long},{long} twice,b,c,y\n" + "cash,1,2,3,no\ncard,5,1,2,yes\n" * 4)
    names = [
        s.text
        for s in user.window.result_panel.chart.shapes()
        if "how the" in getattr(s, "text", "")
    ]
    assert sorted(name.partition("…")[2] for name in names) == ["", "=card", "=cash"]
    assert all(long.startswith(name.partition("…")[0]) for name in names)
