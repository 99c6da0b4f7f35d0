"""Whole processes, from start to exit."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from measuring import data, duration, header, row, timed
from sparse_rows import documents, libsvm_text

PANDAS = """
import sys, pandas, sklearn.svm
table = pandas.read_csv(sys.argv[1])
sklearn.svm.LinearSVC(loss="hinge").fit(table[["a", "b"]], table["y"])
"""
EMPTY_WINDOW = """
import pyqtgraph as pg
application = pg.mkQApp()
plot = pg.PlotWidget()
plot.resize(1280, 720)
plot.show()
application.processEvents()
plot.repaint()
"""


def whole_processes():
    header("work", "svmdesk", "reference", "its time", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {
            "SVMDESK_REPORT_AND_QUIT": str(Path(folder) / "report"),
            "XDG_CONFIG_HOME": folder,
            "XDG_DATA_HOME": folder,
        }
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled too
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"

        def seconds(words):
            command = [sys.executable, *map(str, words)]
            run = partial(subprocess.run, command, check=True, capture_output=True, env=environment)
            return timed(run, most=1)[0]

        def compare(work, our_words, reference, their_words, rounds):
            """By turns, so that a slow spell of the machine falls on both."""
            times = [(seconds(our_words), seconds(their_words)) for _ in range(rounds)]
            ours, theirs = np.median(times, axis=0)
            row(work, duration(ours), reference, duration(theirs), f"{ours / theirs:.2f}")

        ours, theirs = ("-m", "svmdesk"), ("-c", EMPTY_WINDOW)
        compare("start to a drawn example", ours, "an empty pyqtgraph window", theirs, 9)
        if find_spec("pandas") and find_spec("sklearn"):
            table = Path(folder) / "million.csv"
            rows = np.column_stack(data(1_000_000))
            np.savetxt(table, rows, "%.17g", ",", header="a,b,y", comments="")
            ours, theirs = ("-m", "svmdesk", "fit", table), ("-c", PANDAS, table)
            compare("fit a 1,000,000-row CSV", ours, "pandas and LinearSVC (hinge)", theirs, 3)


# A process's own peak. What `getrusage` gives for it includes its parent's size at the fork.
MEASURED = """
import atexit, runpy, sys, time
def report():
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(time.process_time(), 1024 * int(peak.split()[1]), file=sys.stderr)
atexit.register(report)
import scipy.sparse
runpy.run_module("svmdesk", run_name="__main__")
"""


def sparse_files():
    """CPU time and peak memory, beyond those of a table of four rows. It needs Linux."""

    def measured(command, path):
        words = [sys.executable, "-c", MEASURED, command, str(path)]
        errors = subprocess.run(words, capture_output=True, text=True, check=True).stderr
        return np.array(errors.split()[-2:], float)

    header("LIBSVM file", "the matrix", "command", "CPU time", "memory", "over the matrix's")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.svm"
        path.write_text("1 1:1\n1 1:2\n-1 2:1\n-1 2:2\n")
        baseline = measured("fit", path)
        for count, words in ((2000, 20_000), (20_000, 50_000)):
            X, score = documents(count, words, length=80)
            X.data = X.data.round(5)
            path.write_text(libsvm_text(X, np.where(score > 0, 1, -1)))
            size = X.data.nbytes + X.indices.nbytes
            for command in ("fit", "evaluate"):
                seconds, memory = measured(command, path) - baseline
                sizes = f"{count:,} × {words:,}", f"{size / 1e6:.1f} MB"
                ratio = f"{memory / size:.1f}×"
                row(*sizes, command, duration(seconds), f"{memory / 1e6:.0f} MB", ratio)
