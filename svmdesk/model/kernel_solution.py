"""A certified optimum under a kernel."""

import math
from dataclasses import dataclass

from svmdesk.model.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class KernelSolution:
    """The optimum of one problem, with the relative duality gap that proves it."""

    b: float
    b_range: tuple[float, float]
    alpha: Floats
    slack: Floats
    objective: float
    duality_gap: float
    on_margin: Indices  # the points with y·f(x) = 1, whatever their α
    alpha_is_unique: bool
    norm_squared: float  # ‖w‖² in the lifted space; exactly 0 if f is constant
    margins: Floats  # y·f(x); exactly 1 − ξ on and inside the margin

    @property
    def margin(self) -> float:
        """The full width 2/‖w‖ in the lifted space; infinite if w = 0."""
        return 2 / math.sqrt(self.norm_squared) if self.norm_squared else math.inf
