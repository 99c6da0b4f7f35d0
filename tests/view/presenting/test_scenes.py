"""Making a lesson, stepping through it, and keeping it."""

import json
import shlex
import subprocess

import numpy as np
import pytest
from analyses import table_text
from datasets import LI_HANG, csv_text, gaussians
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from svmdesk.cli.main import main
from svmdesk.data.stage import EVALUATE_TABS

NEXT, BACK, LEFT = Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.MouseButton.LeftButton


def describe(user, command, title, caption="", hidden=False, checking=()):
    def fill_in():
        dialog = QApplication.activeModalWidget()
        QTest.keyClicks(dialog.title, title)
        dialog.caption.setPlainText(caption)
        dialog.answer_hidden.setChecked(hidden)
        for name in checking:
            getattr(dialog, name).click()
        dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).click()
        if dialog.isVisible():
            dialog.reject()

    QTimer.singleShot(0, fill_in)
    user.do(command)
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)


def titles(user):
    strip = user.window.frame.strip.titles
    return [" ".join(strip.item(place).text().split()) for place in range(strip.count())]


@pytest.fixture
def lecturer(user):
    """A user whose lesson has two scenes on one table, and a third on another."""
    user.drop(csv_text(LI_HANG))
    describe(user, "Add a scene", "First", "<b>Look</b> here")
    user.enter(user.window.model_panel.cost.box, "0.1")
    user.do("Loss")
    user.do("Grid")
    describe(user, "Add a scene", "Second")
    user.will_answer("Keep the scenes")
    user.do("Moons")
    describe(user, "Add a scene", "Third", hidden=True)
    user.canvas.setFocus()
    return user


def test_a_scene_brings_back_its_data_settings_and_view(lecturer):
    user, page = lecturer, lecturer.window.picture
    assert titles(user) == ["1 First", "2 Second", "3 Third"]
    user.keys(BACK)
    assert (user.machine.points.count, user.machine.settings.C) == (3, 0.1)
    assert page.companion.isVisible()
    assert not user.find("Grid").isChecked()
    user.keys(BACK, BACK)
    assert user.machine.w.tolist() == [0.5, 0.5]
    assert [each.text for each in user.window.scene.caption.laid_out().shapes({})] == [
        "<b>Look</b> here"
    ]
    assert not page.companion.isVisible()
    user.keys(NEXT, NEXT)
    assert user.machine is None
    assert user.canvas.visible_part().contains(user.workspace.figure.cloud.coordinates).all()
    user.keys(NEXT)
    assert user.machine.points.count == 80


def test_the_message_about_the_last_scene_goes_with_that_scene(lecturer):
    lecturer.keys(NEXT, NEXT, NEXT)
    assert lecturer.window.statusBar().currentMessage() == "This is the last scene."
    lecturer.keys(BACK)
    assert lecturer.window.statusBar().currentMessage() == ""


def test_the_page_keys_never_move_a_slider(lecturer):
    lecturer.window.model_panel.cost.slider.setFocus()
    lecturer.keys(NEXT, NEXT, NEXT)
    assert lecturer.machine.settings.C == 10


def test_the_points_table_keeps_the_page_keys(lecturer):
    lecturer.do("Points table")
    lecturer.keys(BACK)
    assert lecturer.workspace.lesson.position == 2


def test_a_scene_keeps_its_zoom_and_its_pin(lecturer):
    user = lecturer
    user.keys(BACK, BACK)
    user.do("Zoom in")
    user.do("Pin the boundary")
    ranges = user.canvas.visible_part().ranges
    user.do("Update the scene")
    user.keys(NEXT, NEXT)
    assert user.workspace.view.pin is None
    user.keys(BACK, BACK)
    assert user.canvas.visible_part().ranges == pytest.approx(ranges)
    assert user.workspace.view.pin.weights == (0.5, 0.5)


def test_a_projection_is_fitted_again_when_its_answer_is_hidden(user):
    X, y = gaussians(np.random.default_rng(0), 40, 3, 4)
    user.drop(table_text(X * (1, 30, 900), y))
    describe(user, "Add a scene", "Three features")
    describe(user, "Edit the scene", "Guess", hidden=True)
    user.do("Go to scene", "1  Guess")
    assert user.machine is None
    assert user.canvas.visible_part().contains(user.workspace.figure.cloud.coordinates).all()


def test_a_scene_can_be_changed_but_keeps_the_change_only_if_updated(lecturer):
    user = lecturer
    user.keys(BACK, BACK)
    user.click((4, 3))
    user.do("Delete points")
    assert titles(user)[0] == "1 First •"
    user.keys(NEXT, BACK)
    assert user.machine.points.count == 3
    user.do("Undo")
    assert user.workspace.view.beside == "loss"
    user.do("Undo")
    assert (user.machine.points.count, user.workspace.view.beside) == (2, None)
    user.do("Update the scene")
    user.keys(NEXT, BACK)
    assert (user.machine.points.count, titles(user)[0]) == (2, "1 First")


def test_a_lesson_begun_from_an_example_warns_of_a_discarded_change(user):
    said = []
    user.workspace.said.connect(said.append)
    describe(user, "Add a scene", "First")
    user.enter(user.window.model_panel.cost.box, "7")
    user.do("Go to scene", "1  First")
    assert "not stored in a scene" in " ".join(said)


def test_discarding_a_change_to_the_ready_made_unit_gives_no_warning(user):
    said = []
    user.workspace.said.connect(said.append)
    user.do("A unit on the SVM")
    user.press(user.window.model_panel.soft)
    user.do("Go to scene", "2")
    assert (user.workspace.lesson.position, said) == (1, [])


def test_only_editing_a_scene_stops_it_from_beginning_hidden(lecturer):
    user = lecturer
    user.keys(NEXT)
    user.enter(user.window.model_panel.cost.box, "7")
    user.do("Update the scene")
    user.do("Go to scene", "3  Third")
    assert (user.machine, user.workspace.document.settings.C) == (None, 7)
    describe(user, "Edit the scene", "Third", hidden=False)
    user.do("Update the scene")
    user.do("Go to scene", "3  Third")
    assert user.machine.settings.C == 7


def test_moving_rewording_and_deleting_a_scene_can_each_be_undone(lecturer):
    user, strip = lecturer, lecturer.window.frame.strip.titles
    first, last = (strip.visualItemRect(strip.item(place)).center() for place in (0, 2))
    QTest.mousePress(strip.viewport(), LEFT, pos=first)
    QTest.mouseMove(strip.viewport(), last)
    QTest.mouseRelease(strip.viewport(), LEFT, pos=last)
    assert titles(user) == ["1 Second", "2 Third", "3 First"]
    user.do("Move the scene earlier")
    describe(user, "Edit the scene", "Moons")
    assert titles(user) == ["1 Moons", "2 Second", "3 First"]
    QTest.mouseClick(strip.viewport(), LEFT, pos=strip.visualItemRect(strip.item(1)).center())
    user.do("Delete the scene")
    assert titles(user) == ["1 Moons", "2 First"]
    for _ in range(5):
        user.do("Undo")
    assert titles(user) == ["1 First", "2 Second", "3 Third"]


def test_a_caption_that_would_crowd_out_the_picture_is_refused(user):
    describe(user, "Add a scene", "Long", "x" * 1501)
    assert titles(user) == []


def test_a_saved_lesson_opens_whole_and_looking_through_it_is_no_change(
    lecturer, new_user, tmp_path
):
    lecturer.will_answer(path := tmp_path / "lesson.svmdesk")
    lecturer.do("Save")
    user = new_user()
    user.drop(path)
    assert titles(user) == ["1 First", "2 Second", "3 Third"]
    assert (user.workspace.lesson.position, user.machine.w.tolist()) == (0, [0.5, 0.5])
    user.keys(NEXT)
    assert user.machine.settings.C == 0.1
    assert not user.window.isWindowModified()


def test_pasting_keeps_the_scenes_and_starting_afresh_asks_to_save_them(lecturer):
    QApplication.clipboard().setText("a\ty\n3\t1\n1\t0\n")
    lecturer.do("Paste a table")
    assert (lecturer.machine.points.count, len(titles(lecturer))) == (2, 3)
    asked = lecturer.will_answer("Start afresh", "Discard")
    lecturer.do("XOR")
    assert "Save your work" in asked[1]
    assert not lecturer.window.frame.strip.isVisible()


def test_slides_and_the_web_page_have_every_scene(lecturer, tmp_path, program):
    lecturer.will_answer(path := tmp_path / "slides.pdf")
    lecturer.do("Scenes as slides")
    text = subprocess.check_output([program("pdftotext"), path, "-"], text=True)
    first, second, hidden, revealed = text.split("\f")[:-1]
    assert "<b>Look</b> here" in first
    assert "hinge" in second
    assert ("Third" in hidden, "support vector" in hidden) == (True, False)
    assert ("Third" in revealed, "support vector" in revealed) == (True, True)
    lecturer.will_answer(path := tmp_path / "lesson.html")
    lecturer.do("Scenes as a web page")
    page = path.read_text("utf-8")
    assert (page.count("<section"), "&lt;b&gt;Look&lt;/b&gt; here" in page) == (3, True)


def test_a_long_strip_scrolls_to_show_a_new_scene(user):
    user.do("A unit on the SVM")
    user.go_to_scene("One class: what is unusual?")
    describe(user, "Add a scene", "My own")
    strip = user.window.frame.strip.titles
    assert titles(user)[-2] == "33 My own"
    assert strip.viewport().rect().contains(strip.visualItemRect(strip.item(32)).center())


def test_the_copied_command_gives_the_model_of_the_scene_on_show(lecturer, tmp_path, capsys):
    def objective_of_command():
        lecturer.do("Command")
        assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
        return json.loads(capsys.readouterr().out)["objective"]

    lecturer.will_answer(project := tmp_path / "lesson.svmdesk")
    lecturer.do("Save")
    for optimum in (0.16, 0.25):  # Li Hang's three points with C = 0.1 and with C = 1
        lecturer.do("Previous scene")
        assert objective_of_command() == pytest.approx(optimum)
    assert main(["fit", str(project), "--scene", "4"]) == 2
    assert "no scene 4. It has 3 scenes" in capsys.readouterr().err


def test_lines_come_one_at_a_time_and_their_values_follow_the_picture(user):
    caption = user.window.scene.caption
    user.drop(csv_text(LI_HANG))
    describe(user, "Add a scene", "Text", "Pay $5 or $\\foo$", checking=["is_text_only"])
    assert not user.canvas.isVisible()
    assert "foo is unknown" in user.window.scene.hint.text()
    user.press(user.window.scene.peek)
    describe(user, "Add a scene", "Steps", "One\n\n$d = \\live{d}$", True, ["reveals_lines"])
    user.do("Go to scene", "1  Text")
    seen = []
    for key in (NEXT, NEXT, NEXT, BACK, NEXT):
        user.keys(key)
        seen.append(caption.text)
    assert seen == ["One", "One\nd = ?", "One\nd = 2.83", "One", "One\nd = 2.83"]
    user.enter(user.window.model_panel.cost.box, "100")
    layout = caption.laid_out()
    user.drag((1, 1), (2, 2))
    assert float(caption.text[-4:]) == pytest.approx(2**0.5, abs=0.03)
    assert caption.laid_out() is layout


def test_the_dialog_previews_the_live_value_that_is_inserted(user):
    def fill_in():
        dialog = QApplication.activeModalWidget()
        for typed in ("So $d = ", "$ and "):
            QTest.keyClicks(dialog.caption, typed)
            dialog.live.menu().actions()[0].trigger()
        user.qtbot.waitUntil(lambda: bool(dialog.preview.text))
        seen.append(dialog.preview.text)
        dialog.reject()

    seen = []
    user.drop(csv_text(LI_HANG))
    QTimer.singleShot(0, fill_in)
    user.do("Add a scene")
    assert seen == ["So d = 2.83 and 2.83"]


def test_a_hint_leaves_the_caption_most_of_its_room(user):
    def fill_in():
        dialog = QApplication.activeModalWidget()
        heights.append(dialog.caption.height())
        QTest.keyClicks(dialog.caption, r"$\fraq{1}{2}$ and $\live{width}$")
        user.qtbot.waitUntil(lambda: dialog.problem.isVisible())
        dialog.layout().activate()
        heights.append(dialog.caption.height())
        dialog.reject()

    heights = []
    QTimer.singleShot(0, fill_in)
    user.do("Add a scene")
    assert heights[1] > 0.65 * heights[0]


def test_the_list_of_scenes_begins_at_the_one_on_show(lecturer):
    lecturer.keys(BACK)
    lecturer.find("Go to scene").trigger()
    chooser = QApplication.activeModalWidget()
    assert chooser.list.currentItem().text() == "2  Second"
    chooser.reject()


def test_a_scene_brings_back_its_page_tab_selection_and_probe(user):
    workspace, pages = user.workspace, user.window.pages
    page = user.evaluation("Threshold")
    describe(user, "Add a scene", "Scores", "On Evaluate")
    assert {getattr(page, name) for name in EVALUATE_TABS} == set(
        map(page.tabs.widget, range(page.tabs.count()))
    )
    user.evaluation("Errors")
    user.go_to("Picture")
    user.click(workspace.figure.cloud.coordinates[3])
    workspace.set_probe(np.array([4.0, 4.0]))
    describe(user, "Add a scene", "Point")
    user.keys(BACK, Qt.Key.Key_F5)
    assert (pages.current.id, page.threshold.isVisible()) == ("evaluate", True)
    assert user.window.scene.caption.height() > 10
    assert (len(workspace.selected_rows), workspace.probe) == (0, None)
    user.keys(NEXT)
    assert pages.current.id == "picture"
    assert (workspace.selected_points.tolist(), workspace.probe.tolist()) == ([3], [4, 4])


def test_saved_work_that_no_scene_holds_is_shown_and_survives_saving_again(user, tmp_path):
    describe(user, "Add a scene", "First")
    user.enter(user.window.model_panel.cost.box, "7")
    user.will_answer(path := tmp_path / "lesson.svmdesk")
    for _ in range(2):
        user.do("Save")
        user.drop(path)
        assert (user.machine.settings.C, user.window.isWindowModified()) == (7, False)
    user.do("Update the scene")
    user.do("Pin the boundary")
    user.do("Save")
    user.drop(path)
    assert user.workspace.view.pin.title == "C = 7"
