"""The best change x of some points' αy: the method of multipliers, with Newton steps.

    minimise x·Kx/2 − target·x    subject to    low ≤ x ≤ high,  Σx = total

A stage adds ridge·‖x − centre‖²/2, which makes the primal smooth: at scores f, a point wants
x = centre + (target − f)/ridge, and is free if that is within its bounds. Newton's method with an
exact line search solves the stage; its answer is the next centre, and the ridge shrinks. Once the
points keep their sides, pivots with hardly any ridge finish. A warm start tries those first.
"""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.systems import Matrix
from svmdesk.model.solver.line_search import step_length

MOST_NOISE = 1e-4  # ε times the terms of a score, past which Σ αy K is no use in doubles
_LEAST_RIDGE = 64 * EPSILON
_LEAST_ZONE = 1e-3
_SHRINKING = 6.0
_BACKING_OFF = 3.0
_MOST_STAGES = 40
_MOST_STEPS_PER_STAGE = 40
_MOST_STALLS = 5
_MOST_PIVOTS = 10
_FEW_FREE = 60
_MOST_SINGLE_MOVES = 24


@dataclass(frozen=True, eq=False)
class Box:
    """The problem above. x = 0 lies within its bounds, and b is near 0."""

    matrix: Matrix
    target: Floats
    low: Floats
    high: Floats
    total: float

    def gain(self, x: Floats) -> float:
        """What x adds to the dual."""
        return float(x @ (self.target - self.matrix.times(x) / 2))


@dataclass(frozen=True, eq=False)
class _Point:
    x: Floats
    scores: Floats  # Kx + b


@dataclass(frozen=True, eq=False)
class _Sides:
    at_low: Mask
    at_high: Mask

    def differences(self, other: "_Sides") -> int:
        return int(np.count_nonzero((self.at_low ^ other.at_low) | (self.at_high ^ other.at_high)))

    @property
    def free(self) -> Mask:
        return ~(self.at_low | self.at_high)


def best_change(box: Box, ridge: float, tolerance: float, watch: Watch, *, warm: bool) -> Floats:
    """An x whose conditions hold to the tolerance or to rounding, or else the best one found.

    `ridge` is the first stage's, as a share of K's diagonal. Where x is at a bound, it is exactly.
    """
    return _Search(box, tolerance, watch).run(ridge, warm)


class _Stalled(Exception):
    """A stage has run out of steps, or rounding hides the way down."""


class _Search:
    def __init__(self, box: Box, tolerance: float, watch: Watch) -> None:
        self._box = box
        self._tolerance = tolerance
        self._watch = watch
        self._lengths = box.matrix.lengths
        self._sizes = self._lengths**2
        self._least_ridge = _LEAST_RIDGE
        self._most_steps = _MOST_STEPS_PER_STAGE + len(box.target) // 200
        self._centre = np.zeros(len(box.target))
        self._here = _Point(self._centre, self._centre)
        self._sides = _Sides(box.low == 0, box.high == 0)

    def run(self, ridge: float, warm: bool) -> Floats:
        box, best, promising, stalls = self._box, self._centre, warm, 0
        floor = 0.0  # of the ridge
        # With a tiny C, the scores at which a point is free must not be lost in rounding.
        widest = float(((box.high - box.low) * self._sizes).max())
        ridge = max(ridge, _LEAST_ZONE * float(np.abs(box.target).max()) / widest)
        for _ in range(_MOST_STAGES):
            finish = self._walk if self._sides.free.sum() <= _FEW_FREE else self._pivot
            if promising and (finished := finish()) is not None:
                return finished
            before, here, ridge = self._sides, self._here, max(ridge, self._least_ridge, floor)
            try:
                steps, exact = self._stage(ridge, may_stop=not floor)
                centre = self._next_centre(ridge, exact)
                if self._tolerance and not exact and self._is_settled(centre, ridge):
                    if (rough := self._rough(centre)) is not None:
                        return rough
                    steps, exact = self._stage(ridge, may_stop=False)
                    centre = self._next_centre(ridge, exact)
            except _Stalled:
                if (stalls := stalls + 1) > _MOST_STALLS:
                    break
                # Stages with a larger ridge get there too, if more slowly.
                self._sides, self._here = before, here
                floor, promising = ridge * _BACKING_OFF, False
                continue
            if exact:
                best = centre
                if self._is_settled(centre, ridge):
                    return best
            self._centre = centre
            moved = self._sides.differences(before)
            promising = not self._tolerance and moved <= 2 + int(before.free.sum()) // 10
            ridge /= _SHRINKING**2 if exact and steps == 1 else _SHRINKING
        # What the unfinished stages have gained is kept, or the next round would only repeat them.
        latest = self._with_sum(self._centre)
        return best if latest is None else max(best, latest, key=box.gain)

    def _next_centre(self, ridge: float, exact: bool) -> Floats:
        x = self._here.x if exact else self._wanted(self._here, ridge * self._sizes)
        x = x.clip(self._box.low, self._box.high)
        if EPSILON * self._terms(x) * self._lengths.min() > 10 * MOST_NOISE:
            raise NotCertified
        return x

    def _terms(self, x: Floats) -> float:
        return float(np.abs(x) @ self._lengths)

    def _noise(self, point: _Point) -> Floats:
        return EPSILON * (self._terms(point.x) * self._lengths + np.abs(point.scores))

    def _is_settled(self, x: Floats, ridge: float) -> bool:
        """Whether the ridge no longer holds any point back."""
        held = ridge * self._sizes * np.abs(x - self._centre)
        return bool((held <= self._tolerance + self._noise(self._here)).all())

    def _rough(self, x: Floats) -> Floats | None:
        """An unfinished stage's x with its sum put right, if that gains and keeps the scores."""
        if (mended := self._with_sum(x)) is None:
            return None
        scores = self._box.matrix.times(mended)
        keeps_scores = np.ptp(scores - self._here.scores) <= 4 * self._tolerance
        return mended if keeps_scores and mended @ (self._box.target - scores / 2) > 0 else None

    def _with_sum(self, x: Floats) -> Floats | None:
        """x with the right total, at the expense of the free points; None if they lack room."""
        box = self._box
        missing = box.total - float(x.sum())
        room = np.minimum(box.high - x if missing > 0 else x - box.low, abs(missing))
        room[(x == box.low) | (x == box.high)] = 0
        if not room.sum() > abs(missing):
            return None
        mended: Floats = (x + room * (missing / room.sum())).clip(box.low, box.high)
        return mended

    def _wanted(self, point: _Point, ridges: Floats) -> Floats:
        return self._centre + (self._box.target - point.scores) / ridges

    def _pivot(self) -> Floats | None:
        """Move all the misplaced points at once, for as long as they become fewer."""
        sides, most = self._sides, len(self._centre)
        for pivots in range(_MOST_PIVOTS):
            if not sides.free.any() and self._surplus(sides):
                return None
            goal, revised = self._goal(sides, self._least_ridge)
            misplaced = revised.differences(sides)
            if not misplaced:
                return goal.x.clip(self._box.low, self._box.high)
            if misplaced > most:
                return None
            sides, most = revised, misplaced + 2 if pivots < 2 else misplaced
        return None

    def _walk(self) -> Floats | None:
        """Move one point at a time. Where K has low rank, moving several at once overshoots."""
        box = self._box
        at_low, at_high = self._sides.at_low.copy(), self._sides.at_high.copy()
        x, sides = self._centre, _Sides(at_low, at_high)
        for moves in range(_MOST_SINGLE_MOVES):
            is_free = sides.free
            if not is_free.any() and self._surplus(sides):
                return None
            goal, revised = self._goal(sides, self._least_ridge)
            misplaced = (is_free ^ revised.free).nonzero()[0]
            if not misplaced.size:
                return goal.x.clip(box.low, box.high)
            if not moves and misplaced.size > _MOST_SINGLE_MOVES // 2:
                return None
            leaving, way = misplaced[is_free[misplaced]], goal.x - x
            if leaving.size:  # go as far as the first of them can
                bounds = np.where(revised.at_low, box.low, box.high)
                lengths = (bounds - x)[leaving] / way[leaving]
                point, x = leaving[lengths.argmin()], x + lengths.min() * way
            else:
                point, x = misplaced[np.abs(box.target - goal.scores)[misplaced].argmax()], goal.x
            at_low[point], at_high[point] = revised.at_low[point], revised.at_high[point]
        return None

    def _stage(self, ridge: float, *, may_stop: bool) -> tuple[int, bool]:
        """How many Newton steps were taken, and whether they ended at the stage's very optimum."""
        box, ridges = self._box, ridge * self._sizes
        earlier = self._sides
        for step in range(1, self._most_steps + 1):
            if not self._sides.free.any() and self._surplus(self._sides):
                self._slide_bias(ridges)
            goal, revised = self._goal(self._sides, ridge)
            misplaced = revised.differences(self._sides)
            if not misplaced:
                self._here = goal
                return step, True
            here = self._here
            move, change = goal.x - here.x, goal.scores - here.scores
            wanted = self._wanted(here, ridges)
            slope = float(change @ (here.x - wanted.clip(box.low, box.high)))
            length = self._step_length(wanted, change, ridges, slope, float(move @ change))
            self._here = _Point(here.x + length * move, here.scores + length * change)
            wanted -= length * change / ridges
            sides = _Sides(wanted <= box.low, wanted >= box.high)
            # Rounding can hide a step so short that only the blocking point changes sides.
            following = sides if sides.differences(self._sides) else revised
            if not length and not following.differences(earlier):
                break  # to and fro between two sets of sides
            earlier, self._sides = self._sides, following
            if may_stop and length > 0.7 and 10 * misplaced <= np.count_nonzero(sides.free):
                return step, False
        raise _Stalled

    def _goal(self, sides: _Sides, ridge: float) -> tuple[_Point, _Sides]:
        """The optimum if every point kept its side, and the sides that they would then want."""
        self._watch(None)
        box, is_free = self._box, sides.free
        free = is_free.nonzero()[0]
        x = np.where(is_free, self._centre, np.where(sides.at_low, box.low, box.high))
        if free.size:
            x[free] += self._solve(free, ridge, x)
        ridges = max(ridge, self._least_ridge) * self._sizes
        scores = box.matrix.times(x)
        pull = box.target - scores - ridges * (x - self._centre)
        if free.size:
            b = pull[free[ridges[free].argmin()]]
        else:  # the middle of what the points allow
            ends = [np.sort(pull[sides.at_low])[-1:], np.sort(pull[sides.at_high])[:1]]
            b = np.concatenate(ends).mean()
        pull -= b
        goal = _Point(x, scores + b)
        noise = self._noise(goal) + EPSILON * abs(b)
        slip = 2 * EPSILON * self._terms(x) / self._lengths
        at_low = np.where(is_free, x < box.low - slip, sides.at_low & (pull <= noise))
        at_high = np.where(is_free, x > box.high + slip, sides.at_high & (pull >= -noise))
        return goal, _Sides(at_low, at_high)

    def _solve(self, free: Indices, ridge: float, x: Floats) -> Floats:
        """What the free points must add to x, with a larger ridge if rounding calls for one."""
        box = self._box
        right = (box.target - box.matrix.times(x))[free]
        while self._least_ridge < 1:
            ridge = max(ridge, self._least_ridge)
            try:
                return box.matrix.solve(free, ridge * self._sizes[free], right, box.total - x.sum())
            except np.linalg.LinAlgError:
                self._least_ridge = 10 * ridge
        raise NotCertified

    def _surplus(self, sides: _Sides) -> float:
        """How far Σx is above its total with every point at a bound; 0 if only by rounding."""
        x = np.where(sides.at_low, self._box.low, self._box.high)
        surplus = float(x.sum()) - self._box.total
        return surplus if abs(surplus) > 2 * EPSILON * np.abs(x).sum() else 0.0

    def _slide_bias(self, ridges: Floats) -> None:
        """With no point free, move b alone until Σx is right, and free the point that stops it."""
        box, here = self._box, self._here
        wanted = self._wanted(here, ridges)
        surplus = float(wanted.clip(box.low, box.high).sum()) - box.total
        reach = 2 * float((np.abs(wanted) * ridges).max()) + abs(surplus) * ridges.max()
        change = np.full(len(wanted), np.copysign(reach, surplus))
        change *= self._step_length(wanted, change, ridges, -abs(surplus) * reach, 0.0)
        self._here = _Point(here.x, here.scores + change)
        wanted -= change / ridges
        outside = np.maximum(box.low - wanted, wanted - box.high) * ridges
        held = outside > max(0.0, outside.min())
        self._sides = _Sides(held & (wanted < box.low), held & (wanted > box.high))

    def _step_length(
        self, wanted: Floats, change: Floats, ridges: Floats, slope: float, curvature: float
    ) -> float:
        to_low, to_high = self._box.low - wanted, self._box.high - wanted
        return step_length(to_low, to_high, -change / ridges, change, slope, curvature)
