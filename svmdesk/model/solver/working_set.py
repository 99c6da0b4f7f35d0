"""Large problems, solved exactly through small ones.

Only the points nearest the margin stay free. The others are pinned to the side that the guess
puts them on: clear ones drop out, and the slack ones of a class merge into one point at their
mean that carries their summed cost. That problem's objective is nowhere above the true one, and
equal wherever the pinned points keep their sides. So if one pass over all the points finds that
they do, its optimum is the true optimum.
"""

from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.progress import Watch
from svmdesk.model.solver.interior import interior_guess
from svmdesk.model.solver.pivots import pivot
from svmdesk.model.solver.program import NO_POINTS, Guess, Program, Split


def optimal_split(program: Program, start: Guess | None, watch: Watch) -> Split:
    """The optimal split, or the best that was found; the certificate tells which."""
    count, features = program.X.shape
    if start is None:
        if count <= _sample_floor(features):
            return _solve_whole(program, None, watch)
        return _solve_near(program, _sample_guess(program, watch), _cold_band(program), watch)
    return _solve_near(program, start, _warm_band(program), watch)


def _sample_floor(features: int) -> int:
    return 600 + 30 * features


def _sample_size(count: int, features: int) -> int:
    return max(count // (30 if features <= 8 else 8), _sample_floor(features) // 2)


def _cold_band(program: Program) -> int:
    """A sample of m points misplaces the margin by about √(features/m)."""
    count, features = program.X.shape
    error = np.sqrt((features + 1) / _sample_size(count, features))
    return int(count * error * 1.2) + _sample_floor(features) // 2


def _warm_band(program: Program) -> int:
    count, features = program.X.shape
    return 2 * _sample_floor(features) + count // 400


def _sample_guess(program: Program, watch: Watch) -> Guess:
    """The optimum of a sample of each class, with costs raised to stand for the whole."""
    count, features = program.X.shape
    size = _sample_size(count, features)
    random = np.random.default_rng(0)
    picks, weights = [], []
    for members in ((program.y > 0).nonzero()[0], (program.y < 0).nonzero()[0]):
        taken = min(len(members), max(size * len(members) // count, size // 4))
        # One from each stretch of the file, so that sorted or periodic rows do no harm.
        places = (np.arange(taken) + random.random(taken)) * (len(members) / taken)
        picks.append(members[np.minimum(places.astype(np.intp), len(members) - 1)])
        weights.append(np.full(taken, len(members) / taken))
    points = np.concatenate(picks)
    cost = program.cost[points] * np.concatenate(weights)
    sample = replace(program, X=program.rows(points), y=program.y[points], cost=cost)
    if len(points) <= _sample_floor(features):
        guess = interior_guess(sample, watch, accuracy=1e-2)
        return Guess(guess.w, guess.b, NO_POINTS)
    split = optimal_split(sample, None, watch)
    return Guess(split.w, split.b, NO_POINTS)


def _solve_whole(program: Program, guess: Guess | None, watch: Watch) -> Split:
    """Pivot from the guess while that is cheaper than cvxopt, then from cvxopt's answer."""
    features = program.X.shape[1]
    if guess is not None and (guess.margin is None or features <= 8):
        split, optimal = pivot(program, guess, min(60, 10 + 2000 // features), watch)
        if optimal:
            return split
    return pivot(program, interior_guess(program, watch), 1000 + 100 * features, watch)[0]


def _solve_near(program: Program, guess: Guess, band: int, watch: Watch) -> Split:
    count = len(program.y)
    if 2 * band >= count:
        return _solve_whole(program, guess, watch)
    excess = program.excess(guess.w, guess.b)
    slack = excess < -1e-9
    distance = np.abs(excess, out=excess)
    free = _nearest(distance, band)
    for sign in (1, -1):
        if not (program.y[free] == sign).any():
            free = np.append(free, np.where(program.y == sign, distance, np.inf).argmin())
    while 2 * len(free) < count:
        watch(None)
        split, misplaced = _solve_pinned(program, free, slack, guess, watch)
        if not misplaced.size:
            return split
        if len(misplaced) <= band:
            guess = Guess(split.w, split.b)
            free = np.union1d(free, misplaced)
        else:
            # The band was too narrow to hold the line in place, so its answer is no guide.
            free = np.union1d(free, misplaced[_nearest(distance[misplaced], band)])
            band *= 2
            free = np.union1d(free, _nearest(distance, band))
    return _solve_whole(program, guess, watch)


def _nearest(distance: Floats, wanted: int) -> Indices:
    """About so many of the smallest distances, found without partitioning all of them."""
    if wanted >= len(distance):
        return np.arange(len(distance))
    stride = 1 + wanted // 200
    few = distance[::stride]
    rank = min(wanted // stride, len(few) - 1)
    near = (distance <= np.partition(few, rank)[rank]).nonzero()[0]
    if len(near) > 2 * wanted:
        near = near[distance[near].argpartition(wanted)[:wanted]]
    return near


def _solve_pinned(
    program: Program, free: Indices, slack: Mask, guess: Guess, watch: Watch
) -> tuple[Split, Indices]:
    """The optimum with all but the free points pinned, and the pinned ones that it misplaces."""
    slack = slack.copy()
    slack[free] = False
    X, y, cost = [program.rows(free)], [program.y[free]], [program.cost[free]]
    merged = []
    positive = slack & (program.y > 0)
    for sign, members in ((1.0, positive), (-1.0, slack ^ positive)):
        weights = program.cost * members
        if total := weights.sum():
            merged.append(members)
            X.append((weights @ program.X / total)[None, :])
            y.append(np.array([sign]))
            cost.append(np.array([total]))
    small = replace(program, X=np.concatenate(X), y=np.concatenate(y), cost=np.concatenate(cost))
    part = _solve_whole(small, guess, watch)
    slack[free] = part.slack[: len(free)]
    real = part.margin < len(free)
    excess = program.excess(part.w, part.b)
    split = Split(part.w, part.b, free[part.margin[real]], part.margin_alpha[real], slack, excess)
    misplaced = program.misplaced(split)
    if misplaced.size:
        misplaced = np.setdiff1d(misplaced, free, assume_unique=True)
    for members, kept_slack in zip(merged, part.slack[len(free) :], strict=True):
        if not kept_slack and not misplaced.size:
            misplaced = members.nonzero()[0]
    return split, misplaced
