"""The best change of some variables' β, by Newton's method and an exact finish.

A change solves a problem of the usual form. Its targets are the present residuals, and its bounds
are the room that β has left. Once the variables keep their sides, pivots with hardly any
ridge finish; a warm start tries those first.
"""

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.newton import Newton, System
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.trace import Trace

_GROWTH = (36.0, 6.0)  # of σ, after a stage of one step and after any other
_LEAST_ZONE = 1e-3  # of the largest residual
_MOST_STAGES = 40
_MOST_STEPS = 1000
_MOST_BLOCK_PIVOTS = 10
_MOST_SINGLE_PIVOTS = 24
_FEW_FREE = 60


def best_change(
    system: System, room: Variables, sigma: float, tolerance: float, trace: Trace, *, is_warm: bool
) -> Floats:
    """A change that is optimal to the tolerance or to rounding, or else the best one found.

    The system's scales are 1 over K's diagonal, and `sigma` is the first stage's.
    """
    newton, lengths = Newton(system, room, trace), system.scales**-0.5
    # With a tiny C, the range of residuals over which a variable is free must outlast rounding.
    widest = float(((room.high - room.low) / system.scales).max())
    newton.sigma = min(sigma, widest / (_LEAST_ZONE * float(np.abs(room.targets).max()) or 1e-300))
    newton.largest_sigma, newton.keeps_sides = 1 / tolerances.LEAST_RIDGE, True
    if is_warm and (finished := _pivots(newton)) is not None:
        return finished
    best, centre, was_free = newton.centre, newton.centre, newton.is_free
    for _ in zip(range(_MOST_STAGES), newton.stages(_MOST_STEPS, _GROWTH), strict=False):
        change = newton.centre
        terms = EPSILON * float(np.abs(change) @ lengths)
        if terms * lengths.min() > 10 * tolerances.HOPELESS_NOISE:
            raise NotCertified
        residuals = np.abs(change - centre) / (newton.sigma * system.scales)
        noise = terms * lengths + EPSILON * np.abs(newton.here.scores)
        is_settled = bool((residuals <= tolerance + noise).all())
        if newton.is_exact:
            best = change
            if is_settled:
                return best
        elif is_settled and tolerance:
            if (rough := _rough(newton, tolerance)) is not None:
                return rough
            newton.may_stop_early = False
        moved = np.count_nonzero((newton.is_free != was_free) | (~was_free & (change != centre)))
        is_promising = not tolerance and moved <= 2 + np.count_nonzero(was_free) // 10
        if is_promising and (finished := _pivots(newton)) is not None:
            return finished
        centre, was_free = change, newton.is_free
    # What the unfinished stages have gained is kept, or the next round would only repeat them.
    return max(best, room.with_total(newton.centre), key=lambda change: gain(system, room, change))


def gain(system: System, room: Variables, change: Floats) -> float:
    """What a change adds to the dual."""
    return float(change @ (room.targets - system.function(change).scores / 2))


def _rough(newton: Newton, tolerance: float) -> Floats | None:
    """An unfinished stage's change with its sum put right, if that gains and keeps the scores."""
    change = newton.variables.with_total(newton.centre)
    scores = newton.system.function(change).scores
    keeps_scores = np.ptp(scores - newton.here.scores) <= 4 * tolerance
    return change if keeps_scores and change @ (newton.variables.targets - scores / 2) > 0 else None


def _pivots(newton: Newton) -> Floats | None:
    """Move all the misplaced variables at once, for as long as they become fewer.

    Few free variables mean that K has low rank, where that overshoots. They move one at a time.
    """
    is_free, held, here = newton.is_free, newton.centre, newton.centre
    is_single = np.count_nonzero(is_free) <= _FEW_FREE
    most = _MOST_SINGLE_PIVOTS // 2 if is_single else len(held)
    for pivots in range(_MOST_SINGLE_PIVOTS if is_single else _MOST_BLOCK_PIVOTS):
        if not is_free.any() and newton.surplus(held):
            return None
        try:
            full = newton.full_step(is_free, held, newton.largest_sigma)
        except np.linalg.LinAlgError:
            newton.largest_sigma /= 10
            continue
        moving = full.is_misplaced.nonzero()[0]
        if not moving.size:
            return full.beta
        if moving.size > most:
            return None
        if not is_single:
            most = moving.size + 2 if pivots < 2 else moving.size
        elif (leaving := moving[is_free[moving]]).size:  # go as far as the first of them can
            way = np.where(is_free, full.wanted - here, 0.0)
            lengths = (full.beta - here)[leaving] / way[leaving]
            moving, here, most = leaving[[lengths.argmin()]], here + lengths.min() * way, len(held)
        else:
            worst = (np.abs(full.wanted - held) / newton.system.scales)[moving].argmax()
            moving, here, most = moving[[worst]], np.where(is_free, full.beta, held), len(held)
        is_free, held = is_free.copy(), held.copy()
        is_free[moving], held[moving] = ~is_free[moving], full.beta[moving]
    return None
