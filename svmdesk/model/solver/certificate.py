"""Turn a split into a solution, but only if its duality gap proves it optimal."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solution import Solution
from svmdesk.model.solver.margin_system import MarginSystem
from svmdesk.model.solver.multipliers import alpha_is_unique, least_norm_alpha
from svmdesk.model.solver.polish import balance, best_rounding, polished, stationarity_error
from svmdesk.model.solver.program import ROUNDING, Program, Split

GAP_LIMIT = 1e-9
_ALWAYS_POLISHED = 200  # points; it makes a textbook's 0.5 come out as 0.5
_LEAST_NORM_TIES = 2000


def certify(program: Program, split: Split, watch: Watch) -> Solution:
    """The solution in the caller's coordinates. Raises NotCertified."""
    if not split.margin.size:
        raise NotCertified
    if len(program.y) > _ALWAYS_POLISHED:
        quick = _Proof(program, split, careful=False).solution(watch)
        if quick is not None and abs(quick.duality_gap) < 1e-12:
            # The objective is about Σα, so this is about the rounding of Σαyx.
            extent = program.extent.max()
            noise = EPSILON * quick.objective * extent
            keeps_dual = noise**2 < 1e-15 * quick.objective
            keeps_w = noise * extent < 1e-7 or len(split.margin) > len(split.w)
            if keeps_dual and keeps_w:
                return quick
    careful = _Proof(program, polished(program, split), careful=True).solution(watch)
    if careful is None:
        raise NotCertified
    return careful


def _any_free(alpha: Floats, cost: Floats) -> bool:
    return bool(((alpha > 0) & (alpha < cost)).any())


class _Proof:
    def __init__(self, program: Program, split: Split, *, careful: bool) -> None:
        self._program = program
        self._split = split
        self._careful = careful

    def solution(self, watch: Watch) -> Solution | None:
        split = self._split
        alpha = split.slack.astype(np.float64)
        alpha *= self._program.cost
        if self._w_is_noise(alpha):
            w, b = np.zeros_like(split.w), float(np.sign(split.b))
            flat = replace(split, w=w, b=b, excess=self._program.excess(w, b))
            if solution := self._prove(flat, alpha.copy(), watch):
                return solution
        return self._prove(split, alpha, watch)

    def _w_is_noise(self, alpha: Floats) -> bool:
        """Whether w is only what rounding left of a sum Σαyx that is 0."""
        program, split = self._program, self._split
        if abs(abs(split.b) - 1) > 1e-3 or np.ptp(program.y[split.margin]):
            return False
        total = alpha.sum() + np.abs(split.margin_alpha).sum()
        noise = ROUNDING * total * (program.extent + np.abs(program.centre))
        return bool((np.abs(split.w) <= noise).all())

    def _prove(self, split: Split, alpha: Floats, watch: Watch) -> Solution | None:
        program, margin, cost = self._program, split.margin, self._program.cost[split.margin]
        w, b = split.w, split.b
        alpha[margin] = self._snapped_alpha(split, cost)
        b_range = (b, b)
        if not (_any_free(alpha[margin], cost) or _any_free(alpha, program.cost)):
            b_range = self._bias_range(split, alpha)
            b = (b_range[0] + b_range[1]) / 2
            split = replace(split, b=b, excess=program.excess(w, b))
        slack, tied = self._slack(split)
        half_norm = float(w @ w) / 2
        objective = half_norm + float(np.einsum("i,i", program.cost, slack))
        unique = True
        options = [alpha]
        if len(tied) > len(margin):
            unique = alpha_is_unique(program, alpha, tied, watch)
            if not unique and len(tied) <= _LEAST_NORM_TIES:
                spread = least_norm_alpha(program, alpha, tied)
                options = options if spread is None else [spread, alpha]
        for option in options:
            option, gap = self._gap(option, w, objective, tied)
            if abs(gap) <= GAP_LIMIT and self._complementary(option, slack, tied):
                shift = math.fsum((w * program.centre).tolist())
                low, high = (end - shift + 0.0 for end in b_range)
                return Solution(
                    w + 0.0,
                    b - shift + 0.0,
                    (low, high),
                    option,
                    slack,
                    objective,
                    gap,
                    tied,
                    unique,
                )
        return None

    def _snapped_alpha(self, split: Split, cost: Floats) -> Floats:
        """The margin points' α, exactly at a bound where only rounding keeps it away."""
        alpha = split.margin_alpha
        room = np.minimum(alpha, cost - alpha)
        largest = max(alpha.max(), cost.max() if split.slack.any() else 0.0)
        if room.min() > 1e-7 * largest:
            return alpha
        program = self._program
        system = MarginSystem(program, split.margin)
        noise = system.multiplier_noise(split)
        snapped = room <= np.minimum(noise, system.negligible_alpha()).clip(0, 1e-10 * largest)
        return np.where(snapped, np.where(alpha < cost / 2, 0.0, cost), alpha)

    def _bias_range(self, split: Split, alpha: Floats) -> tuple[float, float]:
        """With every α at a bound, b can move until a point reaches its margin line."""
        blocks_rising = (alpha > 0) == (self._program.y > 0)
        room = np.abs(split.excess)
        room[split.margin] = 0
        down, up = float(room[~blocks_rising].min()), float(room[blocks_rising].min())
        noise = self._program.rounding(split.w, split.b, split.margin, split.margin).max()
        return (split.b - down, split.b + up) if down + up > noise else (split.b, split.b)

    def _slack(self, split: Split) -> tuple[Floats, Indices]:
        """ξ with what is within rounding of 0 or 1 made exact, and the points on the margin.

        It takes over the memory of `split.excess`: at a million points, fresh memory is slow.
        """
        program, slack, size = self._program, split.excess, np.abs(split.w)
        inherited = 2 * program.inherited_rounding(split.w)
        widest = 4 * ROUNDING * (float(size @ program.extent) + abs(split.b) + 1) + inherited
        found, values = [], []
        for block in program.blocks:
            part = np.negative(slack[block], out=slack[block])
            is_near = ((part >= -widest) & (part <= widest)) | (
                (part >= 1 - widest) & (part <= 1 + widest)
            )
            near = is_near.nonzero()[0]
            found.append(near + block.start)
            values.append(part[near])
            np.maximum(part, 0.0, out=part)
        near, value = np.concatenate(found), np.concatenate(values)
        level = np.where(value > 0.5, 1.0, 0.0)
        noise = 2 * program.rounding(split.w, split.b, near, split.margin)
        exact = np.abs(value - level) <= noise
        slack[near[exact]] = level[exact]
        return slack, near[exact & (level == 0)]

    def _gap(
        self, alpha: Floats, w: Floats, objective: float, tied: Indices
    ) -> tuple[Floats, float]:
        """α, perhaps with better last digits, and (primal − dual)/primal."""
        program = self._program

        def gap_of(alpha: Floats) -> float:
            if self._careful:
                error, imbalance = stationarity_error(program, alpha, w)
                dual_w = w + error
            else:
                dual_w, imbalance = np.zeros(len(w)), 0.0
                for block in program.blocks:
                    beta = alpha[block] * program.y[block]
                    dual_w += beta @ program.X[block]
                    imbalance += beta.sum()
            total = float(alpha.sum())
            if not (abs(imbalance) <= 1e-12 * total and objective > 0):
                return math.inf
            return (objective - total + float(dual_w @ dual_w) / 2) / objective

        if not self._careful:
            return alpha, gap_of(alpha)
        free = tied[(alpha[tied] > 0) & (alpha[tied] < program.cost[tied])]
        if free.size:
            balance(program, alpha, free)
        gap = gap_of(alpha)
        if abs(gap) > 1e-12 and free.size:
            rounded = best_rounding(program, alpha, w, free)
            if abs(better := gap_of(rounded)) < abs(gap):
                return rounded, better
        return alpha, gap

    def _complementary(self, alpha: Floats, slack: Floats, tied: Indices) -> bool:
        """α is its cost where ξ > 0, 0 clear of the margin, and within bounds on it."""
        cost = self._program.cost
        # Off the margin, α was made from the split and has not been touched since.
        right = np.equal(slack > 0, self._split.slack)
        margin = self._split.margin
        right[margin] = alpha[margin] == cost[margin] * (slack[margin] > 0)
        right[tied] = (alpha[tied] >= 0) & (alpha[tied] <= cost[tied])
        return bool(right.all())
