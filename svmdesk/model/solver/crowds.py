"""Tables of 0/1 columns put thousands of points on the margin, where pivots would crawl.

The method of multipliers finds which points those are, and nearly their α. A few of them that span
the rest then fix the line exactly, while the rest keep the α that they have.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.progress import Watch
from svmdesk.model.solver.augmented import Augmented
from svmdesk.model.solver.feature_space import FeatureSpace
from svmdesk.model.solver.lapack import DEPENDENT, column_space
from svmdesk.model.solver.margin_system import MarginSystem, lifted
from svmdesk.model.solver.pivots import pivot
from svmdesk.model.solver.program import Program, RoughLine, Split
from svmdesk.model.solver.repeats import Repeats, has_repeats, merge_repeats

_FEWEST_POINTS = 100
_FEW_CELLS = 3000  # a warm start is then so quick that measurements get only a glance
_GLANCE = 16  # rows
_SAMPLE_ROWS = 4000
_CROWD = 10  # points on the margin beyond those that the line needs
_FEW_VALUES = 4
_WIDE_ZONE = 0.5  # free points cost little here, and with more of them the steps are fewer
_MOST_STEPS = 300
_MOST_TRIES = 8
_SETTLED = 1e-7  # the farthest that a free point may lie from the margin
_AT_BOUND = 1e-7  # of the largest α
_TIED = 1e-12
_FEWEST_AT_ONCE = 500  # points in one factorisation, which cannot be cancelled


def expects_crowd(program: Program, guess: RoughLine | None) -> bool:
    """Judged by the look of the table, and by an earlier answer's margin."""
    count, features = program.X.shape
    if count < max(_FEWEST_POINTS, features):
        return False
    if guess is not None and program.X.size <= _FEW_CELLS:
        cells = program.X[:: count // _GLANCE].ravel().tolist()
        if 4 * len(set(cells)) > 3 * len(cells):
            return False
    few = np.sort(program.X[:: 1 + count // _FEWEST_POINTS], axis=0)
    values = 1 + (few[1:] != few[:-1]).sum(axis=0)
    if 2 * np.count_nonzero(values <= _FEW_VALUES) >= features:
        return True
    if values.max() < len(few) and has_repeats(program):
        return True
    return guess is not None and _has_crowd(program, guess)


def _has_crowd(program: Program, line: RoughLine) -> bool:
    sample = slice(None, None, 1 + len(program.y) // _SAMPLE_ROWS)
    excess = (program.X[sample] @ line.w + line.b) * program.y[sample] - 1
    return bool(np.count_nonzero(np.abs(excess) < _SETTLED) > len(line.w) + _CROWD)


def crowded_splits(program: Program, guess: RoughLine | None, watch: Watch) -> Iterator[Split]:
    """Splits that seem optimal, for the certificate to judge."""
    rows = merge_repeats(program)
    merged = replace(program, X=rows.X, y=rows.y, cost=rows.cost)
    if guess is not None and guess.margin is None and not _has_crowd(merged, guess):
        affordable = 8 + 200 // (2 + len(guess.w))  # enough after a small change
        pivoted, is_optimal = pivot(merged, guess, affordable, watch)
        if is_optimal:
            yield _spread(pivoted, program, rows)
    C = float(program.cost.mean())
    search = Augmented(FeatureSpace(rows.X, rows.cost / C, watch), rows.y, watch, _WIDE_ZONE)
    tries = 0
    for _ in search.stages(C, _MOST_STEPS):
        shares, excess = _shares(np.abs(search.beta), rows.cost), rows.y * search.here.values - 1
        is_free = (shares > 0) & (shares < 1)
        if np.abs(excess[is_free]).max(initial=0.0) > _SETTLED:
            continue
        if split := _exact_split(merged, shares, excess, watch):
            yield _spread(split, program, rows)
        if (tries := tries + 1) == _MOST_TRIES:
            return


def _shares(alpha: Floats, cost: Floats) -> Floats:
    """α over its cost, and exactly 0 or 1 where it is all but that."""
    is_free = np.minimum(alpha, cost - alpha) > _AT_BOUND * np.minimum(cost, alpha.max())
    return np.where(is_free, alpha / cost, 2 * alpha > cost)


def _exact_split(program: Program, shares: Floats, excess: Floats, watch: Watch) -> Split | None:
    cost = program.cost
    room = np.minimum(shares, 1 - shares) * cost
    margin = room.nonzero()[0]
    if margin.size:
        margin = _spanning(program, margin, room[margin], watch)
    else:
        margin = np.array([np.abs(excess).argmin()])
    shares[margin] = 0
    pull, y = shares * cost * program.y, program.y[margin]
    w, b, beta = MarginSystem(program, margin).solve(pull @ program.X, pull.sum(), y)
    alpha, excess = beta * y, program.excess(w, b)
    noise = _TIED * (1 + np.abs(w) @ program.extent)
    is_wrong = np.where(excess > 0, shares > 0, shares < 1) & (np.abs(excess) > noise)
    if is_wrong.any() or (np.abs(alpha / cost[margin] - 0.5) > 0.5 + _TIED).any():
        return None
    return Split(w, b, margin, alpha, shares, excess)


def _spanning(program: Program, points: Indices, room: Floats, watch: Watch) -> Indices:
    """Independent points that span all these, chosen for the room that their α has to move."""
    columns = lifted(program, points) * np.maximum(room / room.max(), 1e-3)
    at_once = max(_FEWEST_AT_ONCE, 2 * len(columns))
    waiting = np.argsort(-room, kind="stable")
    kept = waiting[:0]
    while waiting.size:
        watch(None)
        tried, waiting = np.concatenate([kept, waiting[:at_once]]), waiting[at_once:]
        basis, spanning = column_space(columns[:, tried])
        kept = tried[spanning]
        is_outside = np.empty(len(waiting), np.bool_)
        for first in range(0, len(waiting), at_once):
            watch(None)
            block = slice(first, first + at_once)
            is_outside[block] = _lies_outside(basis, columns[:, waiting[block]])
        waiting = waiting[is_outside]
    return points[kept]


def _lies_outside(basis: Floats, columns: Floats) -> Mask:
    beyond: Floats = np.linalg.norm(columns - basis @ (basis.T @ columns), axis=0)
    lengths: Floats = np.linalg.norm(columns, axis=0)
    return beyond > DEPENDENT * lengths


def _spread(split: Split, program: Program, rows: Repeats) -> Split:
    """The split for every row, where copies take the same share of their costs."""
    if rows.groups is None:
        return split
    shares = split.slack.astype(np.float64)
    shares[split.margin] = _shares(split.margin_alpha, rows.cost[split.margin])
    shares, margin = rows.spread(shares), rows.members[split.margin]
    alpha = shares[margin] * program.cost[margin]
    shares[margin] = 0
    return Split(split.w, split.b, margin, alpha, shares, rows.spread(split.excess))
