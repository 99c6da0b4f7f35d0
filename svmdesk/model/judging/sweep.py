"""Cross-validation over a grid: of C, and with a kernel of γ too."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import NotCertified
from svmdesk.model.judging.attempts import Attempt, certified_attempts, quick_attempts
from svmdesk.model.judging.folds import Split, TrainingSet
from svmdesk.model.judging.grids import central_steps, cost_range, hard_threshold, rung
from svmdesk.model.judging.held_out import HeldOut
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.training import scaling_for
from svmdesk.model.learning.voting import Decisions
from svmdesk.model.parallel import side_by_side
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched, within
from svmdesk.model.settings import Settings

# With a kernel, in rungs from the middling value.
_COST_STEPS = range(-2, 7)
_GAMMA_STEPS = range(-2, 4)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model: its fit to all the points, and their held-out predictions."""

    C: float
    gamma: float | None
    margin: float  # the narrowest pair's
    total_slack: float  # over all pairs
    support_count: int
    training: Confusion
    held_out: HeldOut | None = None  # None if a class is too small to hold any point out

    def score(self, balanced: bool) -> tuple[float, float]:
        """The mean held-out score, and its standard error."""
        assert self.held_out is not None
        return self.held_out.score(balanced)


@dataclass(frozen=True, eq=False)
class Sweep:
    split: Split | None  # None if a class is too small to hold any point out
    balanced: bool
    costs: tuple[float, ...]
    gammas: tuple[float, ...]  # none for the linear machine
    hard_from: float | None  # the smallest C at which soft equals hard
    trials: tuple[Trial, ...] = ()  # by γ, then by C
    unproved: tuple[tuple[float, float | None], ...] = ()  # each C and γ that had no answer

    @property
    def is_whole(self) -> bool:
        return len(self.trials) + len(self.unproved) == len(self.costs) * max(1, len(self.gammas))

    def trials_near(self, gamma: float) -> list[Trial]:
        """Those of the nearest γ that has any."""
        nearest = min(
            {trial.gamma for trial in self.trials},
            key=lambda own: abs(math.log(own or gamma) - math.log(gamma)),
            default=None,
        )
        return [trial for trial in self.trials if trial.gamma == nearest]

    @cached_property
    def best(self) -> Trial | None:
        """The widest margin within one standard error of the best held-out score."""
        if self.split is None or not self.trials:
            return None
        scores = [trial.score(self.balanced) for trial in self.trials]
        top, error = max(scores, key=lambda score: score[0])
        pairs = zip(self.trials, scores, strict=True)
        good = [trial for trial, (score, _) in pairs if score >= top - error - 1e-12]
        # The margin never widens as C grows, so for each γ the first is the widest.
        firsts = {trial.gamma: trial for trial in reversed(good)}
        return max(firsts.values(), key=lambda trial: trial.margin)


def sweep(
    dataset: Dataset, settings: Settings, split: Split | None, watch: Watch = unwatched
) -> Iterator[Sweep]:
    """The grid as it fills, one γ at a time. A γ that is set is kept. Any thread may call it."""
    settings = replace(settings, hard=False)
    encoder = Encoder.learn(dataset)
    points = encoder.points(dataset)
    result = _empty_grid(encoder, points, settings, split, within(watch, 0.0))
    yield result
    gammas: tuple[float | None, ...] = result.gammas or (None,)
    rows = [_Row(replace(settings, gamma=gamma), result.costs, split) for gamma in gammas]
    folds = range(split.count if split else 0)
    tasks = []
    for row in rows:
        tasks.append(partial(row.fit_all, encoder, points))
        tasks += [partial(row.fit_fold, number) for number in folds]
    for done, row in enumerate(side_by_side(tasks, watch), 1):
        if done % (1 + len(folds)) == 0:
            unproved = tuple((C, row.settings.gamma) for C in sorted(row.failed))
            trials = result.trials + row.finished_trials()
            yield (result := replace(result, trials=trials, unproved=result.unproved + unproved))
    if not result.trials:
        raise NotCertified


def _empty_grid(
    encoder: Encoder, points: Points, settings: Settings, split: Split | None, watch: Watch
) -> Sweep:
    scaling = scaling_for(encoder, points, settings)
    if settings.is_linear:
        hard_from = hard_threshold(encoder, points, settings, watch)
        costs = tuple(cost_range(encoder, points, settings, hard_from))
        return Sweep(split, settings.balanced, costs, (), hard_from)
    cost_step, gamma_step = central_steps(scaling, points, settings)
    costs = tuple(rung(cost_step + step) for step in _COST_STEPS)
    gammas = tuple(rung(gamma_step + step) for step in _GAMMA_STEPS)
    return Sweep(
        split, settings.balanced, costs, (settings.gamma,) if settings.gamma else gammas, None
    )


class _Row:
    """All values of C for one γ. Its fits may run side by side, as each fills its own part."""

    def __init__(self, settings: Settings, costs: tuple[float, ...], split: Split | None) -> None:
        self.settings, self._costs, self._split = settings, costs, split
        self.failed = set[float]()
        self._trials: list[Trial] = []
        self._held_out = {C: HeldOut.empty(split, np.float32) for C in costs} if split else {}

    def fit_all(self, encoder: Encoder, points: Points, watch: Watch) -> "_Row":
        for attempt, decisions in self._attempts(TrainingSet(encoder, points), points.X, watch):
            training = Confusion.of(points.membership, decisions.classes, len(points.classes))
            sizes = attempt.margin, attempt.total_slack, attempt.support_count
            held_out = self._held_out.get(attempt.C)
            self._trials.append(Trial(attempt.C, self.settings.gamma, *sizes, training, held_out))
        return self

    def fit_fold(self, number: int, watch: Watch) -> "_Row":
        assert self._split is not None
        fold = self._split.fold(number)
        for attempt, decisions in self._attempts(fold.training, fold.X, watch):
            self._held_out[attempt.C].record(fold, decisions)
        return self

    def finished_trials(self) -> tuple[Trial, ...]:
        return tuple(trial for trial in self._trials if trial.C not in self.failed)

    def _attempts(
        self, rows: TrainingSet, X: Floats, watch: Watch
    ) -> Iterator[tuple[Attempt, Decisions]]:
        """Each with what it makes of the rows X."""
        attempts = certified_attempts if self.settings.is_linear else quick_attempts
        missing = set(self._costs)
        for attempt in attempts(rows, self.settings, self._costs, watch):
            missing.remove(attempt.C)
            if not attempt.is_as_before:
                decisions = attempt.predictor.decide(X, watch)
            yield attempt, decisions
        self.failed.update(missing)
