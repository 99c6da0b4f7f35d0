"""Cross-validated searches, against scikit-learn's with the same two cores."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measuring import duration, header, row, timed

from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.folds import split
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tuning.sweep import sweep

CORES = 2
SCRIPT = """
import sys, pandas
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

table = pandas.read_csv(sys.argv[1])
y = table.pop("class")
numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
encoder = make_column_transformer(
    (numbers, make_column_selector(dtype_include="number")), remainder=text
)
costs, gammas = [0.1, 1, 10, 100], [0.003, 0.01, 0.03, 0.1, 0.3]
grid = [
    {"svm": [LinearSVC()], "svm__C": costs},
    {"svm": [SVC()], "svm__C": costs, "svm__gamma": gammas},
]
model = Pipeline([("encoder", encoder), ("svm", SVC())])
print(GridSearchCV(model, grid).fit(table, y).best_score_)
"""


def dataset_of(X, classes):
    count, features = X.shape
    return Dataset(
        task=Classification(
            "class", tuple(map(str, range(classes.max() + 1))), classes.astype(np.int16)
        ),
        rows=np.arange(count),
        lines=np.arange(count),
        columns=tuple(f"x{column}" for column in range(features)),
        cells=X,
        values=(None,) * features,
        fills_gaps=False,
    )


def tuned(dataset, settings):
    *_, whole = sweep(dataset, settings, split(dataset))
    return whole


def grids():
    from sklearn.datasets import load_digits, make_moons
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.svm import SVC

    def searched(X, y, grid, folds):
        return GridSearchCV(SVC(), grid, cv=PredefinedSplit(folds), n_jobs=CORES).fit(X, y)

    settings = Settings(kernel="rbf")
    X, y = make_moons(400, random_state=0)  # so that imports and starting workers are not timed
    tuned(dataset_of(X, y), settings)
    searched(X, y, {"C": [1, 2, 3]}, np.arange(len(y)) % 5)
    header("data", "svmdesk", "its top score", "GridSearchCV", "its top score", "over svmdesk")
    for title, (X, y) in {
        "1,000 moons": make_moons(1000, noise=0.25, random_state=0),
        "digits, 1,797 × 64": load_digits(return_X_y=True),
    }.items():
        ours, found = timed(partial(tuned, dataset_of(X, y), settings), 3)
        grid = {"C": found.costs, "gamma": found.gammas}
        theirs, peer = timed(partial(searched, X, y, grid, found.split.folds), 3)
        top = max(trial.score for trial in found.trials)
        cells = duration(ours), f"{top:.4f}", duration(theirs), f"{peer.best_score_:.4f}"
        row(title, *cells, f"{theirs / ours:.2f}×")


def balancing():
    header("data, with a 2% class", "tune", "tune --balanced", "ratio")
    random = np.random.default_rng(0)
    y = (random.random(11_000) < 0.02).astype(int)
    X = random.normal(size=(len(y), 6)) + y[:, None]
    blank = X.copy()
    blank[(random.random(len(y)) < 0.3) & (y == 0)] = -0.4  # as in the mammography data
    for title, cells in (("11,000 × 6", X), ("the same, with one row 3,000 times", blank)):
        plain, balanced = (
            timed(partial(tuned, dataset_of(cells, y), Settings(balanced=is_balanced)))[0]
            for is_balanced in (False, True)
        )
        row(title, duration(plain), duration(balanced), f"{balanced / plain:.1f}")


def write_mixed_table(path, count):
    """Five numbers, one with gaps, and ten text columns. The class is a noisy, curved function."""
    random = np.random.default_rng(0)
    numbers, codes = random.normal(size=(count, 5)), random.integers(3, size=(count, 10))
    scores = numbers[:, 0] + numbers[:, 1] * numbers[:, 2] + (codes[:, :3] == 0).sum(axis=1) - 1.5
    classes = np.where(scores + random.normal(size=count) > 0, "yes", "no")
    cells = (numbers * [10, 1, 300, 5, 2] + [40, 0, 1000, 20, 5]).round(2).astype(str)
    cells[random.random(count) < 0.1, 3] = ""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"n{j}" for j in range(5)), *(f"t{j}" for j in range(10)), "class"])
        writer.writerows(
            np.column_stack([cells, np.array(["red", "green", "blue"])[codes], classes])
        )


def best_models(counts=(1000, 7000)):
    def run(repeats, *words):
        """The median time and CPU time, with that of any workers, and the output."""
        command, times = [sys.executable, *map(str, words)], []
        for _ in range(repeats):
            before = os.times()
            output = subprocess.run(command, check=True, capture_output=True).stdout
            *_, user, system, elapsed = np.subtract(os.times(), before)
            times.append((elapsed, user + system))
        return np.median(times, axis=0), output

    header("mixed rows", "best", "its CPU", "its accuracy", "script", "its CPU", "its top score")
    with tempfile.TemporaryDirectory() as folder:
        for count in counts:
            path, repeats = Path(folder) / "mixed.csv", 3 if count <= 1000 else 1
            write_mixed_table(path, count)
            ours, answer = run(repeats, "-m", "svmdesk", "best", path, "--json")
            theirs, score = run(repeats, "-c", SCRIPT, path)
            accuracy, top = f"{json.loads(answer)['accuracy']:.3f}", f"{float(score):.3f}"
            row(f"{count:,}", *map(duration, ours), accuracy, *map(duration, theirs), top)
