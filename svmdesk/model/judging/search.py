"""The search for the best model: a race over the folds, on a grid that grows where it must."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Mask
from svmdesk.model.errors import NotCertified
from svmdesk.model.judging.attempts import quick_attempts
from svmdesk.model.judging.choice import chosen, corrected, scores_of
from svmdesk.model.judging.folds import Split
from svmdesk.model.judging.grids import central_steps, rung, step_near
from svmdesk.model.judging.standings import Candidate, Scope, Search
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.training import scaling_for
from svmdesk.model.parallel import side_by_side
from svmdesk.model.progress import Watch, unwatched, within
from svmdesk.model.settings import KernelName, Settings

# The first grid, in rungs from the middling value. The linear machine takes every other rung.
_LINEAR_STEPS = range(-4, 5, 2)
_COST_STEPS = range(-1, 5)
_GAMMA_STEPS = range(-2, 2)
_MOST_EXTENSIONS = 8  # for each kernel
_SURE = 2.0  # standard errors by which a model must be out of the running to be dropped

Place = tuple[KernelName, int, int]  # on the grid: the rungs of C and of γ


@dataclass(eq=False)
class _Entrant:
    place: Place
    settings: Settings
    predicted: Codes
    margins: dict[int, float] = field(default_factory=dict)  # for each fold that it has done
    is_out: bool = False

    @property
    def done(self) -> int:
        return len(self.margins)

    @property
    def preference(self) -> tuple[bool, float, float]:
        margin = float(np.mean(list(self.margins.values())))
        # Rounded, so that of equal margins the smallest C comes first.
        return not self.settings.is_linear, -float(f"{margin:.3g}"), self.settings.C


def search(split: Split, scope: Scope, watch: Watch = unwatched) -> Iterator[Search]:
    """The standings after each round; the last has the corrected score. Any thread may call it."""
    race, progress = _Race(split, scope), 0.0
    while runners := race.runners() or race.extend():
        to_come = sum(split.count - entrant.done for entrant in race.running())
        this_round = sum(len(race.next_folds(entrant)) for entrant in runners)
        share = 0.9 * (1 - progress) * this_round / to_come  # the grid may yet grow
        race.run(runners, within(watch, progress, share))
        progress += share
        if race.has_scores:
            race.drop_the_hopeless()
            yield race.standings()
    finalists = race.furthest()
    is_right, strata = race.answers(finalists, split.count)
    interval = corrected(is_right, strata, split.groups, within(watch, progress))
    yield replace(race.standings(), corrected=interval)


class _Race:
    def __init__(self, split: Split, scope: Scope) -> None:
        self._split, self._scope = split, scope
        self._entrants: dict[Place, _Entrant] = {}
        self._failed = set[Place]()
        self._extensions = dict.fromkeys(scope.kernels, 0)
        encoder = Encoder.learn(split.dataset)
        points = encoder.points(split.dataset)
        for kernel in scope.kernels:
            settings = replace(scope.settings, kernel=kernel)
            scaling = scaling_for(encoder, points, settings)
            if settings.is_linear:
                variance = float(np.square(points.spreads / scaling.scale).sum())
                cost = 2 * (step_near(1 / variance) // 2 + 1) if variance > 1e-300 else 0
                self._enter([(kernel, cost + step, 0) for step in _LINEAR_STEPS])
            else:
                cost, gamma = central_steps(scaling, points, settings)
                steps = product(_COST_STEPS, _GAMMA_STEPS)
                self._enter([(kernel, cost + across, gamma + up) for across, up in steps])

    @property
    def has_scores(self) -> bool:
        return any(each.done for each in self._entrants.values())

    def running(self) -> list[_Entrant]:
        return [each for each in self._entrants.values() if not each.is_out]

    def runners(self) -> list[_Entrant]:
        """Linear models start, to give a best so far early.

        A kernel waits while one of them is faultless, as it could not be chosen over that.
        """
        running = self.running()
        if new := [each for each in running if not each.done]:
            return [each for each in new if each.settings.is_linear] or new
        if any(each.settings.is_linear and self._is_faultless(each) for each in running):
            running = [each for each in running if each.settings.is_linear]
        return [each for each in running if each.done < self._split.count]

    def next_folds(self, entrant: _Entrant) -> range:
        """One at first, as most models go no further; then one for each core."""
        return range(entrant.done, min(self._split.count, entrant.done + 2 if entrant.done else 1))

    def run(self, runners: list[_Entrant], watch: Watch) -> None:
        paths: dict[tuple[Settings, int], dict[float, _Entrant]] = {}
        for entrant in runners:
            for fold in self.next_folds(entrant):
                shared = replace(entrant.settings, C=1.0), fold
                paths.setdefault(shared, {})[entrant.settings.C] = entrant
        tasks = [partial(self._fit, *shared, by_cost) for shared, by_cost in paths.items()]
        for failed in list(side_by_side(tasks, watch)):
            for place in failed:
                self._failed.add(place)
                self._entrants.pop(place, None)
        if not self._entrants:
            raise NotCertified

    def drop_the_hopeless(self) -> None:
        """Those that, on the rows so far, surely cannot be chosen.

        Each kernel's own leader stays, so that the kernels can be compared on all the rows.
        """
        running = self.running()
        for done in {each.done for each in running} - {0, self._split.count}:
            rivals = sorted((e for e in running if e.done >= done), key=lambda e: e.preference)
            is_right, strata = self.answers(rivals, done)
            (scores,), (errors,) = scores_of(np.ones((1, len(strata))), is_right, strata)
            top, kept = int(scores.argmax()), list[int]()
            error = errors[top] * math.sqrt(done / self._split.count)  # as it will be in the end
            leaders = {
                rivals[place].place[0]: place for place in np.argsort(-scores, kind="stable")[::-1]
            }
            for place, entrant in enumerate(rivals):
                most = _greatest_leads(is_right[:, place], is_right, strata)
                # It must come within the error of the top, and beat all that are preferred by more.
                is_hopeless = most[top] < -error or (most[kept] < error).any()
                if is_hopeless and entrant.done == done and place not in leaders.values():
                    entrant.is_out = True
                else:
                    kept.append(place)

    def extend(self) -> list[_Entrant]:
        """Enter the missing neighbours of each kernel's highest score, and return the runners."""
        finalists = self.furthest()
        if any(map(self._is_faultless, finalists)):
            return []
        standings = self.standings()
        least = standings.best.score - _SURE * standings.error  # to have a chance
        for kernel, extensions in self._extensions.items():
            own = [each for each in finalists if each.settings.kernel == kernel]
            if not own or extensions == _MOST_EXTENSIONS:
                continue
            scores = {each: self._candidate(each).score for each in own}
            top = max(own, key=scores.__getitem__)
            names_one_class = (top.predicted == top.predicted[0]).all()  # as its neighbours would
            # A plateau that reaches inside the grid gives no reason to look beyond it.
            is_on_edge = all(self._unseen_near(each) for each in own if scores[each] == scores[top])
            if is_on_edge and scores[top] >= least and not names_one_class:
                self._enter(self._unseen_near(top))
                self._extensions[kernel] += 1
        return self.runners()

    def furthest(self) -> list[_Entrant]:
        """Those that have done most folds, in the order of preference."""
        most = max(each.done for each in self._entrants.values())
        ahead = [each for each in self._entrants.values() if each.done == most]
        return sorted(ahead, key=lambda each: each.preference)

    def answers(self, entrants: list[_Entrant], folds: int) -> tuple[Mask, Codes]:
        """Rows × models: who was right in the first folds; and the strata that count alike."""
        rows = self._split.folds < folds
        truth = self._split.dataset.membership[rows]
        is_right = np.column_stack([each.predicted[rows] == truth for each in entrants])
        return is_right, self._strata(truth)

    def standings(self) -> Search:
        finalists = self.furthest()
        is_right, strata = self.answers(finalists, finalists[0].done)
        scores, errors = scores_of(np.ones((1, len(strata))), is_right, strata)
        best = self._candidate(finalists[chosen(scores, errors)[0]])
        tried = (each for each in self._entrants.values() if each.done)
        everyone = sorted(tried, key=lambda each: each.preference)
        candidates, error = tuple(map(self._candidate, everyone)), float(errors[0, scores.argmax()])
        sizes = self._split.dataset.sizes
        baseline = 1 / len(sizes) if self._scope.settings.balanced else max(sizes) / sum(sizes)
        return Search(candidates, best, error, self._split.count, baseline)

    def _unseen_near(self, entrant: _Entrant) -> list[Place]:
        kernel, cost, gamma = entrant.place
        stride = 2 if kernel == "linear" else 1
        steps = product((-stride, 0, stride), (-1, 0, 1))
        return self._unseen([(kernel, cost + across, gamma + up) for across, up in steps])

    def _unseen(self, places: list[Place]) -> list[Place]:
        """What is fixed, or does not apply, has only the rung 0."""
        has_fixed_cost = self._scope.has_fixed_cost
        possible = dict.fromkeys(
            (kernel, 0 if has_fixed_cost else cost, gamma if self._searches_gamma(kernel) else 0)
            for kernel, cost, gamma in places
        )
        return [each for each in possible if not (each in self._entrants or each in self._failed)]

    def _searches_gamma(self, kernel: KernelName) -> bool:
        return kernel != "linear" and self._scope.settings.gamma is None

    def _enter(self, places: list[Place]) -> None:
        for place in self._unseen(places):
            kernel, cost, gamma = place
            settings = replace(self._scope.settings, kernel=kernel)
            if not self._scope.has_fixed_cost:
                settings = replace(settings, C=rung(cost))
            if self._searches_gamma(kernel):
                settings = replace(settings, gamma=rung(gamma))
            predicted = np.zeros(self._split.dataset.count, np.int16)
            self._entrants[place] = _Entrant(place, settings, predicted)

    def _fit(
        self, settings: Settings, number: int, by_cost: dict[float, _Entrant], watch: Watch
    ) -> list[Place]:
        """Returns those that got no answer. In the first fold, C rises only until it overfits."""
        fold, earlier = self._split.fold(number), []
        truth = self._split.dataset.membership[fold.held_rows]
        for attempt in quick_attempts(fold.training, settings, sorted(by_cost), watch):
            entrant = by_cost.pop(attempt.C)
            predicted = fold.class_indices[attempt.predictor.decide(fold.X, watch).classes]
            entrant.predicted[fold.held_rows], entrant.margins[number] = predicted, attempt.margin
            earlier.append(predicted == truth)
            leads = _greatest_leads(earlier[-1], np.column_stack(earlier), self._strata(truth))
            if number == 0 and (leads < 0).any():
                break
        return [entrant.place for entrant in by_cost.values()]

    def _strata(self, truth: Codes) -> Codes:
        return truth if self._scope.settings.balanced else np.zeros_like(truth)

    def _is_faultless(self, entrant: _Entrant) -> bool:
        return entrant.done > 0 and bool(self.answers([entrant], entrant.done)[0].all())

    def _candidate(self, entrant: _Entrant) -> Candidate:
        is_right, strata = self.answers([entrant], entrant.done)
        scores, _ = scores_of(np.ones((1, len(strata))), is_right, strata)
        return Candidate(entrant.settings, scores.item(), float(is_right.mean()), entrant.done)


def _greatest_leads(own: Mask, rivals: Mask, strata: Codes) -> Floats:
    """For each rival: the most by which one model's true score can well exceed it."""
    sizes = np.bincount(strata)
    weights = 1 / (np.count_nonzero(sizes) * sizes[strata])
    # Counted as if they had differed on one more row, as few rows may hide any difference.
    variances = weights**2 @ (rivals != own[:, None]) + weights.max() ** 2
    leads: Floats = weights @ own - weights @ rivals + _SURE * np.sqrt(variances)
    return leads
