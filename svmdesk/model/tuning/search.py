"""The search for the best model: candidates race over the folds, on a grid that can grow."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.fits import approximate_fits
from svmdesk.model.tuning.scoring import SURE
from svmdesk.model.tuning.selection import highest_or_linear
from svmdesk.model.tuning.standings import Family, Standings, family_of
from svmdesk.model.tuning.tuner import Entry, Tuner
from svmdesk.runtime.progress import Progress, no_progress, subtask
from svmdesk.runtime.threads import in_threads

_MOST_EXTENSIONS = 8  # of each family's grid
_GROWING_FAMILIES = 2  # only the leading ones grow, and the leading linear one
_PLATEAU = 0.1  # scores within this many standard errors are as good as equal
# In standard errors. That of R² comes mostly from rows that every model gets wrong, so a lead of
# a fraction of it can be real.
_LEAST_GAIN_IN_R_SQUARED = 0.25

# For estimating the time left.
_LINEAR_COST = 0.5  # of a fit, that of a kernel's being 1
_EXTENSION_SHARE = 0.25  # the work that extending the grids adds
_SURVIVING_ROWS = 300  # more rows tell models apart sooner: about this over the rows go on


def search(split: Split, scope: Scope, progress: Progress = no_progress) -> Iterator[Standings]:
    """Yield the standings after each round, and then the final ones. It is thread-safe."""
    tuner = Tuner(split, scope.settings.balanced, approximate_fits, highest_or_linear)
    race, done, spent = _Race(tuner, scope), 0.0, 0.0
    while runners := race.next_runners() or race.extend_grid():
        work = [(entry, fold) for entry in runners for fold in _next_folds(entry, split.count)]
        cost, to_come = _cost(work), race.cost_to_come()
        expected = (1 + _EXTENSION_SHARE) * (spent + to_come)
        spent += cost
        share = max((1 - done) * cost / expected, spent / expected - done)
        list(in_threads(tuner.fits(work, stops_early=True), subtask(progress, done, share)))
        done += share
        if not tuner.entries:
            raise NotCertified
        if any(entry.folds_done for entry in tuner.entries.values()):
            race.drop_the_hopeless()
            yield tuner.standings("search", subtask(progress, done), is_finished=False)
    yield tuner.standings("search", subtask(progress, done), is_finished=True)


def _next_folds(entry: Entry, count: int) -> range:
    """One fold at first, as most candidates go no further. Then two at a time, one per core."""
    done = entry.folds_done
    return range(done, min(count, done + 2 if done else 1))


def _cost(work: Iterable[tuple[Entry, int]]) -> float:
    """The rough cost of these fits. Those that differ only in C share a path's start."""
    paths = Counter((replace(entry.settings, C=1.0), fold) for entry, fold in work)
    return sum(
        (1 + count) * (_LINEAR_COST if shared.is_linear else 1.0)
        for (shared, _), count in paths.items()
    )


class _Race:
    """Decides which candidates are fitted next, which are dropped, and which are added."""

    def __init__(self, tuner: Tuner, scope: Scope) -> None:
        self._tuner, self._scope = tuner, scope
        self._dropped = set[Entry]()  # they stay in the standings, with the folds they have done
        self._extensions = Counter[Family]()
        tuner.add(scope.first_candidates(tuner.split.whole()))

    def running(self) -> list[Entry]:
        return [each for each in self._tuner.entries.values() if each not in self._dropped]

    def cost_to_come(self) -> float:
        """The cost of the folds that the running entries are expected to do yet."""
        running, count = self._eligible(), self._tuner.split.count
        sure = _cost((each, fold) for each in running for fold in _next_folds(each, count))
        most = _cost((each, fold) for each in running for fold in range(each.folds_done, count))
        return sure + min(0.5, _SURVIVING_ROWS / self._tuner.split.dataset.count) * (most - sure)

    def next_runners(self) -> list[Entry]:
        """The entries of the next round. Linear ones start, to give a first result early."""
        running = self._eligible()
        if new := [each for each in running if not each.folds_done]:
            return [each for each in new if each.settings.is_linear] or new
        return [each for each in running if each.folds_done < self._tuner.split.count]

    def drop_the_hopeless(self) -> None:
        """Drop the entries that, by the folds so far, surely have little to offer over a rival.

        Classifiers are compared by their Brier scores, which depend far less on luck.
        Each kernel's leader stays, so that the kernels can be compared on all the rows. So does
        each family's, unless it surely trails.
        """
        running, fold_count = self.running(), self._tuner.split.count
        predicts_numbers = self._tuner.split.dataset.task.PREDICTS_NUMBERS
        for done in {each.folds_done for each in running} - {0, fold_count}:
            rivals = [each for each in running if each.folds_done >= done]
            rivals.sort(key=lambda each: each.preference)
            outcomes = self._tuner.smooth_outcomes(rivals, done)
            scores, errors = outcomes.pooled
            final_error = errors[scores.argmax()] * math.sqrt(done / fold_count)
            worth = final_error * (_LEAST_GAIN_IN_R_SQUARED if predicts_numbers else 1.0)
            kept: list[int] = []
            for index in np.argsort(-scores, kind="stable").tolist():
                entry, leads = rivals[index], outcomes.greatest_leads(index)
                own, ahead = entry.settings, [rivals[each].settings for each in kept]
                # A linear model can be chosen without a lead over the kernels.
                peers = [k for k in kept if not own.is_linear or rivals[k].settings.is_linear]
                is_hopeless = leads.min() < -final_error
                if family_of(own) in map(family_of, ahead):
                    is_hopeless |= (leads[peers] < worth).any()
                is_leader = all(each.kernel != own.kernel for each in ahead)
                if is_hopeless and entry.folds_done == done and not is_leader:
                    self._dropped.add(entry)
                else:
                    kept.append(index)

    def extend_grid(self) -> list[Entry]:
        """Add neighbours where a leading family peaks at its edge, and return the next runners."""
        finalists = self._tuner.finalists()
        if any(map(self._is_perfect, finalists)):
            return []
        scores, errors = self._tuner.outcomes(finalists).pooled
        error, score_of = errors[scores.argmax()], dict(zip(finalists, scores, strict=True))
        families: dict[Family, list[Entry]] = {}  # the leading one first, each from its top down
        for entry in sorted(finalists, key=lambda each: -score_of[each]):
            families.setdefault(family_of(entry.settings), []).append(entry)
        tops = [own[0] for own in families.values()]
        linear = [top for top in tops if top.settings.is_linear]
        tried = {family_of(settings) for settings in self._tuner.entries}
        for top in dict.fromkeys([*tops[:_GROWING_FAMILIES], *linear[:1]]):
            family, rows = family_of(top.settings), self._tuner.split.dataset
            twins = self._scope.logged(top.settings, rows)
            self._tuner.add(each for each in twins if family_of(each) not in tried)
            # A plateau that reaches inside the grid gives no reason to look beyond the edge.
            lowest = score_of[top] - _PLATEAU * error
            plateau = [each for each in families[family] if score_of[each] >= lowest]
            plateau += filter(partial(self._is_like, top), self._dropped)
            if (
                self._extensions[family] < _MOST_EXTENSIONS
                and score_of[top] >= scores.max() - SURE * error
                and np.ptp(top.held_out.predicted)  # or its neighbours would be constant too
                and all(map(self._is_on_edge, plateau))
            ):
                self._tuner.add(self._scope.neighbours(top.settings))
                self._extensions[family] += 1
        return self.next_runners()

    def _eligible(self) -> list[Entry]:
        """Kernel models wait while a linear one has made no error, as none could beat it."""
        linear = [each for each in self.running() if each.settings.is_linear]
        return linear if any(map(self._is_perfect, linear)) else self.running()

    def _is_like(self, top: Entry, entry: Entry) -> bool:
        """Whether it is of the same family, and has so far made the same predictions."""
        rows = self._tuner.split.evaluated_folds < entry.folds_done
        return family_of(entry.settings) == family_of(top.settings) and np.array_equal(
            entry.held_out.predicted[rows], top.held_out.predicted[rows]
        )

    def _is_on_edge(self, entry: Entry) -> bool:
        return bool(self._tuner.untried(self._scope.neighbours(entry.settings)))

    def _is_perfect(self, entry: Entry) -> bool:
        return entry.folds_done > 0 and bool((self._tuner.outcomes([entry]).row_scores == 1).all())
