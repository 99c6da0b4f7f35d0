"""A kernel SVM, whose score is a sum over its support vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.machine import Machine
from svmdesk.model.solution import Solution


@dataclass(frozen=True, eq=False)
class KernelMachine(Machine):
    solution: Solution
    kernel: Kernel  # its γ is a number, even if the settings leave γ automatic

    @property
    def b(self) -> float:
        return self.solution.b

    @property
    def b_range(self) -> tuple[float, float]:
        return self.solution.b_range

    @property
    def half_norm(self) -> float:
        return self.solution.norm_squared / 2

    @property
    def has_boundary(self) -> bool:
        return self.solution.norm_squared > 0

    @cached_property
    def support(self) -> Indices:
        """The support vectors' indices among this machine's points."""
        return np.flatnonzero(self.beta)

    @cached_property
    def members(self) -> Indices:
        """The support vectors' indices among the points of the whole task."""
        return self.all_points.task.members(self.part)[self.support]

    @cached_property
    def coefficients(self) -> Floats:
        """Each support vector's dual coefficient, which is αy in classification."""
        return self.beta[self.support]

    @cached_property
    def expansion(self) -> Expansion:
        """The decision function in the solver's units, which may be standardised."""
        vectors = self.encoder.standardise(self.all_points.X[self.members])
        return Expansion(self.kernel, vectors, self.coefficients, self.b)

    def scores(self, X: Matrix) -> Floats:
        if not self.has_boundary:  # with w = 0, the sum would be only rounding error
            return np.full(X.shape[0], self.b)
        return self.expansion.scores(self.encoder.standardise(X))

    def contributions(self, x: Floats) -> Floats:
        """Each support vector's term αy·K(v, x) in the score of the point x."""
        similarity = self.kernel.matrix(self.encoder.standardise(x[None]), self.expansion.vectors)
        return similarity.ravel() * self.expansion.coefficients
