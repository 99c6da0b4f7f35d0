"""A machine whose boundary is a hyperplane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.machine import Machine
from svmdesk.model.solution import Solution, scores

_FAINT_WEIGHT = 1e-9  # of the largest; only then is it worth measuring the features
_WEIGHT_NOISE = 1e-14  # in w·x + b


@dataclass(frozen=True, eq=False)
class LinearMachine(Machine):
    """Its w and b are in the file's units."""

    solution: Solution

    @cached_property
    def w(self) -> Floats:
        """A weight that is only what rounding left of 0 is 0."""
        w = self.solution.w / self.encoder.scale
        sizes = np.abs(w)
        if sizes[sizes > 0].min(initial=np.inf) < _FAINT_WEIGHT * sizes.max():
            reach = sizes * (np.abs(self.everyone.means) + self.everyone.spreads)
            w[reach < _WEIGHT_NOISE * min(1.0, reach.max())] = 0
        return w

    @cached_property
    def b(self) -> float:
        return self.solution.b - float(self.w @ self.encoder.offset)

    @property
    def b_range(self) -> tuple[float, float]:
        low, high = self.solution.b_range
        shift = float(self.w @ self.encoder.offset)
        return low - shift, high - shift

    @property
    def has_boundary(self) -> bool:
        return bool(self.w.any())

    @property
    def half_norm(self) -> float:
        return float(self.solution.w @ self.solution.w) / 2

    @cached_property
    def margins(self) -> Floats:
        slack = self.solution.slack
        values = np.where(slack > 0, 1 - slack, (self.points.X @ self.w + self.b) * self.points.y)
        values[self.solution.on_margin] = 1
        return values

    def scores(self, X: Floats) -> Floats:
        return scores(X, self.w, self.b)
