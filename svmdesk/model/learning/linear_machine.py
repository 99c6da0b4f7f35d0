"""A linear SVM, whose score is w·x + b."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.learning.machine import Machine
from svmdesk.model.solution import Solution, scores

# The check for noise needs the features' means and spreads, which take a pass over the data.
# So it runs only if some weight is below this fraction of the largest.
_TINY_WEIGHT = 1e-9
_WEIGHT_NOISE = 1e-14  # a weight that typically adds less than this to w·x + b is noise
_BIAS_NOISE = 1e-28  # the rounding error of a sum in twice the working precision


@dataclass(frozen=True, eq=False)
class LinearMachine(Machine):
    """`w` and `b` are in the features' original units, even if the solver's were standardised."""

    solution: Solution

    @cached_property
    def w(self) -> Floats:
        """The weights, with any that are only rounding error set to exactly 0."""
        w = self.solution.w / self.encoder.scale
        sizes = np.abs(w)
        if sizes[sizes > 0].min(initial=np.inf) < _TINY_WEIGHT * sizes.max():
            effects = sizes * (np.abs(self.all_points.means) + self.all_points.spreads)
            w[effects < _WEIGHT_NOISE * min(1.0, effects.max())] = 0
        return w

    @cached_property
    def b(self) -> float:
        b = self.solution.b - float(self.w @ self.encoder.offset)
        # A residue such as −1e−65 would decide the class of a row whose other terms are all 0.
        return 0.0 if abs(b) < _BIAS_NOISE * min(1.0, np.abs(self.w).max()) else b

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

    def scores(self, X: Matrix) -> Floats:
        return scores(X, self.w, self.b)
