"""Closing and switching never wait for a job, even for one that cannot be interrupted.

The jobs here are stuck until the test releases them, so nothing depends on a clock.
"""

import os
import subprocess
import sys
from threading import Event

import pytest
from datasets import ISLR, LI_HANG, csv_text

from svmdesk.formats.atomic import replacing
from svmdesk.workspace.jobs import Runner, wait_for_threads

PATIENCE = 45  # seconds, after which a broken test gives up

APP_WITH_A_STUCK_JOB = """
import sys, threading
from svmdesk.view import app
from svmdesk.view.main_window import MainWindow

close_event, entered = MainWindow.closeEvent, threading.Event()

def close_while_stuck(window, event):
    window.evaluator.runner.start(lambda progress: (entered.set(), threading.Event().wait()), print)
    entered.wait()
    close_event(window, event)

MainWindow.closeEvent = close_while_stuck
sys.exit(app.run_window(None))
"""


class StuckJob:
    def __init__(self):
        self.entered, self.released, self.ended = Event(), Event(), Event()

    def __call__(self, progress):
        self.entered.set()
        self.released.wait(PATIENCE)
        self.ended.set()

    def occupy(self, runner):
        runner.start(self, lambda result: None)
        assert self.entered.wait(PATIENCE)


@pytest.fixture
def stuck_jobs(user):
    """Every runner of the window, each with a job that is stuck."""
    user.evaluation()
    jobs = {runner: StuckJob() for runner in user.window.findChildren(Runner)}
    for runner, job in jobs.items():
        job.occupy(runner)
    yield jobs.values()
    for job in jobs.values():
        job.released.set()


def test_closing_waits_for_no_job(user, stuck_jobs):
    user.find("Quit").trigger()
    assert not user.window.isVisible()
    assert not any(job.ended.is_set() for job in stuck_jobs)


def test_another_file_is_solved_and_evaluated_without_waiting(user, stuck_jobs, write):
    user.will_answer(write("next.csv", csv_text(LI_HANG + ISLR)))
    user.do("File", "Open")
    user.evaluation()
    assert user.window.evaluator.evaluation.analysis.document.table.name == "next.csv"
    assert not any(job.ended.is_set() for job in stuck_jobs)


def test_work_can_be_saved_while_closing_during_a_solve(user, new_user, tmp_path):
    user.do("Your answer panel")
    user.window.lines_panel.w.setText("1, 2")
    user.enter(user.window.lines_panel.b, "3")
    (job := StuckJob()).occupy(user.workspace.trainer.runner)
    user.will_answer("Save", tmp_path / "work.svmdesk")
    user.find("Quit").trigger()
    assert not (user.window.isVisible() or job.ended.is_set())
    job.released.set()
    other = new_user()
    other.drop(tmp_path / "work.svmdesk")
    assert [line.b for line in other.workspace.document.lines] == [3]


def test_a_cancelled_export_leaves_the_old_file_and_no_draft(qapp, write):
    path, job, runner = write("out.csv", "old"), StuckJob(), Runner("Writing")

    def export(progress):
        with replacing(path) as stream:
            stream.write(b"new")
            job(progress)

    runner.start(export, lambda result: None)
    assert job.entered.wait(PATIENCE)
    runner.close()
    files_at_exit = list(path.parent.iterdir())
    job.released.set()
    assert wait_for_threads(PATIENCE)
    assert (files_at_exit, path.read_text()) == ([path], "old")


def test_the_process_ends_and_keeps_its_settings_although_a_job_never_does(tmp_path):
    folders = {name: str(tmp_path) for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    environment = os.environ | folders | {"SVMDESK_REPORT_AND_QUIT": str(tmp_path / "report")}
    command = [sys.executable, "-c", APP_WITH_A_STUCK_JOB]
    subprocess.run(command, env=environment, check=True, timeout=PATIENCE)
    if sys.platform == "linux":  # elsewhere, Qt keeps settings outside these folders
        assert "geometry" in (tmp_path / "svmdesk" / "svmdesk.conf").read_text()
