"""Full screen, the hidden answer, and the ready-made unit."""

import re
from dataclasses import replace

import numpy as np
import pytest
from datasets import ZAKI, csv_text
from PySide6.QtCore import QMargins, QPoint, QPointF, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from svmdesk.data.lesson import Lesson, Script
from svmdesk.drawing.shapes.primitives import Text
from svmdesk.runtime.progress import no_progress
from svmdesk.view.main_window import MainWindow
from svmdesk.view.presenting import player
from svmdesk.view.presenting.player import PlayButton
from svmdesk.workspace import scenes
from svmdesk.workspace.opening import EXAMPLES, Opened, Source, open_source
from svmdesk.workspace.suggestions import SUGGESTIONS
from svmdesk.workspace.unit import unit_scene

Key = Qt.Key


def everything_written(user):
    shapes = user.canvas.shapes() + user.window.legend.legend.shapes
    if user.workspace.view.beside:
        shapes = shapes + user.window.picture.companion.sketch().shapes
    labels = [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
    return " ".join([*labels, *(shape.text for shape in shapes if isinstance(shape, Text))])


def test_full_screen_shows_the_plot_title_caption_and_the_scenes_controls(user):
    window, page = user.window, user.window.picture
    user.do("A unit on the SVM")
    user.go_to_scene("C is the price of slack")
    wide = user.machine.solution.margin
    user.keys(Key.Key_F5)
    assert window.isFullScreen()
    assert not any(
        part.isVisible() for part in (window.menuBar(), window.tabs, window.frame.strip, page.bar)
    )
    assert (
        window.frame.rect()
        .marginsRemoved(QMargins(10, 10, 10, 10))
        .contains(QRect(user.canvas.mapTo(window.frame, QPoint()), user.canvas.size()))
    )
    assert (user.window.scene.heading.title.text(), user.window.scene.heading.counter.text()) == (
        "C is the price of slack",
        "13 / 33",
    )
    assert all(shape.size > 15 for shape in user.canvas.shapes() if isinstance(shape, Text))
    assert (
        user.window.scene.controls.cost.isVisible(),
        user.window.scene.controls.modes.isVisible(),
    ) == (True, False)
    user.enter(user.window.scene.controls.cost.box, "10")
    assert user.machine.solution.margin < wide / 5
    user.keys("r")
    assert user.window.scene.controls.readout.text() == "The answer is hidden."
    user.keys(Key.Key_PageUp, Key.Key_PageUp)
    assert (
        user.window.scene.controls.cost.isVisible(),
        user.window.scene.controls.modes.isVisible(),
    ) == (False, True)
    user.press(user.window.scene.controls.modes.buttons[0])
    assert user.window.scene.controls.readout.text() == "No hard margin exists."
    user.click((8, 5))
    user.keys(Key.Key_Escape)
    assert (window.isFullScreen(), len(user.workspace.selected_rows)) == (True, 0)
    user.keys(Key.Key_Escape)
    assert (window.isFullScreen(), window.tabs.isVisible()) == (False, True)


def test_leaving_full_screen_restores_the_windows_size(user):
    """It has no scenes, as with their panel the window is wider than the offscreen display."""
    size = user.window.size()
    user.keys(Key.Key_F5)
    assert user.window.size() != size
    user.keys(Key.Key_F5)
    assert user.window.size() == size


def test_one_key_hides_the_answer_everywhere(user):
    user.drop(csv_text(ZAKI))
    user.do("Dual")
    user.do("Points table")
    model = user.window.drawer.points.model

    def leaks():
        cells = [model.index(0, column).data() for column in range(4, model.columnCount())]
        parts = ("5/6", "437/72", "ξ = ", "d = ", "misclassified", "Proved")
        return [part for part in parts if part in everything_written(user)] + [
            c for c in cells if c
        ]

    shown = leaks()
    assert len(shown) > 9
    user.canvas.setFocus()
    user.keys("r")
    assert leaks() == []
    user.enter(user.window.model_panel.cost.box, "2")
    user.do("Undo")
    assert leaks() == []
    assert not user.find("Export", "Solution").isEnabled()
    user.canvas.setFocus()
    user.keys("r")
    assert leaks() == shown


def test_the_units_scenes_follow_their_controls(user):
    scene, samples = user.window.scene, user.window.picture.trials.samples

    def written():
        return [shape.text for shape in user.canvas.shapes() if isinstance(shape, Text)]

    user.do("A unit on the SVM")
    user.go_to_scene("Part 6. Several classes vote")
    user.keys(Key.Key_F5)
    assert (written().count("setosa"), written().count("versicolor")) == (0, 3)
    user.drag((4.2, 0.7), (2, 0.8))  # the probe, with the Select tool
    assert (written().count("setosa"), written().count("versicolor")) == (3, 1)
    assert "setosa or virginica?" in written()
    user.go_to_scene("More data steady the curve")
    before = float(scene.caption.values["unseen"].rstrip("%"))
    user.enter(samples.count.box, "150")
    assert float(scene.caption.values["unseen"].rstrip("%")) < before / 2
    assert scene.controls.readout.text() == ""  # the caption has the numbers
    user.press(samples.count.findChild(PlayButton))
    assert scene.player.slider is samples.count.slider
    scene.player.stop()
    user.keys(Key.Key_F5)
    user.do("Separable")  # and nothing asks to be saved
    assert "w = (1/2, 1/2)" in f"w = {user.details().values['w'].text()}"


def test_overfitting_shows_in_the_held_out_score(user):
    controls = user.window.scene.controls

    def scores():
        user.qtbot.waitUntil(lambda: "held-out" in controls.readout.text(), timeout=30_000)
        return [float(each) for each in re.findall(r"([\d.]+)%", controls.readout.text())]

    scene = unit_scene("Part 5. Overfitting")
    script = Script("Overfitting", controls=frozenset({"gamma", "held_out"}))
    lesson = Lesson((replace(scene, script=script),), 0)
    user.workspace.open(Opened(scene.document, scene.view, lesson, is_example=True))
    user.keys(Key.Key_F5)
    training, held_out, baseline = scores()
    assert (training, baseline) == (100, 50)
    user.enter(controls.gamma.box, "1")
    assert scores()[0] < 100
    assert scores()[1] > held_out + 10


def test_each_example_says_what_to_try(user):
    lines = set()
    for example in EXAMPLES:
        user.do(example.title)
        lines.add(user.banner(SUGGESTIONS[example.title]).text.text())
    assert len(lines) == len(EXAMPLES)


def test_the_first_window_is_no_wider_than_its_screen(user, tmp_path):
    window = MainWindow(tmp_path / "second")
    user.qtbot.addWidget(window)
    window.show()
    assert window.width() < window.screen().availableSize().width() <= 1024


def test_the_readout_shows_the_main_numbers_again_once_a_pair_is_chosen(user):
    user.do("Three species of iris")
    user.keys(Key.Key_F5, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert user.window.isFullScreen()
    legend, said = user.window.legend, []
    for name in ("setosa", "virginica"):
        area = legend.legend.areas[name]
        spot = QPoint(int(area.left + 9), int(area.top + 9))
        QTest.mouseClick(legend, Qt.MouseButton.LeftButton, pos=spot)
        user.settle()
        said.append(user.window.scene.controls.readout.text())
    assert said[0].startswith("Click a second class")
    assert said[1].startswith("d = ")


def test_letter_shortcuts_work_from_inside_the_degree_box(user):
    user.do("Rings")
    user.keys(Key.Key_F5)
    user.enter(user.window.scene.controls.degree, "3")
    assert user.machine.settings.degree == 3
    user.keys("r")
    assert user.machine is None


def test_a_kernel_keeps_its_gamma_while_another_is_tried(user):
    user.do("A unit on the SVM")
    user.go_to_scene("RBF: a bump on each support vector")
    user.keys(Key.Key_F5)
    for kernel in ("Linear", "RBF"):
        user.pick(user.window.scene.controls.kernels, kernel)
    assert (user.machine.settings.kernel, user.machine.settings.gamma) == ("rbf", 2)


def test_a_chart_beside_the_picture_sets_the_model_and_is_never_stale(user):
    def current_chart():
        user.qtbot.waitUntil(lambda: chart.sketch().axes is not None, timeout=30_000)
        return chart.sketch()

    def click(*values):
        spot = QPointF(*current_chart().axes.pixels(np.array(values))).toPoint()
        QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=spot)
        return user.settle().document

    user.keys(Key.Key_F5)
    user.keys(Key.Key_9, modifier=Qt.KeyboardModifier.ControlModifier)
    chart = user.window.picture.chart
    assert click(1.5, 0.1).settings.threshold == pytest.approx(1.5, abs=0.1)
    user.workspace.change_settings("Change C", C=0.001)
    assert chart.sketch().why_empty == "Holding rows out…"
    assert current_chart().axes.ranges[1] < 1.6  # the scores shrink with C
    user.keys(Key.Key_G, modifier=Qt.KeyboardModifier.ControlModifier)
    user.qtbot.waitUntil(lambda: user.workspace.seen_grid is not None, timeout=30_000)
    chosen = click(1.0, np.mean(current_chart().axes.ranges[2:]))
    assert (chosen.settings.C, chosen.search is not None) == (10, True)
    user.keys(Key.Key_Left)
    assert 1 <= user.machine.settings.C < 10
    user.keys("r")
    assert chart.sketch().why_empty == "The answer is hidden."


def test_saving_stops_a_play_so_that_the_file_holds_what_is_shown(user, tmp_path):
    playing, was_playing_behind = user.window.scene.player, []
    user.keys("m")
    assert playing.slider is not None
    user.will_answer(
        lambda dialog: (was_playing_behind.append(playing.slider is not None), dialog.reject())
    )
    user.do("Figure")
    assert was_playing_behind == [False]
    user.will_answer(path := tmp_path / "played.svmdesk")
    user.do("Save")
    user.do("Play the slider")
    assert playing.slider is not None
    user.do("Save")
    assert (playing.slider, user.workspace.project_file.has_changed) == (None, False)
    saved = open_source(Source(path), no_progress).document
    assert saved.settings == user.workspace.document.settings


def test_a_slider_that_was_played_is_not_resumed_once_a_scene_begins(user):
    user.do("A unit on the SVM")
    user.go_to_scene("Noise sets the limit")
    user.keys(Key.Key_F5)
    playing, gamma = user.window.scene.player, user.window.scene.controls.gamma
    user.press(gamma.findChild(PlayButton))
    assert playing.slider is gamma.slider
    scenes.go_to(user.workspace, user.workspace.lesson.position)
    user.settle()
    user.keys("m")
    assert playing.slider is user.window.picture.trials.samples.noise.slider  # the first


def test_a_played_slider_sweeps_as_one_undo_step(user, monkeypatch):
    def play_past(cost):
        user.keys("m")
        user.qtbot.waitUntil(lambda: cost < costs[-1], timeout=30_000)

    monkeypatch.setattr(player, "SWEEP_MS", 0)
    user.keys(Key.Key_F5)
    slider = user.window.scene.controls.cost.slider
    edge_of_knob = slider.rect().center() + QPoint(0, slider.height() // 2 - 5)
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=edge_of_knob)
    assert (slider.isSliderDown(), slider.height() > 30) == (True, True)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=edge_of_knob)
    costs, workspace = [], user.workspace
    workspace.document_changed.connect(lambda: costs.append(workspace.document.settings.C))
    play_past(0.0015)
    user.keys("m")
    assert (user.window.scene.player.slider, workspace.history.count()) == (None, 1)
    play_past(costs[-1])
    assert costs[0] == 0.001
    assert costs == sorted(set(costs))
    user.do("Undo")
    assert user.window.scene.player.slider is None
    user.do("Undo")
    assert user.machine.settings.C == 1
