"""Regression and outliers in the window, through its controls."""

import csv
import shutil
from threading import get_ident

import numpy as np
import pytest
from datasets import csv_text
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QProgressDialog
from sklearn.svm import SVR

import svmdesk
from svmdesk.analysis import evaluation
from svmdesk.data.lesson import Lesson
from svmdesk.formats.saved.project import load_project
from svmdesk.phrasing import reasons
from svmdesk.runtime.progress import no_progress
from svmdesk.view.data.notices import model_warnings
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.workspace.editing import delete_selected
from svmdesk.workspace.slides import slides_of

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 3)).round(2)
y = (500 + 40 * X[:, 0] + rng.normal(0, 10, 40)).round(1)
PRICES = csv_text(np.column_stack([X, y]).tolist(), "a,b,c,price")
# These leave the document, or are tested on their own.
NOT_TRIGGERED = ("quit", "new", "paste", "example.", "unit", "appearance.", "find_best", "export")


def choose_task(user, title):
    buttons = user.data().task_bar.tasks.buttons
    user.press(next(each for each in buttons if each.text() == title))


def column(model, title):
    titles = [model.headerData(k, Qt.Orientation.Horizontal) for k in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount() - 1)]


def numbers(texts):
    return np.array([float(text.replace("−", "-")) for text in texts])


def test_the_data_page_switches_tasks_and_splits_a_number(user):
    page = user.data(PRICES)
    assert "decimals" in page.task_reason.text() and not page.classes.isVisible()
    choose_task(user, "Classes")
    assert 16 <= user.settle().points.classification.sizes[1] <= 24
    user.enter(page.classes.at_least, "530,5")
    task = user.settle().points.classification
    assert (task.classes[1], task.sizes[1]) == ("at least 530.5", (y >= 530.5).sum())
    user.enter(page.classes.at_least, "9000")
    assert "leaves one class empty" in page.banner.text.text()
    assert page.classes.at_least.text() == "530.5"
    choose_task(user, "Unusual rows")
    assert user.settle().dataset.columns == ("a", "b", "c") and not page.find_best.isVisible()
    assert user.settle().points.task.known.sum() == (y >= 530.5).sum()
    user.pick(page.task_bar.label, "(no label)")
    assert user.workspace.document.plan.label is None
    assert user.settle().dataset.columns == ("a", "b", "c")
    for _ in range(4):
        user.do("Undo")
    assert page.task_bar.tasks.buttons[1].isChecked()
    assert user.settle().points.regression.values.tolist() == y.tolist()


def test_many_numbers_become_two_classes_also_after_outliers(user):
    user.do("A noisy sine")
    choose_task(user, "Unusual rows")
    choose_task(user, "Classes")
    assert user.workspace.document.plan.classes[0].startswith("at least")
    user.window.frame.show_side_panel(True)
    user.settle()
    QApplication.processEvents()  # the layouts' new minimum sizes
    user.window.resize(1024, 700)
    assert user.window.width() == 1024


def test_regression_has_its_own_settings_result_and_points(user):
    user.drop(PRICES)
    panel, result = user.window.model_panel, user.window.result_panel
    assert not any(each.isVisible() for each in (panel.hard, panel.balanced, panel.nu))
    assert float(panel.cost.box.placeholderText()) == pytest.approx(y.std(), rel=5e-3)
    assert float(panel.epsilon.box.placeholderText()) == pytest.approx(y.std() / 10, rel=5e-3)
    user.enter(panel.cost.box, "30")
    user.enter(panel.epsilon.box, "5")
    expected = SVR(kernel="linear", C=30, epsilon=5, tol=1e-9).fit(X, y)
    w = numbers(user.details().values["w"].text().strip("()").split(", "))
    assert w == pytest.approx(expected.coef_[0], abs=0.02)
    assert result.certificate.text().startswith("✓ Proved optimal")
    user.do("Points table")
    points = user.window.drawer.points
    residuals = y - expected.predict(X)
    assert numbers(column(points.model, "residual")) == pytest.approx(residuals, abs=0.01)
    user.press(points.new)
    user.keys(*"1\t2\t3\t777", Qt.Key.Key_Return)
    assert user.settle().points.regression.values[-1] == 777
    user.press(points.copy_button)
    assert "\t777\t" in QGuiApplication.clipboard().text()
    user.do("Undo")
    user.pick(points.filter, "outside")
    assert len(points.model.points) == (np.abs(residuals) > 5.01).sum()
    assert set(column(points.model, "β")) == {"30", "−30"}


def test_epsilon_reaches_zero_and_too_wide_a_tube_has_a_remedy(user):
    user.drop(PRICES)
    panel = user.window.model_panel
    panel.epsilon.slider.setFocus()
    user.keys(Qt.Key.Key_Home)
    assert user.workspace.document.settings.epsilon == 0
    user.enter(panel.epsilon.box, "900")
    user.press(user.banner("The tube holds every point").button)
    assert user.machine.has_boundary
    user.enter(panel.cost.box, "50")
    user.press(panel.log_target)
    assert user.machine.cost == pytest.approx(np.log(y).std())


def test_outliers_offer_only_what_applies_and_name_the_unusual_column(user, monkeypatch):
    threads, explain = set(), reasons.explain
    monkeypatch.setattr(reasons, "explain", lambda *a: threads.add(get_ident()) or explain(*a))
    user.drop(PRICES.replace(f"\n{X[20, 0]},", "\n12,"))
    choose_task(user, "Unusual rows")
    user.go_to("Picture")
    window, panel = user.window, user.window.model_panel
    assert [panel.kernels.itemText(k) for k in range(panel.kernels.count())] == ["RBF", "Laplace"]
    assert not any(each.isVisible() for each in (panel.cost, panel.soft, panel.selects))
    for name in ("flip", "tool.line", "tool.circle", "tab.1", "find_best", "export.question"):
        assert not window.commands[name].isVisible()
    assert user.banner("1 row lies far from all others")
    user.enter(panel.nu.box, "40%")
    user.do("Points table")
    points = window.drawer.points
    user.qtbot.waitUntil(lambda: column(points.model, "what sets it apart")[20] != "…")
    assert column(points.model, "what sets it apart")[20] == "a 100%"
    unusual = column(points.model, "state").count("unusual")
    assert 0 < unusual <= 16
    assert user.details().values["unusual"].text().startswith(f"{unusual} of 40 rows")
    user.workspace.select(np.array([20]))
    user.do("Point panel")
    user.qtbot.waitUntil(lambda: "\na " in window.point_panel.reasons.text())
    listed = user.evaluation("Unusual").tabs.currentWidget().findChild(TextTable).model()
    user.qtbot.waitUntil(lambda: listed.index(0, listed.columnCount() - 1).data().startswith("a "))
    assert get_ident() not in threads  # a large model's reasons would freeze the window


def test_pasting_classes_over_a_regression_gives_them_their_own_cost(user):
    user.drop(PRICES)
    QGuiApplication.clipboard().setText("x,class\n0,a\n1,a\n3,b\n4,b\n")
    user.do("Paste a table")
    assert user.machine.cost == 1


def test_saved_predictions_of_a_number_have_their_interval(user, tmp_path, monkeypatch):
    user.drop(PRICES)
    (new := tmp_path / "new.csv").write_text("a,b,c\n1,0,0\n")
    user.will_answer(new, tmp_path / "scored.csv")
    user.do("Predict a table")
    user.do("Scored table")
    (row,) = csv.DictReader((tmp_path / "scored.csv").read_text("utf-8-sig").splitlines())
    low, predicted, high = (float(row[name]) for name in ("low", "predicted", "high"))
    assert low < 540 < high and 10 < high - predicted < 30  # the noise's 90% reach is 16
    user.evaluation()
    monkeypatch.delattr(evaluation, "cross_validate")  # the page has just done it
    user.will_answer(tmp_path / "again.csv")
    user.do("Scored table")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "scored.csv").read_bytes()


@pytest.mark.parametrize("content", ["A cloud with strays", PRICES], ids=["outliers", "regress"])
def test_no_command_raises(user, content):
    if content == PRICES:
        user.drop(content)
    else:
        user.do(content)
    task = user.workspace.document.plan.task

    def dismiss():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog) and not isinstance(dialog, QProgressDialog):
            dialog.reject()

    timer = QTimer(user.window, interval=5)
    timer.timeout.connect(dismiss)
    timer.start()
    actions, triggered = user.window.commands.actions, set()
    names = [
        name for name in actions if name.startswith("export.") or not name.startswith(NOT_TRIGGERED)
    ]
    for name in np.random.default_rng(1).permutation(names).tolist():
        if name == "delete":
            actions["picture"].trigger()
            user.workspace.select(np.array([3]))
        if actions[name].isVisible() and actions[name].isEnabled():
            actions[name].trigger()
            triggered.add(name)
            user.settle()
    timer.stop()
    assert {"delete", "beside.dual", "export.report", "present"} <= triggered
    assert len(triggered) > 40 and user.workspace.document.plan.task == task


def test_scenes_of_both_tasks_are_saved_reopened_presented_and_made_slides(user, tmp_path):
    user.do("A unit on the SVM")
    user.will_answer(tmp_path / "unit.svmdesk")
    user.do("Save as")
    user.drop(tmp_path / "unit.svmdesk")
    user.go_to_scene("A kernel bends the tube")
    user.do("Present")
    with user.qtbot.waitActive(user.window):  # offscreen, a closed dialog returns no focus
        user.window.activateWindow()
    controls, before = user.window.scene.controls, user.machine.support_count
    user.enter(controls.epsilon.box, "0.5")
    assert user.machine.support_count < before
    assert user.window.scene.caption.values["support"] == str(user.machine.support_count)
    user.keys(Qt.Key.Key_PageDown)
    assert controls.nu.isVisible() and not controls.cost.isVisible()
    user.enter(controls.nu.box, "0.5")
    assert 30 < int(user.window.scene.caption.values["outside"]) <= 37
    lesson = Lesson(user.workspace.lesson.scenes[-3:-1])
    assert [slide.figure.model.settings.kernel for slide in slides_of(lesson, no_progress)] == [
        "rbf"
    ] * 2


def test_a_constant_prediction_is_warned_of_once_on_the_data_page(user):
    user.drop(PRICES)
    user.enter(user.window.model_panel.epsilon.box, "900")
    user.evaluation()
    texts = [notice.text for notice in model_warnings(user.workspace, user.window.evaluator)]
    assert sum("The tube holds every point" in text for text in texts) == 1


def test_long_axis_titles_fit_their_axes_at_any_size(user):
    user.drop(PRICES.replace("price", "the price of the house in thousands of euros " * 3))
    user.do("Points table")
    lengths = []
    for size in ((1024, 700), (1280, 1000)):
        user.window.resize(*size)
        user.settle()
        user.window.grab()
        left, bottom = (user.canvas.getAxis(side) for side in ("left", "bottom"))
        assert left.label.boundingRect().width() <= left.height()
        assert bottom.label.boundingRect().width() <= bottom.width()
        lengths.append(len(left.labelText))
    assert lengths[0] < lengths[1]


@pytest.mark.parametrize("task", ["A number", "Unusual rows"])
def test_work_is_recovered_and_its_model_file_predicts_alike(user, new_user, tmp_path, task):
    user.drop(PRICES)
    choose_task(user, task)
    user.go_to("Picture")
    panel = user.window.model_panel
    user.enter((panel.epsilon if task == "A number" else panel.nu).box, "0.4")
    user.workspace.select(np.array([3]))
    user.window.commands["delete"].trigger()
    before, folder = user.settle(), tmp_path / "recovery"
    user.qtbot.waitUntil(
        lambda: any(
            load_project(each).document.edits.removed.size for each in folder.glob("*.svmdesk")
        )
    )
    (copy,) = folder.glob("*.svmdesk")
    shutil.copy(copy, folder / "crashed.svmdesk")  # no running window holds this one
    other = new_user()
    other.will_answer("Restore")
    (recovered,) = other.window.files.offer_recovery()
    other.window.files.restore(*recovered)
    assert other.settle().document.settings == before.document.settings
    assert other.machine.fitted == pytest.approx(before.machine.fitted, abs=1e-6)
    other.will_answer(tmp_path / "model.json")
    other.window.commands["export.model"].trigger()
    kept = dict(zip(("a", "b", "c", "price"), np.delete(np.c_[X, y], 3, axis=0).T, strict=True))
    found = svmdesk.load(tmp_path / "model.json")
    scores = found.predict(kept) if task == "A number" else found.decision_function(kept)
    assert scores == pytest.approx(before.model.training.scores, abs=1e-6)


def test_a_single_row_is_not_told_of_classes_or_of_other_rows(user):
    user.drop(PRICES)
    page = user.evaluation("Choose C")
    user.workspace.select(np.arange(1, 40))
    delete_selected(user.workspace)
    user.qtbot.waitUntil(lambda: page.sweep.notes.text().startswith("There is only 1 point"))
    choose_task(user, "Unusual rows")
    assert user.settle().model and not any(note.brief for note in user.workspace.figure.remarks)


def test_the_colours_of_points_follow_nu_and_the_log_scale(user):
    user.do("A cloud with strays")
    user.window.frame.show_side_panel(True)
    panel = user.window.model_panel
    user.enter(panel.nu.box, "0.5")
    is_usual = user.settle().model.training.scores >= 0
    assert user.workspace.figure.cloud.membership.tolist() == is_usual.tolist()
    prices = np.exp(2 * X[:, 0]).round(3)
    user.drop(csv_text(np.column_stack([X[:, :2], prices]).tolist(), "a,b,price"))
    user.press(panel.log_target)
    figure = user.workspace.figure
    edges, bins = np.array(figure.scale.edges), figure.cloud.membership
    assert (np.abs(np.log(edges[bins] / prices)) < np.log(prices.max() / prices.min()) / 10).all()
