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
from svmdesk.model.solver.program import Program, RoughLine, Split
from svmdesk.model.solver.smoothing import sharpened

_FEW_FEATURES = 8


def optimal_split(program: Program, start: RoughLine | None, watch: Watch) -> Split:
    """The optimal split, or the best that was found; the certificate tells which."""
    count, features = program.X.shape
    narrow = 400 + 16 * features
    if start is not None:
        split = _solve_near(program, start, 2 * narrow + count // 400, watch, may_give_up=True)
        if split is not None:
            return split
    if count <= 2 * narrow:
        return _solve_whole(program, None, watch)
    rough = interior_guess(_sample(program, narrow // 2), watch, accuracy=0.1)
    if features > _FEW_FEATURES:
        guess, band = sharpened(program, rough, watch), narrow + count // 200
    else:
        # Pivots are so cheap here that a sample's line and a wider band cost less.
        size = max(count // 30, narrow)
        guess = sharpened(_sample(program, size), rough, watch)
        band = narrow + int(count * np.sqrt((features + 1) / size))
    return _solve_near(program, guess, band, watch) or _solve_whole(program, None, watch)


def _sample(program: Program, size: int) -> Program:
    """Some points of each class, with costs raised to stand for the whole."""
    count = len(program.y)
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
    return replace(program, X=program.rows(points), y=program.y[points], cost=cost)


def _solve_whole(program: Program, guess: RoughLine | None, watch: Watch) -> Split:
    """Pivot from the guess while that is cheaper than cvxopt, then from cvxopt's answer."""
    features = program.X.shape[1]
    if guess is not None and (guess.margin is None or features <= _FEW_FEATURES):
        split, optimal = pivot(program, guess, min(60, 10 + 2000 // features), watch)
        if optimal:
            return split
    return pivot(program, interior_guess(program, watch), 1000 + 100 * features, watch)[0]


def _solve_near(
    program: Program, guess: RoughLine, band: int, watch: Watch, *, may_give_up: bool = False
) -> Split | None:
    """None if the guess proves too poor: at once if it `may_give_up`, else once half are free."""
    count = len(program.y)
    if 2 * band >= count:
        return _solve_whole(program, guess, watch)
    slack, free = _survey(program, guess, band)
    for sign in (1, -1):
        if not (program.y[free] == sign).any():
            free = np.append(free, (program.y == sign).argmax())
    while 2 * len(free) < count:
        watch(None)
        split, misplaced = _solve_pinned(program, free, slack, guess, watch)
        if not misplaced.size:
            return split
        if len(misplaced) <= band:
            guess = RoughLine(split.w, split.b)
            free = np.union1d(free, misplaced)
        elif may_give_up:
            return None
        else:
            # The band was too narrow to hold the line in place, so its answer is no guide.
            band *= 2
            free = np.union1d(free, misplaced[:: 1 + 2 * len(misplaced) // band])
            free = np.union1d(free, _survey(program, guess, band)[1])
    return None


def _survey(program: Program, guess: RoughLine, wanted: int) -> tuple[Mask, Indices]:
    """Which points have slack under the guess, and about so many of those nearest its margin."""
    stride = 1 + wanted // 60
    picks = np.arange(0, len(program.y), stride)
    few = np.abs((program.rows(picks) @ guess.w + guess.b) * program.y[picks] - 1)
    rank = min(wanted // stride, len(few) - 1)
    reach = np.partition(few, rank)[rank] + 1e-12
    slack = np.empty(len(program.y), dtype=bool)
    found = []
    for block in program.blocks:
        values = program.X[block] @ guess.w
        values += guess.b
        values *= program.y[block]
        slack[block] = values < 1 - reach
        found.append(((values <= 1 + reach) ^ slack[block]).nonzero()[0] + block.start)
    near = np.concatenate(found)
    return slack, near[:: max(1, len(near) // wanted)]


def _solve_pinned(
    program: Program, free: Indices, slack: Mask, guess: RoughLine, watch: Watch
) -> tuple[Split, Indices]:
    """The optimum with all but the free points pinned, and the pinned ones that it misplaces."""
    slack = slack.copy()
    slack[free] = False
    means, signs, totals = _merged(program, slack)
    small = replace(
        program,
        X=np.concatenate([program.rows(free), means]),
        y=np.concatenate([program.y[free], signs]),
        cost=np.concatenate([program.cost[free], totals]),
    )
    part = _solve_whole(small, guess, watch)
    slack[free] = part.slack[: len(free)]
    real = part.margin < len(free)
    excess = program.excess(part.w, part.b)
    split = Split(part.w, part.b, free[part.margin[real]], part.margin_alpha[real], slack, excess)
    misplaced = program.misplaced(split)
    if misplaced.size:
        misplaced = np.setdiff1d(misplaced, free, assume_unique=True)
    if not misplaced.size and (lost := signs[part.slack[len(free) :] == 0]).size:
        # A merged point has reached the margin, where its members each need an α of their own.
        misplaced = np.setdiff1d((slack & np.isin(program.y, lost)).nonzero()[0], free)
    return split, misplaced


def _merged(program: Program, slack: Mask) -> tuple[Floats, Floats, Floats]:
    """The mean, class and summed cost of the slack points of each class that has any."""
    signs = np.array([1.0, -1.0])
    sums, totals = np.zeros((2, program.X.shape[1])), np.zeros(2)
    for block in program.blocks:
        positive = slack[block] & (program.y[block] > 0)
        weights = np.array([positive, slack[block] ^ positive], dtype=np.float64)
        weights *= program.cost[block]
        sums += weights @ program.X[block]
        totals += weights.sum(axis=1)
    present = totals > 0
    return sums[present] / totals[present, None], signs[present], totals[present]
