"""The data and the clock that every benchmark shares."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

# The tests' generators import each other by their bare names, as pytest lets them.
sys.path.append(str(Path(__file__).parents[1]))


def data(count, features=2, shape="overlapping"):
    """Two Gaussian classes of unit variance, with centres 2.5 apart, or 12 if separable."""
    random = np.random.default_rng(count + features)
    y = random.choice([-1.0, 1.0], count)
    half = (12 if shape == "separable" else 2.5) / 2
    X = random.normal(size=(count, features)) + half / np.sqrt(features) * y[:, None]
    if shape == "badly scaled":  # from ages to salaries
        X = X * np.geomspace(10, 3e4, features) + np.geomspace(40, 7e4, features)
    return X, y


def timed(work, budget=1.0, most=200):
    """The median time of as many runs as fit the budget, and the last result."""
    times = []
    while not times or (sum(times) < budget and len(times) < most):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return statistics.median(times), result


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def route(solution):
    return f"{', '.join(solution.route)}; {solution.steps:,}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
