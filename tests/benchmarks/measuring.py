"""The data and the clock that every benchmark shares."""

import statistics
import time

import numpy as np


def data(count, features=2, shape="overlapping"):
    """Two Gaussian classes of unit variance, with centres 2.5 apart, or 12 if separable."""
    random = np.random.default_rng(count + features)
    y = random.choice([-1.0, 1.0], count)
    half = (12 if shape == "separable" else 2.5) / 2
    X = random.normal(size=(count, features)) + half / np.sqrt(features) * y[:, None]
    if shape == "badly scaled":  # from ages to salaries
        X = X * np.geomspace(10, 3e4, features) + np.geomspace(40, 7e4, features)
    return X, y


def text_columns(count, columns, values, noise):
    """Text columns as 0/1 features, and the side of a random plane, blurred by so much noise."""
    random = np.random.default_rng(columns)
    effects = random.normal(size=(columns, values))
    effects -= effects.mean(axis=1, keepdims=True)
    codes = random.integers(values, size=(count, columns))
    X = np.eye(values)[codes].reshape(count, -1)
    return X, np.where(X @ effects.ravel() + noise * random.normal(size=count) > 0, 1.0, -1.0)


def like_mushrooms(count=8000, columns=22, values=5):
    """Species of one class each, which vary in a few of their columns: separable, and crowded."""
    random = np.random.default_rng(0)
    species = random.integers(24, size=count)
    usual = random.integers(values, size=(24, columns))
    varies = random.random((24, columns)) < 0.4
    codes = (usual[species] + varies[species] * random.integers(2, size=(count, columns))) % values
    return np.eye(values)[codes].reshape(count, -1), np.where(species % 2, 1.0, -1.0)


def sparse_ones(count=20_000, features=60, share=0.02):
    """Rare ones, each of which shifts the odds of the class."""
    random = np.random.default_rng(0)
    X = (random.random((count, features)) < share).astype(float)
    scores = X @ random.normal(size=features) + random.normal(size=count)
    return X, np.where(scores > 0, 1.0, -1.0)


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


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
