"""Which models the search tries. A candidate is a Settings whose C and γ are grid values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from svmdesk.model.evaluation.folds import TrainingSet
from svmdesk.model.learning.training import scaling_for
from svmdesk.model.settings import KernelName, Settings
from svmdesk.model.tuning.grids import central_steps, grid_value, step_near

# The first candidates, in grid steps from a typical value for the data.
_LINEAR_STRIDE = 2  # a linear model changes slowly with C, so it takes only the powers of 10
_LINEAR_STEPS = range(-4, 5, _LINEAR_STRIDE)
_COST_STEPS = range(-1, 5)
_GAMMA_STEPS = range(-2, 2)


@dataclass(frozen=True)
class Scope:
    """What a search may vary: the kernel, C unless it is fixed, and γ unless `settings` has one."""

    settings: Settings  # what all candidates share
    kernels: tuple[KernelName, ...]
    has_fixed_cost: bool = False

    def first_candidates(self, rows: TrainingSet) -> list[Settings]:
        """A small grid for each kernel, centred on values that suit the scale of the rows."""
        candidates = []
        for kernel in self.kernels:
            settings = replace(self.settings, kernel=kernel)
            scaling = scaling_for(rows.encoder, rows.points, settings)
            if settings.is_linear:
                variance = float(np.square(rows.points.spreads / scaling.scale).sum())
                cost = 2 * (step_near(1 / variance) // 2 + 1) if variance > 1e-300 else 0
                candidates += self._grid(settings, [cost + step for step in _LINEAR_STEPS], [0])
            else:
                cost, gamma = central_steps(scaling, rows.points, settings)
                costs = [cost + step for step in _COST_STEPS]
                candidates += self._grid(settings, costs, [gamma + step for step in _GAMMA_STEPS])
        return candidates

    def neighbours(self, candidate: Settings) -> list[Settings]:
        """The candidate and those around it on the grid."""
        cost, gamma = step_near(candidate.C or 1.0), step_near(candidate.gamma or 1.0)
        stride = _LINEAR_STRIDE if candidate.is_linear else 1
        costs, gammas = (cost - stride, cost, cost + stride), (gamma - 1, gamma, gamma + 1)
        return self._grid(candidate, costs, gammas)

    def _grid(
        self, shared: Settings, cost_steps: Iterable[int], gamma_steps: Iterable[int]
    ) -> list[Settings]:
        has_fixed_gamma = shared.is_linear or self.settings.gamma is not None
        costs = [shared.C] if self.has_fixed_cost else list(map(grid_value, cost_steps))
        gammas = [shared.gamma] if has_fixed_gamma else list(map(grid_value, gamma_steps))
        return [replace(shared, C=C, gamma=gamma) for C, gamma in product(costs, gammas)]
