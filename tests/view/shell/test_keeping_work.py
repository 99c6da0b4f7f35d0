"""The ways in which work could be lost: another window, a cancelled read, a crash, a lock."""

import os
import shutil
import time

import pytest
from datasets import LI_HANG, csv_text
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from svmdesk.data.document import Document
from svmdesk.formats.saved.project import load_project
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace import recovery, recovery_copy
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.recovery_copy import Backup, abandoned_backups

FOREIGN_LOCK = "4242\npython\nanother-host\n0123456789abcdef\nfedcba9876543210\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "recovery").mkdir(exist_ok=True)
    return tmp_path / "recovery"


@pytest.fixture
def left_behind(folder):
    Backup(folder / "old.svmdesk").write(Opened(Document.empty()), no_progress)
    return folder / "old.svmdesk"


@pytest.fixture
def project(user, write, tmp_path):
    user.drop(write("source.csv", csv_text(LI_HANG)))
    user.will_answer(tmp_path / "work.svmdesk")
    user.do("Save")
    return tmp_path / "work.svmdesk"


def set_cost(user, C):
    user.workspace.change_settings("Change C", C=C)
    user.settle()


def saved_cost(path):
    return load_project(path).document.settings.C


def make_older(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def wait_for_copy(user, folder):
    user.qtbot.waitUntil(lambda: bool(list(folder.glob("*.json"))))
    (copy,) = folder.glob("*.svmdesk")
    return copy


def test_a_project_that_changed_on_disk_is_not_overwritten_unasked(user, new_user, project):
    other = new_user()
    other.drop(project)
    for C in (2, 3):  # the window's own saves do not count as changes on disk
        set_cost(user, C)
        user.do("Save")
    set_cost(other, 5)
    questions = other.will_answer("Cancel")
    other.do("Save")
    assert "work.svmdesk has changed on disk" in questions[0]
    assert (saved_cost(project), other.workspace.has_unsaved_work) == (3, True)
    other.will_answer("Overwrite")
    other.do("Save")
    user.will_answer("Save as…", project.with_name("mine.svmdesk"))
    user.do("Save")
    assert (saved_cost(project), saved_cost(project.with_name("mine.svmdesk"))) == (5, 3)


def test_cancelling_a_recovery_keeps_the_backup_for_next_time(user, left_behind, monkeypatch):
    def endless(path, progress):
        while True:
            progress(None)
            time.sleep(0.01)

    def cancel():
        if dialog := QApplication.activeModalWidget():
            dialog.findChild(QPushButton).click()

    with monkeypatch.context() as patch:
        patch.setattr(recovery_copy, "load_project", endless)
        timer = QTimer(interval=20, timeout=cancel)
        timer.start()
        assert user.window.files.offer_recovery() == []
        timer.stop()
    user.will_answer("Restore")
    ((_, backup),) = user.window.files.offer_recovery()
    assert backup.path == left_behind


def test_a_damaged_backup_is_set_aside(user, left_behind):
    left_behind.write_bytes(left_behind.read_bytes()[:60])
    assert user.window.files.offer_recovery() == []
    assert "set aside" in user.message()
    assert [path.name for path in left_behind.parent.iterdir()] == ["old.unread"]


def test_a_new_documents_backup_is_not_delayed_by_an_earlier_large_table(
    user, write, folder, monkeypatch
):
    monkeypatch.setattr(recovery, "QUICK_SECONDS", 0)  # so that every table counts as large
    monkeypatch.setattr(recovery, "DELAY_FACTOR", 1e6)
    user.drop(write("large.csv", csv_text(LI_HANG)))
    set_cost(user, 2)
    wait_for_copy(user, folder)
    user.qtbot.waitUntil(lambda: not user.window.files.autosaver.runner.busy)
    set_cost(user, 3)
    user.will_answer("Discard")
    user.do("New")
    assert list(folder.iterdir()) == []
    user.click((2, 2))
    document = load_project(wait_for_copy(user, folder)).document
    assert (document.table.name, document.row_count) == ("Untitled", 1)


def test_a_failed_backup_is_retried(user, project, folder, monkeypatch):
    failures, save = [InputError("The disk is full.")], recovery_copy.save_project

    def save_second_time(*arguments):
        if failures:
            raise failures.pop()
        save(*arguments)

    monkeypatch.setattr(recovery_copy, "save_project", save_second_time)
    monkeypatch.setattr(recovery, "RETRY_MS", 10)
    set_cost(user, 2)
    assert (saved_cost(wait_for_copy(user, folder)), failures) == (2, [])


@pytest.mark.parametrize(("content", "fresh", "stale"), [("", 0, 60), (FOREIGN_LOCK, 120, 3600)])
def test_a_lock_that_names_no_local_process_expires(qapp, left_behind, content, fresh, stale):
    lock = left_behind.with_suffix(".lock")
    lock.write_text(content)
    make_older(lock, fresh)
    assert abandoned_backups(lock.parent) == []
    make_older(lock, stale)
    assert [backup.path for backup in abandoned_backups(lock.parent)] == [left_behind]


def test_an_open_window_keeps_its_lock_however_old(user, project, folder):
    set_cost(user, 2)
    lock = wait_for_copy(user, folder).with_suffix(".lock")
    make_older(lock, 86_400)
    assert abandoned_backups(folder) == []
    user.window.files.autosaver.heartbeat()
    assert lock.stat().st_mtime > time.time() - 3600


def test_restored_work_remembers_its_files(user, new_user, project, folder):
    set_cost(user, 2)
    copy = wait_for_copy(user, folder)
    for ending in (".svmdesk", ".json"):  # what a crash would leave
        shutil.copy(copy.with_suffix(ending), folder / f"crashed{ending}")
    later = new_user()
    questions = later.will_answer("Restore")
    (recovered,) = later.window.files.offer_recovery()
    later.window.files.restore(*recovered)
    assert "“work.svmdesk”" in questions[0]
    assert later.workspace.source_path == project.with_name("source.csv")
    later.do("Save")
    assert saved_cost(project) == 2
    assert not (folder / "crashed.svmdesk").exists()
