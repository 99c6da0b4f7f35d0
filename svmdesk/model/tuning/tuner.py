"""The one tuner: it fits candidates on folds, scores them, chooses one and corrects its score.

Its callers decide only which candidates are fitted on which folds: `sweep` fits a whole grid on
all of them, and `search` drops hopeless candidates early.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.rows import Rows
from svmdesk.model.settings import KERNELS, Settings
from svmdesk.model.tuning.brier import brier_losses, decisions_and_margins
from svmdesk.model.tuning.fits import Fitter, constant_fits, with_results
from svmdesk.model.tuning.scoring import Outcomes
from svmdesk.model.tuning.selection import (
    FEWEST_DRAWS,
    MOST_DRAWS,
    Rule,
    chosen,
    corrected,
    less_shared_luck,
)
from svmdesk.model.tuning.standings import Candidate, Chooser, Standings
from svmdesk.runtime.progress import Progress

_SMOOTH_DIGITS = 12  # a difference beyond these is rounding error


def require_a_label(rows: Rows) -> None:
    """Raise InputError for a task that has no held-out score by which to choose a model."""
    if not rows.task.NEEDS_LABEL:
        raise InputError(
            "No model of outliers can be called the best, as there is no label to score it by. "
            "Set ν to the share of rows that you expect to be unusual."
        )


@dataclass(eq=False)
class Entry:
    """A candidate and its results so far. It is fitted on the folds in their order."""

    settings: Settings
    held_out: HeldOut
    row_margins: NDArray[np.float32]  # each row's held-out y·f(x)
    margins: dict[int, float] = field(default_factory=dict)  # by fold

    @property
    def folds_done(self) -> int:
        return len(self.margins)

    @property
    def preference(self) -> tuple[float, ...]:
        """A sort key that puts the simplest model first: linear, plain, then the widest margin."""
        settings, margin = self.settings, float(np.mean(list(self.margins.values())))
        extras = not settings.is_linear, settings.weigh_columns, settings.log_target
        kernel = KERNELS.index(settings.kernel)  # margins of different kernels are not comparable
        # The margin is rounded, so that among equal margins the smallest C comes first.
        return *extras, kernel, -float(f"{margin:.3g}"), settings.given_cost


class Tuner:
    def __init__(self, split: Split, balanced: bool, fitter: Fitter, rule: Rule) -> None:
        self.split, self._balanced, self._fitter, self.rule = split, balanced, fitter, rule
        self.entries: dict[Settings, Entry] = {}
        self._discarded = set[Settings]()

    def untried(self, candidates: Iterable[Settings]) -> list[Settings]:
        return [
            each for each in candidates if not (each in self.entries or each in self._discarded)
        ]

    def add(self, candidates: Iterable[Settings]) -> list[Entry]:
        """Enter the candidates that are new, and return their entries."""
        new = {}
        for settings in self.untried(candidates):
            held_out = HeldOut.empty(self.split, np.float32)
            new[settings] = Entry(settings, held_out, np.zeros(len(held_out.scores), np.float32))
        self.entries |= new
        return list(new.values())

    def discard(self, candidates: Iterable[Settings]) -> None:
        """Leave these out of the standings for good."""
        for settings in candidates:
            self._discarded.add(settings)
            self.entries.pop(settings, None)

    def fits(
        self, work: Iterable[tuple[Entry, int]], *, stops_early: bool = False
    ) -> list[Callable[[Progress], None]]:
        """Tasks that fit each entry on the given fold. They may run in parallel.

        Entries that differ only in C share a task, so that each warm-starts the next. An entry
        whose fit fails is discarded. With `stops_early`, so are those whose C lies beyond one that
        surely overfits the first fold.
        """
        paths: dict[tuple[Settings, int], dict[float, Entry]] = {}
        for entry, fold in work:
            path = paths.setdefault((replace(entry.settings, C=1.0), fold), {})
            path[entry.settings.given_cost] = entry
        return [
            partial(self._fit_path, shared, fold, by_cost, stops_early and fold == 0)
            for (shared, fold), by_cost in paths.items()
        ]

    def finalists(self) -> list[Entry]:
        """The entries that have done most folds, in the order of preference."""
        most = max(each.folds_done for each in self.entries.values())
        ahead = [each for each in self.entries.values() if each.folds_done == most]
        return sorted(ahead, key=lambda each: each.preference)

    def outcomes(self, entries: list[Entry], folds: int | None = None) -> Outcomes:
        """The entries' results on the first `folds` folds; by default, the folds all have done."""
        split = self.split
        done = folds or min(each.folds_done for each in entries)
        rows = np.flatnonzero(split.evaluated_folds < done)
        groups = None
        if split.groups is not None:
            groups = np.unique(split.groups[rows], return_inverse=True)[1]
        predictions = [each.held_out.predicted[rows] for each in entries]
        outcomes = Outcomes.of(split.evaluated_rows.task, rows, predictions, self._balanced, groups)
        return replace(outcomes, linear_count=sum(each.settings.is_linear for each in entries))

    def smooth_outcomes(self, entries: list[Entry], folds: int) -> Outcomes:
        """The same, but a row of a class scores 1 less its Brier loss, and not just 1 or 0."""
        outcomes = self.outcomes(entries, folds)
        if not outcomes.is_right_or_wrong:
            return outcomes
        rows = self.split.evaluated_folds < folds
        losses = [brier_losses(each.row_margins[rows], outcomes.weights) for each in entries]
        return replace(outcomes, row_scores=1 - np.column_stack(losses))

    def standings(self, chooser: Chooser, progress: Progress, *, is_finished: bool) -> Standings:
        """The standings so far.

        The score is corrected for selection bias even part-way, because the user may stop and take
        the best so far.
        """
        finalists = self.finalists()
        if chooser == "search":  # of kernel models with equal scores, the first is chosen
            smooth = self.smooth_outcomes(finalists, finalists[0].folds_done).pooled[0]
            score_of = dict(zip(finalists, smooth.round(_SMOOTH_DIGITS), strict=True))
            finalists.sort(key=lambda each: -np.inf if each.settings.is_linear else -score_of[each])
        outcomes = self.outcomes(finalists)
        scores, errors = outcomes.pooled
        return Standings(
            tuple(map(self._candidate, self._tried())),
            self._candidate(finalists[chosen(outcomes, self.rule)]),
            float(errors[scores.argmax()]),
            self.split.count,
            self.split.evaluated_rows.task.baseline(self._balanced),
            self.corrected_score(self.rule, progress, is_finished=is_finished),
            chooser,
            is_finished,
            self.split.dataset.task.NAME,
        )

    def corrected_score(self, rule: Rule, progress: Progress, *, is_finished: bool) -> Interval:
        """The chosen finalist's bias-corrected score. Part-way, the bootstrap is smaller."""
        draws = MOST_DRAWS if is_finished else FEWEST_DRAWS
        found = corrected(self.outcomes(self._completed()), rule, progress, draws)
        outcomes, task = self.outcomes(self.finalists()), self.split.evaluated_rows.task
        # By time, no two rows train each other's models.
        if task.PREDICTS_NUMBERS or self.split.method == "time":
            return found
        own, error = (float(each[chosen(outcomes, rule)]) for each in outcomes.pooled)
        return less_shared_luck(found, own, error, task.baseline(self._balanced))

    def _tried(self) -> list[Entry]:
        tried = (each for each in self.entries.values() if each.folds_done)
        return sorted(tried, key=lambda each: each.preference)

    def _completed(self) -> list[Entry]:
        """All that were tried. One that was dropped borrows its other folds from a finalist.

        The finalists were lucky in the early folds, or they would have been dropped too. A
        bootstrap among them alone would take that luck for merit.
        """
        finalists, completed = self.finalists(), []
        donors = {
            is_linear: cycle(
                [e for e in finalists if e.settings.is_linear == is_linear] or finalists
            )
            for is_linear in (False, True)
        }
        for entry in self._tried():
            donor = entry if entry in finalists else next(donors[entry.settings.is_linear])
            is_own = self.split.evaluated_folds < entry.folds_done
            predicted = np.where(is_own, entry.held_out.predicted, donor.held_out.predicted)
            held_out = replace(entry.held_out, predicted=predicted)
            completed.append(replace(entry, held_out=held_out, margins=donor.margins))
        return completed

    def _candidate(self, entry: Entry) -> Candidate:
        outcomes = self.outcomes([entry])
        score, accuracy = outcomes.pooled[0].item(), float(outcomes.row_scores.mean())
        return Candidate(entry.settings, score, accuracy, entry.folds_done)

    def _fit_path(
        self,
        shared: Settings,
        number: int,
        by_cost: dict[float, Entry],
        stops_early: bool,
        progress: Progress,
    ) -> None:
        fold, predictions = self.split.fold(number), []
        task, rows, costs = self.split.evaluated_rows.task, fold.training, sorted(by_cost)
        fits = constant_fits(rows, shared, costs) or self._fitter(rows, shared, costs, progress)
        truth = task.truth[fold.held_rows]
        results = with_results(fits, lambda p: decisions_and_margins(p, fold.X, truth, progress))
        for fit, (decisions, row_margins) in results:
            entry = by_cost.pop(fit.C)
            entry.held_out.record(fold, decisions)
            entry.row_margins[fold.held_rows] = row_margins
            entry.margins[number] = fit.margin
            if stops_early:
                predictions.append(entry.held_out.predicted[fold.held_rows])
                outcomes = Outcomes.of(task, fold.held_rows, predictions, self._balanced)
                if (outcomes.greatest_leads(-1) < 0).any():
                    break
        self.discard(entry.settings for entry in by_cost.values())
