"""Fits one training set for each of an increasing list of C, warm-starting each from the last."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.evaluation.folds import TrainingSet
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.training import kernel_for, problem_for, scaling_for
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.runtime.processes import in_subprocess
from svmdesk.runtime.progress import Progress, subtask

SEARCH_GAP = 1e-4  # the relative duality gap at which an approximate fit stops
MIN_ROWS_FOR_A_PROCESS = 250  # summed over the machines; with fewer, a process does not pay off
_MEMORY_SHARE = 0.6  # a fit's share of the kernel's memory limit, as two run at once
_MOST_CELLS_SENT = 5_000_000  # beyond it, NumPy releases the GIL for long enough to use threads

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Fit:
    """The model for one C, with the figures that the tuner and its charts need."""

    C: float
    predictor: Predictor
    margin: float  # the narrowest machine's
    total_slack: float  # over all machines
    support_count: int
    is_as_before: bool = False  # whether the previous C gave the same model


Fitter = Callable[[TrainingSet, Settings, Sequence[float], Progress], Iterator[Fit]]


def with_results(
    fits: Iterable[Fit], evaluate: Callable[[Predictor], _Result]
) -> Iterator[tuple[Fit, _Result]]:
    """Each fit with what `evaluate` gives for it. A model that repeats is not evaluated again."""
    for fit in fits:
        if not fit.is_as_before:
            result = evaluate(fit.predictor)
        yield fit, result


def constant_fits(rows: TrainingSet, settings: Settings, costs: Sequence[float]) -> list[Fit]:
    """The same constant model for each C if the rows leave nothing to learn; otherwise []."""
    predictor = rows.constant_predictor(settings)
    # The margin is given as 0, so that the other folds' margins still order the candidates.
    return [Fit(C, predictor, 0.0, 0.0, 0) for C in costs] if predictor else []


def exact_fits(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    """Exact fits. A C whose optimum cannot be certified is skipped."""
    model = None
    for done, C in enumerate(costs):
        step = subtask(progress, done / len(costs), 1 / len(costs))
        try:
            model = rows.train(replace(settings, C=C), model, step)
        except (NotCertified, NotSeparable):
            continue
        margin = min(machine.solution.margin for machine in model.machines)
        slack = sum(machine.total_slack for machine in model.machines)
        yield Fit(C, model.predictor, margin, slack, len(model.support))


def approximate_fits(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    """Approximate fits. They end at the first C whose duality gap stays above SEARCH_GAP."""
    if settings.hard or not min(costs):
        return exact_fits(rows, settings, costs, progress)
    work, points = partial(_along_paths, rows, settings, costs), rows.points
    task = points.task
    totals = accumulate(len(task.members(part)) for part in task.parts)
    is_long = any(total >= MIN_ROWS_FOR_A_PROCESS for total in totals)
    if is_long and points.X.size <= _MOST_CELLS_SENT:
        return in_subprocess(work, progress)
    return work(progress)


def _along_paths(
    rows: TrainingSet, settings: Settings, costs: Sequence[float], progress: Progress
) -> Iterator[Fit]:
    from svmdesk.model.solver.path import solve_path  # late, as cvxopt is slow to import

    encoder, points = scaling_for(rows.encoder, rows.points, settings), rows.points
    kernel, parts = kernel_for(encoder, points, settings), points.task.parts
    tallies = [_Tally(C, points.count) for C in costs]
    for done, part in enumerate(parts):
        step = subtask(progress, done / len(parts), 1 / len(parts))
        problem = problem_for(encoder, points, part, settings, kernel, 1.0, _MEMORY_SHARE)
        members, reached, before = points.task.members(part), [], None
        path = solve_path(problem, [tally.C for tally in tallies], SEARCH_GAP, step)
        for tally, estimate in zip(tallies, path, strict=True):
            if estimate is None:
                break
            tally.is_as_before &= estimate is before
            before = estimate
            tally.terms.append((members, estimate.w, estimate.b))
            tally.norm_squared = max(tally.norm_squared, estimate.norm_squared)
            tally.slack += estimate.total_slack
            tally.is_support[members] |= problem.of_rows(estimate.beta, len(members)) != 0
            reached.append(tally)
            if part == parts[-1]:  # at once, so that a caller who has seen enough can stop
                yield tally.fit(encoder, points, kernel, settings)
        if not (tallies := reached):
            return


class _Tally:
    """Collects the machines' solutions for one C."""

    def __init__(self, C: float, count: int) -> None:
        self.C = C
        self.terms: list[tuple[Indices, Floats, float]] = []  # each machine's rows, w and b
        self.norm_squared = self.slack = 0.0
        self.is_as_before = True
        self.is_support = np.zeros(count, np.bool_)

    def fit(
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
