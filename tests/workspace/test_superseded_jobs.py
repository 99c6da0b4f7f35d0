"""A job that is overtaken or cancelled delivers nothing, however far it had come."""

import threading

import pytest

from svmdesk.model.errors import InputError
from svmdesk.workspace.jobs import Runner, wait_for_threads

PATIENCE = 30  # seconds, after which a broken test gives up


@pytest.fixture
def runner(qapp):
    runner = Runner("Working")
    yield runner
    runner.close()


def start_and_enter(runner, work, done):
    """Returns once the job is past the point at which cancelling would keep it from running."""
    entered = threading.Event()

    def announced(progress):
        entered.set()
        return work(progress)

    runner.start(announced, done)
    assert entered.wait(PATIENCE)


def refuse(progress):
    raise InputError("The old table is bad.")


@pytest.mark.parametrize("old_work", [lambda progress: "old", refuse], ids=["result", "refusal"])
@pytest.mark.parametrize("cancel_first", [False, True], ids=["overtaken", "cancelled"])
def test_only_the_newest_job_is_heard(runner, qtbot, old_work, cancel_first):
    heard = []
    runner.failed.connect(heard.append)
    start_and_enter(runner, old_work, heard.append)
    if cancel_first:
        runner.cancel()
    runner.start(lambda progress: "new", heard.append)
    qtbot.waitUntil(lambda: bool(heard) and not runner.busy)
    assert heard == ["new"]


def test_a_cancelled_job_that_finishes_anyway_is_not_heard(runner, qapp):
    heard = []
    start_and_enter(runner, lambda progress: "old", heard.append)
    runner.close()
    assert wait_for_threads(PATIENCE)
    qapp.processEvents()
    assert heard == []


def test_an_overtaken_job_stops_at_its_next_report(runner, qtbot):
    overtaken, steps = threading.Event(), []

    def work(progress):
        overtaken.wait(PATIENCE)
        progress(0.5)
        steps.append("old carried on")

    start_and_enter(runner, work, steps.append)
    runner.start(lambda progress: "new", steps.append)
    overtaken.set()
    qtbot.waitUntil(lambda: not runner.busy)
    assert steps == ["new"]
