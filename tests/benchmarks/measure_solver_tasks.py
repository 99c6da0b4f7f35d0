"""Regression, one class and sparse rows, on the same arrays as scikit-learn's solvers."""

import tracemalloc
from functools import partial

import numpy as np
from general_problems import one_class, regression
from measuring import data, duration, header, route, row, timed
from sparse_rows import documents

from svmdesk.model.classification import solve as classify
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve


def _numbers(count, features):
    """A label of unit variance: a plane and a wave, with noise."""
    random = np.random.default_rng(count)
    X = random.normal(size=(count, features))
    y = X.sum(axis=1) / features**0.5 + np.sin(2 * X[:, 0]) + random.normal(0, 0.3, count)
    return X, y / y.std()


def _compare(title, ours, peer, X, y=None):
    ours()  # so that imports are not timed
    (seconds, solution), theirs = timed(ours), timed(partial(peer.fit, X, y))[0]
    times = duration(seconds), type(peer).__name__, duration(theirs), f"{theirs / seconds:.2f}×"
    row(title, *times, route(solution))


def against_peers():
    from sklearn.svm import SVR, LinearSVR, OneClassSVM

    header("data", "svmdesk", "peer", "its time", "over svmdesk", "route; steps")
    X, y = _numbers(4000, 10)
    kernel = RBFKernel(0.1)
    title, peer = "RBF regression, 4,000 × 10", SVR(gamma=0.1, epsilon=0.1)
    _compare(title, lambda: solve(regression(X, y, 1.0, 0.1, kernel)), peer, X, y)
    title, peer = "one class, 4,000 × 10", OneClassSVM(gamma=0.1, nu=0.1)
    _compare(title, lambda: solve(one_class(X, 0.1, kernel)), peer, X)
    X, y = _numbers(100_000, 20)
    title, peer = "linear regression, 100,000 × 20", LinearSVR(epsilon=0.1)
    _compare(title, lambda: solve(regression(X, y, 1.0, 0.1, None)), peer, X, y)
    print()
    header("300 points, one nudged", "svmdesk, warm", "route; steps")
    X, y = _numbers(300, 1)
    for title, points, problem in (
        ("linear regression", X, lambda X: regression(X, y, 1.0, 0.1, None)),
        ("RBF regression", X, lambda X: regression(X, y, 1.0, 0.1, RBFKernel(1.0))),
        ("one class", data(300)[0], lambda X: one_class(X, 0.1, RBFKernel(0.3))),
    ):
        row(title, *_mean_step(points.copy(), problem))


def _mean_step(X, problem, steps=30):
    random, found, total = np.random.default_rng(0), solve(problem(X)), 0.0
    for _ in range(steps):
        X[random.choice(found.beta.nonzero()[0]) % len(X)] += random.normal(0, 0.05, X.shape[1])
        start = Start(found.w if found.is_linear else None, found.b, found.beta)
        seconds, found = timed(partial(solve, problem(X), start), most=1)
        total += seconds
    return duration(total / steps), route(found)


def sparse_rows():
    from sklearn.svm import SVC, LinearSVC

    header("TF-IDF rows", "svmdesk", "peer", "its time", "over svmdesk", "route; steps")
    for title, shape, peer in (
        ("5,000 × 9,000", (5000, 9000), SVC(kernel="linear")),
        ("20,000 × 50,000", (20_000, 50_000), LinearSVC(loss="hinge")),
        (
            "the same, with 4 numbers and 3 categories",
            (20_000, 50_000, 40, 4, (3, 10, 300)),
            LinearSVC(loss="hinge"),
        ),
    ):
        X, score = documents(*shape)
        _compare(title, partial(classify, X, np.sign(score), 1.0), peer, X, np.sign(score))
    print()
    header("TF-IDF rows", "time", "peak memory over the matrix's", "route; steps")
    for count in (20_000, 200_000):
        X, score = documents(count, count * 5 // 2)
        tracemalloc.start()
        seconds, solution = timed(partial(classify, X, np.sign(score), 1.0), most=1)
        peak = tracemalloc.get_traced_memory()[1] / (X.data.nbytes + X.indices.nbytes)
        tracemalloc.stop()
        row(f"{count:,} × {X.shape[1]:,}", duration(seconds), f"{peak:.1f}×", route(solution))
