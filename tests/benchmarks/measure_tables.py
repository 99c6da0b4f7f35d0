"""The linear solver on tables of 0/1 columns, which put crowds of points on the margin."""

from functools import partial

import numpy as np
from measuring import duration, header, route, row, timed

import svmdesk


def like_mushrooms(count=8000, columns=22, values=5):
    """Species of one class each, which vary in some of their columns: separable, and crowded."""
    random = np.random.default_rng(0)
    species = random.integers(24, size=count)
    usual = random.integers(values, size=(24, columns))
    varies = random.random((24, columns)) < 0.4
    codes = (usual[species] + varies[species] * random.integers(2, size=(count, columns))) % values
    return np.eye(values)[codes].reshape(count, -1), np.where(species % 2, 1.0, -1.0)


def rare_ones(count=20_000, features=60, share=0.02):
    """Each one shifts the odds of the class."""
    random = np.random.default_rng(0)
    X = (random.random((count, features)) < share).astype(float)
    return X, _noisy_sides(X @ random.normal(size=features), random)


def three_texts(count, values=4):
    random = np.random.default_rng(3)
    effects = random.normal(size=(3, values))
    effects -= effects.mean(axis=1, keepdims=True)
    X = np.eye(values)[random.integers(values, size=(count, 3))].reshape(count, -1)
    return X, _noisy_sides(X @ effects.ravel(), random)


def _noisy_sides(scores, random):
    return np.where(scores + random.normal(size=len(scores)) > 0, 1.0, -1.0)


def coded_tables():
    from sklearn.svm import SVC, LinearSVC

    references = "reference", "its time", "its time over svmdesk's"
    header("data", "on the margin", "svmdesk", *references, "route; steps")

    def compare(title, X, y, reference, work):
        (ours, solution), theirs = timed(partial(svmdesk.fit, X, y)), timed(work)[0]
        crowd = f"{len(solution.on_margin):,}"
        times = duration(ours), reference, duration(theirs), f"{theirs / ours:.3g}×"
        row(title, crowd, *times, route(solution))

    X, y = like_mushrooms()
    peer = partial(SVC(kernel="linear").fit, X, y)
    compare("8,000 rows of 22 text columns, separable", X, y, "SVC", peer)
    X, y = rare_ones()
    peer = partial(LinearSVC(loss="hinge").fit, X, y)
    compare("20,000 × 60 with 2% ones", X, y, "LinearSVC (hinge)", peer)
    print()
    header(
        "rows of three 4-valued text columns",
        "on the margin",
        "time",
        "over the size before",
        "route; steps",
    )
    before = None
    for count in (100_000, 1_000_000):
        seconds, solution = timed(partial(svmdesk.fit, *three_texts(count)))
        ratio = f"{seconds / before:.1f}×" if before else ""
        row(f"{count:,}", f"{len(solution.on_margin):,}", duration(seconds), ratio, route(solution))
        before = seconds
