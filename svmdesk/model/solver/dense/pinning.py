"""Large problems, solved exactly through small ones.

Only the variables nearest the margin stay in play. The others are pinned to the bound that a
rough line calls for. Those at 0 drop out, and the rest merge into two variables, one for each
sign, at their weighted mean. That problem's primal is nowhere above the true one, and equal
wherever the pinned residuals keep their signs. So if one pass over all the rows finds that they
do, its optimum is the true optimum.
"""

from collections.abc import Callable

import numpy as np

from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred, Line

Method = Callable[[Centred, Line], ActiveSet]


def sample(problem: Centred, size: int) -> Centred:
    """About `size` variables, with their bounds widened to stand for all.

    Those that can rise and those that cannot are drawn separately, so that neither is missed.
    """
    random, can_rise = np.random.default_rng(0), problem.high > 0
    picks, weights = [], []
    for members in (can_rise.nonzero()[0], (~can_rise).nonzero()[0]):
        if taken := min(len(members), max(size * len(members) // len(problem), size // 4)):
            # One from each stretch of the file, so that sorted or periodic rows do no harm.
            positions = (np.arange(taken) + random.random(taken)) * (len(members) / taken)
            picks.append(members[np.minimum(positions.astype(np.intp), len(members) - 1)])
            weights.append(np.full(taken, len(members) / taken))
    chosen, weight = np.concatenate(picks), np.concatenate(weights)
    low, high = weight * problem.low[chosen], weight * problem.high[chosen]
    return problem.on_rows(problem.rows(chosen), problem.targets[chosen], low, high)


def solve_near(
    problem: Centred, line: Line, band: int, method: Method, *, may_give_up: bool
) -> ActiveSet | None:
    """The optimum, starting with the `band` variables nearest the line's margin in play.

    None if the line proves too poor: at once if it `may_give_up`, else when half are in play.
    """
    problem.trace.enter("pinning")
    is_high, playing = _pin(problem, line, band)
    for bounds in (problem.low, problem.high):  # b needs variables that stop it both ways
        if not bounds[playing].any():
            playing = np.union1d(playing, [np.abs(bounds).argmax()])
    while 2 * len(playing) < len(problem):
        active, misplaced = _solve_pinned(problem, playing, is_high, line, method)
        if active is not None and not misplaced.size:
            return active
        if active is not None and len(misplaced) <= band:
            line, playing = Line(active.w, active.b), np.union1d(playing, misplaced)
        elif may_give_up:
            return None
        else:
            # The band was too narrow to hold the line in place, so its answer is no guide.
            band *= 2
            playing = np.union1d(playing, misplaced[:: 1 + 2 * len(misplaced) // band])
            playing = np.union1d(playing, _pin(problem, line, band)[1])
        del active  # its arrays are large
    return None


def _pin(problem: Centred, line: Line, wanted: int) -> tuple[Mask, Indices]:
    """The mask of the variables to pin at `high`, and about `wanted` indices near the margin."""
    stride = 1 + wanted // 60
    few = np.abs(problem.targets[::stride] - problem.X[::stride] @ line.w - line.b)
    rank = min(wanted // stride, len(few) - 1)
    reach = np.partition(few, rank)[rank] + tolerances.TIED
    is_high, found = np.empty(len(problem), dtype=bool), []
    for block in problem.blocks():
        wanted_b = problem.X[block] @ -line.w  # the b that would put each on the margin
        wanted_b += problem.targets[block]
        np.greater(wanted_b, line.b + reach, out=is_high[block])
        found.append(((wanted_b >= line.b - reach) ^ is_high[block]).nonzero()[0] + block.start)
    near = np.concatenate(found)
    # In a crowd the signs are only rounding, so those that stay out of play are pinned at 0.
    is_high[near] = problem.high[near] == 0
    return is_high, near[:: max(1, len(near) // wanted)]


def _solve_pinned(
    problem: Centred, playing: Indices, is_high: Mask, line: Line, method: Method
) -> tuple[ActiveSet | None, Indices]:
    """The optimum with all but `playing` pinned, and those it misplaces. Overwrites `is_high`."""
    sides, beta = np.stack([is_high, ~is_high]), np.empty(len(problem))
    sides[:, playing] = False
    rows, targets, totals = np.zeros((2, len(line.w))), np.zeros(2), np.zeros(2)
    buffer = np.empty((2, next(problem.blocks()).stop))
    for block in problem.blocks():
        parts = buffer[:, : block.stop - block.start]  # the β at `high`, and those at `low`
        np.multiply(sides[0, block], problem.high[block], out=parts[0])
        np.multiply(sides[1, block], problem.low[block], out=parts[1])
        np.add(parts[0], parts[1], out=beta[block])
        rows += parts @ problem.X[block]
        targets += parts @ problem.targets[block]
        totals += parts.sum(axis=1)
    rows, targets, totals = rows[totals != 0], targets[totals != 0], totals[totals != 0]
    small = problem.on_rows(
        np.concatenate([problem.rows(playing), rows / totals[:, None]]),
        np.concatenate([problem.targets[playing], targets / totals]),
        np.concatenate([problem.low[playing], np.minimum(totals, 0.0)]),
        np.concatenate([problem.high[playing], np.maximum(totals, 0.0)]),
    )
    if not small.low.sum() <= problem.total <= small.high.sum():
        return None, playing[:0]
    part = method(small, line)
    beta[playing] = part.beta[: len(playing)]
    margin = playing[part.margin[part.margin < len(playing)]]
    active = ActiveSet(part.w, part.b, margin, beta, problem.residuals(part.w, part.b))
    is_high[playing] = active.residuals[playing] > 0
    misplaced = problem.misplaced(active, is_high)
    is_loose = part.beta[len(playing) :] != totals
    is_loose[part.margin[part.margin >= len(playing)] - len(playing)] = True
    if not misplaced.size and is_loose.any():
        # A merged variable has reached the margin, where its members each need a β of their own.
        is_member = np.isin(np.sign(beta), np.sign(totals[is_loose]))
        misplaced = np.setdiff1d(is_member.nonzero()[0], playing)
    return active, misplaced
