"""Which models the search tries. A candidate is a Settings whose C, γ and ε are grid values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from svmdesk.model.evaluation.folds import TrainingSet
from svmdesk.model.learning.training import scaling_for
from svmdesk.model.rows import Rows
from svmdesk.model.settings import KernelName, Settings
from svmdesk.model.tuning.grids import central_steps, cost_unit, grid_value, step_near

# The first candidates, in grid steps from a typical value for the data.
_LINEAR_STRIDE = 2  # a linear model changes slowly with C, so it takes only the powers of 10
_LINEAR_STEPS = range(-4, 5, _LINEAR_STRIDE)
_COST_STEPS = range(4)
_GAMMA_STEPS = range(-1, 2)


@dataclass(frozen=True)
class Scope:
    """What a search may vary. γ and ε are varied unless `settings` has them."""

    settings: Settings  # what all candidates share
    kernels: tuple[KernelName, ...]
    has_fixed_cost: bool = False
    weighed_kernels: tuple[KernelName, ...] = ()  # those that are tried on weighed columns
    tries_log: bool = False  # whether regression also fits the logarithm of a positive label

    def first_candidates(self, rows: TrainingSet) -> list[Settings]:
        """A small grid for each family, centred on values that suit the scale of the rows."""
        candidates, points = [], rows.points
        for settings in self._first_families(points):
            scaling = scaling_for(rows.encoder, points, settings)
            if settings.is_linear:
                variance = float(np.square(points.spreads / scaling.scale).sum())
                typical = cost_unit(points, settings) / (variance if variance > 1e-100 else 1)
                cost = 2 * (step_near(typical) // 2 + 1)
                candidates += self._grid(settings, [cost + step for step in _LINEAR_STEPS], [0])
            else:
                cost, gamma = central_steps(scaling, points, settings)
                costs = [cost + step for step in _COST_STEPS]
                candidates += self._grid(settings, costs, [gamma + step for step in _GAMMA_STEPS])
        return candidates

    def neighbours(self, candidate: Settings) -> list[Settings]:
        """The candidate and those a step from it in C, in γ or in ε."""
        cost, gamma = step_near(candidate.C or 1.0), step_near(candidate.gamma or 1.0)
        stride = _LINEAR_STRIDE if candidate.is_linear else 1
        found = self._grid(candidate, (cost - stride, cost, cost + stride), [gamma])
        found += self._grid(candidate, [cost], (gamma - 1, gamma + 1))
        if not candidate.is_linear:  # good models lie along a ridge, where C rises as γ falls
            found += self._grid(candidate, [cost + 1], [gamma - 1])
            found += self._grid(candidate, [cost - 1], [gamma + 1])
        if candidate.epsilon and self.settings.epsilon is None:
            tube = step_near(candidate.epsilon)
            found += [replace(candidate, epsilon=grid_value(tube + step)) for step in (-1, 1)]
        return found

    def logged(self, candidate: Settings, rows: Rows) -> list[Settings]:
        """The like model of the label's logarithm, if that is to be tried. C and ε change units."""
        if not self.tries_log or candidate.log_target or rows.regression.values.min() <= 0:
            return []
        twin = replace(candidate, log_target=True)
        shift = step_near(cost_unit(rows, twin) / cost_unit(rows, candidate))
        C, epsilon = (step_near(each or 1.0) + shift for each in (twin.C, twin.epsilon))
        C -= C % _LINEAR_STRIDE * twin.is_linear
        return [replace(twin, C=grid_value(C), epsilon=grid_value(epsilon))]

    def _first_families(self, rows: Rows) -> list[Settings]:
        shared = self.settings
        if rows.task.uses("epsilon") and shared.epsilon is None:
            usual = rows.regression.epsilon(shared) or 1.0
            shared = replace(shared, epsilon=grid_value(step_near(usual)))
        plain = [replace(shared, kernel=kernel) for kernel in self.kernels]
        return plain + [replace(shared, kernel=k, weigh_columns=True) for k in self.weighed_kernels]

    def _grid(
        self, shared: Settings, cost_steps: Iterable[int], gamma_steps: Iterable[int]
    ) -> list[Settings]:
        has_fixed_gamma = shared.is_linear or self.settings.gamma is not None
        costs = [shared.C] if self.has_fixed_cost else list(map(grid_value, cost_steps))
        gammas = [shared.gamma] if has_fixed_gamma else list(map(grid_value, gamma_steps))
        return [replace(shared, C=C, gamma=gamma) for C, gamma in product(costs, gammas)]
