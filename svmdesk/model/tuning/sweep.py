"""Cross-validates a full grid of C (and γ, with a kernel), for the Choose C tab and `tune`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import NotCertified
from svmdesk.model.evaluation.folds import Split, TrainingSet
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.learning.training import scaling_for
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.fits import Fitter, approximate_fits, exact_fits, with_results
from svmdesk.model.tuning.grids import central_steps, cost_range, grid_value, hard_threshold
from svmdesk.model.tuning.scoring import Outcomes
from svmdesk.model.tuning.selection import highest, within_one_error
from svmdesk.model.tuning.standings import Standings
from svmdesk.model.tuning.tuner import Entry, Tuner, require_a_label
from svmdesk.runtime.progress import Progress, no_progress, subtask
from svmdesk.runtime.threads import in_threads

# A kernel's grid, in steps from a typical value for the data.
_COST_STEPS = range(-2, 7)
_GAMMA_STEPS = range(-2, 4)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model of the grid: its fit to all the rows, and its held-out results if there are any."""

    settings: Settings
    margin: float  # the narrowest machine's
    total_slack: float  # over all machines
    support_count: int
    machine_count: int
    training_score: float
    held_out: HeldOut | None = None
    score: float = math.nan  # pooled over the folds
    error: float = math.nan  # the standard error of the score

    @property
    def C(self) -> float:
        return self.settings.given_cost

    @property
    def gamma(self) -> float | None:
        return self.settings.gamma


@dataclass(frozen=True, eq=False)
class Sweep:
    task: str  # its `Task.NAME`
    split: Split | None  # None if there are too few rows to hold any out
    balanced: bool
    costs: tuple[float, ...]
    gammas: tuple[float, ...]  # empty for a linear model
    hard_from: float | None  # the smallest C at which the soft margin is the hard margin
    trials: tuple[Trial, ...] = ()  # by γ, then by C
    unproved: tuple[tuple[float, float | None], ...] = ()  # each C and γ whose fit failed
    search: Standings | None = None  # the standings, once there are held-out scores
    greedy_score: Interval | None = None  # the corrected score of taking the highest scorer

    @property
    def is_whole(self) -> bool:
        return len(self.trials) + len(self.unproved) == len(self.costs) * max(1, len(self.gammas))

    @property
    def best(self) -> Trial | None:
        """The widest margin within one standard error of the highest held-out score."""
        chosen = self.search and self.search.best.settings
        return next((trial for trial in self.trials if trial.settings == chosen), None)

    def trials_near(self, gamma: float) -> list[Trial]:
        """The trials of the nearest γ that has any."""
        nearest = min(
            {trial.gamma for trial in self.trials},
            key=lambda own: abs(math.log(own or gamma) - math.log(gamma)),
            default=None,
        )
        return [trial for trial in self.trials if trial.gamma == nearest]

    def picking(self, trial: Trial) -> Standings | None:
        """The standings with a trial as the user's choice. None without held-out scores.

        The user's rule is unknown, so the trial's score is capped at that of the greediest rule.
        """
        if self.search is None or self.greedy_score is None or trial is self.best:
            return self.search
        (picked,) = (each for each in self.search.candidates if each.settings == trial.settings)
        return replace(self.search, best=picked, corrected=self.greedy_score, chooser="user")


def sweep(
    dataset: Dataset, settings: Settings, split: Split | None, progress: Progress = no_progress
) -> Iterator[Sweep]:
    """Yield the grid as it fills, one γ at a time. It is thread-safe.

    If `settings` has a γ, only C is varied.
    """
    require_a_label(dataset)
    settings, rows = replace(settings, hard=False), TrainingSet.of(dataset)
    # Linear fits are cheap enough to be exact, as the margins and slacks in the charts then are.
    fitter = exact_fits if settings.is_linear else approximate_fits
    tuner = Tuner(split, settings.balanced, fitter, within_one_error) if split else None
    result = _empty_grid(rows, settings, split, subtask(progress, 0.0))
    yield result
    gammas: tuple[float | None, ...] = result.gammas or (None,)
    for done, gamma in enumerate(gammas):
        candidates = [replace(settings, C=C, gamma=gamma) for C in result.costs]
        step = subtask(progress, done / len(gammas), 1 / len(gammas))
        trials = _trials(rows, candidates, fitter, tuner, step)
        solved = {trial.C for trial in trials}
        unproved = tuple((C, gamma) for C in result.costs if C not in solved)
        result = replace(result, trials=result.trials + trials, unproved=result.unproved + unproved)
        if tuner is not None and result.trials:
            result = _with_standings(result, tuner, subtask(step, 1.0))
        yield result
    if not result.trials:
        raise NotCertified


def _empty_grid(
    rows: TrainingSet, settings: Settings, split: Split | None, progress: Progress
) -> Sweep:
    encoder, points = rows.encoder, rows.points
    scaling = scaling_for(encoder, points, settings)
    if settings.is_linear:
        hard_from = hard_threshold(encoder, points, settings, progress)
        costs = tuple(cost_range(encoder, points, settings, hard_from))
        return Sweep(points.task.NAME, split, settings.balanced, costs, (), hard_from)
    cost_step, gamma_step = central_steps(scaling, points, settings)
    costs = tuple(grid_value(cost_step + step) for step in _COST_STEPS)
    gammas = tuple(grid_value(gamma_step + step) for step in _GAMMA_STEPS)
    gammas = (settings.gamma,) if settings.gamma else gammas
    return Sweep(points.task.NAME, split, settings.balanced, costs, gammas, None)


def _trials(
    rows: TrainingSet,
    candidates: list[Settings],
    fitter: Fitter,
    tuner: Tuner | None,
    progress: Progress,
) -> tuple[Trial, ...]:
    """Fit candidates that differ only in C, on all the rows and on every fold. Skip failures."""
    fit_all_rows = partial(_fit_all_rows, rows, candidates, fitter)
    if tuner is None:
        return fit_all_rows(progress)
    work = [(entry, fold) for entry in tuner.add(candidates) for fold in range(tuner.split.count)]
    tasks: list[Callable[[Progress], tuple[Trial, ...] | None]] = [fit_all_rows, *tuner.fits(work)]
    trials, *_ = in_threads(tasks, progress)
    assert trials is not None
    tuner.discard(set(candidates) - {trial.settings for trial in trials})
    entries = ((trial, tuner.entries.get(trial.settings)) for trial in trials)
    return tuple(_scored(trial, entry, tuner) for trial, entry in entries if entry is not None)


def _fit_all_rows(
    rows: TrainingSet, candidates: list[Settings], fitter: Fitter, progress: Progress
) -> tuple[Trial, ...]:
    points, shared, trials = rows.points, candidates[0], []
    every_row = np.arange(points.count)
    fits = fitter(rows, shared, [each.given_cost for each in candidates], progress)
    for fit, decisions in with_results(fits, lambda each: each.decide(points.X, progress)):
        outcomes = Outcomes.of(points.task, every_row, [decisions.predicted], shared.balanced)
        sizes = fit.margin, fit.total_slack, fit.support_count, len(points.task.parts)
        trials.append(Trial(replace(shared, C=fit.C), *sizes, outcomes.pooled[0].item()))
    return tuple(trials)


def _scored(trial: Trial, entry: Entry, tuner: Tuner) -> Trial:
    score, error = tuner.outcomes([entry]).pooled
    return replace(trial, held_out=entry.held_out, score=score.item(), error=error.item())


def _with_standings(result: Sweep, tuner: Tuner, progress: Progress) -> Sweep:
    search = tuner.standings("grid", progress, is_finished=result.is_whole)
    greedy_score = tuner.corrected_score(highest, progress, is_finished=result.is_whole)
    return replace(result, search=search, greedy_score=greedy_score)
