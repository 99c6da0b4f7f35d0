"""Seeded data of every awkward shape, and textbook examples."""

import numpy as np

# James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, exercise 9.3
ISLR = [(3, 4, 1), (2, 2, 1), (4, 4, 1), (1, 4, 1), (2, 1, -1), (4, 3, -1), (4, 1, -1)]
# Li Hang, Statistical Learning Methods, example 7.1
LI_HANG = [(3, 3, 1), (4, 3, 1), (1, 1, -1)]
# Zaki and Meira, Data Mining and Machine Learning, example 21.4
ZAKI = [
    *[(3.5, 4.25, 1), (4, 3, 1), (4, 4, 1), (4.5, 1.75, 1), (4.9, 4.5, 1), (5, 4, 1)],
    *[(5.5, 2.5, 1), (5.5, 3.5, 1), (0.5, 1.5, -1), (1, 2.5, -1), (1.25, 0.5, -1)],
    *[(1.5, 1.5, -1), (2, 2, -1), (2.5, 0.75, -1), (4, 2, 1), (2, 3, 1), (3, 2, -1), (5, 3, -1)],
]
XOR = [(1, 1, 1), (3, 3, 1), (1, 3, -1), (3, 1, -1)]


def arrays(rows):
    table = np.array(rows, dtype=float)
    return table[:, :-1], table[:, -1]


def csv_text(rows, header="x1,x2,y"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def gaussians(random, count, features, distance=2.5, positive_share=0.5):
    y = np.where(random.random(count) < positive_share, 1.0, -1.0)
    y[:2] = 1, -1
    shift = distance / 2 / np.sqrt(features)
    return random.normal(size=(count, features)) + shift * y[:, None], y


def _reshaped(features, change, **options):
    def make(random, count):
        X, y = gaussians(random, count, features, random.choice([0.0, 2.5, 7.0]), **options)
        return change(X), y

    return make


SHAPES = {
    "plain": _reshaped(2, lambda X: X),
    "one feature": _reshaped(1, lambda X: X),
    "twelve features": _reshaped(12, lambda X: X),
    "salaries": _reshaped(2, lambda X: np.rint(X * [10, 3e4] + [40, 7e4])),
    "timestamps": _reshaped(3, lambda X: np.round(X * [1e7, 1, 5] + [1.7e9, 0, 20], 1)),
    "milliseconds": _reshaped(2, lambda X: np.round(X * [1e10, 1] + [1.7e12, 0], 2)),
    "tiny units": _reshaped(3, lambda X: X * 1e-9),
    "mixed units": _reshaped(6, lambda X: X * [1e-6, 1e-3, 1, 1e2, 1e4, 1e6]),
    "grid": _reshaped(2, np.rint),
    "decimal grid": _reshaped(3, lambda X: np.round(np.rint(X) / 10 + 1000, 1)),
    "binary": _reshaped(10, lambda X: (X > 0).astype(float)),
    "constant column": _reshaped(2, lambda X: np.column_stack([X, np.full(len(X), 0.1)])),
    "repeated columns": _reshaped(2, lambda X: np.rint(X * [10, 3e4])[:, [0, 1, 1, 0]]),
    "collinear": _reshaped(1, lambda X: X * [1, 2, -0.3] + [0, 3, 7]),
    "rare class": _reshaped(2, lambda X: X, positive_share=0.03),
    "heavy tails": _reshaped(4, lambda X: np.exp(3 * X)),
    "timestamps and zeros": _reshaped(
        2,
        lambda X: (
            np.column_stack([np.round(X[:, 0]) * 1e7 + 1.7e9, X[:, 1].round(1)])
            * np.where(np.arange(len(X)) % 3, 1, [[0], [1]]).T
        ),
    ),
    "parts and their total": _reshaped(
        8,
        lambda X: np.round(np.exp(8 + 2 * X), 2) @ np.c_[np.eye(8), np.ones(8)],
        positive_share=0.15,
    ),
    "one place": _reshaped(2, np.ones_like),
    "wide": lambda random, count: gaussians(random, min(count, 30), 80),
    "repeated rows": lambda random, count: tuple(
        np.repeat(part, 3, axis=0) for part in gaussians(random, 2 + count // 3, 2)
    ),
}


def blobs(random, count, features, classes, distance=2.5):
    """Gaussian classes of unequal size, counted from 0."""
    shares = np.arange(classes, 2 * classes)
    y = random.choice(classes, count, p=shares / shares.sum())
    y[: 3 * classes] = np.arange(3 * classes) % classes
    centres = random.normal(size=(classes, features)) * distance / np.sqrt(features)
    return np.round(centres[y] + random.normal(size=(count, features)), 3), y


def blobs_csv(X, y):
    """The classes are called a, b, c…"""
    header = ",".join([*(f"x{j + 1}" for j in range(X.shape[1])), "class"])
    return csv_text([[*x, chr(ord("a") + k)] for x, k in zip(X.tolist(), y, strict=True)], header)


def passengers(classes=("no", "yes"), count=90):
    """Three numbers, two texts, a truth value, a name and a class, with gaps of several kinds."""
    random, rows = np.random.default_rng(7), []
    for row in range(count):
        k = row % len(classes)
        age, fare, deck = np.round(random.normal([30 + 6 * k, 20 - 3 * k, k], [8, 5, 1]), 1)
        sex = random.choice(
            ["female", "Female", "male"], p=[0.5, 0.1, 0.4] if k else [0.1, 0.1, 0.8]
        )
        port = random.choice(["C", "Q", "S", "", "NA"], p=[0.3, 0.2, 0.4, 0.05, 0.05])
        age = random.choice([age, "", "?"], p=[0.8, 0.1, 0.1])
        rows.append([f"P{row}x", age, sex, fare, port, deck, random.random() < 0.3, classes[k]])
    return csv_text(rows, "Name,Age,Sex,Fare,Port,Deck,Alone,class")
