"""The one tuner: it fits candidates on folds, scores them, chooses one and corrects its score.

Its callers decide only which candidates are fitted on which folds: `sweep` fits a whole grid on
all of them, and `search` drops hopeless candidates early.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.rows import Rows
from svmdesk.model.settings import KERNELS, Settings
from svmdesk.model.tuning.fits import Fitter, constant_fits, with_decisions
from svmdesk.model.tuning.scoring import Outcomes
from svmdesk.model.tuning.selection import (
    FEWEST_DRAWS,
    MOST_DRAWS,
    Rule,
    chosen,
    corrected,
)
from svmdesk.model.tuning.standings import Candidate, Chooser, Standings
from svmdesk.runtime.progress import Progress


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
        new = {s: Entry(s, HeldOut.empty(self.split, np.float32)) for s in self.untried(candidates)}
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

    def standings(self, chooser: Chooser, progress: Progress, *, is_finished: bool) -> Standings:
        """The standings so far.

        The score is corrected for selection bias even part-way, because the user may stop and take
        the best so far.
        """
        finalists = self.finalists()
        outcomes = self.outcomes(finalists)
        scores, errors = outcomes.pooled
        tried = (each for each in self.entries.values() if each.folds_done)
        return Standings(
            tuple(map(self._candidate, sorted(tried, key=lambda each: each.preference))),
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
        return corrected(self.outcomes(self.finalists()), rule, progress, draws)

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
        for fit, decisions in with_decisions(fits, fold.X, progress):
            entry = by_cost.pop(fit.C)
            entry.held_out.record(fold, decisions)
            entry.margins[number] = fit.margin
            if stops_early:
                predictions.append(entry.held_out.predicted[fold.held_rows])
                outcomes = Outcomes.of(task, fold.held_rows, predictions, self._balanced)
                if (outcomes.greatest_leads(-1) < 0).any():
                    break
        self.discard(entry.settings for entry in by_cost.values())
