"""Which columns matter to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Codes, Floats
from svmdesk.model.judging.validation import Exam
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.progress import Watch, within

_MOST_SHUFFLES = 10
_SHUFFLED_CELLS = 300_000_000  # over all columns; with more, each is shuffled fewer times
_SHUFFLED_ROWS = 4000  # for each column


@dataclass(frozen=True, eq=False)
class Importance:
    """Largest first."""

    kind: Literal["weights", "spreads", "shuffling"]
    names: tuple[str, ...]
    values: Floats


def by_weight(classifier: Classifier) -> Importance:
    """Each feature's weight × spread; among several classes, how far each column moves a score."""
    points, encoder = classifier.points, classifier.encoder
    weights = np.column_stack([machine.w for machine in classifier.linear_machines])
    if len(classifier.machines) == 1:
        values = weights[:, 0] * points.spreads
        return _ranked("weights", points.features, values, np.abs(values))
    variances = np.square(weights * points.spreads[:, None])
    for column, known in enumerate(encoder.values):
        if known is not None:  # its features exclude each other, so their effects do not add up
            own = encoder.sources == column
            shares, effects = points.means[own], weights[own]
            variances[own] = shares[:, None] * np.square(effects - shares @ effects)
    by_pair = [np.sqrt(np.bincount(encoder.sources, own)) for own in variances.T]
    values = np.mean(by_pair, axis=0)
    return _ranked("spreads", encoder.columns, values, values)


def by_shuffling(exams: Sequence[Exam], balanced: bool, watch: Watch) -> Importance:
    """The held-out score that is lost when one column is shuffled among the rows."""
    columns, rng = exams[0].predictor.encoder.columns, np.random.default_rng(0)
    truth = np.concatenate([exam.truth for exam in exams])
    cells = len(columns) * sum(exam.X.size for exam in exams)
    shuffles = max(1, min(_MOST_SHUFFLES, _SHUFFLED_ROWS // len(truth), _SHUFFLED_CELLS // cells))

    def score(answers: list[Codes], repeats: int) -> float:
        expected = np.concatenate([np.tile(exam.truth, repeats) for exam in exams])
        given = np.concatenate(answers)
        return Confusion.of(expected, given, int(max(truth.max(), given.max())) + 1).score(balanced)

    whole = score([_answers(exam, exam.X, watch) for exam in exams], 1)
    values = np.empty(len(columns))
    for column in range(len(columns)):
        step, answers = within(watch, column / len(columns)), []
        for exam in exams:
            own = np.flatnonzero(exam.predictor.encoder.sources == column)
            order = np.concatenate([rng.permutation(len(exam.X)) for _ in range(shuffles)])
            X = np.tile(exam.X, (shuffles, 1))
            X[:, own] = exam.X[np.ix_(order, own)]
            answers.append(_answers(exam, X, step))
        values[column] = whole - score(answers, shuffles)
    return _ranked("shuffling", columns, values, values)


def _answers(exam: Exam, X: Floats, watch: Watch) -> Codes:
    return exam.places[exam.predictor.decide(X, watch).classes]


def _ranked(
    kind: Literal["weights", "spreads", "shuffling"],
    names: Sequence[str],
    values: Floats,
    sizes: Floats,
) -> Importance:
    order = np.argsort(-sizes, kind="stable")
    return Importance(kind, tuple(names[place] for place in order), values[order])
