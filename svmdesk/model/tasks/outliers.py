"""The task of finding unusual rows, by the one-class SVM."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Decisions, Labels, Task

if TYPE_CHECKING:
    from svmdesk.model.solver.problem import Problem, Space

UNKNOWN, USUAL, UNUSUAL = -1, 0, 1
VERDICTS = ("usual", "unusual")  # indexed by USUAL and UNUSUAL

# A score within this of 0 is on the boundary. K ≤ 1 and Σα = 1, so scores have no units, and one
# bound serves every model. It exceeds the residual that the solver may leave on the margin.
BOUNDARY_TOLERANCE = 1e-10
# K(x, x) = 1, so a row adds its own α to its score. A row far from all others can thereby lift
# itself to the boundary. It is called lone if its α is more than this share of ρ.
LONE_SHARE = 0.8


def ranking_keys(scores: Floats, alpha: Floats) -> Floats:
    """Two keys for each training row, by which `np.lexsort` puts the most unusual first.

    Rows of equal score, such as all on the boundary, go by their score without their own term.
    """
    return np.array([scores - alpha, scores])


@dataclass(frozen=True)
class Flag:
    """The decision rule of the one-class SVM. A row on the boundary scores 0, and is usual."""

    classes: tuple[str, ...] = VERDICTS

    def decide(self, scores: Floats) -> Decisions:
        own = np.where(np.abs(scores[:, 0]) <= BOUNDARY_TOLERANCE, 0.0, scores[:, 0])
        return Decisions((own < 0).astype(np.int16), own)


@dataclass(frozen=True, eq=False)
class Outliers(Task):
    """A label, if there is one, names known outliers. It is never trained on."""

    NAME = "outliers"
    TITLE = "finding outliers"
    DEFAULTS = Settings(kernel="rbf", standardize=True)
    OWN_SETTINGS = frozenset({"nu"})
    # Under the others, the score does not fall with the distance from the data.
    KERNELS = tuple(name for name, kernel in KERNEL_CLASSES.items() if kernel.is_bounded)
    NEEDS_LABEL = False

    known: Codes  # for each row USUAL, UNUSUAL or UNKNOWN; without a label, all are UNKNOWN
    classes: tuple[str, ...] = ()  # the label's names for USUAL and UNUSUAL, if there is a label

    @staticmethod
    def unlabelled(count: int) -> "Outliers":
        return Outliers("", np.full(count, UNKNOWN, np.int16))

    @property
    def truth(self) -> Codes:
        return self.known

    def subset(self, indices: Indices) -> Self:
        weights = None if self.weights is None else self.weights[indices]
        return replace(self, known=self.known[indices], weights=weights)

    def cost(self, settings: Settings) -> float:
        """1/(νn), the bound on each α. With weights, n is their sum."""
        count = len(self.known) if self.weights is None else float(self.weights.sum())
        return 1 / (settings.nu * (count or 1))

    def targets(self, settings: Settings) -> Floats:
        return np.zeros(len(self.known))

    def problem(self, space: "Space", costs: Floats | float, settings: Settings) -> "Problem":
        """β = α, and b = −ρ."""
        from svmdesk.model.solver.problem import Problem  # late, as the solver is slow to import

        zeros = self.targets(settings)
        # No α can exceed Σα = 1, so any larger bound gives the same optimum. A vast one, from a
        # tiny ν, would only magnify the rounding of the scores.
        return Problem(zeros, zeros, np.minimum(zeros + costs, 2.0), 1.0, space)

    def decision_rule(self, settings: Settings) -> Flag:
        return Flag()

    def row_scores(self, predicted: Labels, indices: Indices) -> Mask:
        """Whether each row passes as usual."""
        is_usual: Mask = predicted == USUAL
        return is_usual

    def baseline(self, balanced: bool) -> float:
        return 1.0
