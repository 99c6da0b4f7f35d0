"""Choose C by stratified cross-validation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.machine import Machine, Settings, class_weights, train
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched

_MOST_VALUES = 33


@dataclass(frozen=True)
class Trial:
    """One value of C: the fit to all the points, and each fold's held-out predictions."""

    C: float
    margin: float
    total_slack: float
    support_count: int
    training: Confusion
    folds: tuple[Confusion, ...]

    @property
    def pooled(self) -> Confusion:
        """Every point as it was predicted while held out."""
        return sum(self.folds, Confusion())

    def held_out(self, balanced: bool) -> tuple[float, float]:
        """The mean score over the folds, and its standard error."""
        scores = [fold.score(balanced) for fold in self.folds]
        return float(np.mean(scores)), float(np.std(scores, ddof=1) / math.sqrt(len(scores)))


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
        scores = [trial.held_out(self.balanced) for trial in self.trials]
        top, error = max(scores, key=lambda score: score[0])
        # The margin never widens as C grows, so the first that is good enough is the widest.
        pairs = zip(self.trials, scores, strict=True)
        return next(trial for trial, (score, _) in pairs if score >= top - error - 1e-12)


def sweep(data: Points, settings: Settings, folds: int = 5, watch: Watch = unwatched) -> Sweep:
    """Standardising and balancing are fitted inside each fold. Any thread may call it."""
    hard_from = hard_threshold(data, settings, watch)
    smallest, wanted = min(data.class_sizes), folds
    if smallest < folds:
        folds = smallest if smallest > 1 else 0
    assigned = assign_folds(data.y, folds)
    values = cost_range(data, settings, hard_from)
    trials: dict[float, Trial] = {}
    for part in range(folds + 1):
        # Part 0 is all the points. Each part runs through C alone, starting from its last fit.
        held = assigned == part - 1
        seen = data.subset((~held).nonzero()[0]) if part else data
        X, y = data.X[held], data.y[held]
        machine = None
        for place, C in enumerate(values):
            done = (part + place / len(values)) / (folds + 1)
            try:
                machine = train(seen, replace(settings, hard=False, C=C), machine, _at(watch, done))
            except NotCertified:
                trials.pop(C, None)
                continue
            if not part:
                trials[C] = _trial(machine)
            elif C in trials:
                fold = Confusion.of(y, machine.scores(X) >= 0)
                trials[C] = replace(trials[C], folds=(*trials[C].folds, fold))
    if not trials:
        raise NotCertified
    unproved = tuple(C for C in values if C not in trials)
    return Sweep(tuple(trials.values()), folds, settings.balanced, hard_from, wanted, unproved)


def _at(watch: Watch, done: float) -> Watch:
    return lambda _fraction: watch(done)


def _trial(machine: Machine) -> Trial:
    margin = machine.solution.margin
    return Trial(
        machine.settings.C,
        margin,
        machine.total_slack,
        machine.support_count,
        machine.confusion,
        (),
    )


def assign_folds(y: Floats, folds: int) -> Indices:
    """Each point's fold, with each class dealt out evenly. The seed is fixed."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    assigned = np.empty(len(y), dtype=np.intp)
    assigned[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % max(folds, 1)
    return assigned


def cost_range(data: Points, settings: Settings, hard_from: float | None) -> list[float]:
    """Round values, from where every α is at C to where the narrowest feature costs nothing."""
    variances = data.spreads[data.spreads > 0].clip(1e-150) ** 2  # or C would overflow
    if settings.standardize or not variances.size:
        variances = np.ones(max(1, len(variances)))
    low = math.floor(math.log10(0.3 / (len(data.y) * variances.sum())))
    highest = 300 / variances.min() if hard_from is None else 3 * hard_from
    high = max(math.ceil(math.log10(highest)), low + 3)
    low, high = min(low, 0), max(high, 0)  # the default, 1, is always among them
    steps = next((s for s in ((1, 2, 5), (1, 3)) if len(s) * (high - low) < _MOST_VALUES), (1,))
    powers = range(low, high, 1 + (high - low) // _MOST_VALUES)
    return [float(f"{step}e{power}") for power in powers for step in steps] + [float(f"1e{high}")]


def hard_threshold(data: Points, settings: Settings, watch: Watch) -> float | None:
    """The smallest C at which the soft margin is the hard one; None if the classes overlap."""
    from svmdesk.model.solver.solve import solve  # late, as in `train`

    try:
        machine = train(data, replace(settings, hard=True), watch=watch)
    except (NotSeparable, NotCertified):
        return None
    tied = machine.solution.on_margin
    weights = class_weights(data, settings)
    shares = np.ones(len(tied)) if weights is None else weights[tied]
    alpha = machine.solution.alpha[tied]
    low, high = float(alpha.sum() / shares.sum()), float((alpha / shares).max())
    # Another valid α may have a smaller largest entry. One fits under C if no slack appears.
    X, y = (data.X[tied] - machine.offset) / machine.scale, data.y[tied]
    line = (machine.solution.w, machine.solution.b)
    while not machine.solution.alpha_is_unique and high - low > 1e-10 * high:
        middle = (low + high) / 2
        if solve(X, y, middle, shares, line, watch).slack.any():
            low = middle
        else:
            high = middle
    return high
