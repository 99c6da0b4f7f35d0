"""Whatever a job raises is reported, and the next job runs."""

import pytest

from svmdesk.workspace.jobs import Runner


class Panic(BaseException):
    pass


@pytest.mark.parametrize("error", [Panic("in Rust"), SystemExit(3), ValueError("a fault")])
def test_any_failure_is_reported_and_frees_the_runner(qtbot, monkeypatch, error):
    reported, results = [], []
    monkeypatch.setattr("sys.excepthook", lambda kind, value, trace: reported.append(value))

    def fail(progress):
        raise error

    runner = Runner("Working")
    for work in (fail, lambda progress: "done"):
        runner.start(work, results.append)
        qtbot.waitUntil(lambda: not runner.busy)
    runner.close()
    assert (reported, results) == ([error], ["done"])
