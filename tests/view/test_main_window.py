"""Opening data, the controls, and the results."""

import threading
from itertools import product

import numpy as np
import pytest
from analyses import MARKUP, table_text
from datasets import LI_HANG, XOR, ZAKI, csv_text, gaussians
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QTextBrowser,
    QToolButton,
    QToolTip,
)

from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.primitives import Text
from svmdesk.drawing.shapes.style import DARK, LIGHT
from svmdesk.view.shell.crash import ErrorReporter
from svmdesk.workspace import trainer
from svmdesk.workspace.opening import EXAMPLES


def texts(user):
    return [shape.text for shape in user.canvas.shapes() if isinstance(shape, Text)]


def colour_at(user, place):
    return user.canvas.grab().toImage().pixelColor(user.spot(place))


@pytest.fixture
def held_solver(monkeypatch):
    """Solves wait until the returned event is set, unless they are cancelled."""
    go, solved = threading.Event(), trainer.solved

    def slow(analysis, earlier, progress):
        while not go.wait(0.005):
            progress(None)
        return solved(analysis, earlier, progress)

    monkeypatch.setattr(trainer, "solved", slow)
    yield go
    go.set()


def test_it_opens_on_a_solved_and_painted_example(user):
    assert "Proved optimal" in user.window.result_panel.certificate.text()
    assert {"w·x + b = +1", "w·x + b = −1", "d = 2.087", "w"} <= set(texts(user))
    assert colour_at(user, (7.9, 6.2)) == QColor(LIGHT.positive)
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 680


def test_every_example_shows_what_its_name_says(user):
    fits = {}
    for example in EXAMPLES:
        user.do(example.title)
        fits[example.title] = user.machine
    assert fits["Separable"].total_slack == 0 < fits["Overlapping"].total_slack
    assert not fits["XOR"].has_boundary
    assert not fits["A rare class"].has_boundary
    assert fits["Iris"].points.classification.sizes == (50, 50)
    user.do("One outlier")
    wide = user.machine
    user.enter(user.window.model_panel.cost.box, "1000")
    assert (wide.sides.counts[3], user.machine.sides.counts[3]) == (1, 0)
    assert user.machine.solution.margin < wide.solution.margin / 3


def test_a_dropped_file_is_solved(user, write):
    user.drop(write("zaki.csv", csv_text(ZAKI)))
    panel = user.window.result_panel
    assert panel.headline.text().startswith("(5/6)·x1 + (1/3)·x2 − 10/3")
    assert (
        panel.details.values["objective"].text() == "‖w‖²/2 + C·Σξ\n= 0.40278 + 5.66667 ≈ 6.06944"
    )
    assert "ξ > 1:  2 misclassified" in panel.details.slack.accessibleDescription()
    assert "ξ = 17/6" in texts(user)
    assert user.window.windowTitle().startswith("zaki.csv")


def test_cells_can_be_pasted_or_dropped(user):
    QApplication.clipboard().setText("a\tb\ty\n3\t3\t1\n1\t1\t0\n")
    user.keys(Qt.Key.Key_V, modifier=Qt.KeyboardModifier.ControlModifier)
    assert user.machine.w.tolist() == [0.5, 0.5]
    user.will_answer("Discard")
    user.drop("0;no\n4;yes\n")
    assert user.machine.w.tolist() == [0.5]
    assert "boundary at 2" in texts(user)


def test_an_unreadable_file_leaves_the_work_alone(user, write):
    before = user.workspace.document
    user.drop(write("<b>one.csv", "a,y\n1,1\n2,1\n3,1\n"))
    assert "<b>one.csv" in user.message()
    assert user.workspace.document is before


@pytest.mark.parametrize(("text", "C"), [("0.001", 0.001), ("1e6", 1e6), ("0", 0), ("3e9", 3e9)])
def test_any_c_can_be_typed(user, text, C):
    user.enter(user.window.model_panel.cost.box, text)
    assert user.machine.settings.C == C


def test_a_bad_c_is_explained(user):
    panel = user.window.model_panel
    user.enter(panel.cost.box, "-3")
    assert "0 or more" in panel.cost.problem.text()
    assert user.machine.settings.C == 1


def test_the_picture_follows_the_slider_and_a_drag_is_one_undo_step(user):
    slider, margins = user.window.model_panel.cost.slider, []
    share = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
    grip = QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=grip)
    for distance in (20, 40, 60):
        QTest.mouseMove(slider, grip - QPoint(distance, 0))
        margins.append(user.machine.solution.margin)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=grip - QPoint(60, 0))
    assert margins[0] < margins[1] < margins[2]
    user.do("Undo")
    assert (user.machine.settings.C, user.window.model_panel.cost.box.text()) == (1, "1")
    assert not user.workspace.history.canUndo()


def test_overlap_is_proved_and_soft_margin_is_one_click_away(user):
    user.drop(csv_text(XOR))
    user.press(user.window.model_panel.hard)
    assert "(2, 2) is a weighted mean" in user.window.result_panel.notes.text()
    assert texts(user) == ["in both hulls"]
    user.press(user.banner("No hard margin").button)
    assert "No boundary" in user.window.result_panel.headline.text()
    assert "b is not unique" in user.details().notes.text()


def test_a_stale_answer_is_marked_and_the_newest_wins(user, held_solver, qtbot):
    panel, shown = user.window.result_panel, []
    user.workspace.figure_changed.connect(
        lambda: shown.append(
            (user.workspace.trainer.is_current, user.workspace.figure.analysis.machine.settings.C)
        )
    )
    for _ in range(3):
        QTest.keyClick(user.window.model_panel.cost.slider, Qt.Key.Key_PageDown)
    qtbot.waitUntil(lambda: "Not current" in panel.certificate.text())
    held_solver.set()
    assert user.machine.settings.C == 0.0032
    assert [C for is_current, C in shown if is_current] == [0.0032]
    assert "Proved optimal" in panel.certificate.text()


def test_a_long_solve_can_be_cancelled_and_resumed(user, held_solver, qtbot):
    QTest.keyClick(user.window.model_panel.cost.slider, Qt.Key.Key_PageDown)
    strip = user.window.progress[1]
    qtbot.waitUntil(strip.isVisible)
    QTest.mouseClick(strip.cancel, Qt.MouseButton.LeftButton)
    line = user.banner("not current")
    held_solver.set()
    user.press(line.button)
    assert user.machine.settings.C == 0.1


def test_a_long_load_can_be_cancelled(user, monkeypatch, qtbot):
    def endless(source, progress):
        while not threading.Event().wait(0.005):
            progress(0.5)

    monkeypatch.setattr("svmdesk.view.shell.project_files.open_source", endless)
    before, strip = user.workspace.document, user.window.progress[0]
    user.drop("anything", wait=False)
    qtbot.waitUntil(lambda: strip.isVisible() and strip.bar.value() > 0)
    user.press(strip.cancel)
    assert user.workspace.document is before


def test_pan_zoom_fit_and_layers(user):
    fitted = user.canvas.visible_part()
    spot = QPointF(user.spot((4, 3)))
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(spot, spot, QPoint(), QPoint(0, 480), *buttons, False)
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert user.canvas.visible_part().scale[0] > 2 * fitted.scale[0]
    assert (user.spot((4, 3)) - spot.toPoint()).manhattanLength() <= 2
    target = user.spot((4.5, 3.5))
    user.drag((4, 3), (4.5, 3.5), button=Qt.MouseButton.RightButton)
    assert (user.spot((4, 3)) - target).manhattanLength() <= 2
    user.do("Fit to data")
    assert user.canvas.visible_part().ranges == pytest.approx(fitted.ranges)
    assert fitted.scale[0] == pytest.approx(-fitted.scale[1], rel=1e-3)
    user.do("Margin lines")
    assert "w·x + b = +1" not in texts(user)


def test_names_stay_text_everywhere(user):
    user.drop(MARKUP)
    assert "height &lt;cm&gt;" in user.canvas.getAxis("bottom").labelString()
    QTest.mouseMove(user.canvas.viewport(), user.spot((3, 3)))
    assert "&lt;b&gt;yes" in QToolTip.text()
    marked = [label for label in user.window.findChildren(QLabel) if "height <cm>" in label.text()]
    assert marked
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in marked)


def test_many_features_are_drawn_exactly_and_two_are_one_click_away(user):
    X, y = gaussians(np.random.default_rng(0), 80, 5, distance=0)
    X[:, 1] += y
    X[:, 3] = (X[:, 3] + y) * 50
    user.drop(table_text(X, y))
    figure, panel = user.workspace.figure, user.window.result_panel
    assert figure.plane.kind is PlaneKind.DISTANCE
    assert (
        (figure.cloud.coordinates[:, 0] >= 0) == figure.analysis.classifier.training_classes
    ).all()
    assert {name for name, _ in panel.chart.bars[:2]} == {"x2", "x4"}
    user.press(user.window.model_panel.selects)
    assert user.workspace.figure.plane.titles == ("x2", "x4")


def test_dark_and_presentation_modes(user):
    user.drop(csv_text(LI_HANG))
    user.do("Dark")
    assert colour_at(user, (4, 3)) == QColor(DARK.positive)
    user.keys(Qt.Key.Key_F5)
    assert colour_at(user, (4, 3)) == QColor(DARK.positive)
    assert all(shape.size > 15 for shape in user.canvas.shapes() if isinstance(shape, Text))


def test_undo_and_the_sliders_handle_stand_out_in_the_dark(user):
    def brightest(widget):
        image = widget.grab().toImage()
        pixels = product(range(image.width()), range(image.height()))
        return max(image.pixelColor(x, y).lightness() for x, y in pixels)

    user.do("Dark")
    user.enter(user.window.model_panel.cost.box, "2")
    buttons = user.window.toolbar.findChildren(QToolButton)
    assert brightest(next(b for b in buttons if b.defaultAction() is user.find("Undo"))) > 200
    assert brightest(user.window.model_panel.cost.slider) > 200


def test_every_control_has_an_accessible_name(user):
    user.do("Points table")
    user.evaluation()
    kinds = (QLineEdit, QSlider, QComboBox, QAbstractItemView)
    controls = [
        w for kind in kinds for w in user.window.findChildren(kind) if w.window() is user.window
    ]
    unnamed = [w for w in controls if not (w.accessibleName() or w.parent().accessibleName())]
    assert len(controls) > 12
    assert unnamed == []


@pytest.mark.parametrize(
    ("page", "words"),
    [("Shortcuts", "Flip class"), ("About svmdesk", "Fisher")],
)
def test_help(user, page, words):
    user.do(page)
    assert words in user.window.findChild(QDialog).findChild(QTextBrowser).toPlainText()


def test_the_theory_has_sections_whose_pictures_follow_the_theme(user):
    user.do("The theory")
    user.do("The theory")
    (dialog,) = user.window.findChildren(QDialog)
    QTest.keyClicks(dialog.titles, "One")
    page = dialog.page
    assert (page.title.text(), "needs no label" in page.text.text) == ("One class", True)
    user.qtbot.waitUntil(lambda: page.picture.slide is not None, timeout=30_000)
    assert page.picture.slide.figure.finds_outliers
    for appearance, is_light in (("Dark", False), ("Light", True)):
        user.window.theme.set_appearance(appearance)
        image = page.picture.grab().toImage()
        inside = image.pixelColor(image.width() // 4, image.height() // 2)
        assert (inside.lightness() > 128, inside != image.pixelColor(0, 0)) == (is_light, True)


def test_an_unexpected_error_is_logged_and_can_be_copied(user, tmp_path):
    reporter = ErrorReporter(tmp_path / "errors.log")
    reporter.report(KeyError, KeyError("lost"), None)
    box = QApplication.activeModalWidget()
    next(button for button in box.buttons() if button.text() == "Copy details").click()
    assert "KeyError: 'lost'" in QApplication.clipboard().text()
    assert "KeyError: 'lost'" in (tmp_path / "errors.log").read_text()
