"""The exact line search of the method of multipliers."""

import numpy as np

from svmdesk.model.arrays import Floats


def step_length(
    to_low: Floats, to_high: Floats, rates: Floats, change: Floats, slope: float, curvature: float
) -> float:
    """The t in [0, 1] at which a convex, piecewise quadratic function is least.

    `slope` is its slope at 0, and `curvature` that of its smooth part. Along the way each
    variable's score gains t·change and its unclipped β gains t·rates. It adds to the curvature
    only while that gain lies between `to_low` and `to_high`.
    """
    if slope >= 0:
        return 0.0
    with np.errstate(all="ignore"):
        first, second = to_low / rates, to_high / rates
        enters = np.maximum(np.minimum(first, second), 0.0)
        leaves = np.minimum(np.maximum(first, second), 1.0)
        passing = (enters < leaves).nonzero()[0]
    gains = -(rates * change)[passing]
    times = np.concatenate([(0.0, 1.0), enters[passing], leaves[passing]])
    order = times.argsort()
    times = times[order]
    curvatures = np.concatenate([(curvature, 0.0), gains, -gains])[order].cumsum()
    rises = (np.maximum(curvatures[:-1], 0.0) * (times[1:] - times[:-1])).cumsum()
    piece = int(rises.searchsorted(-slope))
    if piece == len(rises):
        return 1.0
    before = rises[piece - 1] if piece else 0.0
    return float(times[piece] + (-slope - before) / curvatures[piece])
