"""The solver alone, in the same process and on the same arrays as its peers."""

import tracemalloc
from functools import partial
from importlib.util import find_spec

import numpy as np
from measuring import data, duration, header, route, row, timed

import svmdesk


def _scikit(kind, X, y, **options):
    from sklearn import svm

    model = getattr(svm, kind)(C=1, **options).fit(X, y)
    return model.coef_[0], model.intercept_[0]


def _rehline(X, y):
    from rehline import plqERM_Ridge

    model = plqERM_Ridge(loss={"name": "svm"}, C=1)
    model.fit(np.column_stack([X, np.ones(len(y))]), y)
    return model.coef_[:-1], model.coef_[-1]


PEERS = {
    "SVC": ("sklearn", partial(_scikit, "SVC", kernel="linear")),
    "LinearSVC, hinge": ("sklearn", partial(_scikit, "LinearSVC", loss="hinge")),
    "ReHLine": ("rehline", _rehline),
    "LinearSVC, squared hinge": ("sklearn", partial(_scikit, "LinearSVC")),
}
CASES = [
    *((count, 2, "overlapping") for count in (100, 1000, 10_000, 100_000, 1_000_000)),
    (100_000, 50, "overlapping"),
    (100_000, 2, "separable"),
    (100_000, 50, "separable"),
    (100_000, 2, "badly scaled"),
]


def against_peers():
    print("Each peer: its time, that time over svmdesk's, and its objective above the optimum.\n")
    peers = {name: fit for name, (package, fit) in PEERS.items() if find_spec(package)}
    for fit in (svmdesk.fit, *peers.values()):
        fit(*data(100))  # so that imports are not timed
    header("data", "svmdesk", *peers, "route; steps")
    for count, features, shape in CASES:
        X, y = data(count, features, shape)
        ours, solution = timed(partial(svmdesk.fit, X, y))
        cells = []
        for name, fit in peers.items():
            if name == "SVC" and count > 10_000:
                cells.append("not run")
                continue
            theirs, (w, b) = timed(partial(fit, X, y))
            objective = w @ w / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum()
            above = objective / solution.objective - 1
            cells.append(f"{duration(theirs)}, {theirs / ours:.3g}×, {above:+.0e}")
        row(f"{count:,} × {features}, {shape}", duration(ours), *cells, route(solution))


def warm_starts():
    header("change", "svmdesk, warm", "reference", "its time", "ratio")
    X, y = data(1000)
    if find_spec("sklearn"):
        linear = partial(PEERS["LinearSVC, hinge"][1], X, y)
        linear()
        theirs = timed(linear)[0]
        for title, change in (("C up 2%", _raise_cost), ("one point nudged", _nudge)):
            ours = _mean_step(X, y, change)
            times = duration(ours), "LinearSVC (hinge), cold", duration(theirs)
            row(f"1,000 × 2, {title}", *times, f"{ours / theirs:.2f}")
    X, y = data(1_000_000)
    start = svmdesk.fit(X, y)
    ours = timed(lambda: svmdesk.fit(X, y, 1.1, start), 3)[0]
    one = timed(lambda: y * (X @ start.w + start.b))[0]
    times = duration(ours), "y * (X @ w + b)", duration(one)
    row("1,000,000 × 2, C from 1 to 1.1", *times, f"{ours / one:.1f}")


def _raise_cost(X, C, solution, random):
    return X, C * 1.02


def _nudge(X, C, solution, random):
    """A support vector, since any other point would change nothing."""
    X = X.copy()
    X[random.choice(solution.alpha.nonzero()[0])] += random.normal(size=2) * 0.05
    return X, C


def _mean_step(X, y, change, steps=100):
    random, C, solution, total = np.random.default_rng(0), 1.0, svmdesk.fit(X, y), 0.0
    for _ in range(steps):
        X, C = change(X, C, solution, random)
        seconds, solution = timed(partial(svmdesk.fit, X, y, C, solution), most=1)
        total += seconds
    return total / steps


def growth():
    header("rows × 2", "time", "over the size before", "peak memory over the data's")
    svmdesk.fit(*data(100))
    before = None
    for count in (10_000, 100_000, 1_000_000):
        X, y = data(count)
        seconds = timed(partial(svmdesk.fit, X, y))[0]
        tracemalloc.start()
        svmdesk.fit(X, y)
        peak = tracemalloc.get_traced_memory()[1] / X.nbytes
        tracemalloc.stop()
        ratio = f"{seconds / before:.1f}×" if before else ""
        row(f"{count:,}", duration(seconds), ratio, f"{peak:.1f}×")
        before = seconds
