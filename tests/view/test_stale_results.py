"""A result of earlier settings is never exported, or shown as the current held-out score."""

import re
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from datasets import csv_text
from oracle import held_out, lopsided, lopsided_csv
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from svmdesk.drawing.shapes.primitives import Markers
from svmdesk.model.evaluation.folds import assign_folds
from svmdesk.view.picture.canvas import plane_view
from svmdesk.workspace import trainer


@pytest.fixture
def outdate(user, monkeypatch):
    """Change C, and keep its solve from finishing."""
    release, solved = threading.Event(), trainer.solved

    def held(analysis, earlier, progress):
        while not release.wait(0.005):
            progress(None)
        return solved(analysis, earlier, progress)

    def change_cost():
        monkeypatch.setattr(trainer, "solved", held)
        QTest.keyClick(user.window.model_panel.cost.slider, Qt.Key.Key_PageDown)

    yield change_cost
    release.set()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("Figure", "f.svg"),
        ("Question", "q.pdf"),
        ("Solution", "s.tex"),
        ("Points as CSV", "p.csv"),
        ("LIBSVM model", "m.model"),
        ("Scored table", "scored.csv"),
        ("Report", "r.html"),
        ("Model file", "m.json"),
    ],
)
def test_a_stale_answer_is_not_written(user, outdate, write, tmp_path, command, name):
    user.will_answer(write("new.csv", "x₁,x₂\n1,2\n"))
    user.do("Predict a table")
    outdate()
    user.will_answer(tmp_path / name)
    user.find(command).trigger()
    assert not (tmp_path / name).exists()
    assert "not up to date" in user.message()


def test_the_score_under_the_pointer_follows_the_answer(user):
    user.drop(csv_text([(0, 0, -1), (0, 4, -1), (4, 0, 1), (4, 4, 1), (3, 2, 1)]))
    user.press(user.window.model_panel.hard)
    user.do("Snap")
    user.drag((3, 2), (2, 2))  # it stays the nearest of its class, and so on the margin
    assert "w·x + b = 1 → class 1" in user.window.reading.text()


def test_a_dragged_point_follows_the_mouse_while_the_solver_is_busy(user, outdate, monkeypatch):
    user.drop(csv_text([(0, 0, -1), (0, 4, -1), (4, 0, 1), (4, 4, 1), (3, 2, 1)]))
    viewport, goal = user.canvas.viewport(), user.spot((2, 2))
    outdate()
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=user.spot((3, 2)))
    QApplication.processEvents()
    painted = []
    monkeypatch.setattr(plane_view, "paint", lambda _, shapes, screen: painted.extend(shapes))
    QTest.mouseMove(viewport, goal)
    user.qtbot.waitUntil(lambda: bool(painted))
    hand = user.canvas.visible_part().pixels(np.array([2.0, 2.0]))
    marks = np.concatenate([shape.pixels for shape in painted if isinstance(shape, Markers)])
    assert np.hypot(*(marks - hand).T).min() < 3
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=goal)


@pytest.mark.parametrize("command", ["Copy figure", "Copy rule as"])
@pytest.mark.parametrize("stopped", [False, True], ids=["solving", "stopped"])
def test_a_stale_answer_is_not_copied(user, outdate, command, stopped):
    QApplication.clipboard().setText("untouched")
    outdate()
    if stopped:
        user.workspace.trainer.runner.cancel()
    user.find(command).trigger()
    if command == "Copy rule as":
        user.choose("Python")
    assert QApplication.clipboard().text() == "untouched"
    assert "not up to date" in user.message()


def held_out_scores(user):
    """Wait for the held-out accuracy and balanced accuracy, and return them as displayed."""
    label = user.evaluation().errors.figures
    return re.findall(r"[\d.]+%", label.text())[::2]


def expected_scores(C, standardize=False, balanced=False):
    X, y = lopsided()
    predicted = held_out(X, y, assign_folds(y, 5), C, standardize, balanced)
    return [f"{metric(y, predicted):.1%}" for metric in (accuracy_score, balanced_accuracy_score)]


@pytest.mark.parametrize("switch", ["standardize", "balanced"])
def test_validation_is_redone_after_a_setting_is_toggled_and_after_undo(user, switch):
    before, after = expected_scores(0.1), expected_scores(0.1, **{switch: True})
    assert before != after
    user.drop(lopsided_csv())
    user.enter(user.window.model_panel.cost.box, "0.1")
    assert held_out_scores(user) == before
    user.press(getattr(user.window.model_panel, switch))
    assert held_out_scores(user) == after
    user.do("Undo")
    assert held_out_scores(user) == before


@pytest.mark.parametrize(("seconds", "is_marked"), [(0.01, False), (1.0, True)])
def test_a_stale_answer_is_marked_unless_it_is_only_a_moment_behind(
    new_user, monkeypatch, seconds, is_marked
):
    monkeypatch.setattr(trainer, "GRACE_MS", 60_000)  # so that the superseded solve finishes
    user = new_user()
    panel, now, marked = user.window.result_panel, [100.0], []
    monkeypatch.setattr(trainer, "time", SimpleNamespace(monotonic=lambda: now[0]))
    user.workspace.figure_changed.connect(
        lambda: marked.append("Not current" in panel.certificate.text())
    )
    for cost in (2.0, 3.0):
        user.workspace.change_settings("Change C", C=cost)
    now[0] += seconds
    user.settle()
    assert marked == [is_marked, False]
