"""The 90% interval around a predicted number, from the held-out residuals."""

import math

import numpy as np

from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.settings import Settings


def half_width(held_out: HeldOut, settings: Settings) -> float:
    """The ⌈0.9(n + 1)⌉-th smallest absolute residual, or ∞ if there are too few rows for that.

    It is on the scale of the scores, which is ln y for a model of the label's logarithm.
    """
    residuals = np.abs(held_out.rows.regression.y(settings) - held_out.scores)
    rank = -(-9 * (len(residuals) + 1) // 10)
    return (
        float(np.partition(residuals, rank - 1)[rank - 1]) if rank <= len(residuals) else math.inf
    )
