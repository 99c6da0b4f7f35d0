"""The search for the best model: candidates race over the folds, on a grid that can grow."""

import math
from collections.abc import Iterator

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.fits import approximate_fits
from svmdesk.model.tuning.scoring import SURE
from svmdesk.model.tuning.selection import highest_or_linear
from svmdesk.model.tuning.standings import Standings
from svmdesk.model.tuning.tuner import Entry, Tuner
from svmdesk.runtime.progress import Progress, no_progress, subtask
from svmdesk.runtime.threads import in_threads

_MOST_EXTENSIONS = 8  # of each kernel's grid


def search(split: Split, scope: Scope, progress: Progress = no_progress) -> Iterator[Standings]:
    """Yield the standings after each round, and then the final ones. It is thread-safe."""
    tuner = Tuner(split, scope.settings.balanced, approximate_fits, highest_or_linear)
    race, done = _Race(tuner, scope), 0.0
    while runners := race.next_runners() or race.extend_grid():
        work = [(entry, fold) for entry in runners for fold in _next_folds(entry, split.count)]
        to_come = sum(split.count - entry.folds_done for entry in race.running())
        share = 0.9 * (1 - done) * len(work) / to_come  # the grid may yet grow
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


class _Race:
    """Decides which candidates are fitted next, which are dropped, and which are added."""

    def __init__(self, tuner: Tuner, scope: Scope) -> None:
        self._tuner, self._scope = tuner, scope
        self._dropped = set[Entry]()  # they stay in the standings, with the folds they have done
        self._extensions = dict.fromkeys(scope.kernels, 0)
        tuner.add(scope.first_candidates(tuner.split.whole()))

    def running(self) -> list[Entry]:
        return [each for each in self._tuner.entries.values() if each not in self._dropped]

    def next_runners(self) -> list[Entry]:
        """The entries of the next round. Linear ones start, to give a first result early.

        Kernel models wait while a linear one has made no error, as none could be chosen over it.
        """
        running = self.running()
        if new := [each for each in running if not each.folds_done]:
            return [each for each in new if each.settings.is_linear] or new
        if any(each.settings.is_linear and self._is_perfect(each) for each in running):
            running = [each for each in running if each.settings.is_linear]
        return [each for each in running if each.folds_done < self._tuner.split.count]

    def drop_the_hopeless(self) -> None:
        """Drop the entries that, by the folds so far, surely have little to offer over a rival.

        Each kernel's leader stays, so that the kernels can be compared on all the rows.
        """
        running, fold_count = self.running(), self._tuner.split.count
        for done in {each.folds_done for each in running} - {0, fold_count}:
            rivals = [each for each in running if each.folds_done >= done]
            rivals.sort(key=lambda each: each.preference)
            outcomes = self._tuner.outcomes(rivals, done)
            scores, errors = outcomes.pooled
            final_error = errors[scores.argmax()] * math.sqrt(done / fold_count)
            best_first, kept = np.argsort(-scores, kind="stable").tolist(), list[int]()
            leaders = {rivals[index].settings.kernel: index for index in best_first[::-1]}.values()
            for index in best_first:
                entry, leads = rivals[index], outcomes.greatest_leads(index)
                # A linear model can be chosen without a lead over the kernels.
                is_linear = entry.settings.is_linear
                peers = [each for each in kept if not is_linear or rivals[each].settings.is_linear]
                is_hopeless = (leads[peers] < final_error).any() or leads.min() < -final_error
                if is_hopeless and entry.folds_done == done and index not in leaders:
                    self._dropped.add(entry)
                else:
                    kept.append(index)

    def extend_grid(self) -> list[Entry]:
        """Add neighbours where a kernel peaks at its grid's edge, and return the next runners."""
        finalists = self._tuner.finalists()
        if any(map(self._is_perfect, finalists)):
            return []
        outcomes = self._tuner.outcomes(finalists)
        scores, errors = outcomes.pooled
        promising = scores.max() - SURE * errors[scores.argmax()]
        score_of = dict(zip(finalists, scores.tolist(), strict=True))
        for kernel, extensions in self._extensions.items():
            own = [each for each in finalists if each.settings.kernel == kernel]
            if not own or extensions == _MOST_EXTENSIONS:
                continue
            top = max(own, key=score_of.__getitem__)
            is_constant = not np.ptp(top.held_out.predicted)  # its neighbours would be so too
            # A plateau that reaches inside the grid gives no reason to look beyond the edge.
            plateau = [each for each in own if score_of[each] == score_of[top]]
            if (
                all(map(self._is_on_edge, plateau))
                and score_of[top] >= promising
                and not is_constant
            ):
                self._tuner.add(self._scope.neighbours(top.settings))
                self._extensions[kernel] += 1
        return self.next_runners()

    def _is_on_edge(self, entry: Entry) -> bool:
        return bool(self._tuner.untried(self._scope.neighbours(entry.settings)))

    def _is_perfect(self, entry: Entry) -> bool:
        return entry.folds_done > 0 and bool((self._tuner.outcomes([entry]).row_scores == 1).all())
