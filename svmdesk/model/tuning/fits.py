"""Fits one training set for each of an increasing list of C, warm-starting each from the last."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.evaluation.folds import TrainingSet
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.training import kernel_for, pair_problem, scaling_for
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Decisions
from svmdesk.model.tasks.voting import pairs_of
from svmdesk.runtime.processes import in_subprocess
from svmdesk.runtime.progress import Progress, subtask

SEARCH_GAP = 1e-4  # the relative duality gap at which an approximate fit stops
_WORTH_A_PROCESS = 250  # rows, summed over the pairs, from which a subprocess pays off
_MOST_CELLS_SENT = 5_000_000  # beyond it, NumPy releases the GIL for long enough to use threads


@dataclass(frozen=True, eq=False)
class Fit:
    """The model for one C, with the figures that the tuner and its charts need."""

    C: float
    predictor: Predictor
    margin: float  # the narrowest pair's
    total_slack: float  # over all pairs
    support_count: int
    is_as_before: bool = False  # whether the previous C gave the same model


Fitter = Callable[[TrainingSet, Settings, Sequence[float], Progress], Iterator[Fit]]


def with_decisions(
    attempts: Iterable[Fit], X: Floats, progress: Progress
) -> Iterator[tuple[Fit, Decisions]]:
    """Each attempt with its predictions for X. A model that repeats is not evaluated again."""
    for attempt in attempts:
        if not attempt.is_as_before:
            decisions = attempt.predictor.decide(X, progress)
        yield attempt, decisions


def exact_fits(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    """Exact fits. A C whose optimum cannot be certified is skipped."""
    classifier = None
    for done, C in enumerate(costs):
        step = subtask(progress, done / len(costs), 1 / len(costs))
        try:
            classifier = rows.train(replace(settings, C=C), classifier, step)
        except (NotCertified, NotSeparable):
            continue
        margin = min(machine.solution.margin for machine in classifier.machines)
        slack = sum(machine.total_slack for machine in classifier.machines)
        yield Fit(C, classifier.predictor, margin, slack, len(classifier.support))


def approximate_fits(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    """Approximate fits. They end at the first C whose duality gap stays above SEARCH_GAP."""
    if settings.hard or not min(costs):
        return exact_fits(rows, settings, costs, progress)
    work, points = partial(_along_paths, rows, settings, costs), rows.points
    is_long = points.count * (len(points.classification.classes) - 1) >= _WORTH_A_PROCESS
    return (
        in_subprocess(work, progress)
        if is_long and points.X.size <= _MOST_CELLS_SENT
        else work(progress)
    )


def _along_paths(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    from svmdesk.model.classification import solve_path  # late, as in `train`

    encoder, points = scaling_for(rows.encoder, rows.points, settings), rows.points
    kernel, pairs = (
        kernel_for(encoder, points, settings),
        pairs_of(len(points.classification.classes)),
    )
    tallies = [_Tally(C, points.count) for C in costs]
    for done, pair in enumerate(pairs):
        step = subtask(progress, done / len(pairs), 1 / len(pairs))
        X, y, weights = pair_problem(encoder, points, pair, settings, rows.class_weights)
        members, reached, before = points.classification.members(pair), [], None
        path = solve_path(X, y, [tally.C for tally in tallies], kernel, weights, step, SEARCH_GAP)
        for tally, estimate in zip(tallies, path, strict=True):
            if estimate is None:
                break
            tally.is_as_before &= estimate is before
            before = estimate
            tally.terms.append((members, estimate.w, estimate.b))
            tally.norm_squared = max(tally.norm_squared, estimate.norm_squared)
            tally.slack += estimate.total_slack
            tally.is_support[members[estimate.alpha > 0]] = True
            reached.append(tally)
            if pair == pairs[-1]:  # at once, so that a caller who has seen enough can stop
                yield tally.attempt(encoder, points, kernel, settings)
        if not (tallies := reached):
            return


class _Tally:
    """Collects the pairs' solutions for one C."""

    def __init__(self, C: float, count: int) -> None:
        self.C = C
        self.terms: list[tuple[Indices, Floats, float]] = []  # each pair's points, weights and b
        self.norm_squared = self.slack = 0.0
        self.is_as_before = True
        self.is_support = np.zeros(count, np.bool_)

    def attempt(
        self, encoder: Encoder, points: Points, kernel: Kernel | None, settings: Settings
    ) -> Fit:
        boundaries = self._boundaries(encoder, points, kernel)
        predictor = Predictor(points.task.decision_rule(settings), encoder, boundaries)
        margin = 2 / math.sqrt(self.norm_squared) if self.norm_squared > 0 else math.inf
        support_count = int(self.is_support.sum())
        return Fit(self.C, predictor, margin, self.slack, support_count, self.is_as_before)

    def _boundaries(
        self, encoder: Encoder, points: Points, kernel: Kernel | None
    ) -> Hyperplanes | KernelSums:
        if kernel is not None:
            terms = [(members[w != 0], w[w != 0], b) for members, w, b in self.terms]
            return KernelSums.of(kernel, encoder, points, terms)
        weights = np.column_stack([w / encoder.scale for _, w, _ in self.terms])
        biases = np.array([b for _, _, b in self.terms])
        return Hyperplanes(weights, biases - encoder.offset @ weights)
