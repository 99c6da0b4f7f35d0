"""Choose C by stratified cross-validation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.judging.held_out import HeldOut, assign_folds
from svmdesk.model.kernel import Kernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.training import kernel_for, train
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched, within
from svmdesk.model.settings import Settings

_MOST_VALUES = 33
_SAMPLE = 100  # points
_NARROW_SHARE = 3
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


@dataclass(frozen=True, eq=False)
class Trial:
    """One value of C: the fit to all the points, and their held-out predictions."""

    C: float
    margin: float  # the narrowest pair's
    total_slack: float  # over all pairs
    support_count: int
    training: Confusion
    held_out: HeldOut | None = None  # None if a class is too small to hold any point out

    def score(self, balanced: bool) -> tuple[float, float]:
        """The mean held-out score, and its standard error."""
        assert self.held_out is not None
        return self.held_out.score(balanced)


@dataclass(frozen=True)
class Sweep:
    trials: tuple[Trial, ...]
    folds: int  # 0 if a class is too small to hold any point out
    balanced: bool
    hard_from: float | None  # the smallest C at which soft equals hard
    folds_wanted: int
    unproved: tuple[float, ...]  # the values of C that had no certificate

    @property
    def best(self) -> Trial | None:
        """The widest margin within one standard error of the best held-out score."""
        if not self.folds:
            return None
        scores = [trial.score(self.balanced) for trial in self.trials]
        top, error = max(scores, key=lambda score: score[0])
        # The margin never widens as C grows, so the first that is good enough is the widest.
        pairs = zip(self.trials, scores, strict=True)
        return next(trial for trial, (score, _) in pairs if score >= top - error - 1e-12)


def sweep(dataset: Dataset, settings: Settings, folds: int = 5, watch: Watch = unwatched) -> Sweep:
    """Encoding and balancing are learned inside each fold. Any thread may call it."""
    wanted, smallest = folds, min(dataset.sizes)
    if smallest < folds:
        folds = smallest if smallest > 1 else 0
    encoder = Encoder.learn(dataset)
    points = encoder.points(dataset)
    hard_from = hard_threshold(encoder, points, settings, within(watch, 0.0))
    values = cost_range(encoder, points, settings, hard_from)
    share = 1 / (folds + 1)
    trials = {
        classifier.settings.C: _trial(classifier)
        for classifier in _along(values, encoder, points, settings, within(watch, 0.0, share))
    }
    if folds:
        assigned, rest = assign_folds(dataset.membership, folds), within(watch, share, 1 - share)
        held_out = _held_out(list(trials), dataset, settings, assigned, rest)
        trials = {C: replace(trials[C], held_out=result) for C, result in held_out.items()}
    if not trials:
        raise NotCertified
    unproved = tuple(C for C in values if C not in trials)
    return Sweep(tuple(trials.values()), folds, settings.balanced, hard_from, wanted, unproved)


def _along(
    values: list[float], encoder: Encoder, points: Points, settings: Settings, watch: Watch
) -> Iterator[Classifier]:
    """One for each C that can be certified, starting from the last."""
    classifier = None
    for done, C in enumerate(values):
        step = within(watch, done / len(values), 1 / len(values))
        try:
            classifier = train(
                encoder, points, replace(settings, hard=False, C=C), classifier, step
            )
        except NotCertified:
            continue
        yield classifier


def _held_out(
    values: list[float], dataset: Dataset, settings: Settings, assigned: Indices, watch: Watch
) -> dict[float, HeldOut]:
    """For each C that is certified in every fold."""
    count, folds = dataset.count, int(assigned.max()) + 1
    results = {
        C: HeldOut(dataset, assigned, np.empty(count, np.int16), np.empty(count, np.float32))
        for C in values
    }
    for fold in range(folds):
        held, seen = (
            np.flatnonzero(assigned == fold),
            dataset.subset(np.flatnonzero(assigned != fold)),
        )
        encoder = Encoder.learn(seen)
        X = encoder.encode(dataset.cells[held], dataset.values)
        step, certified = within(watch, fold / folds, 1 / folds), {}
        for classifier in _along(list(results), encoder, encoder.points(seen), settings, step):
            C, decisions = classifier.settings.C, classifier.decide(X, step)
            certified[C] = result = results[C]
            result.predicted[held] = decisions.classes
            result.scores[held] = decisions.scores.clip(-_LARGEST_SINGLE, _LARGEST_SINGLE)
        results = certified
    return results


def _trial(classifier: Classifier) -> Trial:
    return Trial(
        classifier.settings.C,
        min(machine.solution.margin for machine in classifier.machines),
        sum(machine.total_slack for machine in classifier.machines),
        len(classifier.support),
        classifier.confusion,
    )


def cost_range(
    encoder: Encoder, points: Points, settings: Settings, hard_from: float | None
) -> list[float]:
    """Round values, from where every α is at C to where the narrowest feature costs nothing."""
    if settings.standardize:
        encoder = encoder.standardising(points)
    kernel = kernel_for(encoder, points, settings)
    if kernel is None:
        spreads = (points.spreads / encoder.scale)[points.spreads > 0]
    else:
        spreads = _lifted_spreads(
            kernel, encoder.standardise(points.X[:: 1 + points.count // _SAMPLE])
        )
    variances = spreads.clip(1e-150) ** 2 if spreads.size else np.ones(1)  # or C would overflow
    low = math.floor(math.log10(0.3 / (points.count * variances.sum())))
    highest = 300 / variances.min() if hard_from is None else 3 * hard_from
    high = max(math.ceil(math.log10(highest)), low + 3)
    low, high = min(low, 0), max(high, 0)  # the default, 1, is always among them
    steps = next((s for s in ((1, 2, 5), (1, 3)) if len(s) * (high - low) < _MOST_VALUES), (1,))
    powers = range(low, high, 1 + (high - low) // _MOST_VALUES)
    return [float(f"{step}e{power}") for power in powers for step in steps] + [float(f"1e{high}")]


def _lifted_spreads(kernel: Kernel, X: Floats) -> Floats:
    """The points' whole spread after the lift, and a narrow direction's."""
    with np.errstate(all="ignore"):
        K = kernel.matrix(X, X)
        variance = float(K.diagonal().mean() - K.mean())
    return np.sqrt([variance, variance / _NARROW_SHARE]) if 0 < variance < 1e200 else np.empty(0)


def hard_threshold(
    encoder: Encoder, points: Points, settings: Settings, watch: Watch
) -> float | None:
    """The smallest C at which the soft margin is the hard one; None if any classes overlap.

    It is not sought with a kernel, whose hard margin is mostly too thin to matter.
    """
    if not settings.is_linear:
        return None
    try:
        classifier = train(encoder, points, replace(settings, hard=True), watch=watch)
    except (NotSeparable, NotCertified):
        return None
    return max(_least_bound_on_alpha(machine, watch) for machine in classifier.linear_machines)


def _least_bound_on_alpha(machine: LinearMachine, watch: Watch) -> float:
    from svmdesk.model.solver.solve import solve  # late, as in `train`

    tied, weights = machine.solution.on_margin, machine.weights
    shares = np.ones(len(tied)) if weights is None else weights[tied]
    alpha = machine.solution.alpha[tied]
    low, high = float(alpha.sum() / shares.sum()), float((alpha / shares).max())
    # Another valid α may have a smaller largest entry. One fits under C if no slack appears.
    X, y = machine.encoder.standardise(machine.points.X[tied]), machine.points.y[tied]
    line = (machine.solution.w, machine.solution.b)
    while not machine.solution.alpha_is_unique and high - low > 1e-10 * high:
        middle = (low + high) / 2
        if solve(X, y, middle, shares, line, watch).slack.any():
            low = middle
        else:
            high = middle
    return high
