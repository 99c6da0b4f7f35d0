"""Generates short messages whose class or number shows in a few of their words."""

import csv
import io

import numpy as np

TELLING = {"spam": ["prize", "winner", "claim"], "ham": ["lunch", "mother", "later"]}
TELLING["work"] = ["meeting", "invoice", "deadline"]
_FILLERS = [f"w{first}{second}" for first in "abcdefgh" for second in "aeiou"]


def messages(count, classes=("ham", "spam"), seed=0):
    """Rows of a text and its class."""
    random, rows = np.random.default_rng(seed), []
    for row in range(count):
        name = classes[row % len(classes)]
        words = [*random.choice(_FILLERS, 6), *random.choice(TELLING[name], 2)]
        rows.append([" ".join(random.permutation(words)).capitalize() + ", ok?", name])
    return rows


def as_csv(header, rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([header, *rows])
    return text.getvalue()
