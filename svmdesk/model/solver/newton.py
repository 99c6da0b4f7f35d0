"""The method of multipliers, with Newton steps.

A stage keeps a centre and a step size σ. At residuals r, a variable wants β = centre + σr, and is
free if that is within its bounds. This rounds the corner of its loss, so that Newton's method
applies. Each stage's β is the next one's centre, and σ grows. Unlike an active-set method, this
is not slowed by many variables on the margin. The zone is the range of residuals over which a
variable is free: the width of its bounds over σ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask
from svmdesk.model.solver.line_search import step_length
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.trace import Trace

LARGEST_MATRIX = 7500  # variables whose K is written out; with its factor it takes 0.9 GB
ZONE = 0.1  # that of the first stage
_STIFF = 10.0  # once a bound times the rows' variance exceeds this, β may stay far inside it
_GROWTH = (6.0, 3.0, 2.5, 2.0)  # of σ, after a stage of one step, of two, and so on
_LARGEST_SIGMA = 1e7  # over the width of the bounds; past it, rounding dominates
_LONG_STEP = 0.7
_FEW_MISPLACED = 0.1  # of the free variables
_MOST_FAILED_PIVOTS = 2
_MOST_STAGE_STEPS = 40
_MOST_STANDSTILLS = 4  # steps of length 0 in a row
_MOST_STALLS = 5
_BACKING_OFF = 3.0  # what σ is divided by after a stall


@dataclass(frozen=True, eq=False)
class Function:
    """A function w·φ(x) + b, or a change of one."""

    w: Floats
    b: float
    scores: Floats  # its value at each variable's row

    def plus(self, step: "Function", length: float = 1.0) -> "Function":
        w, scores = self.w + length * step.w, self.scores + length * step.scores
        return Function(w, self.b + length * step.b, scores)

    def raised(self, rise: float) -> "Function":
        return Function(self.w, self.b + rise, self.scores + rise)


class System(Protocol):
    """The linear algebra of Newton's method in one kind of space."""

    dimension: int  # of w
    scales: Floats  # each variable's step size over σ

    def variance(self) -> float:
        """About the rows' mean squared distance from their centre."""
        ...

    def function(self, beta: Floats) -> Function:
        """The function with w = Σβφ and b = 0."""
        ...

    def norm_squared(self, function: Function) -> float: ...

    def slope(self, here: Function, step: Function, beta: Floats, total: float) -> float:
        """The slope of the primal along the step, where the variables want this β."""
        ...

    def step(
        self, here: Function, variables: Variables, beta: Floats, free: Indices, sigma: float
    ) -> tuple[Function, Floats]:
        """The step to where w = Σβφ and Σβ = total, and the β there.

        A free variable adds σ times its residual to the given β, which may be overwritten. The
        others keep theirs. With none free, b stays. Raises LinAlgError if σ is too large.
        """
        ...

    def noise(self, beta: Floats, here: Function, step: Function) -> tuple[Floats, Floats] | None:
        """How far rounding can move each β and score after a step; None if that does not matter."""
        ...


@dataclass(frozen=True, eq=False)
class FullStep:
    """Where a full Newton step leads, if every variable stays free or at its bound."""

    step: Function
    wanted: Floats  # the β that the variables want there
    beta: Floats  # the same, clipped to the bounds
    is_misplaced: Mask  # those that would not stay


def typical_width(variables: Variables) -> float:
    """About the median of high − low."""
    few = slice(None, None, 1 + len(variables) // 64)
    widths = np.sort(variables.high[few] - variables.low[few])
    return float(widths[len(widths) // 2])


def step_scales(variables: Variables) -> Floats:
    """Scales that make all variables free over the same range of residuals."""
    return (variables.high - variables.low) / typical_width(variables)


class Newton:
    """The state of the method. Set `sigma`, or call `start_cold`, and then iterate `stages`."""

    def __init__(self, system: System, variables: Variables, trace: Trace) -> None:
        self.system, self.variables, self._trace = system, variables, trace
        zeros = np.zeros(len(variables))
        self.here = Function(np.zeros(system.dimension), 0.0, zeros)
        self.centre: Floats = zeros  # within its bounds, but its sum is only near the total
        self.beta: Floats = zeros  # the same, but nearer the optimum after an inexact stage
        self.is_free = variables.is_free(zeros)
        self.sigma, self.largest_sigma = 0.0, np.inf
        self.is_exact = False  # whether the last stage ended at its very optimum
        self.may_stop_early = True
        self.keeps_sides = False  # whether a stage first tries the free set of the last one
        self.steps = 0

    def start_cold(self, zone: float = ZONE) -> None:
        width = typical_width(self.variables)
        self.sigma = min(width, _STIFF / (self.system.variance() or 1.0)) / zone
        self.largest_sigma = _LARGEST_SIGMA * width

    def start_near(self, here: Function, zone: float) -> None:
        """Start at a function, with each corner of the loss rounded evenly on both sides."""
        variables, self.here = self.variables, here
        self.start_cold(zone)
        held = variables.bounds_for(variables.targets - here.scores)
        if np.count_nonzero(held) > self.system.dimension:  # so β is as large as its bounds
            self.centre = (variables.low + variables.high) / 2
            self.sigma = typical_width(variables) / zone

    def change_bounds(self, variables: Variables) -> None:
        """Continue with bounds that are a multiple of the present ones."""
        width, centre = typical_width(variables), self.centre
        is_held = (centre != 0) & ~self.variables.is_free(centre)
        if np.count_nonzero(is_held) > np.count_nonzero(self.is_free):
            centre = centre * (width / typical_width(self.variables))
        self.variables, self.largest_sigma = variables, _LARGEST_SIGMA * width
        self.keeps_sides = bool(centre.any() and not is_held.any())
        if not centre.any():
            self.start_cold()
        elif is_held.any():
            self.centre = centre = np.where(is_held, variables.bounds_for(centre), centre)
            self.sigma = float(np.abs(centre).sum() / self.system.scales[centre != 0].sum()) / ZONE

    def stages(self, most_steps: int, growth: tuple[float, ...] = _GROWTH) -> Iterator[None]:
        """Yields after each stage. Ends when the steps are used up, or the stages keep stalling."""
        last_step, stalls, ceiling = self.steps + most_steps, 0, np.inf
        while self.steps < last_step and stalls <= _MOST_STALLS:
            before, here = self.steps, self.here
            self.sigma = min(self.sigma, self.largest_sigma, ceiling)
            try:
                is_finished = self._stage(may_stop_early=self.may_stop_early and not stalls)
            except np.linalg.LinAlgError:
                self.here, self.largest_sigma = here, self.sigma / 10
                continue
            if not is_finished:  # stages with a smaller σ get there too, if more slowly
                self.here, ceiling, stalls = here, self.sigma / _BACKING_OFF, stalls + 1
                continue
            factor = growth[min(self.steps - before, len(growth)) - 1]
            self.keeps_sides = True
            yield
            self.sigma *= factor

    def full_step(self, is_free: Mask, held: Floats, sigma: float) -> FullStep:
        """One Newton step, with the variables that are not free at their values in `held`."""
        variables, here = self.variables, self.here
        self.steps += 1
        self._trace.step("newton")
        free, beta = is_free.nonzero()[0], held.copy()
        beta[free] = self.centre[free]
        step, beta = self.system.step(here, variables, beta, free, sigma)
        sigmas, residuals = sigma * self.system.scales, variables.targets - here.scores
        if not free.size and not self.surplus(held):
            pulls = residuals - step.scores - (held - self.centre) / sigmas
            step = step.raised(variables.central_shift(held, pulls))
        wanted = self.centre + sigmas * (residuals - step.scores)
        wanted[free] = beta[free]
        clipped = variables.clip(wanted)
        is_misplaced = clipped != beta
        if (noise := self.system.noise(beta, here, step)) is not None:
            is_misplaced &= np.where(
                is_free,
                np.abs(wanted - clipped) > noise[0],
                np.abs(wanted - beta) > sigmas * noise[1],
            )
            clipped = np.where(is_free | is_misplaced, clipped, beta)
        return FullStep(step, wanted, clipped, is_misplaced)

    def surplus(self, beta: Floats) -> float:
        """Σβ − total, or 0 if that is only rounding."""
        surplus = float(beta.sum()) - self.variables.total
        return surplus if abs(surplus) > 2 * EPSILON * np.abs(beta).sum() else 0.0

    def _stage(self, *, may_stop_early: bool) -> bool:
        """Newton steps until no variable changes sides, or only few do. False if they stall.

        The next step takes its free set from the end of the last full step, as a block pivot does,
        while that leaves ever fewer misplaced. Otherwise it takes it from the line search.
        """
        variables, sigmas = self.variables, self.sigma * self.system.scales
        wanted = self.centre + sigmas * (variables.targets - self.here.scores)
        clipped = variables.clip(wanted)
        is_free, held = self.is_free, self.centre
        if not self.keeps_sides:
            is_free, held = variables.is_free(wanted), clipped
        fewest = failed_pivots = standstills = 0
        for _ in range(_MOST_STAGE_STEPS + len(wanted) // 200):
            is_unbalanced = not np.count_nonzero(is_free) and bool(self.surplus(held))
            if is_unbalanced and self.steps:  # the very first step does better to find a w
                wanted, is_free = self._slide_bias(wanted, sigmas)
                held = clipped = variables.clip(wanted)
                is_unbalanced = False
            full = self.full_step(is_free, held, self.sigma)
            misplaced = int(np.count_nonzero(full.is_misplaced))
            free_count = np.count_nonzero(is_free)
            self.is_exact = not (misplaced or is_unbalanced)
            if self.is_exact:
                self.here, self.is_free = self.here.plus(full.step), is_free
                self.centre = self.beta = full.beta
                return True
            rates = -sigmas * full.step.scores
            length = self._step_length(full, wanted, clipped, rates)
            self.here, wanted = self.here.plus(full.step, length), wanted + length * rates
            clipped, now_free = variables.clip(wanted), variables.is_free(wanted)
            is_near = length > _LONG_STEP and 0 < misplaced <= _FEW_MISPLACED * free_count
            if is_near and may_stop_early:
                self.beta = np.where(is_free, full.beta, held)
                self.centre, self.is_free = clipped, now_free
                return True
            standstills = 0 if length else standstills + 1
            if standstills > _MOST_STANDSTILLS:
                break
            if misplaced < (fewest or free_count) and failed_pivots < _MOST_FAILED_PIVOTS:
                is_free, held, fewest = is_free ^ full.is_misplaced, full.beta, misplaced
            elif not np.count_nonzero(now_free ^ is_free) and ((clipped == held) | is_free).all():
                # Rounding can hide a step so short that only the blocking variable changes sides.
                is_free, held = is_free ^ full.is_misplaced, full.beta
            else:
                failed_pivots += bool(fewest)
                is_free, held, fewest = now_free, clipped, 0
        return False

    def _step_length(self, full: FullStep, wanted: Floats, clipped: Floats, rates: Floats) -> float:
        variables, step, last = self.variables, full.step, full.beta
        slope = self.system.slope(self.here, step, clipped, variables.total)
        curvature = self.system.norm_squared(step)
        if slope < 0 and slope + curvature <= (last - clipped) @ step.scores:
            return 1.0
        moving = (clipped != last).nonzero()[0]
        start = wanted[moving]
        to_low, to_high = variables.low[moving] - start, variables.high[moving] - start
        return step_length(to_low, to_high, rates[moving], step.scores[moving], slope, curvature)

    def _slide_bias(self, wanted: Floats, sigmas: Floats) -> tuple[Floats, Mask]:
        """With no variable free, move b alone until Σβ is right, and free the one that stops it."""
        variables = self.variables
        surplus = float(variables.clip(wanted).sum()) - variables.total
        reach = 2 * float((np.abs(wanted) / sigmas).max()) + abs(surplus) / float(sigmas.min())
        change = np.full(len(wanted), np.copysign(reach, surplus))
        to_low, to_high = variables.low - wanted, variables.high - wanted
        change *= step_length(to_low, to_high, -sigmas * change, change, -abs(surplus) * reach, 0)
        self.here, wanted = self.here.raised(float(change[0])), wanted - sigmas * change
        outside = np.maximum(variables.low - wanted, wanted - variables.high) / sigmas
        return wanted, outside <= max(0.0, outside.min())
