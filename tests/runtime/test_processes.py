"""Work in another process behaves as it would in this one."""

import io
import os
import pickle
import sys
import threading
from functools import partial

import chores
import numpy as np
import psutil
import pytest
from analyses import dataset, encoded
from datasets import gaussians

from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import TrainingSet
from svmdesk.model.settings import Settings
from svmdesk.model.tuning import fits
from svmdesk.runtime.child import send
from svmdesk.runtime.processes import in_subprocess
from svmdesk.runtime.progress import no_progress


def test_a_search_gets_the_same_answers_in_either_process(monkeypatch):
    rows = TrainingSet.of(dataset(*gaussians(np.random.default_rng(0), 60, 2)))

    def scores(least):
        monkeypatch.setattr(fits, "MIN_ROWS_FOR_A_PROCESS", least)
        found = fits.approximate_fits(rows, Settings(kernel="rbf"), [1, 9], no_progress)
        return np.array([attempt.predictor.decide(rows.points.X).scores for attempt in found])

    here = scores(61)
    monkeypatch.setattr(fits, "scaling_for", None)  # this process can no longer do it
    assert here.shape == (2, 60)
    assert scores(60) == pytest.approx(here, abs=1e-9)


def test_a_refusal_arrives_with_its_remedy_and_the_process_serves_again():
    items = in_subprocess(chores.refusing, no_progress)
    process = next(items)
    with pytest.raises(InputError, match="No") as refusal:
        next(items)
    assert refusal.value.remedy.setting == "soft"
    assert next(in_subprocess(chores.refusing, no_progress)) == process != os.getpid()


def test_progress_arrives_and_the_callback_ends_the_process():
    def stop(fraction):
        if fraction == 0.25:
            raise KeyboardInterrupt

    items = in_subprocess(chores.endless, stop)
    process = next(items)
    with pytest.raises(KeyboardInterrupt):
        next(items)
    assert not psutil.pid_exists(process)


def test_a_process_that_ends_otherwise_is_not_said_to_lack_memory():
    items = in_subprocess(chores.endless, no_progress)
    psutil.Process(next(items)).terminate()
    with pytest.raises(ChildProcessError, match="status"):
        next(items)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends no process for memory")
def test_a_process_that_the_system_ends_has_run_out_of_memory():
    items = in_subprocess(chores.endless, no_progress)
    psutil.Process(next(items)).kill()
    with pytest.raises(MemoryError):
        next(items)


def test_a_process_that_was_ended_while_idle_is_replaced():
    idle = psutil.Process(next(in_subprocess(chores.refusing, no_progress)))
    idle.kill()
    idle.wait()
    assert next(in_subprocess(chores.refusing, no_progress)) != idle.pid


def test_a_process_that_is_kept_holds_no_thread():
    items = in_subprocess(chores.endless, no_progress)
    next(items)
    items.close()
    assert not [each for each in threading.enumerate() if each.name.startswith("svmdesk")]


def test_work_too_large_to_receive_has_run_out_of_memory():
    class Vast:
        def __reduce__(self):
            return bytearray, (1 << 60,)

    with pytest.raises(MemoryError):
        next(in_subprocess(partial(chores.refusing, Vast()), no_progress))


def test_no_more_than_two_processes_are_kept():
    runs = [in_subprocess(chores.endless, no_progress) for _ in range(4)]
    processes = [next(run) for run in runs]
    for run in runs:
        run.close()
    assert sum(map(psutil.pid_exists, processes)) == 2


def test_points_arrive_whole_though_a_value_is_cached_while_they_are_sent():
    _, points = encoded(dataset(*gaussians(np.random.default_rng(0), 20_000, 2)))

    class Pipe(io.BytesIO):
        def write(self, data):
            vars(points)[f"cached at {self.tell()}"] = 1  # as another thread would
            return super().write(data)

    send(points, pipe := Pipe())
    assert (pickle.loads(pipe.getvalue()).X == points.X).all()
