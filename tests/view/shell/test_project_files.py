"""Work is saved, asked about, and recovered."""

import os
import subprocess
import sys
import time

import pytest
from datasets import LI_HANG, csv_text

from svmdesk.formats.saved.project import load_project
from svmdesk.workspace.recovery_copy import abandoned_backups

CRASHING_WINDOW = """
import sys
from pathlib import Path
import numpy as np
from PySide6.QtWidgets import QApplication
from svmdesk.view.main_window import MainWindow
from svmdesk.workspace.editing import add_point

application = QApplication([])
window = MainWindow(Path(sys.argv[1]))
add_point(window.workspace, np.array([float(sys.argv[2]), 0]), "circle")
application.exec()
"""


@pytest.fixture
def edited(user, write):
    user.drop(write("source.csv", csv_text(LI_HANG)))
    user.click((4, 3))
    user.do("Delete points")
    return user


def test_a_project_comes_back_with_its_view(edited, new_user, tmp_path):
    for command in ("Zoom in", "Grid", "Snap to grid"):
        edited.do(command)
    edited.will_answer(tmp_path / "work")
    edited.do("Save")
    assert not edited.window.isWindowModified()
    other = new_user()
    other.drop(tmp_path / "work.svmdesk")
    assert other.machine.points.lines.tolist() == [2, 4]
    assert other.workspace.view == edited.workspace.view
    assert other.canvas.visible_part().ranges == pytest.approx(edited.canvas.visible_part().ranges)
    assert (tmp_path / "source.csv").read_text() == csv_text(LI_HANG)


def test_a_c_that_is_typed_but_not_entered_is_saved(edited, tmp_path):
    edited.will_answer(tmp_path / "work.svmdesk")
    edited.do("Save")
    edited.window.activateWindow()
    edited.qtbot.waitUntil(edited.window.isActiveWindow)
    edited.window.model_panel.cost.box.setFocus()
    edited.keys("6")
    edited.do("Save")
    assert load_project(tmp_path / "work.svmdesk").document.settings.C == 16


def test_closing_or_replacing_asks_first(edited, tmp_path):
    work = edited.workspace.document
    questions = edited.will_answer("Cancel", "Cancel", "Save", tmp_path / "kept.svmdesk")
    assert not edited.window.close()
    edited.drop(csv_text(LI_HANG))
    assert edited.workspace.document is work
    edited.do("New")
    assert len(questions) == 3
    assert load_project(tmp_path / "kept.svmdesk").document.edits.removed.tolist() == [1]
    assert edited.workspace.name == "Untitled"


def test_a_failed_save_keeps_the_window_and_the_work(edited, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    edited.will_answer("Save", tmp_path / "work.svmdesk")
    assert not edited.window.close()
    assert "No space left" in edited.message()
    assert edited.workspace.has_unsaved_work
    assert not (tmp_path / "work.svmdesk").exists()


def test_recent_files_and_the_layout_are_remembered(user, new_user, write):
    user.drop(write("a&b.csv", csv_text(LI_HANG)))
    user.do("Points table")
    user.do("Dark")
    user.window.close()
    later = new_user()
    assert (later.window.drawer.is_open, later.window.theme.appearance) == (True, "Dark")
    later.do("Open recent", "a&b.csv")
    assert later.settle().table.name == "a&b.csv"


def test_an_open_windows_backup_is_not_offered_and_is_deleted_on_closing(edited, qtbot, tmp_path):
    folder = tmp_path / "recovery"
    qtbot.waitUntil(lambda: bool(list(folder.glob("*.svmdesk"))))
    assert abandoned_backups(folder) == []
    edited.will_answer("Discard")
    assert edited.window.close()
    assert list(folder.iterdir()) == []


def test_the_work_of_two_killed_windows_is_offered_back(user, tmp_path):
    folder = tmp_path / "recovery"
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", CRASHING_WINDOW, folder]
    windows = [subprocess.Popen([*command, x], env=environment) for x in "12"]
    deadline = time.monotonic() + 60
    while len(list(folder.glob("*.svmdesk"))) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    for window in windows:
        window.kill()
        window.wait()
    files, found = user.window.files, []
    for answers in (("Restore", "Not now"), ("Restore",)):
        user.will_answer(*answers)
        (recovered,) = files.offer_recovery()
        files.restore(*recovered)
        found.append(user.settle().points.X[0, 0])
        assert user.workspace.has_unsaved_work
    assert sorted(found) == [1, 2]
