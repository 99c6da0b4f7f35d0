"""How often the learning curve's answer is borne out by really doubling the rows.

PYTHONPATH=tests python tests/benchmarks/measure_outlook.py [TABLES]
"""

import sys
from collections import defaultdict

import numpy as np
from analyses import classifier_of, dataset, encoded

from svmdesk.model.evaluation import learning_curve
from svmdesk.model.evaluation.folds import split
from svmdesk.model.learning.training import train
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import no_progress

UNSEEN = 5000
learning_curve.SHARES = 0.5, 1.0  # the answer uses no others


def gain_and_outlook(seed):
    """For two Gaussian classes, with a random number of rows and features and a random distance."""
    rng = np.random.default_rng(seed)
    rows, features = int(rng.choice([60, 150, 400])), int(rng.choice([2, 10, 40]))
    y = np.resize([-1.0, 1.0], 2 * rows + UNSEEN)
    X = rng.normal(size=(len(y), features)) + y[:, None] * rng.uniform(0, 2) / features**0.5

    def accuracy(count):
        predictor = classifier_of(X[:count], y[:count]).predictor
        return np.mean(predictor.decide(X[-UNSEEN:]).predicted == (y[-UNSEEN:] > 0))

    data = dataset(X[:rows], y[:rows])
    model = train(*encoded(data), Settings())
    *_, curve = learning_curve.learning_curve(split(data), model, no_progress)
    return accuracy(2 * rows) - accuracy(rows), curve.outlook


if __name__ == "__main__":
    gains = defaultdict(list)
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 200):
        gain, outlook = gain_and_outlook(seed)
        gains[outlook].append(100 * gain)
    for outlook, own in gains.items():
        print(
            f"{outlook}: {len(own)} tables, mean gain {np.mean(own):.1f} points, "
            f"above 0 in {np.mean(np.greater(own, 0)):.0%}, "
            f"above 2 in {np.mean(np.greater(own, 2)):.0%}"
        )
